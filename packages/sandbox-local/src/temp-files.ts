import { lstatSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { processExists, randomUUID, sessionTempDir } from '@dsh-keel/dsh-common'
import { entriesOf, exists, isFolder } from '@dsh-keel/dsh-sandbox/paths'
import { runSync, startChild, SYSTEM_PATH } from '@dsh-keel/dsh-subprocess/process'
import { Claims } from './claims.ts'

const DAY_MS = 24 * 60 * 60 * 1000
/**
 * Unlike Node's own function, `rm` cannot be led astray by a folder that a command swaps for a link while it works.
 * Commands leave read-only folders behind, as Go does with its modules.
 */
const REMOVE = 'for path; do rm -rf "$path" || { chmod -R u+rwX "$path"; rm -rf "$path"; }; done'

/** Deletes a session's temp folder, with its /tmp and its saved outputs. */
export function removeSessionTempFiles(sessionId: string): void {
  const folder = sessionTempDir(sessionId)
  removeTree(folder)
  if (exists(folder)) throw new Error(`${folder} could not be removed.`)
}

/** Removes as much as it can of a tree that commands have written. */
export function removeTree(path: string): void {
  if (!isFolder(path)) return rmSync(path, { force: true })
  runSync(['/bin/sh', '-c', REMOVE, 'dsh', path], { env: { PATH: SYSTEM_PATH }, stdio: 'ignore' })
}

/** Runs a shell script that nobody waits for, and that may outlast this process. */
export function runInBackground(script: string, args: readonly string[], stdout?: number): void {
  const options = { cwd: '/', env: { PATH: SYSTEM_PATH }, detached: true }
  startChild(['/bin/sh', '-c', script, 'dsh', ...args], { ...options, stdio: ['ignore', stdout ?? 'ignore', 'ignore'] })
    .on('error', () => {})
    .unref()
}

/** Moves trees out of the way at once, and deletes them in the background. */
export function discardTrees(paths: readonly string[]): void {
  const moved = paths.flatMap((path) => {
    const aside = join(dirname(path), `discarded-${randomUUID()}`)
    try {
      renameSync(path, aside)
      return aside
    } catch {
      // Another run has just done the same.
      return []
    }
  })
  if (moved.length > 0) runInBackground(REMOVE, moved)
}

/** Once a day, discards the temp folders of sessions that have run no command for `keepDays`, and what killed runs left. */
export function clearOldTempFiles(tempRoot: string, keepDays: number): void {
  const stamp = join(tempRoot, 'last-cleared')
  if (ageMs(stamp) < DAY_MS) return
  writeFileSync(stamp, new Date().toISOString())
  const claims = new Claims(tempRoot, 'folders')
  for (const claim of claims.list()) if (!claim.isLive) claim.release()
  const inUse = claims.livePaths()
  const isOld = (name: string): boolean => {
    const runPid = /^run-(\d+)-/.exec(name)?.[1]
    if (runPid) return !processExists(Number(runPid))
    return /^(?:[\da-f]{16}$|discarded-)/.test(name) && ageMs(join(tempRoot, name)) > keepDays * DAY_MS
  }
  const old = entriesOf(tempRoot).flatMap(({ name }) => (isOld(name) ? join(tempRoot, name) : []))
  discardTrees(old.filter((path) => !inUse.has(path)))
}

/** The time since the last change, which is infinite for a path that does not exist. */
export function ageMs(path: string): number {
  return Date.now() - (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? -Infinity)
}
