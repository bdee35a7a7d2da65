import { createHash, randomUUID } from 'node:crypto'
import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { errorCode, placesOf, serviceOnDemand, usageError } from '@dsh-keel/dsh-common'
import {
  inputOf,
  Conversation,
  openConversation,
  type ConversationEvent,
  type OpenOptions,
  type OpenRequest,
} from '@dsh-keel/dsh-conversation'
import type { NewMessage, Sent } from '../protocol.ts'

declare module '@dsh-keel/dsh-session' {
  interface SessionEventMap {
    /** A person has begun to type for a session in which nothing has been said. */
    'page/drafted': Record<string, never>
  }
}

/** The conversations that the page has open. Looking at a session takes no lock; the first thing said to it does. */
export class Chats {
  onChange: () => void = () => {}
  onOutput: (event: Extract<ConversationEvent, { type: 'output' }>) => void = () => {}
  /** Of new sessions. */
  readonly cwd: string
  readonly #ctx: Context
  readonly #preset: string | undefined
  readonly #open = new Map<string, Conversation>()
  readonly #opening = new Map<string, Promise<Conversation>>()

  constructor(ctx: Context, { cwd = '', preset }: { cwd?: string; preset?: string }) {
    this.#ctx = ctx
    this.cwd = resolve(placesOf(ctx).cwd, cwd)
    this.#preset = preset
    ctx.on('agent/disposed', ({ agent }) => void this.#open.delete(agent.id))
  }

  /** The conversation, if the session is open in this process. An agent that a plugin started stays that plugin's to end. */
  peek(id: string): Conversation | undefined {
    const agent = this.#ctx.agents.get(id)
    if (!agent || this.#opening.has(id)) return undefined
    return this.#open.get(id) ?? this.#keep(new Conversation(this.#ctx, { agent, dispose: async () => {} }))
  }

  /** The conversation, resumed if need be. Requests that arrive together resume it once. */
  get(id: string): Promise<Conversation> {
    return this.#once(id, () => this.open({ resume: id }))
  }

  async open(request: OpenRequest, options?: OpenOptions): Promise<Conversation> {
    return this.#keep(await openConversation(this.#ctx, request, { cwd: this.cwd, ...options }))
  }

  /** Resolves once the message is in the log. With no `id` it starts a session. */
  async send(id: string | undefined, { text, images = [], rpcId, ...choices }: NewMessage): Promise<Sent> {
    const chat = await (id === undefined ? this.#start(rpcId || randomUUID()) : this.get(id))
    try {
      const isCommand = images.length === 0 && (await chat.isCommand(text))
      await chat.configure(choices)
      if (isCommand) return await this.#command(chat, text, rpcId || undefined)
      await chat.submit(
        inputOf(
          text,
          images.map((attachment) => ({ type: 'image', attachment })),
        ),
        { id: rpcId || undefined },
      )
      return { id: chat.id }
    } catch (error) {
      if (id === undefined && !chat.session.latest('agent/inbox/spliced')) await chat.close()
      throw error
    }
  }

  /** A session that was not open is released again, since renaming it is no reason to hold its lock. */
  async rename(id: string, title: string): Promise<void> {
    if (!title.trim()) throw usageError('A title cannot be empty.')
    const titles = await serviceOnDemand(
      this.#ctx,
      'sessionTitle',
      () => import('@dsh-keel/dsh-session-services/title'),
    )
    const wasOpen = this.#opening.has(id) || this.peek(id) !== undefined
    const chat = await this.get(id)
    try {
      titles.rename(chat.session, title)
      await this.#ctx.sessions.flush(chat.session)
    } finally {
      if (!wasOpen && !chat.busy) await chat.close()
    }
  }

  /** A session is stored only once something is said in it. One with a draft must outlast a restart too, so it is marked. */
  async keepForDraft(id: string): Promise<void> {
    const session = this.#open.get(id)?.session
    if (!session || session.header.parentSession || session.latest('turn/start') || session.latest('page/drafted'))
      return
    session.append('page/drafted', {})
    await this.#ctx.sessions.flush(session)
  }

  /** Ends the agent, so that another process can write the session. */
  async release(id: string): Promise<void> {
    await this.#opening.get(id)?.catch(() => {})
    await this.peek(id)?.close()
  }

  /** The session is named after its first message, so that sending that again finds it, even after a restart. */
  #start(rpcId: string): Promise<Conversation> {
    const hash = createHash('sha256').update(rpcId).digest('hex')
    const newId = hash.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, 'session-$1-$2-$3-$4-$5')
    return this.#once(newId, () =>
      this.open({ resume: newId }).catch((error: unknown) => {
        if (errorCode(error) !== 'SESSION_NOT_FOUND') throw error
        return this.open({ preset: this.#preset }, { newId })
      }),
    )
  }

  /** A plugin's command may take long, as a compaction does, so once it is in the log the page follows it there. */
  async #command(chat: Conversation, line: string, id: string | undefined): Promise<Sent> {
    const menu = await chat.menu(line)
    if (menu) return { id: chat.id, menu }
    let unsubscribe: (() => void) | undefined
    const logged = new Promise<undefined>((resolveLogged) => {
      unsubscribe = chat.subscribe(
        (news) => news.type === 'log' && news.event.type === 'command/run' && resolveLogged(undefined),
      )
    })
    const running = chat.command(line, { id })
    running.catch((error: unknown) => this.#ctx.logger.error(error))
    const { next, draft, text } = (await Promise.race([running, logged]).finally(unsubscribe)) ?? {}
    if (!next) return { id: chat.id }
    if (next.resume && !next.fork) return { id: next.resume, notice: text }
    const opened = await this.open(next)
    // The command has told the person that the old session's jobs end.
    await chat.close()
    return { id: opened.id, draft, notice: text }
  }

  async #once(id: string, open: () => Promise<Conversation>): Promise<Conversation> {
    const known = this.#opening.get(id) ?? this.peek(id)
    if (known) return known
    const opening = open().finally(() => this.#opening.delete(id))
    this.#opening.set(id, opening)
    return opening
  }

  #keep(chat: Conversation): Conversation {
    this.#open.set(chat.id, chat)
    chat.subscribe(
      (event) => (event.type === 'output' ? this.onOutput(event) : event.type === 'status' && this.onChange()),
      { output: true },
    )
    return chat
  }
}
