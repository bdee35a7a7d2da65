// Starting git takes longer than looking at a few hundred files. So for a small folder, a listing of every entry's
// size and times shows without git that nothing has changed since the last snapshot.
import { createHash } from 'node:crypto'
import { lstatSync, readdirSync } from 'node:fs'

const MAX_ENTRIES = 500
/** A file that changed this recently could change again without its time moving on. */
const CLOCK_TICK_MS = 20
const COARSE_CLOCK_TICK_MS = 2000

/**
 * A hash of the listing. It is `large` if the folder is too large to list, and undefined if it cannot be relied on now.
 * @param skipped The folders not to look into, as `a/b/`.
 */
export function hashListing(folder: string, skipped: ReadonlySet<string>): string | undefined {
  const lines: string[] = []
  const now = Date.now()
  const folders = ['']
  try {
    for (const dir of folders) {
      for (const name of readdirSync(`${folder}/${dir}`)) {
        if (lines.length >= MAX_ENTRIES) return 'large'
        const path = dir + name
        const stats = name === '.git' || skipped.has(`${path}/`) ? undefined : lstatSync(`${folder}/${path}`)
        if (stats?.isDirectory()) folders.push(`${path}/`)
        if (!stats || stats.isDirectory()) lines.push(path)
        else if (now - stats.ctimeMs < (stats.ctimeMs % 1000 ? CLOCK_TICK_MS : COARSE_CLOCK_TICK_MS)) return undefined
        else lines.push(`${path} ${stats.ino} ${stats.size} ${stats.mode} ${stats.mtimeMs} ${stats.ctimeMs}`)
      }
    }
  } catch {
    // Something is unreadable or has just gone, which git deals with.
    return undefined
  }
  return createHash('sha256').update(lines.join('\0')).digest('hex')
}
