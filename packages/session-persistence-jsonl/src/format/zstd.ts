import { HarnessError } from '@dsh-keel/dsh-common'
import { Decompress } from 'fzstd'
import xxhash, { type XXHashAPI } from 'xxhash-wasm'
import { MIB } from './errors.ts'

const MAX_EXPANDED_BYTES = 1024 * MIB
/** Logs shrink about tenfold. Past `FREE_EXPANDED_BYTES`, a far higher ratio is refused before it costs much. */
const MAX_RATIO = 200
const FREE_EXPANDED_BYTES = 64 * MIB
/** The decoder allocates a frame's window, and moves all of it for each block. */
const MAX_WINDOW_BYTES = 32 * MIB

const FRAME_MAGIC = 0xfd2fb528
const SKIPPABLE_MAGIC = 0x184d2a5
const MAGIC_BYTES = 4
const CHECKSUM_BYTES = 4

/** The extent of a frame, as RFC 8878 lays it out. */
interface Frame {
  readonly end: number
  readonly complete: boolean
  readonly skippable?: boolean
  readonly windowBytes?: number
  readonly checksum?: number
}

export interface FrameSink {
  data(bytes: Buffer): void
  /** A frame before the last cannot be read. Throw to stop, or return to go on with the next. */
  damage(problem: string): void
}

/**
 * Decompresses a series of frames. Node 20 has no zstd, and fzstd neither checks checksums nor bounds its
 * output, so the frames are taken apart here.
 * @returns whether the last frame is torn. What could be decoded of it has gone to the sink.
 * @throws HarnessError `SESSION_TOO_LARGE`
 */
export async function expandFrames(path: string, bytes: Buffer, sink: FrameSink): Promise<boolean> {
  const hashes = await (loadedHashes ??= xxhash())
  const limitBytes = Math.min(MAX_EXPANDED_BYTES, Math.max(FREE_EXPANDED_BYTES, bytes.length * MAX_RATIO))
  const contentEnd = bytes.findLastIndex((byte) => byte !== 0) + 1
  let expandedBytes = 0
  const count = (block: Uint8Array): void => {
    if ((expandedBytes += block.length) <= limitBytes) return
    throw tooLarge(`${path} expands past ${Math.round(limitBytes / MIB)} MiB, the limit for a file of its size.`)
  }

  for (let start = 0; start < bytes.length;) {
    if (contentEnd - start < MAGIC_BYTES) return true
    const frame = measureFrame(bytes, start)
    if (!frame) {
      sink.damage(`starts at byte ${start} of the file, where there is no zstd frame`)
      return false
    }
    if (frame.windowBytes! > MAX_WINDOW_BYTES) {
      throw tooLarge(`${path} has a zstd frame whose window passes the limit of ${MAX_WINDOW_BYTES / MIB} MiB.`)
    }
    const blocks = frame.skippable ? [] : decodeFrame(bytes.subarray(start, frame.end), frame, hashes, count)
    for (const block of blocks ?? []) sink.data(Buffer.from(block.buffer, block.byteOffset, block.length))
    if (!frame.complete || (!blocks && frame.end >= contentEnd)) return true
    if (!blocks) sink.damage(`lies in a damaged zstd frame, at byte ${start} of the file`)
    start = frame.end
  }
  return false
}

let loadedHashes: Promise<XXHashAPI> | undefined

/** Undefined if the frame does not decode, or fails its checksum. */
function decodeFrame(
  bytes: Buffer,
  frame: Frame,
  hashes: XXHashAPI,
  count: (block: Uint8Array) => void,
): Uint8Array[] | undefined {
  const blocks: Uint8Array[] = []
  const hash = hashes.create64()
  try {
    new Decompress((block) => {
      count(block)
      hash.update(block)
      blocks.push(block)
    }).push(bytes, frame.complete)
  } catch (error) {
    if (error instanceof HarnessError) throw error
    return undefined
  }
  return frame.checksum === undefined || frame.checksum === Number(hash.digest() & 0xffffffffn) ? blocks : undefined
}

/** Undefined if no frame starts here. An incomplete frame ends after its last whole block. */
function measureFrame(bytes: Buffer, start: number): Frame | undefined {
  if (start + 8 > bytes.length) return { end: start, complete: false }
  const magic = bytes.readUInt32LE(start)
  if (magic >>> 4 === SKIPPABLE_MAGIC) {
    const end = start + 8 + bytes.readUInt32LE(start + 4)
    return { end, complete: end <= bytes.length, skippable: true }
  }
  if (magic !== FRAME_MAGIC) return undefined

  const flags = bytes[start + 4]!
  const singleSegment = (flags >> 5) & 1
  const sizeBytes = flags >> 6 ? 1 << (flags >> 6) : singleSegment
  let at = start + 6 - singleSegment + [0, 1, 2, 4][flags & 3]! + sizeBytes
  if (at > bytes.length) return { end: start, complete: false }
  const windowBytes = singleSegment
    ? bytes.readUIntLE(at - sizeBytes, Math.min(sizeBytes, 6))
    : 2 ** (10 + (bytes[start + 5]! >> 3))

  for (let last = false; !last;) {
    const header = at + 3 <= bytes.length ? bytes.readUIntLE(at, 3) : 0
    const isRun = ((header >> 1) & 3) === 1
    const end = at + 3 + (isRun ? 1 : header >> 3)
    if (header === 0 || end > bytes.length) return { end: at, complete: false, windowBytes }
    last = (header & 1) === 1
    at = end
  }
  if (!(flags & 4)) return { end: at, complete: true, windowBytes }
  if (at + CHECKSUM_BYTES > bytes.length) return { end: at, complete: false, windowBytes }
  return { end: at + CHECKSUM_BYTES, complete: true, windowBytes, checksum: bytes.readUInt32LE(at) }
}

function tooLarge(what: string): HarnessError {
  return new HarnessError(`${what} If you trust it, unpack it with "zstd -d" and import that.`, 'SESSION_TOO_LARGE')
}
