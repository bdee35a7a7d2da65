// The part of a session store that does not depend on where the logs are kept.
import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, HarnessError, onUnwrapped, snapshotJson } from '@dsh-keel/dsh-common'
import { isCoreEventType, SESSION_FORMAT_VERSION, type SessionEvent, type SessionHeader } from '../events.ts'
import { SessionPersistence, type StoredSession } from '../persistence.ts'
import { crashRepairEvents } from '../repair.ts'
import { MAX_EVENT_BYTES, Session } from '../session.ts'
import { alreadyStored, type Appender, type CheckedLog, type LogBackend } from './backend.ts'
import { decodeHeader, encodeEvent, encodeLog, LOG_NAME } from './version3.ts'
import { SessionWriter } from './writer.ts'

export type { SessionStore } from '../store.ts'
export * from './backend.ts'
export * from './title.ts'
export * from './version3.ts'

/** Saves the sessions of `ctx.sessions` in a back end. A subclass adds listing, inspecting and following. */
export abstract class LogPersistence<Backend extends LogBackend> extends SessionPersistence {
  protected readonly store: Backend
  protected readonly warn: (problem: unknown) => void
  private readonly writers = new Map<Session, SessionWriter>()

  constructor(ctx: Context, backend: Backend) {
    super(ctx)
    this.store = backend
    this.warn = (problem) => ctx.logger.warn('%s', errorMessage(problem))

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
    onUnwrapped(ctx, 'session/event', (session) => writers.get(session)?.flushSoon())
    onUnwrapped(ctx, 'session/flush', (session) => writers.get(session)?.flush())
    ctx.on('session/disposed', release)
    ctx.effect(() => async () => void (await Promise.all([...writers.keys()].map(release))), 'session logs')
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

  async create(given: SessionHeader, events: readonly SessionEvent[] = []): Promise<void> {
    const header = decodeHeader({ ...given, version: SESSION_FORMAT_VERSION })
    if (!header) throw new HarnessError('A session header needs an id, and its cwd must be a string.', 'INVALID_ID')
    await this.settled(header.id)
    if (this.openSession(header.id)) throw alreadyStored(header.id)
    const admitted = events.map(admit)
    const appender = await this.store.create(Session.restore(header, admitted).header, admitted)
    await appender.close()
  }

  async append(id: string, events: readonly SessionEvent[]): Promise<void> {
    const admitted = events.map(admit)
    const { appender } = await this.extend(id, () => admitted)
    await appender.close()
  }

  async load(id: string): Promise<StoredSession> {
    await this.settled(id)
    if (this.openSession(id)) return this.inspect(id)
    const { session, appender } = await this.extend(id, ({ events }) => crashRepairEvents(events))
    await appender.close()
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

  /** Takes the session's lock and stores more events, if the log would still load with them. */
  private async extend(
    id: string,
    more: (log: CheckedLog) => readonly SessionEvent[],
  ): Promise<{ session: Session; appender: Appender }> {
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
      await appender.close()
      throw error
    }
  }

  protected openSession(id: string): Session | undefined {
    return [...this.writers.keys()].find((session) => session.id === id && !this.writers.get(session)!.closing)
  }

  /** `session/disposed` is not awaited, so a session that was just closed may still hold its lock. */
  protected async settled(id?: string): Promise<void> {
    for (const { session, closing } of this.writers.values()) {
      if (closing && (id === undefined || session.id === id)) await closing
    }
  }
}

/** Holds an event from a caller to the limits that a reader applies. */
function admit(given: SessionEvent): SessionEvent {
  const marked = isCoreEventType(given?.type) ? given : { ...given, ignorable: true as const }
  // A snapshot refuses what is not JSON. It would also replace lone surrogates, which an imported log must keep.
  snapshotJson(marked)
  const event: SessionEvent = JSON.parse(JSON.stringify(marked))
  if (Buffer.byteLength(encodeEvent(event)) - 1 <= MAX_EVENT_BYTES) return event
  throw new HarnessError(`Event ${event.seq} exceeds the limit of ${MAX_EVENT_BYTES} bytes.`, 'EVENT_TOO_LARGE')
}
