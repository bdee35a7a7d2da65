import { constants, existsSync } from 'node:fs'
import { mkdir, open, readlink, realpath } from 'node:fs/promises'
import { basename, dirname, sep } from 'node:path'
import { errorCode } from '@dsh-keel/dsh-common'
import { FsError } from '../error.ts'

/** Linux: a descriptor that only names a place, and so needs no permission to list the folder. */
const O_PATH = 0o10000000
const DESCRIPTORS = '/proc/self/fd'

/**
 * Runs `work` on a stand-in for the real path `folder` that no other process can redirect.
 *
 * A confined command may swap a folder for a link after the policy has passed the path. So the folder is
 * opened, the kernel is asked where it really is, and `work` reaches it through that descriptor.
 * Without `/proc`, the path is only checked once more.
 */
export async function withFolder<T>(folder: string, work: (folder: string) => Promise<T>): Promise<T> {
  if (process.platform !== 'linux' || !existsSync(DESCRIPTORS)) {
    if ((await realpath(folder)) !== folder) throw movedError(folder)
    return work(folder)
  }
  const handle = await open(folder, O_PATH | constants.O_DIRECTORY)
  try {
    const pinned = `${DESCRIPTORS}/${handle.fd}`
    if ((await readlink(pinned)) !== folder) throw movedError(folder)
    return await work(pinned)
  } finally {
    await handle.close()
  }
}

/** {@link withFolder} for one entry of a folder. `work` must not follow a link at the entry itself. */
export function withEntry<T>(path: string, work: (entry: string) => Promise<T>): Promise<T> {
  return withFolder(dirname(path), (folder) => work(folder + sep + (basename(path) || '.')))
}

/** `mkdir -p` that cannot be led through a link. */
export async function makeFolders(path: string): Promise<void> {
  if (existsSync(path)) return
  await makeFolders(dirname(path))
  await withEntry(path, (entry) => mkdir(entry)).catch((error: unknown) => {
    if (errorCode(error) !== 'EEXIST') throw error
  })
}

export function movedError(path: string): FsError {
  return new FsError(`"${path}" was moved or replaced by a link during the call. Try again.`, 'FS_STALE_VERSION')
}
