import { Service, type Context } from '@deepseek-ai/cordis'
import { HarnessError, printable } from '@dsh-keel/dsh-common'
import type { SessionEvent, SessionHeader } from './events.ts'
import { findText, patternOf, type TextMatch } from './search.ts'
import type { Session } from './session.ts'

export { findText, foldCase, MAX_MATCHES, searchableTextOf, type TextMatch } from './search.ts'
export { checkEvent } from './validate.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    sessionPersistence: SessionPersistence
  }
}

export interface StoredSession {
  readonly meta: SessionHeader
  readonly events: readonly SessionEvent[]
  /** What the reader had to pass over, such as a last record that a crash cut short. */
  readonly warnings?: readonly string[]
}

/** The process that is writing a session. */
export interface SessionHolder {
  readonly pid: number
  /** It runs on another machine or in another container, so `pid` means nothing here. */
  readonly remote: boolean
  /** The name of its machine, if the store knows it. */
  readonly host?: string
}

/** What a list of sessions shows. Making one never reads a whole log. */
export interface SessionSummary {
  readonly id: string
  /** Absent if not even the header can be read. */
  readonly header?: SessionHeader
  /** One line: the session's title, or else the start of its first message. Empty if it has neither. */
  readonly title: string
  readonly updatedAt: number
  readonly sizeBytes: number
  /** Changes whenever the session does. */
  readonly revision: string
  /** Where it is kept, for people to read. */
  readonly location: string
  readonly holder?: SessionHolder
  /** Why it cannot be loaded. Damage deep in a log shows only when all of it is read. */
  readonly unreadable?: string
  /** DeepSeek Harness wrote it. It can be read as it is; continuing it makes a copy first. */
  readonly upstream?: true
}

export interface SessionFilter {
  /** Only the sessions of this folder. */
  readonly cwd?: string
  /** Leave out the sessions of subagents. */
  readonly rootsOnly?: boolean
  readonly limit?: number
}

export interface SearchHit {
  readonly session: SessionSummary
  /** The first few matches. There are none if only the title matched. */
  readonly matches: readonly TextMatch[]
}

export interface SearchCandidate {
  readonly session: SessionSummary
  /** Its events in order. All may be left out but those that hold the query and the `turn/start` before each. */
  read(): Promise<Iterable<SessionEvent>>
}

export interface RepairReport {
  /** Where the original was kept. Absent if the session was sound and nothing was changed. */
  readonly original?: string
  /** One sentence for each record that was dropped, renumbered or added. */
  readonly changes: readonly string[]
}

const MAX_NAMED_CANDIDATES = 5

/**
 * `ctx.sessionPersistence`: where sessions are kept between processes.
 *
 * Besides these methods, an implementation stores the sessions of `ctx.sessions`: when its `session/flush`
 * listener resolves, every event so far must be durable. A session has one writer, and readers never wait for it.
 * Errors have the codes `SESSION_NOT_FOUND`, `SESSION_EXISTS`, `SESSION_LOCKED` and `SESSION_CORRUPT`.
 */
export abstract class SessionPersistence extends Service {
  constructor(ctx: Context) {
    super(ctx, 'sessionPersistence')
  }

  /** Where a session is or would be kept, if it has a file of its own. */
  abstract locate(header: SessionHeader): { kind: string; path: string } | undefined

  /** The stored sessions, unreadable ones included, most recently changed first. */
  abstract summaries(filter?: SessionFilter): Promise<SessionSummary[]>

  /** Reads a session and changes nothing. A turn that a dead writer left open is closed in the result only. */
  abstract inspect(id: string): Promise<StoredSession>

  /** The events from `seq` on, exactly as they are stored. */
  abstract readFrom(id: string, seq: number): Promise<StoredSession>

  /** The session as JSONL text. */
  abstract readRaw(id: string): Promise<{ meta: SessionHeader; filename: string; content: string }>

  /** Yields the events from `fromSeq` on in batches, then new ones as they are stored, until the signal aborts. */
  abstract follow(id: string, options: { fromSeq?: number; signal: AbortSignal }): AsyncIterable<SessionEvent[]>

  /** Stores a new session with its first events: all of them or, if it fails, nothing. */
  abstract create(header: SessionHeader, events?: readonly SessionEvent[]): Promise<void>

  /** Adds events to a session that nobody has open. Their `seq` must continue the log. */
  abstract append(id: string, events: readonly SessionEvent[]): Promise<void>

  /** Like {@link inspect}, but stores the events that close an interrupted turn. */
  abstract load(id: string): Promise<StoredSession>

  /**
   * Becomes the session's only writer, closes a turn that a crash left open, and returns the session.
   * The caller passes it to `ctx.sessions.open`; closing it there releases it.
   */
  abstract prepare(id: string): Promise<Session>

  /** Deletes a session that nobody has open, readable or not. */
  abstract remove(id: string): Promise<void>

  /**
   * Takes a session and its subagents' sessions from a writer that is known to be gone, so that `prepare` need not wait
   * for its lease to run out. That writer can store nothing more. A store whose locks end with their process does nothing.
   */
  async revoke(_id: string): Promise<void> {}

  /** Makes a damaged session loadable, and keeps the original. A store that cannot be damaged only checks. */
  async repair(id: string): Promise<RepairReport> {
    await this.inspect(id)
    return { changes: [] }
  }

  async list(): Promise<SessionHeader[]> {
    return (await this.listSnapshots()).map(({ header }) => header)
  }

  async listSnapshots(): Promise<{ header: SessionHeader; revision: string }[]> {
    return (await this.summaries()).flatMap(({ header, revision }) => (header ? [{ header, revision }] : []))
  }

  /**
   * The id that is `prefix`, or else the only one that starts with it. A leading `session-` may be left out.
   * @throws HarnessError `SESSION_NOT_FOUND` or `SESSION_AMBIGUOUS`
   */
  async resolveId(prefix: string): Promise<string> {
    const ids = new Set(prefix ? await this.idsStartingWith([prefix, `session-${prefix}`]) : [])
    if (ids.has(prefix)) return prefix
    const [first, second] = ids
    if (first === undefined) throw sessionNotFound(prefix)
    if (second === undefined) return first
    const named = [...ids].slice(0, MAX_NAMED_CANDIDATES).join(', ') + (ids.size > MAX_NAMED_CANDIDATES ? ', …' : '')
    const message = `${ids.size} sessions start with "${prefix}": ${named}. Give more of the id.`
    throw new HarnessError(printable(message), 'SESSION_AMBIGUOUS')
  }

  /** The sessions whose title, messages, calls or results hold `query`, in any letter case. */
  async search(
    query: string,
    { limit = Infinity, signal, ...filter }: SessionFilter & { signal?: AbortSignal } = {},
  ): Promise<SearchHit[]> {
    const hits: SearchHit[] = []
    if (limit < 1) return hits
    for await (const { session, read } of this.searchCandidates(query, filter, signal)) {
      signal?.throwIfAborted()
      const matches = await read().then(
        (events) => findText(events, query),
        () => void this.ctx.logger.warn('Session %s cannot be read, so it was not searched.', printable(session.id)),
      )
      const inTitle = patternOf(query).test(session.title)
      if (matches?.length || inTitle || namesId(query, session.id)) hits.push({ session, matches: matches ?? [] })
      if (hits.length >= limit) break
    }
    return hits
  }

  /** The sessions that may match, latest first. Override this if the store can rule some out without reading them. */
  protected async *searchCandidates(
    _query: string,
    filter: SessionFilter,
    _signal?: AbortSignal,
  ): AsyncIterable<SearchCandidate> {
    for (const session of await this.summaries(filter)) {
      yield { session, read: async () => (await this.readFrom(session.id, 0)).events }
    }
  }

  /** Override this if the store can tell without making every summary. */
  protected async idsStartingWith(prefixes: readonly string[]): Promise<string[]> {
    return (await this.summaries()).map(({ id }) => id).filter((id) => prefixes.some((start) => id.startsWith(start)))
  }
}

/** Fewer characters than this would match ids by chance. */
const MIN_ID_CHARS = 6

/** How the ids that a query names begin: people leave out the `session-` that most ids have. */
export function idPrefixesOf(query: string): string[] {
  const start = query.replace(/^session-?/, '')
  return start.length >= MIN_ID_CHARS ? [start, `session-${start}`, `session${start}`] : []
}

function namesId(query: string, id: string): boolean {
  return query === id || idPrefixesOf(query).some((prefix) => id.startsWith(prefix))
}

export function sessionNotFound(id: string): HarnessError {
  const message = `There is no session "${printable(id)}". "dsh sessions list" shows the stored ones.`
  return new HarnessError(message, 'SESSION_NOT_FOUND')
}

export default SessionPersistence
