import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { runGit } from './program.ts'

// Some files of a checkout cannot be written by commands, or look different to them: a tracked hook, a masked `.env`.
// Git has to know, or it would record a change that never reached the file, or one that nobody made.

/** The files of one checkout that commands cannot change, as paths relative to it. */
export interface FixedFiles {
  readonly checkout: string
  readonly paths: readonly string[]
}

const BLOCK = /^# Begin of the files that dsh keeps out of commits\.\n[^]*?^# End of them\.\n/gm

/**
 * The files of a git folder that list paths, each with what follows a path that must stay out of commits. No encoding
 * has that name, so even `git add --force` fails, with a message that shows it.
 */
export const PATH_LISTS: ReadonlyMap<string, string> = new Map([
  ['info/exclude', ''],
  ['info/attributes', ' working-tree-encoding=MASKED-BY-THE-SANDBOX'],
])

export function hasListed(text: string): boolean {
  return text.search(BLOCK) >= 0
}

/** The content of one of `PATH_LISTS`, with exactly `paths` in the block that is ours. */
export function withListed(list: string, content: Buffer, paths: readonly string[]): Buffer {
  // Latin-1 keeps every byte, whatever the encoding of the user's own lines.
  const own = Buffer.from(content.toString('latin1').replace(BLOCK, ''), 'latin1')
  if (paths.length === 0) return own
  const lines = paths.map((path) => `/${path.replace(/[\\*?[]/g, '\\$&').replace(/\s/g, '?')}${PATH_LISTS.get(list)}\n`)
  const block = `# Begin of the files that dsh keeps out of commits.\n${lines.join('')}# End of them.\n`
  return Buffer.concat([Buffer.from(block), own])
}

/** Changes an index by way of a draft in a folder that commands cannot reach. */
export class IndexEditor {
  readonly #gitDir: string
  readonly #fixed: FixedFiles
  readonly #draft: string

  constructor(gitDir: string, fixed: FixedFiles, privateFolder: string) {
    this.#gitDir = gitDir
    this.#fixed = fixed
    this.#draft = join(privateFolder, 'index-draft')
  }

  /**
   * The index as commands get it. The fixed files are marked skip-worktree, so `add`, `diff` and `stash` pass them by.
   * Their recorded size and times are cleared, so git refuses a checkout or merge that would have to rewrite one.
   */
  marked(index: Buffer): Buffer {
    const entries = this.#entries(index)
    if (entries.length === 0) return index
    this.#git(['update-index', '-z', '--index-info'], entries.map(({ line }) => `${line}\0`).join(''))
    return this.#flag('--skip-worktree', entries)
  }

  /** The index as the user gets it back: with only those marks that the user's own index has. */
  unmarked(index: Buffer, usersIndex: Buffer | undefined): Buffer {
    const own = new Set((usersIndex ? this.#entries(usersIndex) : []).flatMap((e) => (e.skipped ? e.path : [])))
    const entries = this.#entries(index).filter(({ skipped, path }) => skipped && !own.has(path))
    return entries.length === 0 ? index : this.#flag('--no-skip-worktree', entries)
  }

  /** Loads `index` into the draft, and lists the fixed files in it that have no conflict. */
  #entries(index: Buffer): { line: string; path: string; skipped: boolean }[] {
    writeFileSync(this.#draft, index)
    return this.#git(['ls-files', '-z', '-t', '--stage', '--', ...this.#fixed.paths])
      .split('\0')
      .filter((line) => /^\S \d+ \w+ 0\t/.test(line))
      .map((line) => ({ line: line.slice(2), path: line.slice(line.indexOf('\t') + 1), skipped: line[0] === 'S' }))
  }

  #flag(flag: string, entries: readonly { path: string }[]): Buffer {
    this.#git(['update-index', '--no-split-index', flag, '-z', '--stdin'], entries.map((e) => `${e.path}\0`).join(''))
    return readFileSync(this.#draft)
  }

  #git(args: string[], input?: string): string {
    const env = { GIT_DIR: this.#gitDir, GIT_WORK_TREE: this.#fixed.checkout, GIT_INDEX_FILE: this.#draft }
    return runGit(['-C', this.#fixed.checkout, ...args], input, env)
  }
}
