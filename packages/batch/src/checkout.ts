import { constants, copyFileSync, lstatSync, mkdirSync, rmSync } from 'node:fs'
import { chmod, cp, readdir, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Git } from './git.ts'
import { MIRROR_BRANCH, type Mirror } from './mirror.ts'
import { isOutput } from './records.ts'

/** One task's own copy of its source. */
export class Checkout {
  readonly dir: string
  /** Where the agent works. */
  readonly cwd: string
  readonly #mirror: Mirror
  readonly #index: string
  readonly #git: Git

  /** @param index A file outside the checkout, in which git keeps track of it for diffs. */
  constructor(mirror: Mirror, dir: string, index: string, git: Git) {
    this.dir = dir
    this.cwd = join(dir, mirror.subfolder).replace(/\/$/, '')
    this.#mirror = mirror
    this.#index = index
    this.#git = git
  }

  /** @param changes A diff to apply, as `diff()` gave it. */
  async create(changes?: Uint8Array): Promise<void> {
    const { dir: from, ignored } = this.#mirror
    await this.remove()
    for (const path of [this.dir, this.#index]) mkdirSync(dirname(path), { recursive: true })
    await this.#git.text('/', ['clone', '--quiet', '--shared', '--template=', '--', from, this.dir])
    mkdirSync(this.cwd, { recursive: true })
    copyFileSync(join(this.dir, '.git', 'index'), this.#index)
    for (const path of ignored?.paths ?? []) {
      const original = join(ignored!.top, path)
      await cp(original, join(this.dir, path), {
        recursive: true,
        verbatimSymlinks: true,
        preserveTimestamps: true,
        mode: constants.COPYFILE_FICLONE,
        filter: canCopy,
      })
    }
    if (changes?.length) await this.#git.text(this.dir, ['apply', '--whitespace=nowarn'], { input: changes })
  }

  /**
   * What has changed since the checkout was made, committed or not, as `git apply` takes it. The checkout's own `.git`
   * is the agent's to write, so git is run on the mirror instead. Two calls must not overlap.
   */
  async diff(): Promise<Buffer> {
    const env = { GIT_DIR: this.#mirror.dir, GIT_WORK_TREE: this.dir, GIT_INDEX_FILE: this.#index }
    // Only a git that was killed can have left this.
    rmSync(`${this.#index}.lock`, { force: true })
    // The sandbox lists its stand-in files there.
    const excludes = join(this.dir, '.git', 'info', 'exclude')
    const settings = lstatSync(excludes, { throwIfNoEntry: false })?.isFile()
      ? ['-c', `core.excludesFile=${excludes}`]
      : []
    const copied = this.#mirror.ignored?.paths ?? []
    await this.#git.addAll(this.dir, settings, env)
    // A change to .gitignore must not bring a copied `.env` or `node_modules` into the diff.
    if (copied.length > 0) {
      const input = Buffer.from(copied.join('\0'))
      const args = [
        '--literal-pathspecs',
        'reset',
        '--quiet',
        MIRROR_BRANCH,
        '--pathspec-from-file=-',
        '--pathspec-file-nul',
      ]
      await this.#git.text(this.dir, args, { env, input })
    }
    return this.#git.bytes(
      this.dir,
      ['-c', 'core.quotePath=false', 'diff', '--cached', '--binary', '--no-renames', MIRROR_BRANCH, '--'],
      { env },
    )
  }

  async remove(): Promise<void> {
    rmSync(this.#index, { force: true })
    await removeFolder(this.dir)
  }
}

/** Also removes the read-only folders that tools such as Go make. */
export async function removeFolder(dir: string): Promise<void> {
  const remove = (): Promise<void> => rm(dir, { recursive: true, force: true, maxRetries: 2 })
  await remove().catch(() => makeWritable(dir).then(remove))
}

async function makeWritable(dir: string): Promise<void> {
  await chmod(dir, 0o700)
  for (const entry of await readdir(dir, { withFileTypes: true })) {
    if (entry.isDirectory()) await makeWritable(join(dir, entry.name))
  }
}

/** Sockets and pipes cannot be copied, and the output of a batch holds other tasks' answers. */
function canCopy(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  return stats?.isDirectory() ? !isOutput(path) : Boolean(stats?.isFile() || stats?.isSymbolicLink())
}
