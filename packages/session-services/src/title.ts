import { Service, type Context } from '@deepseek-ai/cordis'
import { clip, errorMessage, HarnessError, untilAborted } from '@dsh-keel/dsh-common'
import { textOf } from '@dsh-keel/dsh-llm'
import type { Session, SessionEvent } from '@dsh-keel/dsh-session'
import type {} from './projections.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    sessionTitle: SessionTitleService
  }
}

export interface SessionTitle {
  title: string
  /** The messages that it was made from. */
  messageSeqs: readonly number[]
  /** The kind is `user`, `provider` or `fallback`. */
  source: { kind: string }
  eventSeq: number
  updatedAt: number
}

export interface SessionTitleProvider {
  id: string
  /** Whether it is asked after the first message of a person, or after each. */
  automatic: 'first-prompt' | 'all-prompts'
  generate(request: {
    session: Session
    messages: { seq: number; text: string }[]
    route?: { provider: string; model: string }
    signal: AbortSignal
  }): Promise<{ title: string; messageSeqs: readonly number[] }>
}

export class SessionTitleInvalidError extends HarnessError {
  override name = 'SessionTitleInvalidError'

  constructor(message = 'A title cannot be empty.') {
    super(message, 'USAGE')
  }
}

export const SessionTitleProviderId = (id: string): string => id

const MAX_TITLE_CHARS = 200
const GENERATE_TIMEOUT_MS = 60_000

/** One line without control characters. */
export function normalizeSessionTitle(text: string): string {
  return clip(text.replace(/[\s\p{Cc}]+/gu, ' ').trim(), MAX_TITLE_CHARS)
}

/** What a person wrote in the session. */
export function collectSessionTitleMessages(events: readonly SessionEvent[]): { seq: number; text: string }[] {
  return events.flatMap((event) => {
    const text = isPrompt(event) && textOf(event.data.content, '\n')
    return text && text.trim() ? [{ seq: event.seq, text }] : []
  })
}

/** The last title that was set, or else the start of the first message. That fallback is derived, and not logged. */
export function foldSessionTitle(events: readonly SessionEvent[]): SessionTitle | undefined {
  const titled = events.findLast((event) => event.type === 'session/title')
  if (titled) return titleIn(titled)
  for (const event of events) {
    const title = titleIn(event)
    if (title) return title
  }
  return undefined
}

function titleIn(event: SessionEvent): SessionTitle | undefined {
  const place = { eventSeq: event.seq, updatedAt: event.time }
  if (event.type === 'session/title') return { ...event.data, ...place }
  const title = isPrompt(event) && normalizeSessionTitle(textOf(event.data.content, ' '))
  return title ? { title, messageSeqs: [event.seq], source: { kind: 'fallback' }, ...place } : undefined
}

function isPrompt(event: SessionEvent): event is SessionEvent<'user/message'> {
  return event.type === 'user/message' && event.data.source.kind === 'user'
}

/** `ctx.sessionTitle`: names sessions. A title that a person gave is never replaced unless `refresh` is called. */
export class SessionTitleService extends Service {
  private readonly current: { provider?: SessionTitleProvider } = {}
  private readonly generating = new Map<Session, AbortController>()

  constructor(ctx: Context) {
    super(ctx, 'sessionTitle')
    const asked = new WeakSet<Session>()
    // The end of a step, when the log has the prompt and the model that answered it.
    ctx.on('session/event', (session, event) => {
      if (isPrompt(event)) asked.add(session)
      const { provider } = this.current
      if (event.type !== 'step/end' || !asked.delete(session) || !provider || session.header.origin) return
      const kind = session.latest('session/title')?.data.source.kind ?? 'fallback'
      if (kind === 'user' || (provider.automatic === 'first-prompt' && kind !== 'fallback')) return
      this.refresh(session).catch((error) => ctx.logger.warn('Could not make a title: %s', errorMessage(error)))
    })
    ctx.on('session/disposed', (session) => this.generating.get(session)?.abort())
    ctx.inject(['sessionProjections'], ({ sessionProjections }) => {
      sessionProjections.register<string | null>({
        key: 'title',
        stateVersion: 1,
        init: () => null,
        apply: (title, event) =>
          (title === null || event.type === 'session/title' ? titleIn(event)?.title : title) ?? null,
        view: (title) => title,
      })
    })
  }

  get(session: Session): SessionTitle | undefined {
    const titled = session.latest('session/title')
    return titled ? titleIn(titled) : foldSessionTitle(session.events)
  }

  /** @throws SessionTitleInvalidError */
  rename(session: Session, title: string): SessionTitle {
    const named = this.log(session, title, [], { kind: 'user' })
    this.generating.get(session)?.abort()
    return named
  }

  /** Asks the provider for a new title, or with none goes back to the start of the first message. */
  async refresh(session: Session, signal?: AbortSignal): Promise<SessionTitle | undefined> {
    const messages = collectSessionTitleMessages(session.events)
    const { provider } = this.current
    if (!messages[0]) return this.get(session)
    if (!provider) return this.log(session, messages[0].text, [messages[0].seq], { kind: 'fallback' })

    const controller = new AbortController()
    this.generating.get(session)?.abort()
    this.generating.set(session, controller)
    const stop = AbortSignal.any([
      controller.signal,
      AbortSignal.timeout(GENERATE_TIMEOUT_MS),
      ...(signal ? [signal] : []),
    ])
    try {
      const request = { session, messages, route: session.requestContext(), signal: stop }
      const { title, messageSeqs = [] } = await untilAborted(provider.generate(request), stop)
      stop.throwIfAborted()
      const source = { kind: 'provider', provider: provider.id }
      return this.log(session, title, messageSeqs, source)
    } catch (error) {
      // A newer request, a person's title or the end of the session has made this one pointless.
      if (controller.signal.aborted) return this.get(session)
      throw error
    } finally {
      if (this.generating.get(session) === controller) this.generating.delete(session)
    }
  }

  register(provider: SessionTitleProvider): () => void {
    const { current, generating } = this
    if (current.provider) {
      const message = `The title provider "${current.provider.id}" is already registered, and there can be only one.`
      throw new HarnessError(message, 'DUPLICATE_PROVIDER')
    }
    return this.ctx.effect(() => {
      current.provider = provider
      return () => {
        delete current.provider
        for (const controller of generating.values()) controller.abort()
      }
    }, 'title provider')
  }

  private log(session: Session, text: string, messageSeqs: readonly number[], source: { kind: string }): SessionTitle {
    const title = typeof text === 'string' && normalizeSessionTitle(text)
    if (!title) throw new SessionTitleInvalidError()
    return titleIn(session.append('session/title', { title, messageSeqs, source }))!
  }
}

export default SessionTitleService
