import { mkdirSync, renameSync, rmdirSync, statSync, symlinkSync, unlinkSync, writeFileSync } from 'node:fs'
import { errorCode, randomUUID } from '@dsh-keel/dsh-common'
import type { SandboxLayout } from '@dsh-keel/dsh-sandbox'
import { exists, lineage, linkTarget } from '@dsh-keel/dsh-sandbox/paths'

/** Failures that a command would meet too, or that mean the path is now there to be mounted. */
const CANNOT_CREATE = ['EACCES', 'EROFS', 'ENOTDIR', 'EEXIST']

/**
 * Covers the protected paths that a mount cannot, for as long as confined processes run. A missing path gets an
 * empty stand-in to mount over. A link, or a path that must not exist, is watched and put back.
 */
export class StandIns {
  /** Parents come before their children. */
  #created: string[] = []
  /** Each path's link target, or nothing if it must stay absent. */
  readonly #watched = new Map<string, string | undefined>()

  prepare({ readOnly, links }: SandboxLayout): void {
    for (const [path, target] of links) if (!this.#watched.has(path)) this.#watched.set(path, target)
    for (const { path, whenMissing } of readOnly) {
      if (!whenMissing || exists(path)) continue
      if (whenMissing === 'remove') this.#watched.set(path, undefined)
      else this.#create(path, whenMissing)
    }
  }

  #create(path: string, kind: 'file' | 'folder'): void {
    try {
      for (const step of lineage(path).reverse()) {
        if (exists(step)) continue
        if (step === path && kind === 'file') writeFileSync(step, '', { flag: 'wx' })
        else mkdirSync(step)
        this.#created.push(step)
      }
    } catch (error) {
      if (!CANNOT_CREATE.includes(errorCode(error) ?? '')) throw error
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

  /** Call only when no confined process is left: removing a stand-in also removes the mounts over it. */
  clear(): void {
    for (const path of this.#created.reverse()) {
      try {
        const stat = statSync(path)
        if (stat.isDirectory()) rmdirSync(path)
        else if (stat.size === 0) unlinkSync(path)
      } catch {
        // Somebody outside the sandbox has removed it or put it to use.
      }
    }
    this.#created = []
    this.#watched.clear()
  }
}
