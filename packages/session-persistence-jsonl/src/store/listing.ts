import { closeSync, openSync, readFileSync, readSync, type Stats } from 'node:fs'
import { join } from 'node:path'
import { errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import { SESSION_FORMAT_VERSION, type SessionHeader } from '@dsh-keel/dsh-session'
import { firstMessageIn, titleLine } from '@dsh-keel/dsh-session/log'
import type { SessionFilter, SessionSummary } from '@dsh-keel/dsh-session/persistence'
import { unsupportedVersion } from '../format/errors.ts'
import { cannotRead, feed, NO_HEADER, readHeader, refuseDamage } from '../format/read.ts'
import { parseRecord, RecordReader } from '../format/records.ts'
import { idOfDir, readEntry, sessionDirs, statsOf, TITLE_NAME, type Entry } from './layout.ts'
import { holderOf } from './lock.ts'

const HEAD_CHUNK_BYTES = 2048
/** A listing reads no more of any log. */
export const MAX_HEAD_BYTES: number = 32 * 1024
/** Small synchronous reads are several times quicker than asynchronous ones. Others get a turn after this many. */
const BATCH_SIZE = 100

export async function listSessions(root: string, filter: SessionFilter): Promise<SessionSummary[]> {
  const { cwd, limit = Infinity } = filter
  const summaries: SessionSummary[] = []
  for await (const { summary } of latestFirst(sessionDirs(root, cwd), filter)) {
    if (summaries.length >= limit) break
    summaries.push(summary)
  }
  return summaries
}

/** The sessions in these folders that pass the filter. Each log's head is read only when its turn comes. */
export async function* latestFirst(
  dirs: readonly string[],
  { cwd, rootsOnly }: SessionFilter,
): AsyncIterable<{ entry: Entry; summary: SessionSummary }> {
  const found: { entry: Entry; stats: Stats | undefined }[] = []
  for (const [index, dir] of dirs.entries()) {
    if (index % BATCH_SIZE === BATCH_SIZE - 1) await new Promise(setImmediate)
    const entry = readEntry(dir)
    if (entry) found.push({ entry, stats: statsOf(entry) })
  }
  found.sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0))

  for (const [index, { entry, stats }] of found.entries()) {
    if (index % BATCH_SIZE === BATCH_SIZE - 1) await new Promise(setImmediate)
    const summary = await summarise(entry, stats)
    // Different folders can share a project name, as /a/b and /a-b do.
    if (cwd !== undefined && summary.header && summary.header.cwd !== cwd) continue
    if (!rootsOnly || summary.header?.origin !== 'subagent') yield { entry, summary }
  }
}

export async function summarise(entry: Entry, stats: Stats | undefined = statsOf(entry)): Promise<SessionSummary> {
  const { header, firstMessage = '', unreadable } = await readHead(entry, stats)
  const id = idOfDir(entry.dir, header)
  const holder = holderOf(entry.dir, entry.names)
  return {
    id,
    ...(header && { header: { ...header, id } as SessionHeader }),
    title: titleLine(storedTitle(entry) || firstMessage),
    updatedAt: Math.floor(stats?.mtimeMs ?? 0),
    sizeBytes: stats?.size ?? 0,
    revision: `${stats?.ino}:${stats?.size}:${stats?.mtimeMs}`,
    location: entry.path,
    ...(holder && { holder }),
    ...(unreadable && { unreadable }),
    ...(entry.upstream && { upstream: true }),
  }
}

interface Head {
  header?: SessionHeader
  firstMessage?: string
  unreadable?: string
}

async function readHead({ path, version }: Entry, stats: Stats | undefined): Promise<Head> {
  const head: Head = {}
  const refuse = refuseDamage(path, '')
  const reader = new RecordReader((record, line) => {
    if (head.header) head.firstMessage ??= firstMessageIn(record)
    else if (!(head.header = readHeader(path, record))) refuse({ line, problem: NO_HEADER })
  }, refuse)

  try {
    if (version > SESSION_FORMAT_VERSION) throw unsupportedVersion(path, version)
    if (stats && !stats.isFile()) throw cannotRead(path, 'it is not a file')
    const chunks = headChunks(path, () => head.firstMessage !== undefined)
    await feed(path, chunks, reader, refuse)
    head.firstMessage ??= startOfLongMessage(reader.partialText)
    if (!head.header) reader.end()
    if (!head.header) refuse({ line: 1, problem: NO_HEADER })
  } catch (error) {
    head.unreadable = errorMessage(error instanceof HarnessError ? error : cannotRead(path, error))
  }
  return head
}

function* headChunks(path: string, isEnough: () => boolean): Iterable<Buffer> {
  const fd = openSync(path, 'r')
  try {
    for (let total = 0; total < MAX_HEAD_BYTES && !isEnough(); total += HEAD_CHUNK_BYTES) {
      const chunk = Buffer.allocUnsafe(HEAD_CHUNK_BYTES)
      const bytes = readSync(fd, chunk)
      if (bytes === 0) return
      yield chunk.subarray(0, bytes)
    }
  } finally {
    closeSync(fd)
  }
}

/** A first message that holds a pasted file does not end within the head, so it cannot be parsed whole. */
function startOfLongMessage(partialLine: string): string | undefined {
  if (!/"target":"next-turn"|^{"type":"user\/message"/.test(partialLine)) return undefined
  const [start] = /"text":"(?:[^"\\]|\\u.{4}|\\[^u]){0,500}/u.exec(partialLine) ?? []
  return start && (parseRecord(`{${start}"}`)?.text as string | undefined)
}

function storedTitle({ dir, names }: Entry): string | undefined {
  try {
    return names.includes(TITLE_NAME) ? readFileSync(join(dir, TITLE_NAME), 'utf8') : undefined
  } catch {
    return undefined
  }
}
