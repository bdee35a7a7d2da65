import { join, resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { errorMessage, HarnessError, placesOf, sleep, snapshotJson } from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import {
  crashRepairEvents,
  MAX_EVENT_BYTES,
  Session,
  SESSION_FORMAT_VERSION,
  isCoreEventType,
  type SessionEvent,
  type SessionHeader,
} from '@dsh-keel/dsh-session'
import {
  SessionPersistence,
  type RepairReport,
  type SessionFilter,
  type SessionSummary,
  type StoredSession,
} from '@dsh-keel/dsh-session/persistence'
import { decodeHeader, encodeEvent, encodeLog } from './format/version3.ts'
import type { LogAppender } from './store/appender.ts'
import { followLog } from './store/follow.ts'
import { findEntry, hidesId, idOfDir, LOG_NAME, readEntry, sessionDir, sessionDirs } from './store/layout.ts'
import { listSessions, summarise } from './store/listing.ts'
import { holderOf } from './store/lock.ts'
import { alreadyStored, LogStore, type LoadedLog } from './store/store.ts'
import { SessionWriter } from './writer.ts'

export interface Config {
  /** The folder of all sessions. */
  root: string
  /** Accepted for upstream's patches. Logs are always written plain. */
  compression?: 'zstd' | 'none'
  /** Accepted for upstream's patches. Deltas are always packed. */
  packChunks?: boolean
}

const UNSTORED_POLL_MS = 100

/** Stores each session as a JSONL file, synced on every flush. */
export class JsonlSessionPersistence extends SessionPersistence {
  static inject: string[] = ['sessions']
  static Config: Schema<Config> = Schema.object({
    root: Schema.string().required(),
    compression: Schema.union(['zstd', 'none']),
    packChunks: Schema.boolean(),
  })

  private readonly store: LogStore
  private readonly writers = new Map<Session, SessionWriter>()
  private readonly warn: (problem: unknown) => void

  constructor(ctx: Context, { root, compression, packChunks }: Config) {
    super(ctx)
    if (!root.trim()) throw new HarnessError('"root" must name the folder for sessions.', 'INVALID_CONFIG')
    const { cwd, userHome } = placesOf(ctx)
    this.store = new LogStore(resolve(cwd, expandTilde(root, userHome)), cwd)
    this.warn = (problem) => ctx.logger.warn('%s', errorMessage(problem))
    if (compression === 'zstd')
      this.warn('"compression: zstd" has no effect: Keel reads zstd logs but writes plain ones.')
    if (packChunks === false) this.warn('"packChunks: false" has no effect: a version 3 log always packs deltas.')

    const { store, writers, warn } = this
    const track = (session: Session): void => {
      if (!writers.has(session)) writers.set(session, new SessionWriter(store, session, warn))
      if (session.seq > 0) writers.get(session)!.flushSoon()
    }
    const release = async (session: Session): Promise<void> => {
      await writers.get(session)?.close()
      writers.delete(session)
    }
    for (const session of ctx.sessions.list()) track(session)
    ctx.on('session/created', track)
    ctx.on('session/event', (session) => writers.get(session)?.flushSoon())
    ctx.on('session/flush', (session) => writers.get(session)?.flush())
    ctx.on('session/disposed', release)
    ctx.effect(() => async () => void (await Promise.all([...writers.keys()].map(release))), 'session logs')
  }

  locate(header: SessionHeader): { kind: 'jsonl'; path: string } {
    const dir = sessionDir(this.store.root, header)
    return { kind: 'jsonl', path: readEntry(dir)?.path ?? join(dir, LOG_NAME) }
  }

  async summaries(filter: SessionFilter = {}): Promise<SessionSummary[]> {
    await this.settled()
    return listSessions(this.store.root, filter)
  }

  async inspect(id: string): Promise<StoredSession> {
    await this.settled(id)
    const open = this.openSession(id)
    if (open) return { meta: open.header, events: open.events, warnings: [] }

    const entry = this.store.entry(id)
    const { header: meta, events, warnings } = await this.store.read(id, entry)
    // While somebody writes, an open turn and half a line are work in progress.
    const isLive = holderOf(entry.dir, [...entry.names, ...(readEntry(entry.dir)?.names ?? [])])
    return isLive
      ? { meta, events, warnings: [] }
      : { meta, events: events.concat(crashRepairEvents(events)), warnings }
  }

  async readFrom(id: string, seq: number): Promise<StoredSession> {
    if (!Number.isInteger(seq) || seq < 0) throw new HarnessError(`${seq} is not a sequence number.`, 'INVALID_SEQ')
    await this.settled(id)
    const { header, events, warnings } = await this.store.read(id)
    return { meta: header, events: events.slice(seq), warnings }
  }

  async readRaw(id: string): Promise<{ meta: SessionHeader; filename: string; content: string }> {
    const { meta, events } = await this.readFrom(id, 0)
    return { meta, filename: LOG_NAME, content: encodeLog(meta, events) }
  }

  async *follow(
    id: string,
    { fromSeq = 0, signal }: { fromSeq?: number; signal: AbortSignal },
  ): AsyncIterable<SessionEvent[]> {
    while (!signal.aborted && this.openSession(id) && !findEntry(this.store.root, id)) {
      await sleep(UNSTORED_POLL_MS, signal).catch(() => {})
    }
    if (!signal.aborted) yield* followLog(this.store, id, fromSeq, signal)
  }

  async create(given: SessionHeader, events: readonly SessionEvent[] = []): Promise<void> {
    const header = decodeHeader({ ...given, version: SESSION_FORMAT_VERSION })
    if (!header) throw new HarnessError('A session header needs an id, and its cwd must be a string.', 'INVALID_ID')
    await this.settled(header.id)
    if (this.openSession(header.id)) throw alreadyStored(header.id)
    const admitted = events.map(admit)
    const appender = await this.store.create(Session.restore(header, admitted).header, admitted)
    appender.close()
  }

  async append(id: string, events: readonly SessionEvent[]): Promise<void> {
    const admitted = events.map(admit)
    const { appender } = await this.extend(id, () => admitted)
    appender.close()
  }

  async load(id: string): Promise<StoredSession> {
    await this.settled(id)
    if (this.openSession(id)) return this.inspect(id)
    const { session, appender } = await this.extend(id, ({ events }) => crashRepairEvents(events))
    appender.close()
    return { meta: session.header, events: session.events }
  }

  async prepare(id: string): Promise<Session> {
    const { session, appender } = await this.extend(id, ({ events }) => crashRepairEvents(events))
    this.writers.set(session, new SessionWriter(this.store, session, this.warn, appender))
    return session
  }

  async remove(id: string): Promise<void> {
    await this.settled(id)
    await this.store.remove(id)
  }

  override async repair(id: string): Promise<RepairReport> {
    await this.settled(id)
    return this.store.repair(id)
  }

  protected override async idsStartingWith(prefixes: readonly string[]): Promise<string[]> {
    const { root } = this.store
    await this.settled()
    if (findEntry(root, prefixes[0]!)) return [prefixes[0]!]
    const matches = (id: string): boolean => prefixes.some((prefix) => id.startsWith(prefix))
    const ids: string[] = []
    for (const dir of sessionDirs(root)) {
      const entry = hidesId(dir) || matches(idOfDir(dir)) ? readEntry(dir) : undefined
      if (entry) ids.push(hidesId(dir) ? (await summarise(entry)).id : idOfDir(dir))
    }
    return ids.filter(matches)
  }

  /** Takes the session's lock and stores more events, if the log would still load with them. */
  private async extend(
    id: string,
    more: (log: LoadedLog) => readonly SessionEvent[],
  ): Promise<{ session: Session; appender: LogAppender }> {
    await this.settled(id)
    const { log, appender } = await this.store.open(id)
    try {
      for (const warning of log.warnings) this.warn(warning)
      const events = more(log)
      if (events.length === 0) return { session: log.session, appender }
      const session = Session.restore(log.header, log.events.concat(events))
      await appender.append(events)
      return { session, appender }
    } catch (error) {
      appender.close()
      throw error
    }
  }

  private openSession(id: string): Session | undefined {
    return [...this.writers.keys()].find((session) => session.id === id && !this.writers.get(session)!.closing)
  }

  /** `session/disposed` is not awaited, so a session that was just closed may still hold its lock. */
  private async settled(id?: string): Promise<void> {
    for (const { session, closing } of this.writers.values()) {
      if (closing && (id === undefined || session.id === id)) await closing
    }
  }
}

/** Holds an event from a caller to the limits that a reader applies. */
function admit(given: SessionEvent): SessionEvent {
  const event = snapshotJson(isCoreEventType(given?.type) ? given : { ...given, ignorable: true as const })
  if (Buffer.byteLength(encodeEvent(event)) - 1 <= MAX_EVENT_BYTES) return event
  throw new HarnessError(`Event ${event.seq} exceeds the limit of ${MAX_EVENT_BYTES} bytes.`, 'EVENT_TOO_LARGE')
}

export default JsonlSessionPersistence
