import { Service, type Context } from '@deepseek-ai/cordis'
import { errorCode } from '@dsh-keel/dsh-common'
import { Session, type SessionEvent, type SessionHeader } from '@dsh-keel/dsh-session'
import { findText, type SearchHit, type SessionFilter } from '@dsh-keel/dsh-session/persistence'
import { foldSessionTitle, type SessionTitle } from '../title.ts'
import { eventRecordsOf, eventTest, extractSessionEventText, sessionTest } from './filters.ts'
import {
  SessionQueryError,
  type EventHit,
  type EventRecord,
  type EventResultFilter,
  type LineageNode,
  type Page,
  type SearchRequest,
  type SessionHit,
  type SessionLog,
  type SessionRecord,
  type SessionResultFilter,
} from './types.ts'

export { extractSessionEventText } from './filters.ts'
export { findSessions, type FoundSession } from './find.ts'
export * from './types.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    sessionQuery: SessionQueryEngine
  }
}

export interface TitleSnapshot {
  session: SessionHeader
  title?: SessionTitle
}

export interface SessionLineage {
  target: SessionRecord
  /** The nearest first. */
  ancestors: SessionRecord[]
  descendants: LineageNode[]
  /** False if an ancestor is no longer stored. `unresolvedParentId` then names it, and there is no `root`. */
  complete: boolean
  root?: SessionRecord
  unresolvedParentId?: string
}

export interface EventTrace {
  session: SessionHeader
  target: EventRecord
  replacedBy?: number
  /** The event that replaced it, the one that replaced that, and so on. */
  replacementChain: number[]
  replacedEventSeqs: number[]
  sourceEventSeqs: number[]
  derivedEventSeqs: number[]
}

const DEFAULT_PAGE_SIZE = 20

/** `ctx.sessionQuery`: reads and searches sessions, open or stored. It changes none and waits for no writer. */
export class SessionQueryEngine extends Service {
  constructor(ctx: Context) {
    super(ctx, 'sessionQuery')
  }

  /** The newest first. */
  async listSessions(signal?: AbortSignal): Promise<SessionRecord[]> {
    checkSignal(signal)
    const stored = (await this.ctx.get('sessionPersistence')?.list()) ?? []
    const records = new Map(stored.map((header) => [header.id, { header, live: false, persisted: true }]))
    for (const { id, header } of this.ctx.get('sessions')?.list() ?? [])
      records.set(id, { header, live: true, persisted: records.has(id) })
    return [...records.values()].sort((a, b) => b.header.createdAt - a.header.createdAt)
  }

  async filterSessions(filters: readonly SessionResultFilter[], signal?: AbortSignal): Promise<SessionRecord[]> {
    const test = sessionTest(filters)
    return (await this.listSessions(signal)).filter(test)
  }

  async readSession(id: string, signal?: AbortSignal): Promise<SessionLog> {
    checkSignal(signal)
    const open = this.ctx.get('sessions')?.get(id)
    if (open) return { session: open.header, events: open.events }
    const stored = await this.ctx
      .get('sessionPersistence')
      ?.inspect(id)
      .catch((error) => (errorCode(error) === 'SESSION_NOT_FOUND' ? undefined : Promise.reject(error)))
    if (!stored) throw sessionNotFound(id)
    return { session: stored.meta, events: stored.events }
  }

  /** The messages that the model still sees, without the system prompt. */
  async readSurface(id: string): Promise<SessionLog & { capturedThroughSeq: number | null }> {
    const { session, events } = await this.readSession(id)
    const current = Session.restore(session, events).surface.nodes.map((seq) => events[seq]!)
    const capturedThroughSeq = events.at(-1)?.seq ?? null
    return { session, capturedThroughSeq, events: current.filter(({ type }) => type !== 'system/message') }
  }

  async readTitle(id: string, signal?: AbortSignal): Promise<SessionTitle | undefined> {
    return (await this.readTitleSnapshot(id, signal)).title
  }

  async readTitleSnapshot(id: string, signal?: AbortSignal): Promise<TitleSnapshot> {
    const { session, events } = await this.readSession(id, signal)
    return { session, title: foldSessionTitle(events) }
  }

  async readTitleSnapshots(
    ids: readonly string[],
    signal?: AbortSignal,
  ): Promise<({ sessionId: string } & PromiseSettledResult<TitleSnapshot>)[]> {
    const results = []
    // One at a time, so that only one log is in memory.
    for (const sessionId of new Set(ids)) {
      checkSignal(signal)
      results.push({ sessionId, ...(await Promise.allSettled([this.readTitleSnapshot(sessionId)]))[0] })
    }
    return results
  }

  async listEvents(id: string): Promise<EventRecord[]> {
    return eventRecordsOf(await this.readSession(id))
  }

  /** The events that have text and pass the filters. */
  async filterEvents(id: string, filters: readonly EventResultFilter[]): Promise<(EventRecord & { text: string })[]> {
    return eventsWithText(await this.readSession(id), filters)
  }

  async readEvent(request: {
    sessionId: string
    seq: number
    before?: number
    after?: number
  }): Promise<SessionLog & { target: SessionEvent; startSeq: number; endSeq: number }> {
    const { sessionId, seq, before = 0, after = 0 } = request
    if (![before, after].every((amount) => Number.isInteger(amount) && amount >= 0))
      throw new SessionQueryError('before and after must be whole numbers from 0 up.', 'SESSION_QUERY_INVALID_WINDOW')
    const log = await this.readSession(sessionId)
    const target = eventIn(log, seq)
    const events = log.events.slice(Math.max(0, seq - before), seq + after + 1)
    return { session: log.session, target, events, startSeq: events[0]!.seq, endSeq: events.at(-1)!.seq }
  }

  async traceSession(id: string, signal?: AbortSignal): Promise<SessionLineage> {
    const records = (await this.listSessions(signal)).reverse()
    const byId = new Map<string, SessionRecord>(records.map((record) => [record.header.id, record]))
    const target = byId.get(id)
    if (!target) throw sessionNotFound(id)

    // Taking each out as it is met ends the walks even if imported headers form a loop.
    byId.delete(id)
    const ancestors: SessionRecord[] = []
    let parentId = target.header.parentSession
    while (parentId !== undefined && byId.has(parentId)) {
      ancestors.push(byId.get(parentId)!)
      byId.delete(parentId)
      parentId = ancestors.at(-1)!.header.parentSession
    }
    const rest = [...byId.values()]
    const below = (parent: string): LineageNode[] =>
      rest
        .filter(({ header }) => header.parentSession === parent)
        .map((session) => ({ session, descendants: below(session.header.id) }))
    const top = parentId === undefined ? { root: ancestors.at(-1) ?? target } : { unresolvedParentId: parentId }
    return { target, ancestors, descendants: below(id), complete: parentId === undefined, ...top }
  }

  async traceEvent({ sessionId, seq }: { sessionId: string; seq: number }, signal?: AbortSignal): Promise<EventTrace> {
    const log = await this.readSession(sessionId, signal)
    const sourceEventSeqs = [...(eventIn(log, seq).sourceEventSeqs ?? [])]
    const records = eventRecordsOf(log)
    // A replacement cites every message that it takes out of the history.
    const replacers = new Map<number, number>()
    for (const event of log.events.filter(({ surfaceOp }) => typeof surfaceOp === 'object')) {
      for (const cited of event.sourceEventSeqs ?? [])
        if (records[cited]?.surface === 'shadowed' && !replacers.has(cited)) replacers.set(cited, event.seq)
    }
    const replacementChain: number[] = []
    for (let at = seq; replacers.get(at)! > at;) replacementChain.push((at = replacers.get(at)!))
    return {
      session: log.session,
      target: records[seq]!,
      replacedBy: replacementChain[0],
      replacementChain,
      replacedEventSeqs: sourceEventSeqs.filter((cited) => replacers.get(cited) === seq),
      sourceEventSeqs,
      derivedEventSeqs: log.events.filter((event) => event.sourceEventSeqs?.includes(seq)).map((event) => event.seq),
    }
  }

  /**
   * The stored sessions that hold the text, the most recently changed first. The store does the searching.
   * @param options.onePage Asks for the hits that pass this filter of the store, in one page. Another engine may ignore it.
   */
  async searchSessions(
    request: SearchRequest & { sessionFilters?: readonly SessionResultFilter[] },
    { signal, onePage }: { signal?: AbortSignal; onePage?: SessionFilter } = {},
  ): Promise<Page<SessionHit>> {
    const { query, sessionFilters: filters = [] } = request
    const [test, { start, end }] = [sessionTest(filters), pageBounds(request)]
    const store = this.ctx.get('sessionPersistence')
    if (!store)
      throw new SessionQueryError('Sessions are not stored, so none can be searched.', 'SESSION_QUERY_SEARCH_DISABLED')

    // The store can stop early only if no filter is applied afterwards.
    const scope = onePage ?? { limit: filters.length === 0 ? end + 1 : undefined }
    const hits = await store.search(query, { ...scope, signal }).finally(() => checkSignal(signal))
    const items = hits.flatMap((hit) => this.sessionHitOf(hit) ?? []).filter(test)
    return onePage ? { items } : pageOf(items, start, end)
  }

  async searchEvents(
    request: SearchRequest & { sessionId: string; filters?: readonly EventResultFilter[] },
    { signal }: { signal?: AbortSignal } = {},
  ): Promise<Page<EventHit> & { session: SessionHeader }> {
    const { query, sessionId, filters = [] } = request
    const { start, end } = pageBounds(request)
    const log = await this.readSession(sessionId, signal)
    const hits = eventsWithText(log, [...filters, { kind: 'text', text: query }]).map(({ text: _text, ...record }) => ({
      ...record,
      snippet: findText([log.events[record.seq]!], query.trim())[0]!.excerpt,
    }))
    return { session: log.session, ...pageOf(hits, start, end) }
  }

  private sessionHitOf(stored: SearchHit): SessionHit | undefined {
    const { id, header } = stored.session
    if (!header) return undefined
    const [match] = stored.matches
    const bestMatch = match && { sessionId: id, seq: match.seq, type: match.type, snippet: match.excerpt }
    return { header, live: !!this.ctx.get('sessions')?.get(id), persisted: true, bestMatch, stored }
  }
}

function eventsWithText(log: SessionLog, filters: readonly EventResultFilter[]): (EventRecord & { text: string })[] {
  const test = eventTest(log, filters)
  return eventRecordsOf(log)
    .map((record) => ({ ...record, text: extractSessionEventText(log.events[record.seq]!) }))
    .filter((record) => record.text && test(record))
}

function eventIn({ session, events }: SessionLog, seq: number): SessionEvent {
  const event = Number.isInteger(seq) ? events[seq] : undefined
  if (event) return event
  throw new SessionQueryError(`Session ${session.id} has no event ${seq}.`, 'SESSION_QUERY_EVENT_NOT_FOUND')
}

function pageBounds({ query, limit = DEFAULT_PAGE_SIZE, cursor = '0' }: SearchRequest): { start: number; end: number } {
  if (typeof query !== 'string' || !query.trim())
    throw new SessionQueryError('A search needs some text.', 'SESSION_QUERY_INVALID_QUERY')
  if (!Number.isInteger(limit) || limit < 1)
    throw new SessionQueryError('limit must be a whole number from 1 up.', 'SESSION_QUERY_INVALID_LIMIT')
  if (!/^\d+$/.test(cursor))
    throw new SessionQueryError('The cursor is not one that a search gave.', 'SESSION_QUERY_INVALID_CURSOR')
  return { start: Number(cursor), end: Number(cursor) + limit }
}

function pageOf<Item>(items: Item[], start: number, end: number): Page<Item> {
  return { items: items.slice(start, end), ...(items.length > end && { nextCursor: String(end) }) }
}

function checkSignal(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new SessionQueryError('The query was cancelled.', 'SESSION_QUERY_ABORTED')
}

function sessionNotFound(id: string): SessionQueryError {
  return new SessionQueryError(`There is no session ${JSON.stringify(id)}.`, 'SESSION_QUERY_SESSION_NOT_FOUND')
}

export default SessionQueryEngine
