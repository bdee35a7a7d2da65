import { resolve } from 'node:path'
import { deepFreeze, exceedsJsonBytes, HarnessError, randomUUID, snapshotJson } from '@dsh-keel/dsh-common'
import { textOf, type Message } from '@dsh-keel/dsh-llm'
import {
  deriveEventMessage,
  foldRequestHeader,
  isCoreEventType,
  isSurfaceEvent,
  messageOf,
  SESSION_FORMAT_VERSION,
  SessionId,
  type RequestHeader,
  type SessionEvent,
  type SessionEventMap,
  type SessionEventType,
  type SessionHeader,
  type SurfaceEventType,
  type SurfaceIntent,
  type SurfaceOp,
} from './events.ts'
import { crashRepairEvents } from './repair.ts'
import { Surface, type SessionSurface } from './surface.ts'
import { checkEvent } from './validate.ts'

/** The largest event, as UTF-8 JSON. `append` refuses more, so a reader can refuse more too. */
export const MAX_EVENT_BYTES: number = 32 * 1024 * 1024

export type SessionMeta = Partial<Omit<SessionHeader, 'version' | 'id' | 'isSeeded'>>

export interface CreateSessionOptions {
  /** Events to inherit, from seq 0. A turn that they leave open is closed. */
  seed?: readonly SessionEvent[]
  meta?: SessionMeta
}

type AppendOptions<K> = K extends SurfaceEventType ? [intent: SurfaceIntent] : []

const observers = new WeakMap<Session, (event: SessionEvent) => void>()

/** For the store, which announces each event of a live session. */
export function observe(session: Session, observer: (event: SessionEvent) => void): void {
  observers.set(session, observer)
}

/** An append-only log, and the model history derived from it. */
export class Session {
  readonly id: SessionId
  readonly header: SessionHeader
  /** The events before this one were inherited or loaded, so `session/event` did not announce them. */
  readonly firstLiveSeq: number
  readonly #log: SessionEvent[] = []
  readonly #surface = new Surface(this.#log)
  readonly #latest = new Map<string, SessionEvent>()
  #snapshot: readonly SessionEvent[] | undefined
  #announcing = false

  private constructor(header: SessionHeader, events: readonly SessionEvent[]) {
    this.header = snapshotJson(header)
    this.id = this.header.id
    this.firstLiveSeq = events.length
    for (const event of events) this.#commit(event)
  }

  /** A new session that no store knows yet. Most callers want `ctx.sessions.create`. */
  static create(id: string = `session-${randomUUID()}`, { seed = [], meta = {} }: CreateSessionOptions = {}): Session {
    if (typeof id !== 'string' || !id) throw new HarnessError('A session id must be a non-empty string.', 'INVALID_ID')
    const header: SessionHeader = {
      version: SESSION_FORMAT_VERSION,
      id: SessionId(id),
      createdAt: meta.createdAt ?? Date.now(),
      cwd: meta.cwd === undefined ? undefined : resolve(meta.cwd),
      isSeeded: seed.length > 0,
      delegationDepth: meta.delegationDepth ?? 0,
      parentSession: meta.parentSession,
      origin: meta.origin,
      agentPreset: meta.agentPreset ?? 'standard',
    }
    const session = new Session(header, seed.map(admit))
    if (seed.length === 0) return session
    for (const event of crashRepairEvents(session.#log)) session.#commit(event)
    session.append('session/end-seed', { inherited: true })
    return session
  }

  /**
   * A session over events that were just parsed from storage. It takes them over without copying,
   * and freezes each one when it is first handed out.
   * @throws InvalidEventError for the first event that does not fit.
   */
  static restore(header: SessionHeader, events: readonly SessionEvent[]): Session {
    return new Session(header, events)
  }

  /** The sequence number that the next event will get. */
  get seq(): number {
    return this.#log.length
  }

  /** Every event. This copies the list after each append, so keep it off hot paths. */
  get events(): readonly SessionEvent[] {
    return (this.#snapshot ??= this.snapshotEvents())
  }

  get surface(): SessionSurface {
    return this.#surface
  }

  /** The events from `from` up to, but not including, `to`. */
  snapshotEvents(from = 0, to: number = this.seq): readonly SessionEvent[] {
    return Object.freeze(this.#log.slice(from, to).map(deepFreeze))
  }

  eventAt(seq: number): SessionEvent | undefined {
    return deepFreeze(this.#log[seq])
  }

  /** The message that an event carries, if it carries one. */
  messageAt(seq: number): Message | undefined {
    const event = this.#log[seq]
    return event && isSurfaceEvent(event) ? deepFreeze(messageOf(event)) : undefined
  }

  /** The last event of a type, in constant time. */
  latest<K extends SessionEventType>(type: K): SessionEvent<K> | undefined {
    return deepFreeze(this.#latest.get(type)) as SessionEvent<K> | undefined
  }

  /** Every event of the given types. It scans the log, so call it once and follow `session/event` after. */
  eventsOfType<K extends SessionEventType>(...types: K[]): SessionEvent<K>[] {
    return this.#log.filter((event) => types.includes(event.type as K)).map(deepFreeze) as SessionEvent<K>[]
  }

  /** The number of the turn in progress, if there is one. */
  get openTurn(): number | undefined {
    const start = this.latest('turn/start')
    return start && start.seq > (this.#latest.get('turn/end')?.seq ?? -1) ? start.data.turn : undefined
  }

  /** The header of the last request, with the system prompt that is in force. */
  requestHeader(): (RequestHeader & { system?: string }) | undefined {
    return foldRequestHeader([this.#surface.system, this.latest('request/header')].filter((event) => !!event))
  }

  requestContext(): SessionEventMap['request/context'] | undefined {
    return this.latest('request/context')?.data
  }

  /** The system prompt in force, or undefined before the first step. */
  systemPrompt(): string | undefined {
    const { system } = this.#surface
    return system && textOf(system.data.message.content)
  }

  /** The model's history, without the system prompt. The list is the caller's; the messages are shared. */
  deriveMessages(): Message[] {
    return this.#surface.history.slice()
  }

  deriveEventMessage(event: SessionEvent): Message | null {
    return deriveEventMessage(event)
  }

  /**
   * Adds an event and returns it, frozen. It reaches the disk at the next flush.
   * @throws if the data is not JSON, is too large or would make the log unloadable. The log is then unchanged.
   */
  append<K extends SessionEventType>(
    type: K,
    data: SessionEventMap[K],
    ...[intent]: AppendOptions<K>
  ): SessionEvent<K> {
    if (this.#announcing) {
      const message = `Cannot append ${type} from inside a session/event listener of the same session. Defer it with queueMicrotask().`
      throw new HarnessError(message, 'REENTRANT_APPEND')
    }
    const surfaceOp = currentForm(intent?.surfaceOp)
    const sourceEventSeqs = intent?.sourceEventSeqs
    const event = admit({ type, seq: this.seq, time: Date.now(), data, surfaceOp, sourceEventSeqs } as SessionEvent)
    this.#commit(event)
    this.#announcing = true
    try {
      observers.get(this)?.(event)
    } finally {
      this.#announcing = false
    }
    return event as SessionEvent<K>
  }

  #commit(event: SessionEvent): void {
    checkEvent(event, this.#log.length)
    if (isSurfaceEvent(event)) this.#surface.apply(event)
    this.#log.push(event)
    this.#latest.set(event.type, event)
    this.#snapshot = undefined
  }
}

/** Plugins written for version 0 of the log name the bounds of a replacement `start` and `end`. */
function currentForm(op: SurfaceOp | { op: 'replace'; start: number; end: number } | undefined): SurfaceOp | undefined {
  return typeof op === 'object' && 'start' in op ? { op: op.op, startSeq: op.start, endSeq: op.end } : op
}

/** The frozen form in which an event from a caller enters a log. */
function admit(draft: SessionEvent): SessionEvent {
  if (draft.data === undefined) throw new HarnessError(`A ${draft.type} event needs data.`, 'NOT_JSON')
  const event = snapshotJson(isCoreEventType(draft.type) ? draft : { ...draft, ignorable: true as const })
  if (exceedsJsonBytes(event, MAX_EVENT_BYTES)) {
    const message = `A ${draft.type} event exceeds the limit of ${MAX_EVENT_BYTES} bytes.`
    throw new HarnessError(message, 'EVENT_TOO_LARGE')
  }
  return event
}
