import {
  closeSync,
  fchmodSync,
  fsync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { liveOwnerOf, newProcessTag } from './process-tag.ts'

/** The temporary file that holds new content until it is renamed into place. */
const DRAFT_NAME = /^\.dsh-(?:\d+\.\d*\.\w+\.\w+|[\da-f-]{36})\.tmp$/

export interface WriteFileAtomicOptions {
  /** The file's exact permissions. By default, those that the umask gives a new file. */
  mode?: number
  /** For the folders that have to be made. */
  dirMode?: number
  /** Also waits until the new name is on disk, so that a power cut cannot bring the old content back. */
  durable?: boolean
}

/** Replaces a file so that a reader, or a crash, finds the old content or the new and never a part. */
export async function writeFileAtomic(
  path: string,
  content: string | Uint8Array,
  options: WriteFileAtomicOptions = {},
): Promise<void> {
  const draft = new Draft(path, options)
  try {
    draft.write(content)
    await flush(draft.fd)
    draft.publish()
  } finally {
    draft.close()
  }
  if (!options.durable || process.platform === 'win32') return
  const folder = openSync(dirname(path), 'r')
  await flush(folder).finally(() => closeSync(folder))
}

/** The same without waiting for the disk, for a file that can be made again, such as a cache. */
export function writeFileAtomicSync(
  path: string,
  content: string | Uint8Array,
  options: Omit<WriteFileAtomicOptions, 'durable'> = {},
): void {
  const draft = new Draft(path, options)
  try {
    draft.write(content)
    draft.publish()
  } finally {
    draft.close()
  }
}

/** Deletes the temporary files that killed writers left in a folder. Those of running processes stay. */
export function removeAbandonedDrafts(folder: string): void {
  try {
    for (const name of readdirSync(folder)) {
      const path = join(folder, name)
      if (DRAFT_NAME.test(name) && !liveOwnerOf(path)) rmSync(path, { force: true })
    }
  } catch {
    // A folder that is missing or read-only is no reason to fail the work that follows.
  }
}

class Draft {
  readonly fd: number
  readonly #path: string
  readonly #target: string
  readonly #mode: number | undefined
  #published = false

  constructor(target: string, { mode, dirMode }: WriteFileAtomicOptions) {
    mkdirSync(dirname(target), { recursive: true, mode: dirMode })
    this.#path = join(dirname(target), `.dsh-${newProcessTag()}.tmp`)
    this.#target = target
    this.#mode = mode
    this.fd = openSync(this.#path, 'wx', mode)
  }

  write(content: string | Uint8Array): void {
    if (this.#mode !== undefined) fchmodSync(this.fd, this.#mode)
    writeFileSync(this.fd, content)
  }

  publish(): void {
    renameSync(this.#path, this.#target)
    this.#published = true
  }

  close(): void {
    closeSync(this.fd)
    if (!this.#published) rmSync(this.#path, { force: true })
  }
}

function flush(fd: number): Promise<void> {
  return new Promise((resolve, reject) => fsync(fd, (error) => (error ? reject(error) : resolve())))
}
