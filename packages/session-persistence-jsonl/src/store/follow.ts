import { sleep } from '@dsh-keel/dsh-common'
import type { SessionEvent } from '@dsh-keel/dsh-session'
import { checkEvent } from '@dsh-keel/dsh-session/persistence'
import { fileChunks, refuseDamage } from '../format/read.ts'
import { RecordReader } from '../format/records.ts'
import { decodeEvent } from '@dsh-keel/dsh-session/log'
import { readEntry, statsOf } from './layout.ts'
import type { LogStore, Position } from './store.ts'

/** Polling works on every file system, and a stat this often costs nothing. */
const POLL_MS = 100

export async function* followLog(
  store: LogStore,
  id: string,
  fromSeq: number,
  signal: AbortSignal,
): AsyncIterable<SessionEvent[]> {
  let entry = store.entry(id)
  let seen: { ino?: number; size?: number; mtimeMs?: number } | undefined
  /** Absent while the file is not one that grows by plain lines. */
  let position = store.lastPosition && store.lastPosition.nextSeq <= fromSeq ? store.lastPosition : undefined
  let wantedSeq = fromSeq

  while (!signal.aborted) {
    const stats = statsOf(entry)
    if (!seen || stats?.ino !== seen.ino || stats?.size !== seen.size || stats?.mtimeMs !== seen.mtimeMs) {
      const onlyGrew = position?.path === entry.path && stats?.ino === position.ino && stats.size >= position.bytes
      const read = (onlyGrew && (await readFrom(position!))) || (await store.read(id, entry))
      seen = stats ?? {}
      position = read.position
      const fresh = read.events.filter(({ seq }) => seq >= wantedSeq)
      wantedSeq += fresh.length
      if (fresh.length > 0) yield fresh
    }
    await sleep(POLL_MS, signal).catch(() => {})
    if (!signal.aborted) entry = readEntry(entry.dir) ?? store.entry(id)
  }
}

/** Undefined if the bytes do not continue the log. Reading all of it then tells what happened. */
async function readFrom(from: Position): Promise<{ events: SessionEvent[]; position: Position } | undefined> {
  const { path, bytes, nextSeq } = from
  const events: SessionEvent[] = []
  const reader = new RecordReader(
    (record) => {
      const seq = nextSeq + events.length
      const event = decodeEvent(record, seq + 2)
      checkEvent(event, seq)
      events.push(event)
    },
    refuseDamage(path, ''),
  )
  try {
    for await (const chunk of fileChunks(path, bytes)) reader.push(chunk)
    const { wholeBytes } = reader.end()
    return { events, position: { ...from, bytes: bytes + wholeBytes, nextSeq: nextSeq + events.length } }
  } catch {
    return undefined
  }
}
