import { renameSync, symlinkSync } from 'node:fs'
import { randomUUID } from '@dsh-keel/dsh-common'
import type { SandboxLayout } from '@dsh-keel/dsh-sandbox'
import { exists, linkTarget } from '@dsh-keel/dsh-sandbox/paths'

/** Protected paths that no mount covers: links, and paths that must stay absent. A change to one is undone. */
export class WatchedPaths {
  /** Each path's link target, or nothing if it must stay absent. */
  readonly #watched = new Map<string, string | undefined>()

  get isEmpty(): boolean {
    return this.#watched.size === 0
  }

  get paths(): ReadonlyMap<string, string | undefined> {
    return this.#watched
  }

  /** @param hasStandIns Whether the missing paths that can have a stand-in have one. */
  watch({ readOnly, links }: SandboxLayout, hasStandIns: boolean): void {
    for (const [path, target] of links) if (!this.#watched.has(path)) this.#watched.set(path, target)
    for (const { path, whenMissing } of readOnly) {
      const mustStayAbsent = whenMissing === 'remove' || (whenMissing && !hasStandIns)
      if (mustStayAbsent && !exists(path)) this.#watched.set(path, undefined)
    }
  }

  /** Undoes changes to the watched paths and returns those paths. What took their place is moved aside, not deleted. */
  restore(): string[] {
    const changed = [...this.#watched].filter(([path, target]) => (target ? linkTarget(path) !== target : exists(path)))
    for (const [path, target] of changed) {
      // Forgotten first, so that a path which cannot be put back is reported once, and not by every later command.
      this.#watched.delete(path)
      if (exists(path)) renameSync(path, `${path}.refused-${randomUUID().slice(0, 8)}`)
      if (target) symlinkSync(target, path)
      this.#watched.set(path, target)
    }
    return changed.map(([path]) => path)
  }

  /** Call when no confined process is left, since any later change is the user's own. */
  clear(): void {
    this.#watched.clear()
  }
}
