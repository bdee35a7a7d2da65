import { Service, type Context } from '@deepseek-ai/cordis'
import { Dispatcher, HarnessError, type Scope } from '@dsh-keel/dsh-common'
import type { SessionEvent } from './events.ts'
import { eventsThroughTurn } from './repair.ts'
import { observe, Session, type CreateSessionOptions } from './session.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    sessions: SessionStore
  }
  interface Events {
    'session/created'(session: Session): void
    /** Emitted for each append. A listener must not append to the same session. */
    'session/event'(session: Session, event: SessionEvent): void
    /** Parallel. Resolve once everything appended so far is durable; a rejection stops the turn. */
    'session/flush'(session: Session): Promise<void> | void
    'session/disposed'(session: Session): void
  }
}

export interface ForkOptions {
  id?: string
  /** The last turn to keep. By default, all of them. */
  throughTurn?: number
}

/** `ctx.sessions`: the sessions that are open in this process. Storing them is another plugin's job. */
export class SessionStore extends Service {
  private readonly live = new Map<string, { session: Session; scope: Scope | undefined }>()
  private readonly events: Dispatcher

  constructor(ctx: Context) {
    super(ctx, 'sessions')
    this.events = new Dispatcher(ctx)
  }

  /** Opens a new session, which closes when the calling plugin unloads. */
  create(id?: string, options?: CreateSessionOptions): Session {
    const session = Session.create(id, options)
    this.ctx.effect(() => {
      this.open(session)
      return () => this.close(session)
    }, 'session')
    return session
  }

  /** A new session that starts with a copy of the events of `source`. A number is the last seq to keep. */
  fork(source: Session | string, cut: ForkOptions | number = {}, childId?: string): Session {
    const parent = typeof source === 'string' ? this.get(source) : source
    if (!parent) throw new HarnessError(`Session ${source} is not open.`, 'SESSION_NOT_FOUND')
    const { cwd, agentPreset } = parent.header
    const { id = childId, throughTurn } = typeof cut === 'number' ? {} : cut
    const events = typeof cut === 'number' ? parent.snapshotEvents(0, cut + 1) : parent.events
    const seed = throughTurn === undefined ? events : eventsThroughTurn(events, throughTurn)
    return this.create(id, { seed, meta: { cwd, agentPreset, parentSession: parent.id } })
  }

  /** Publishes a session that the caller must later `close`. Listeners scoped to `scope` hear its events. */
  open(session: Session, scope?: Scope): void {
    const { live, events } = this
    if (live.has(session.id)) throw new HarnessError(`Session ${session.id} is already open.`, 'SESSION_EXISTS')
    live.set(session.id, { session, scope })
    observe(session, (event) => events.emit(scope, 'session/event', session, event))
    events.emit(scope, 'session/created', session)
  }

  /** Flushes the session and lets go of it, even if the flush fails. */
  async close(session: Session): Promise<void> {
    const entry = this.live.get(session.id)
    if (entry?.session !== session) return
    try {
      await this.flush(session)
    } finally {
      if (this.live.delete(session.id)) this.events.emit(entry.scope, 'session/disposed', session)
      observe(session, () => {})
    }
  }

  get(id: string): Session | undefined {
    return this.live.get(id)?.session
  }

  list(): Session[] {
    return [...this.live.values()].map(({ session }) => session)
  }

  /** Resolves once every event appended so far is durable. */
  flush(session: Session): Promise<void> {
    return this.events.parallel(this.live.get(session.id)?.scope, 'session/flush', session)
  }
}
