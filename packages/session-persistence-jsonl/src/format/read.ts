import { createReadStream } from 'node:fs'
import { count, errorCode, errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import {
  InvalidEventError,
  Session,
  SESSION_FORMAT_VERSION,
  type SessionEvent,
  type SessionHeader,
} from '@dsh-keel/dsh-session'
import { DamagedLogError, MIB, unsupportedVersion, type OnDamage } from './errors.ts'
import { RecordReader, type LogRecord, type Tail } from './records.ts'
import { Version0Converter } from './version0.ts'
import { decodeEvent, decodeHeader } from '@dsh-keel/dsh-session/log'

/** A log of any supported version as version 3 events, which nothing has checked yet. */
export interface DecodedLog {
  readonly path: string
  /** Absent only if `onDamage` let that pass. */
  readonly header: SessionHeader | undefined
  readonly events: SessionEvent[]
  /** The line of each event. */
  readonly lines: readonly number[]
  readonly tail: Tail
  /** The file is plain version 3, so new events can be added to it. */
  readonly appendable: boolean
  readonly warnings: string[]
}

export type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>

const MAX_COMPRESSED_BYTES = 512 * MIB

/** The stream reads the next chunk while the caller parses this one. */
export function fileChunks(path: string, start?: number): AsyncIterable<Buffer> {
  return createReadStream(path, { start, highWaterMark: MIB })
}

export function isCompressed(firstBytes: Buffer): boolean {
  return firstBytes.length >= 4 && firstBytes.readUInt32BE(0) === 0x28b52ffd
}

/** Stops at the first damage, with an error that ends in `fix`. */
export function refuseDamage(path: string, fix: string): OnDamage {
  return (damage) => {
    throw new DamagedLogError(path, damage, fix)
  }
}

/** Sends the text in `chunks` to the reader, unpacked if need be, and says how it was stored. */
export async function feed(
  path: string,
  chunks: Chunks,
  reader: RecordReader,
  onDamage: OnDamage,
): Promise<'plain' | 'compressed' | 'torn-frame'> {
  let compressed: boolean | undefined
  let compressedBytes = 0
  const frames: Buffer[] = []
  try {
    for await (const chunk of chunks) {
      compressed ??= isCompressed(chunk)
      if (!compressed) reader.push(chunk)
      else if ((compressedBytes += chunk.length) <= MAX_COMPRESSED_BYTES) frames.push(chunk)
      else throw new HarnessError(`${path} passes the limit of ${MAX_COMPRESSED_BYTES / MIB} MiB.`, 'SESSION_TOO_LARGE')
    }
  } catch (error) {
    throw error instanceof HarnessError ? error : cannotRead(path, error)
  }
  if (!compressed) return 'plain'

  const { expandFrames } = await import('./zstd.ts')
  const torn = await expandFrames(path, Buffer.concat(frames), {
    data: (bytes) => reader.push(bytes),
    damage: (problem) => onDamage({ line: reader.line, problem }),
  })
  return torn ? 'torn-frame' : 'compressed'
}

/** @throws HarnessError `SESSION_VERSION` */
export function readHeader(path: string, record: LogRecord): SessionHeader | undefined {
  if (record.type !== 'session' || typeof record.version !== 'number') return undefined
  if (record.version !== 0 && record.version !== SESSION_FORMAT_VERSION) throw unsupportedVersion(path, record.version)
  return decodeHeader(record)
}

export const NO_HEADER = 'is not a whole session header'

export async function decodeLog(path: string, chunks: Chunks, onDamage: OnDamage): Promise<DecodedLog> {
  const events: SessionEvent[] = []
  const lines: number[] = []
  const emit = (event: SessionEvent, line: number): void => {
    events.push(event)
    lines.push(line)
  }
  let started = false
  let header: SessionHeader | undefined
  let converter: Version0Converter | undefined

  const reader = new RecordReader((record, line) => {
    if (converter) return converter.push(record, line)
    if (started) return emit(decodeEvent(record, line), line)
    started = true
    header = readHeader(path, record)
    if (record.version === 0) converter = new Version0Converter(record, emit, onDamage)
    if (header) return
    onDamage({ line, problem: NO_HEADER })
    if (record.type !== 'session') emit(decodeEvent(record, line), line)
  }, onDamage)

  const stored = await feed(path, chunks, reader, onDamage)
  const tail = reader.end()
  if (!started) onDamage({ line: 1, problem: NO_HEADER })
  converter?.end()
  const warnings = describeTail(tail, stored === 'torn-frame').map((what) => `${path}: ${what}`)
  return { path, header, events, lines, tail, appendable: stored === 'plain' && !converter, warnings }
}

/** Checks every event, and names the line of the first that does not fit. */
export function restoreLog(log: DecodedLog, header: SessionHeader, fix: string): Session {
  try {
    return Session.restore(header, log.events)
  } catch (error) {
    if (!(error instanceof InvalidEventError)) throw error
    throw new DamagedLogError(log.path, { line: log.lines[error.seq]!, problem: problemOf(error) }, fix)
  }
}

/** What is wrong with an event, to follow "Line 7". */
export function problemOf(error: InvalidEventError): string {
  return error.message.replace(/^Event \d+ |\.$/g, '')
}

export function cannotRead(path: string, error: unknown): HarnessError {
  const reason = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' }[errorCode(error) ?? '']
  return new HarnessError(`Cannot read ${path}: ${reason ?? errorMessage(error)}.`, 'SESSION_UNREADABLE')
}

function describeTail({ torn, needsNewline }: Tail, tornFrame: boolean): string[] {
  const kept = 'Every whole record is kept.'
  if (torn) return [`line ${torn.line} ends the log with ${count(torn.bytes, 'byte')} of an unfinished write. ${kept}`]
  if (tornFrame) return [`the last zstd frame is unfinished. ${kept}`]
  return needsNewline ? [`the last record has no newline. ${kept}`] : []
}
