import { chmodSync, lstatSync, mkdirSync, realpathSync, type Stats } from 'node:fs'
import { tmpdir } from 'node:os'
import { isAbsolute, join, relative, sep } from 'node:path'
import { HarnessError } from './errors.ts'
import { fingerprint } from './ids.ts'

/** Whether `path` is `root` or lies below it. Links are not followed. */
export function isInside(root: string, path: string): boolean {
  const route = relative(root, path)
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route)
}

/** The folder that holds this user's per-session temp folders. It is not created. */
export function sessionTempRoot(): string {
  return join(realpathSync.native(tmpdir()), `dsh-${process.getuid?.() ?? 'user'}`)
}

/**
 * Creates and returns a session's private temp folder, which is the same after a resume.
 * Confined commands can write in it, so create files there with the `wx` flag and follow no links.
 */
export function sessionTempDir(sessionId: string): string {
  const root = sessionTempRoot()
  const stat = ensureEntry(root)
  if (!stat.isDirectory() || (process.getuid && (stat.uid !== process.getuid() || stat.mode & 0o022))) {
    throw new HarnessError(`${root} is not a private folder of this user. Remove it, or set TMPDIR.`, 'UNSAFE_TEMP_DIR')
  }
  // A restored backup or disk image may have lost the mode. Nobody else could write here, so nothing was planted.
  if (process.getuid && stat.mode & 0o077) chmodSync(root, 0o700)
  const dir = join(root, fingerprint(sessionId, 16))
  ensureEntry(dir)
  return dir
}

/** What is at `path`, which becomes a private folder if there is nothing. */
function ensureEntry(path: string): Stats {
  const found = lstatSync(path, { throwIfNoEntry: false })
  if (found) return found
  mkdirSync(path, { recursive: true, mode: 0o700 })
  return lstatSync(path)
}
