// Reads and writes the user's files for a restore. It runs outside the sandbox, so it never follows a link.
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { newProcessTag, writeFileAtomic } from '@dsh-keel/dsh-common'
import { pathAndFolders, statsInside } from './store/paths.ts'
import { blobIdOf, EXECUTABLE_MODE, FILE_MODE, LINK_MODE, type Version } from './store/store.ts'

export type CurrentFile = Version & { readonly content: Buffer }

/** The file or link at `path`. Null if there is none, which includes a folder being there. */
export function readCurrent(folder: string, path: string, maxBytes: number): CurrentFile | null {
  const stats = statsInside(folder, path)
  if (!stats || stats.isDirectory()) return null
  if (!stats.isFile() && !stats.isSymbolicLink()) throw new Error('it is no longer a regular file')
  if (stats.size > maxBytes) throw new Error('it is now too large to keep a copy of')
  const file = join(folder, path)
  const content = stats.isFile() ? readFileSync(file) : readlinkSync(file, 'buffer')
  const mode = stats.isSymbolicLink() ? LINK_MODE : stats.mode & 0o100 ? EXECUTABLE_MODE : FILE_MODE
  return { mode, blob: blobIdOf(content), content }
}

/** Deletes a file, and the folders that this leaves empty if they were made since `madeSince`. */
export function removeFile(folder: string, path: string, madeSince: number): void {
  unlinkSync(join(folder, path))
  for (let dir = dirname(join(folder, path)); dir !== folder; dir = dirname(dir)) {
    if (lstatSync(dir).birthtimeMs < madeSince || readdirSync(dir).length > 0) return
    rmdirSync(dir)
  }
}

export async function putFile(
  folder: string,
  path: string,
  { mode, content, isPrivate }: { mode: string; content: Buffer; isPrivate: boolean },
): Promise<void> {
  for (const part of pathAndFolders(path).slice(1)) {
    const dir = join(folder, part.slice(0, -1))
    const stats = lstatSync(dir, { throwIfNoEntry: false })
    if (!stats) mkdirSync(dir, { recursive: true })
    else if (!stats.isDirectory()) throw new Error(`${part.slice(0, -1)} is no longer a folder`)
  }
  const file = join(folder, path)
  const stats = lstatSync(file, { throwIfNoEntry: false })
  if (stats?.isDirectory()) {
    if (readdirSync(file).length > 0) throw new Error('a folder with files in it has taken its place')
    rmdirSync(file)
  }
  if (mode === LINK_MODE) {
    const draft = join(dirname(file), `.dsh-${newProcessTag()}.tmp`)
    symlinkSync(content, draft)
    return renameSync(draft, file)
  }
  const plain = stats?.isFile() ? stats.mode & 0o666 : isPrivate ? 0o600 : 0o666 & ~process.umask()
  await writeFileAtomic(file, content, { mode: mode === EXECUTABLE_MODE ? plain | ((plain & 0o444) >> 2) : plain })
}
