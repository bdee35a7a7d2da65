import { chmodSync, constants, lstatSync, readFileSync } from 'node:fs'
import { cp, mkdtemp, realpath, rm, stat } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { errorMessage, HarnessError, isInside } from '@dsh-keel/dsh-common'
import { resolveDshHome } from '@dsh-keel/dsh-common/home-paths'
import { entriesOf, realPath } from '@dsh-keel/dsh-sandbox/paths'

export interface ScratchWorkspace {
  readonly cwd: string
  remove(): Promise<void>
}

/** A throwaway copy of a folder, or an empty one. Links are copied as links, so the sandbox judges where they lead. */
export async function copyWorkspace(
  source: string | undefined,
  // Uses the process: only for a caller that does not say where its home is.
  dshHome: string = resolveDshHome(),
): Promise<ScratchWorkspace> {
  const scratch = await realpath(await mkdtemp(join(tmpdir(), 'dsh-replay-')))
  const removeAll = (): Promise<void> => rm(scratch, { recursive: true, force: true })
  const remove = (): Promise<void> => removeAll().catch(() => (unlock(scratch), removeAll()))
  if (source === undefined) return { cwd: scratch, remove }
  try {
    const root = await realpath(source)
    if (!(await stat(root)).isDirectory()) throw new Error('it is not a folder')
    // If Keel's home is inside the workspace, its keys and sessions are not copied.
    const home = realPath(dshHome)
    const filter = (path: string): boolean => path === root || (dirname(path) !== home && isCopyable(root, path))
    await cp(root, scratch, {
      recursive: true,
      verbatimSymlinks: true,
      preserveTimestamps: true,
      mode: constants.COPYFILE_FICLONE,
      filter,
    })
    return { cwd: scratch, remove }
  } catch (error) {
    await remove()
    const message = `Cannot copy ${source} for the replay: ${errorMessage(error)}. Name a fixture folder to start from.`
    throw new HarnessError(message, 'NO_WORKSPACE')
  }
}

/** Only root can empty a read-only folder. */
function unlock(folder: string): void {
  try {
    chmodSync(folder, 0o700)
  } catch {
    // The folder may be gone by now, since a failed removal can still be deleting other entries.
  }
  for (const entry of entriesOf(folder)) if (entry.isDirectory()) unlock(join(folder, entry.name))
}

function isCopyable(root: string, path: string): boolean {
  const entry = lstatSync(path)
  if (entry.isDirectory()) return true
  if (basename(path) !== '.git') return entry.isFile() || entry.isSymbolicLink()
  // The sandbox lets a worktree commit to its repository, so the copy must not point at the user's.
  const target = entry.isFile() ? /^gitdir: (\..*)/.exec(readFileSync(path, 'utf8'))?.[1] : undefined
  return target !== undefined && isInside(root, resolve(dirname(path), target))
}
