import { readdir, readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { decodeBytes, isRecord } from '@dsh-keel/dsh-common'
import { InvalidEventError, isSurfaceEvent, Session, type SessionEvent } from '@dsh-keel/dsh-session'
import type { StoredSession } from '@dsh-keel/dsh-session/persistence'
import { MIB } from './format/errors.ts'
import {
  cannotRead,
  decodeLog,
  fileChunks,
  isCompressed,
  refuseDamage,
  restoreLog,
  type Chunks,
} from './format/read.ts'
import type { LogRecord } from './format/records.ts'
import { readEntry } from './store/layout.ts'

export { salvageLog, type Salvage } from './format/salvage.ts'
export { encodeLog } from '@dsh-keel/dsh-session/log'
export { fillSnapshot, toSnapshot, type IdKind, type SnapshotOptions, type SnapshotValues } from './snapshot.ts'

export interface LogFile extends StoredSession {
  readonly warnings: readonly string[]
  /**
   * `log`: a session as it was stored. `snapshot`: one with placeholders, for {@link fillSnapshot}, whose times are 0.
   * `abridged`: a snapshot that leaves out events or fields. It is completed enough to be shown, but cannot be loaded.
   */
  readonly kind: 'log' | 'snapshot' | 'abridged'
}

/** A file up to this size may have been through an editor or a shell's redirection. A larger one is streamed. */
const MAX_HANDLED_BYTES = 16 * MIB

/**
 * Reads a log or a snapshot from anywhere: version 0 or 3, plain or zstd. It takes no lock and changes nothing.
 * @throws HarnessError `SESSION_UNREADABLE`, `SESSION_CORRUPT`, `SESSION_VERSION` or `SESSION_TOO_LARGE`
 */
export async function readLogFile(path: string): Promise<LogFile> {
  const fix = 'If it is a session log, "dsh sessions repair" on the file writes a mended copy.'
  const log = await decodeLog(path, await chunksOf(path), refuseDamage(path, fix))
  const { warnings } = log
  const meta = log.header!
  const isSnapshot = log.events.length > 0 ? log.events[0]!.seq === undefined : meta.id.startsWith('{{')
  if (!isSnapshot) return { kind: 'log', meta: restoreLog(log, meta, fix).header, events: log.events, warnings }

  const events = log.events.map((event, seq) => Object.assign({ type: event.type, seq, time: 0 }, event, { seq }))
  try {
    Session.restore(meta, events)
    return { kind: 'snapshot', meta, events, warnings }
  } catch (error) {
    if (!(error instanceof InvalidEventError)) throw error
    const completed = events.map(complete)
    // Even an abridged snapshot must not hand a viewer events of the wrong shape.
    restoreLog({ ...log, events: completed }, meta, '')
    return { kind: 'abridged', meta, events: completed, warnings }
  }
}

/** How far the logs lie below a harness home: `sessions/<project>/<id>/`. */
const HOME_DEPTH = 3

/** The logs in a session's folder, a project's, a store or a whole home: for each session, the one that counts. */
export function findLogs(folder: string): Promise<string[]> {
  return logsBelow(folder, HOME_DEPTH)
}

async function logsBelow(folder: string, depth: number): Promise<string[]> {
  const entry = readEntry(folder)
  if (entry || depth === 0) return entry ? [entry.path] : []
  const logs: string[] = []
  for (const child of await readdir(folder, { withFileTypes: true })) {
    if (child.isDirectory()) logs.push(...(await logsBelow(join(folder, child.name), depth - 1)))
  }
  return logs.sort()
}

async function chunksOf(path: string): Promise<Chunks> {
  try {
    const stats = await stat(path)
    if (!stats.isFile() || stats.size > MAX_HANDLED_BYTES) return fileChunks(path)
    const bytes = await readFile(path)
    // A log is Unicode. Bytes that are not are damage, which the reader reports line by line.
    const decoded = isCompressed(bytes) ? undefined : decodeBytes(bytes)
    return [decoded?.encoding.startsWith('UTF') ? Buffer.from(decoded.text) : bytes]
  } catch (error) {
    throw cannotRead(path, error)
  }
}

/** Supplies the fields that an abridged snapshot drops. Its citations count events that are gone, so they go too. */
function complete({ surfaceOp: _op, sourceEventSeqs: _seqs, ...event }: SessionEvent): SessionEvent {
  const data: LogRecord = isRecord(event.data) ? { ...event.data } : {}
  const completed = { ...event, data } as SessionEvent
  if (event.type === 'tool/call') data.arguments ??= ''
  if (event.type === 'assistant/message') data.stream ??= []
  if (isRecord(data.error)) data.error = { name: 'Error', ...data.error }
  if (!isSurfaceEvent(completed)) return completed

  const message = completeMessage(event.type === 'user/message' ? data : data.message, event.type, event.seq)
  return {
    ...event,
    data: event.type === 'user/message' ? message : { ...data, message },
    surfaceOp: 'append',
  } as never
}

function completeMessage(given: unknown, type: string, seq: number): LogRecord {
  const message = isRecord(given) ? given : {}
  const blocks: unknown[] = Array.isArray(message.content) ? message.content : []
  const content = blocks.map((block) => {
    if (!isRecord(block)) return block
    if (block.type === 'tool-call') return { arguments: '', ...block }
    return block.type === 'tool-result' ? { content: [], ...block } : block
  })
  const callId = isRecord(content[0]) ? content[0].toolCallId : undefined
  const defaults = {
    'assistant/message': { role: 'assistant', source: { kind: 'model', provider: '', model: '' } },
    'system/message': { role: 'system', source: { kind: 'plugin', plugin: '' } },
    'tool/result': { role: 'user', source: { kind: 'tool', callId } },
  }[type] ?? { role: 'user', source: { kind: 'user' } }
  return { id: `abridged-${seq}`, ...defaults, ...message, content }
}
