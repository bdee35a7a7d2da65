import { rmSync } from 'node:fs'
import { join } from 'node:path'
import type { Git, GitOptions } from '../git.ts'

/** A submodule as its parent records it. */
export interface Submodule {
  readonly path: string
  readonly commit: string
}

export const AS_USER: GitOptions = { asUser: true }

/** The branch of a mirror that holds a submodule. The source itself is on `main`. */
export const branchOf = (commit: string): string => `submodule/${commit}`

/** The submodules in a listing of `git ls-tree -r -z` or `git ls-files --stage -z`. */
export function submodulesIn(listing: Buffer): Submodule[] {
  const found = listing.toString().matchAll(/(?<=^|\0)160000 (?:commit )?(\w+)[^\t]*\t([^\0]+)/g)
  return [...found].map(([, commit, path]) => ({ path: path!, commit: commit! }))
}

/** The bare repository of a mirror, while a source and its submodules are copied into it. */
export class Store {
  readonly dir: string
  readonly git: Git

  constructor(dir: string, git: Git) {
    this.dir = dir
    this.git = git
  }

  async fetch(from: string, wanted: readonly string[], options: GitOptions = AS_USER): Promise<void> {
    await this.git.text(this.dir, ['--git-dir=.', 'fetch', '--quiet', '--', from, ...wanted], options)
  }

  /**
   * Fetches a commit of a repository on this machine, with its past and nothing later, so that an agent cannot look up
   * how the work was done. Resolves to false for a partial clone, which lacks the files of that past.
   */
  async fetchLocal(folder: string, commit: string): Promise<boolean> {
    if (await this.git.ask(folder, ['config', '--get-regexp', String.raw`^remote\..*\.promisor$`], AS_USER))
      return false
    await this.fetch(await this.git.text(folder, ['rev-parse', '--absolute-git-dir'], AS_USER), [commit])
    return true
  }

  /** A shallow history can be neither shared with a checkout nor bundled for a worker, so its files start a new one. */
  async withWholeHistory(commit: string): Promise<string> {
    if ((await this.git.ask(this.dir, ['rev-list', '--quiet', commit])) !== undefined) return commit
    return this.git.text(this.dir, ['commit-tree', `${commit}^{tree}`, '-m', `The files of ${commit}`])
  }

  async submodulesOf(commit: string): Promise<Submodule[]> {
    return submodulesIn(await this.git.bytes(this.dir, ['ls-tree', '-r', '-z', commit]))
  }

  async keepSubmodule(commit: string): Promise<void> {
    await this.git.text(this.dir, ['update-ref', `refs/heads/${branchOf(commit)}`, commit])
  }

  /** Returns the variables for a new, empty index. There is only one at a time. */
  newIndex(): { GIT_DIR: string; GIT_INDEX_FILE: string } {
    const file = join(this.dir, 'index')
    rmSync(file, { force: true })
    return { GIT_DIR: this.dir, GIT_INDEX_FILE: file }
  }

  /** Puts these submodules in the index, and commits that. Resolves to `parent` if nothing has changed. */
  async commitIndex(submodules: readonly Submodule[], parent: string | undefined): Promise<string> {
    const { git, dir } = this
    const input = Buffer.from(submodules.map(({ path, commit }) => `160000 ${commit}\t${path}\0`).join(''))
    if (input.length > 0) await git.text(dir, ['update-index', '-z', '--index-info'], { input })
    const tree = await git.text(dir, ['write-tree'])
    if (parent && tree === (await git.text(dir, ['rev-parse', `${parent}^{tree}`]))) return parent
    return git.text(dir, [
      'commit-tree',
      tree,
      ...(parent ? ['-p', parent] : []),
      '-m',
      'The files as the batch found them',
    ])
  }

  /** What a name means in the repository at `folder`. */
  commitOf(name: string, folder: string = this.dir): Promise<string | undefined> {
    return this.git.ask(folder, ['rev-parse', '--verify', '--quiet', `${name}^{commit}`], AS_USER)
  }
}
