import { constants, type BigIntStats } from 'node:fs'
import { lstat, open, type FileHandle } from 'node:fs/promises'
import { errorCode } from '@dsh-keel/dsh-common'
import { FsError } from '../error.ts'
import { FsVersion, type FsPathInfo, type FsTarget } from '../types.ts'
import { movedError, withEntry } from './paths.ts'

const CHUNK_BYTES = 256 * 1024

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
export async function* chunksOf(target: FsTarget, signal: AbortSignal | undefined): AsyncIterable<Buffer> {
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
    if (size > maxBytes) throw tooLargeError(target, maxBytes)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

export function tooLargeError({ displayPath }: FsTarget, maxBytes: number): FsError {
  const message = `"${displayPath}" is over ${maxBytes} bytes, too large to load whole. Use a shell command.`
  return new FsError(message, 'FS_TOO_LARGE')
}
