import type { Context } from '@deepseek-ai/cordis'
import { HarnessError, sleep } from '@dsh-keel/dsh-common'
import { costOf } from '@dsh-keel/dsh-conversation'
import type {} from '@dsh-keel/dsh-jobs'
import type { Session, SessionHeader } from '@dsh-keel/dsh-session'
import { Feed } from './feed.ts'

const HOLDER_POLL_MS = 1000
/** A session that is being written is among the latest of its folder. */
const HOLDER_CANDIDATES = 30
/** How long a stored session stays in memory with nobody looking, so that a reload need not read it again. */
const LINGER_MS = 15_000

/**
 * A feed for each session that is open in this process, so that a page that arrives in the middle of
 * a reply sees all of it, and for each stored session that somebody is looking at.
 */
export class Feeds {
  readonly #ctx: Context
  readonly #feeds = new Map<string, Feed>()
  /** Stops the following of a feed's stored log. */
  readonly #followers = new Map<Feed, AbortController>()

  constructor(ctx: Context) {
    this.#ctx = ctx
    for (const session of ctx.sessions.list()) this.#attach(session)
    ctx.on('session/created', (session) => this.#attach(session))
    ctx.on('session/event', (session, event) => this.#catchUp(session, event.seq + 1))
    ctx.on('session/disposed', ({ id }) => this.#detach(id))
    ctx.on('agent/assistant-stream', ({ agent, frame }) => this.#feeds.get(agent.id)?.acceptFrame(frame))
    ctx.on('agent/status', ({ agent }) => this.#feeds.get(agent.id)?.notify())
    ctx.inject(['jobs'], ({ jobs }) => void jobs.onJobsChanged(() => this.notifyAll()))
    const stopping = new HarnessError('The server is stopping.', 'OFFLINE')
    ctx.effect(() => () => this.#feeds.forEach((feed) => this.#drop(feed, stopping)), 'session feeds')
  }

  /** @throws what the store throws for a session that is missing or cannot be read. */
  async get(id: string): Promise<Feed> {
    const known = this.#feeds.get(id)
    if (known) return known

    const { meta, events } = await this.#ctx.sessionPersistence.readFrom(id, 0)
    const holder = await this.#holderOf(meta)
    const meanwhile = this.#feeds.get(id)
    if (meanwhile) return meanwhile
    const feed = this.#create(meta)
    feed.holder = holder
    feed.accept(events)
    this.#follow(feed)
    return feed
  }

  /** The feed, if one is kept. */
  peek(id: string): Feed | undefined {
    return this.#feeds.get(id)
  }

  notifyAll(): void {
    for (const feed of this.#feeds.values()) feed.notify()
  }

  forget(id: string, reason: unknown): void {
    const feed = this.#feeds.get(id)
    if (feed) this.#drop(feed, reason)
  }

  #create(header: SessionHeader): Feed {
    const feed = new Feed(header, { costOf: costOf(this.#ctx) })
    this.#feeds.set(header.id, feed)
    return feed
  }

  #attach(session: Session): void {
    const feed = this.#feeds.get(session.id) ?? this.#create(session.header)
    this.#followers.get(feed)?.abort()
    feed.holder = undefined
    this.#catchUp(session, session.seq)
  }

  #catchUp(session: Session, toSeq: number): void {
    const feed = this.#feeds.get(session.id)
    feed?.accept(session.snapshotEvents(feed.events.length, toSeq))
  }

  #detach(id: string): void {
    const feed = this.#feeds.get(id)
    if (!feed) return
    if (feed.listeners.size === 0) return this.#drop(feed)
    this.#follow(feed)
    feed.notify()
  }

  #follow(feed: Feed): void {
    const follower = new AbortController()
    const { signal } = follower
    this.#followers.set(feed, follower)
    Promise.all([this.#followLog(feed, signal), this.#watchHolder(feed, signal)]).catch((error: unknown) => {
      if (!signal.aborted) this.#drop(feed, error)
    })
  }

  async #followLog(feed: Feed, signal: AbortSignal): Promise<void> {
    const batches = this.#ctx.sessionPersistence.follow(feed.header.id, { fromSeq: feed.events.length, signal })
    for await (const events of batches) feed.accept(events)
  }

  async #watchHolder(feed: Feed, signal: AbortSignal): Promise<void> {
    feed.lastReadAt = Date.now()
    while (feed.listeners.size > 0 || Date.now() - feed.lastReadAt < LINGER_MS) {
      await sleep(HOLDER_POLL_MS, signal)
      const holder = await this.#holderOf(feed.header)
      signal.throwIfAborted()
      if (holder?.pid === feed.holder?.pid) continue
      feed.holder = holder
      feed.notify()
    }
    this.#drop(feed)
  }

  async #holderOf({ id, cwd }: SessionHeader): Promise<Feed['holder']> {
    const latest = await this.#ctx.sessionPersistence.summaries({ cwd, limit: HOLDER_CANDIDATES })
    return latest.find((summary) => summary.id === id)?.holder
  }

  #drop(feed: Feed, reason?: unknown): void {
    this.#followers.get(feed)?.abort()
    this.#followers.delete(feed)
    this.#feeds.delete(feed.header.id)
    feed.end(reason)
  }
}
