import { constants, type BigIntStats } from 'node:fs'
import { lstat, open, type FileHandle } from 'node:fs/promises'
import { errorCode } from '@dsh-keel/dsh-common'
import { FsError } from '../error.ts'
import { FsVersion, type FsPathInfo, type FsTarget } from '../types.ts'
import { asFsError } from './failures.ts'
import { movedError, withEntry } from './paths.ts'

const CHUNK_BYTES = 256 * 1024
/** A NUL this early marks a binary file, as it does for git. */
const BINARY_PROBE_BYTES = 8000

/** The most that is loaded whole, for `readText` or an edit. */
const MAX_TEXT_BYTES: number = 64 * 1024 * 1024

export function versionOf({ dev, ino, size, mtimeNs, ctimeNs }: BigIntStats): FsVersion {
  return FsVersion([dev, ino, size, mtimeNs, ctimeNs].join(':'))
}

export function infoOf(stats: BigIntStats): FsPathInfo {
  const version = versionOf(stats)
  if (stats.isFile()) return { version, type: 'file', size: Number(stats.size) }
  return { version, type: stats.isDirectory() ? 'directory' : stats.isSymbolicLink() ? 'symlink' : 'other' }
}

/** What is at a real path, if anything. A link there is not followed. */
export async function statsAt(path: string): Promise<BigIntStats | undefined> {
  try {
    return await withEntry(path, (entry) => lstat(entry, { bigint: true }))
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined
    throw error
  }
}

export function assertRegular(stats: BigIntStats, path: string): void {
  if (stats.isFile()) return
  if (stats.isSymbolicLink()) throw movedError(path)
  const what = stats.isDirectory() ? 'a folder. Use glob to list it' : 'a pipe, socket or device, and not a file'
  throw new FsError(`"${path}" is ${what}.`, 'FS_NOT_REGULAR_FILE')
}

function openRegular({ targetKey, displayPath }: FsTarget): Promise<FileHandle> {
  return withEntry(targetKey, async (entry) => {
    // Opening a device can act on it, so look first. The flags and the second look cover a swap in between.
    assertRegular(await lstat(entry, { bigint: true }), displayPath)
    const file = await open(entry, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
    try {
      assertRegular(await file.stat({ bigint: true }), displayPath)
      return file
    } catch (error) {
      await file.close()
      throw error
    }
  })
}

/** The file is open only while the iteration runs. */
async function* chunksOf(target: FsTarget, signal: AbortSignal | undefined): AsyncIterable<Buffer> {
  const file = await openRegular(target)
  try {
    for (;;) {
      signal?.throwIfAborted()
      const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(CHUNK_BYTES))
      if (bytesRead === 0) return
      yield buffer.subarray(0, bytesRead)
    }
  } finally {
    await file.close()
  }
}

export async function loadBytes(target: FsTarget, signal: AbortSignal | undefined, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of chunksOf(target, signal)) {
    size += chunk.length
    if (size > maxBytes) {
      const message = `"${target.displayPath}" is over ${maxBytes} bytes, too large to load whole. Use a shell command.`
      throw new FsError(message, 'FS_TOO_LARGE')
    }
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

/** The whole text, and the byte order mark that it began with, if any. */
export async function loadText(
  target: FsTarget,
  signal: AbortSignal | undefined,
): Promise<{ mark: string; text: string }> {
  const bytes = await loadBytes(target, signal, MAX_TEXT_BYTES)
  const decode = strictDecoder(target.displayPath)
  return { mark: bytes.toString('utf8', 0, 3) === '\ufeff' ? '\ufeff' : '', text: decode(bytes) + decode() }
}

export async function* textChunksOf(target: FsTarget, signal: AbortSignal | undefined): AsyncIterable<string> {
  const decode = strictDecoder(target.displayPath)
  try {
    for await (const chunk of chunksOf(target, signal)) yield decode(chunk)
    decode()
  } catch (error) {
    throw asFsError(error, 'read', target.displayPath, signal)
  }
}

/** Decodes chunk after chunk; a call with none ends the text. A guess would corrupt the file at the next edit. */
function strictDecoder(path: string): (chunk?: Buffer) => string {
  const decoder = new TextDecoder('utf-8', { fatal: true })
  let atStart = true
  return (chunk) => {
    if (atStart && chunk?.subarray(0, BINARY_PROBE_BYTES).includes(0)) {
      const message = `"${path}" is binary or UTF-16, and file tools handle only UTF-8 text. Use a shell command such as file, od or iconv.`
      throw new FsError(message, 'FS_NOT_TEXT')
    }
    atStart = false
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined })
    } catch (cause) {
      const message = `"${path}" is not valid UTF-8; its encoding may be GBK or Latin-1. File tools would damage it, so use a shell command such as iconv.`
      throw new FsError(message, 'FS_NOT_TEXT', { cause })
    }
  }
}
