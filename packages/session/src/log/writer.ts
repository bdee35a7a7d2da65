import { errorCode, sameJson } from '@dsh-keel/dsh-common'
import type { SessionEvent } from '../events.ts'
import type { Session } from '../session.ts'
import type { Appender, LogBackend } from './backend.ts'

/** Events that no flush asks for, such as a question that waits for the user, are stored after this long. */
const WRITE_BEHIND_MS = 250

/** What a session holds when a front end was opened and nothing was said. */
const SET_UP_TYPES: ReadonlySet<string> = new Set([
  'permission/preset',
  'sandbox/mode',
  'approval/policy',
  'model/selected',
  'model/server',
  'plan/mode',
  'command/run',
  'command/done',
  'session/end-seed',
])

/** Keeps the log of one open session up to date. It has no queue: it reads the unsaved events from the session. */
export class SessionWriter {
  readonly session: Session
  readonly #store: LogBackend
  readonly #warn: (error: unknown) => void
  #appender: Appender | undefined
  #savedSeq: number
  #lastFlush: Promise<void> = Promise.resolve()
  #timer: NodeJS.Timeout | undefined
  /** The last attempt failed, and somebody has been told. */
  #failing = false
  #closing: Promise<void> | undefined

  /** @param appender The open log, if it already holds every event of the session. */
  constructor(store: LogBackend, session: Session, warn: (error: unknown) => void, appender?: Appender) {
    this.session = session
    this.#store = store
    this.#warn = warn
    this.#appender = appender
    this.#savedSeq = appender ? session.seq : 0
  }

  /** Resolves once every event so far is durable. Flushes that wait for the same one share the next write. */
  flush(): Promise<void> {
    if (this.#closing) return this.#closing
    const save = (): Promise<void> => this.#save()
    return (this.#lastFlush = this.#lastFlush.then(save, save))
  }

  flushSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      if (!this.#failing) this.flush().catch(this.#warn)
    }, WRITE_BEHIND_MS)
  }

  /** Saves what is left and releases the log. It never rejects. */
  close(): Promise<void> {
    clearTimeout(this.#timer)
    const reported = this.#failing
    return (this.#closing ??= this.flush()
      .finally(() => this.#appender?.close())
      .catch((error: unknown) => void (reported || this.#warn(error))))
  }

  get closing(): Promise<void> | undefined {
    return this.#closing
  }

  async #save(): Promise<void> {
    const { session } = this
    if (this.#savedSeq === session.seq) return
    try {
      const events = session.snapshotEvents(this.#savedSeq)
      if (this.#appender) await this.#appender.append(events)
      // A fork is stored at once, even an empty one, since its id has been handed to a person.
      else if (events.every(isSetUp) && (session.header.parentSession === undefined || session.header.origin)) return
      else this.#appender = await this.#create(events)
      this.#savedSeq += events.length
      this.#failing = false
    } catch (error) {
      this.#failing = true
      throw error
    }
  }

  async #create(events: readonly SessionEvent[]): Promise<Appender> {
    const { header, id } = this.session
    try {
      return await this.#store.create(header, events)
    } catch (error) {
      if (errorCode(error) !== 'SESSION_EXISTS') throw error
      // After this plugin is reloaded, the stored log is the start of this very session.
      const isOwnStart = (log: { header: object; events: readonly SessionEvent[] }): boolean =>
        sameJson(log.header, header) && sameJson(log.events.at(-1), events[log.events.length - 1])
      if (!(await this.#store.read(id).then(isOwnStart, () => false))) throw error

      const { log, appender } = await this.#store.open(id)
      try {
        if (!isOwnStart(log)) throw error
        await appender.append(events.slice(log.events.length))
        return appender
      } catch (failure) {
        await appender.close()
        throw failure
      }
    }
  }
}

function isSetUp(event: SessionEvent): boolean {
  if (event.type !== 'agent/inbox/spliced') return SET_UP_TYPES.has(event.type)
  return event.data.target === 'next-step' && event.data.inserted.every(({ source }) => source.kind !== 'user')
}
