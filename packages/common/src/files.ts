import { createHash } from 'node:crypto'
import { lstatSync, mkdirSync, realpathSync } from 'node:fs'
import { mkdir, open, rename, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, isAbsolute, join, relative, sep } from 'node:path'
import { HarnessError } from './errors.ts'
import { randomUUID } from './ids.ts'

/** Whether `path` is `root` or lies below it. Links are not followed. */
export function isInside(root: string, path: string): boolean {
  const route = relative(root, path)
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route)
}

/** Replaces a file so that a reader, or a crash, finds the old content or the new and never a part. */
export async function writeFileAtomic(path: string, content: string | Uint8Array, mode?: number): Promise<void> {
  await mkdir(dirname(path), { recursive: true })
  const draft = join(dirname(path), `.dsh-${randomUUID()}.tmp`)
  try {
    const file = await open(draft, 'wx', mode)
    try {
      if (mode !== undefined) await file.chmod(mode)
      await file.writeFile(content)
      await file.datasync()
    } finally {
      await file.close()
    }
    await rename(draft, path)
  } catch (error) {
    await rm(draft, { force: true })
    throw error
  }
}

/** The folder that holds this user's per-session temp folders. It is not created. */
export function sessionTempRoot(): string {
  return join(realpathSync(tmpdir()), `dsh-${process.getuid?.() ?? 'user'}`)
}

/**
 * Creates and returns a session's private temp folder, which is the same after a resume.
 * Confined commands can write in it, so create files there with the `wx` flag and follow no links.
 */
export function sessionTempDir(sessionId: string): string {
  const root = sessionTempRoot()
  mkdirSync(root, { recursive: true, mode: 0o700 })
  const stat = lstatSync(root)
  if (!stat.isDirectory() || (process.getuid && (stat.uid !== process.getuid() || stat.mode & 0o077))) {
    throw new HarnessError(`${root} is not a private folder of this user. Remove it, or set TMPDIR.`, 'UNSAFE_TEMP_DIR')
  }
  const dir = join(root, createHash('sha256').update(sessionId).digest('hex').slice(0, 16))
  mkdirSync(dir, { recursive: true, mode: 0o700 })
  return dir
}
