// A snapshot has placeholders where a log has ids, times and its folder. These functions let commands take either.
import { HarnessError } from '@dsh-keel/dsh-common'
import type { StoredSession } from '@dsh-keel/dsh-session/persistence'
import { fillSnapshot, type LogFile } from '@dsh-keel/dsh-session-persistence-jsonl/files'
import type { LogEvent } from '@dsh-keel/dsh-session-view'

/** A log as it is, or a snapshot as a new session of the folder `cwd`. */
export function asLoadable(log: LogFile, cwd: string = process.cwd()): StoredSession {
  if (log.kind === 'log') return log
  if (log.kind === 'abridged') {
    const message = 'This snapshot leaves out events or fields, so it can only be shown or exported as Markdown.'
    throw new HarnessError(message, 'SESSION_ABRIDGED')
  }
  const { meta, events } = fillSnapshot(log, { cwd })
  const time = Date.now()
  return { meta: { ...meta, createdAt: time }, events: events.map((event) => ({ ...event, time })) }
}

/** A snapshot keeps its placeholders, and has no times rather than times of 0. */
export function eventsToShow(log: LogFile): readonly LogEvent[] {
  if (log.kind === 'log') return log.events
  const { events } = fillSnapshot(log, { cwd: '{{cwd}}', id: (kind, n) => `{{${kind}:${n}}}` })
  return events.map((event) => ({ ...event, time: undefined }))
}
