// The sandbox hides paths and not patterns, so a pattern is turned into the paths that match it now.
import { existsSync, readdirSync, type Dirent } from 'node:fs'
import { join } from 'node:path'
import { matchesText } from '@dsh-keel/dsh-approval/wildcard'
import { isInside } from '@dsh-keel/dsh-common'

/** `**` does not look inside these, which are large and hold no secrets of the project's own. */
const NOT_SEARCHED = new Set(['.git', 'node_modules'])
const MAX_FOLDERS = 50_000

/** Expands patterns of absolute paths. It reads each folder once, however many patterns look there. */
export class PatternExpander {
  /** Set when the limit on folders was reached, so that some matches may be missing. */
  isIncomplete = false
  readonly #listings = new Map<string, Dirent[]>()

  /** @param project A `**` that starts above this folder searches only this folder. */
  expand(pattern: string, project: string): string[] {
    const parts = pattern
      .replace(/(?:\/\*\*)+(?:\/\*)?$/, '')
      .split('/')
      .filter(Boolean)
    const found = new Set<string>()
    const visit = (path: string, index: number): void => {
      const part = parts[index]
      if (part === undefined) return void (existsSync(path) && found.add(path))
      if (!part.includes('*')) return visit(join(path, part), index + 1)
      if (part !== '**') {
        for (const { name } of this.#list(path)) if (matchesText(part, name)) visit(join(path, name), index + 1)
        return
      }
      visit(path, index + 1)
      for (const entry of this.#list(path)) {
        if (!entry.isDirectory() || NOT_SEARCHED.has(entry.name)) continue
        const child = join(path, entry.name)
        const leavesProject = path !== project && isInside(path, project) && !isInside(child, project)
        if (!leavesProject) visit(child, index)
      }
    }
    visit('/', 0)
    return [...found]
  }

  #list(folder: string): Dirent[] {
    let entries = this.#listings.get(folder)
    if (entries) return entries
    if (this.#listings.size >= MAX_FOLDERS) return ((this.isIncomplete = true), [])
    try {
      entries = readdirSync(folder, { withFileTypes: true })
    } catch {
      entries = []
    }
    this.#listings.set(folder, entries)
    return entries
  }
}
