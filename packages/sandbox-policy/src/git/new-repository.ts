import { basename, dirname, join } from 'node:path'
import type { RefusedChange } from '@dsh-keel/dsh-sandbox'
import { entriesOf, entryAt } from '@dsh-keel/dsh-sandbox/paths'
import { moveAside, stampOf } from '../entries.ts'
import { describeRefusedSettings, mergeConfig, type ConfigPlace } from './config.ts'
import { redirectsGit } from './publish-rules.ts'
import { gitDirsIn } from './repository.ts'
import { readRegular, writeLocked } from './transfer.ts'

/**
 * A repository that a command has made. Nothing is mounted over it, so that commands can delete it again. Instead it
 * is checked after each command, and loses whatever that command added to make git run a program.
 */
export class NewRepository {
  readonly #gitDir: string
  /** The files that say what git runs, as they were when last checked. */
  #accepted = new Map<string, { stamp: string; text: string }>()

  constructor(gitDir: string) {
    this.#gitDir = gitDir
  }

  /** Takes the present state for the user's own work. */
  accept(): void {
    this.#accepted = new Map(this.#files().map((path) => [path, { stamp: stampOf(entryAt(path)), text: textOf(path) }]))
  }

  check(place: Omit<ConfigPlace, 'gitDir'>): RefusedChange[] {
    const refused = this.#files().flatMap((path): RefusedChange[] => {
      const [stats, before] = [entryAt(path), this.#accepted.get(path)]
      if (!stats || stampOf(stats) === before?.stamp) return []
      try {
        const text = textOf(path)
        if (stats.isFile() && basename(path) === 'commondir' && !redirectsGit(path, text)) return []
        if (stats.isFile() && /^config(?:\.worktree)?$/.test(basename(path))) {
          const old = before?.text ?? ''
          const merged = mergeConfig(old, old, text, { ...place, gitDir: dirname(path) })
          if (merged.refused.length === 0) return []
          // The change may have been the user's, made while a command was running, so the text is kept.
          const kept = moveAside(path)
          writeLocked(path, '', Buffer.from(merged.text), 0o644)
          return [{ path, message: `${describeRefusedSettings(path, merged.refused)} The full text is in ${kept}.` }]
        }
      } catch {
        // What cannot be checked or mended is moved aside whole.
      }
      return [{ path, message: `${path} would have run outside the sandbox, and was moved to ${moveAside(path)}.` }]
    })
    this.accept()
    return refused
  }

  #files(): string[] {
    return gitDirsIn(this.#gitDir).flatMap((dir) =>
      entriesOf(dir).flatMap((entry) => {
        const path = join(dir, entry.name)
        if (entry.name === 'hooks' && entry.isDirectory()) {
          return entriesOf(path).flatMap(({ name }) => (/\.(?:sample|refused-\w+)$/.test(name) ? [] : join(path, name)))
        }
        const isLinkedFolder = /^(?:hooks|modules|worktrees)$/.test(entry.name) && entry.isSymbolicLink()
        return isLinkedFolder || /^(?:config|config\.worktree|commondir)$/.test(entry.name) ? path : []
      }),
    )
  }
}

function textOf(path: string): string {
  try {
    return readRegular(path).bytes.toString()
  } catch {
    return ''
  }
}
