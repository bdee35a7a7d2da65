import { basename, join } from 'node:path'
import { covers, entriesOf, entryAt, exists } from '@dsh-keel/dsh-sandbox/paths'
import { FolderWatcher } from './folder-watcher.ts'
import { isMixedName } from './secrets/mixed-files.ts'

/** Each folder takes one of the user's inotify watches, which their editor and dev server need too. */
export const MAX_SCANNED_FOLDERS = 10_000
/** Installed packages and caches: many folders, and nothing of the user's own. */
const SKIPPED = /^(?:node_modules|site-packages|__pycache__|\.cache|\.gradle|\.next|\.tox|\.pnpm-store)$/

/** Finds the repositories and the `.env` files below some folders, and follows them as they come and go. */
export class WorkspaceScan {
  /** Every `.git`, be it a folder, a file or a link. */
  readonly dotGits: Set<string> = new Set()
  readonly mixedFiles: Set<string> = new Set()
  /** Counts the changes to either set. */
  revision = 0
  /** Whether there were too many folders, so that the deepest were left out. */
  incomplete = false
  readonly #watcher: FolderWatcher

  constructor(roots: readonly string[], onChange: () => void) {
    this.#watcher = new FolderWatcher(onChange, false)
    this.#visit([...roots], new Set())
  }

  /** Catches up with the disk, and returns each `.git` that has appeared or changed. */
  update(): Set<string> {
    const touched = new Set<string>()
    const changed = this.#watcher.take()
    if (changed.size === 0) return touched
    this.#visit([...changed], touched)
    const gone = [...changed].filter((path) => !entryAt(path)?.isFile())
    for (const paths of gone.length > 0 ? [this.dotGits, this.mixedFiles] : []) {
      for (const path of paths) {
        if (gone.some((each) => covers(each, path)) && !exists(path) && paths.delete(path)) this.revision++
      }
    }
    return touched
  }

  close(): void {
    this.#watcher.close()
  }

  /** Goes breadth first: `paths` grows while it is read. */
  #visit(paths: string[], touched: Set<string>): void {
    for (const path of paths) {
      const [name, stats] = [basename(path), entryAt(path)]
      this.#watcher.remove(path)
      if (!stats) continue
      if (name === '.git') {
        if (!stats.isDirectory() || !this.dotGits.has(path)) this.revision++
        this.dotGits.add(path)
        touched.add(path)
      } else if (!stats.isDirectory()) {
        if (!isMixedName(name) || this.mixedFiles.has(path)) continue
        this.mixedFiles.add(path)
        this.revision++
      } else if (this.#watcher.size >= MAX_SCANNED_FOLDERS) this.incomplete = true
      else if (!SKIPPED.test(name)) {
        this.#watcher.add(path)
        for (const entry of entriesOf(path)) {
          if (entry.isDirectory() || entry.name === '.git' || isMixedName(entry.name))
            paths.push(join(path, entry.name))
        }
      }
    }
  }
}
