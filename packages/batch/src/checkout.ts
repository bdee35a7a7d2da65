import { constants, copyFileSync, lstatSync, mkdirSync, realpathSync, rmSync } from 'node:fs'
import { chmod, cp, readdir, rm } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { statOf } from '@dsh-keel/dsh-loader'
import { isFolder } from '@dsh-keel/dsh-sandbox/paths'
import type { Git } from './git.ts'
import { isOutput } from './records.ts'
import type { Mirror, MirroredRepository } from './sources/mirror.ts'
import { hashOf } from './tasks.ts'

type IndexEnv = Record<'GIT_DIR' | 'GIT_WORK_TREE' | 'GIT_INDEX_FILE', string>

/** One task's own copy of its source. */
export class Checkout {
  readonly dir: string
  /** Where the agent works. */
  readonly cwd: string
  readonly #mirror: Mirror
  readonly #indexes: string
  readonly #git: Git

  /** @param indexes A folder outside the checkout, in which git keeps track of it for diffs. */
  constructor(mirror: Mirror, dir: string, indexes: string, git: Git) {
    this.dir = dir
    this.cwd = join(dir, mirror.subfolder).replace(/\/$/, '')
    this.#mirror = mirror
    this.#indexes = indexes
    this.#git = git
  }

  /** @param changes A diff to apply, as `diff()` gave it. */
  async create(changes?: Uint8Array): Promise<void> {
    const { repositories, ignored } = this.#mirror
    await this.remove()
    for (const path of [dirname(this.dir), this.#indexes]) mkdirSync(path, { recursive: true })
    for (const repository of repositories) await this.#clone(repository)
    mkdirSync(this.cwd, { recursive: true })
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

  /** What has changed since the checkout was made, committed or not, as `git apply` takes it. Two calls must not overlap. */
  async diff(): Promise<Buffer> {
    const { repositories, ignored } = this.#mirror
    const present = repositories.filter(({ prefix }) => !prefix || isRealFolder(this.dir, prefix))
    // A change to .gitignore must not bring a copied `.env` or `node_modules` into the diff.
    const leftOut = [...present.map(({ prefix }) => prefix), ...(ignored?.paths ?? [])]
    const diffs: Buffer[] = []
    for (const repository of repositories) {
      const { prefix, branch } = repository
      const isPresent = present.includes(repository)
      // Against an index that does not exist, every file counts as deleted.
      const env = isPresent ? this.#envOf(prefix) : this.#envOf('', 'none')
      if (isPresent)
        await this.#updateIndex(
          env,
          leftOut.flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length) : [])),
        )
      const format = [
        '--binary',
        '--no-renames',
        '--ignore-submodules',
        `--src-prefix=a/${prefix}`,
        `--dst-prefix=b/${prefix}`,
      ]
      const args = ['-c', 'core.quotePath=false', 'diff', '--cached', ...format, `refs/heads/${branch}`, '--']
      diffs.push(await this.#git.bytes(env.GIT_WORK_TREE, args, { env }))
    }
    return Buffer.concat(diffs)
  }

  async remove(): Promise<void> {
    rmSync(this.#indexes, { recursive: true, force: true })
    await removeFolder(this.dir)
  }

  /** The checkout's own `.git` is the agent's to write, so git is run on the mirror instead. */
  #envOf(prefix: string, index: string = hashOf(prefix)): IndexEnv {
    return {
      GIT_DIR: this.#mirror.dir,
      GIT_WORK_TREE: join(this.dir, prefix),
      GIT_INDEX_FILE: join(this.#indexes, index),
    }
  }

  async #clone({ prefix, branch }: MirroredRepository): Promise<void> {
    const env = this.#envOf(prefix)
    const top = env.GIT_WORK_TREE
    const flags = ['--quiet', '--shared', '--template=', '--single-branch', `--branch=${branch}`]
    await this.#git.text('/', ['clone', ...flags, '--', this.#mirror.dir, top])
    copyFileSync(join(top, '.git', 'index'), env.GIT_INDEX_FILE)
    await this.#git.dropSubmodules(top, env)
  }

  async #updateIndex(env: IndexEnv, leftOut: readonly string[]): Promise<void> {
    // Only a git that was killed can have left this.
    rmSync(`${env.GIT_INDEX_FILE}.lock`, { force: true })
    // The sandbox lists its stand-in files there.
    const excludes = join(env.GIT_WORK_TREE, '.git', 'info', 'exclude')
    const settings = statOf(excludes)?.isFile() ? ['-c', `core.excludesFile=${excludes}`] : []
    await this.#git.addAll(env.GIT_WORK_TREE, settings, env, leftOut)
  }
}

/** Whether `path` is a folder in `top`, and no link that could lead out of the checkout. */
function isRealFolder(top: string, path: string): boolean {
  const folder = join(top, path)
  return isFolder(folder) && realpathSync(folder) === resolve(realpathSync(top), path)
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
