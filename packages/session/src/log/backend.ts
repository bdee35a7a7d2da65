import { HarnessError, printable } from '@dsh-keel/dsh-common'
import type { SessionEvent, SessionHeader } from '../events.ts'
import type { Session } from '../session.ts'

/** The open end of a log. Whoever has it is the session's only writer. */
export interface Appender {
  /** Resolves once the events are durable. Calls do not overlap, and after a failure the same events are given again. */
  append(events: readonly SessionEvent[]): Promise<void>
  close(): void | Promise<void>
}

/** A stored log whose events have passed every check. */
export interface CheckedLog {
  readonly header: SessionHeader
  readonly events: readonly SessionEvent[]
  readonly session: Session
  readonly warnings: readonly string[]
}

/** Where logs are kept. It knows nothing of the sessions that are open in this process. */
export interface LogBackend {
  read(id: string): Promise<CheckedLog>
  /** Stores all of a new log or nothing. @throws HarnessError `SESSION_EXISTS` */
  create(header: SessionHeader, events: readonly SessionEvent[]): Promise<Appender>
  /** Becomes the writer of a log. @throws HarnessError `SESSION_LOCKED` */
  open(id: string): Promise<{ log: CheckedLog; appender: Appender }>
  remove(id: string): Promise<void>
}

export function alreadyStored(id: string): HarnessError {
  const message = `A session ${printable(id)} is already stored. Resume it, or choose another id.`
  return new HarnessError(message, 'SESSION_EXISTS')
}
