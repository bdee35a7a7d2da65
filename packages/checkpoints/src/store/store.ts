// A git repository under Keel's home whose work tree is one of the user's folders.
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fingerprint, HarnessError, withFileLock } from '@dsh-keel/dsh-common'
import { asInput, fieldsOf, runGit, runGitScript, type GitOptions } from './git.ts'

const CONFIG = `[core]
repositoryformatversion = 0
compression = 1
fsync = objects
fsyncMethod = batch
quotePath = false
[index]
version = 4
[gc]
auto = 0
[user]
name = Keel
email = keel@localhost
`
/** This outranks the folder's own `.gitattributes`, so a file is stored byte for byte. */
const ATTRIBUTES = '* -text -filter -ident -working-tree-encoding !diff !merge\n'
/** The first snapshot of a very large folder holds the lock for minutes. */
const LOCK_WAIT_MS = 10 * 60_000
const BLOBS_PER_READ = 200
/** Adding more files than this writes one pack, which is much quicker than a file for each. */
const PACK_THRESHOLD = 500

export const FILE_MODE = '100644'
export const EXECUTABLE_MODE = '100755'
export const LINK_MODE = '120000'

/** One version of a file or link. */
export interface Version {
  /** Git's mode: one of the three above. */
  readonly mode: string
  /** Git's id of the content. */
  readonly blob: string
}

/** What happened to one path. `null` means that there was no such file. */
export interface Edit {
  readonly path: string
  readonly from: Version | null
  readonly to: Version | null
}

export function isSameVersion(a: Version | null, b: Version | null): boolean {
  return a?.mode === b?.mode && a?.blob === b?.blob
}

/** The id that git gives this content. */
export function blobIdOf(content: Uint8Array): string {
  return createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex')
}

/** A line for `git update-index --index-info` that sets or removes a path. */
export function indexLine(path: string, version: Version | null): string {
  return `${version?.mode ?? 0} ${version?.blob ?? '0'.repeat(40)}\t${path}`
}

export class Store {
  readonly folder: string
  readonly dir: string
  readonly searchPath: () => string

  /** @param root The folder that holds all checkpoints. */
  constructor(root: string, folder: string, searchPath: () => string) {
    this.folder = folder
    this.dir = join(root, 'stores', fingerprint(folder, 20))
    this.searchPath = searchPath
  }

  /** Runs `work` alone among all processes. Whatever adds objects must record their ids before it returns. */
  locked<T>(work: () => Promise<T>): Promise<T> {
    return withFileLock(this.dir, () => (this.#prepare(), work()), { waitMs: LOCK_WAIT_MS })
  }

  git(args: readonly string[], input?: string | Uint8Array, env?: Record<string, string>): Promise<Buffer> {
    return runGit(args, this.#gitOptions(input, env))
  }

  /** Adds files of the folder to the index, and saves the index as a commit without parents. Resolves to its id. */
  async commit(paths: readonly string[], message: string): Promise<string> {
    writeFileSync(join(this.dir, 'message'), message)
    const packing = paths.length > PACK_THRESHOLD ? '-c core.bigFileThreshold=1' : ''
    const script = `git ${packing} update-index --add --remove --replace -z --stdin &&
      tree=$(git write-tree) && git commit-tree "$tree" < "$GIT_DIR/message"`
    return (await runGitScript(script, this.#gitOptions(asInput(paths)))).toString().trim()
  }

  /** Runs a git command that prints one id. */
  async gitId(...call: Parameters<Store['git']>): Promise<string> {
    return (await this.git(...call)).toString().trim()
  }

  async editsBetween(before: string, after: string): Promise<Edit[]> {
    if (before === after) return []
    const fields = fieldsOf(await this.git(['diff-tree', '-r', '-z', '--no-renames', before, after]))
    const version = (mode = '', blob = ''): Version | null => (Number(mode) ? { mode, blob } : null)
    return Array.from({ length: fields.length / 2 }, (_, at) => {
      const [fromMode, toMode, fromBlob, toBlob] = fields[2 * at]!.slice(1).split(' ')
      return { path: fields[2 * at + 1]!, from: version(fromMode, fromBlob), to: version(toMode, toBlob) }
    })
  }

  /** Yields the content of each object in turn, and holds only a few at a time. */
  async *read(ids: readonly string[]): AsyncGenerator<Buffer, undefined> {
    for (let start = 0; start < ids.length; start += BLOBS_PER_READ) {
      const output = await this.git(['cat-file', '--batch'], `${ids.slice(start, start + BLOBS_PER_READ).join('\n')}\n`)
      for (let at = 0; at < output.length;) {
        const contentAt = output.indexOf('\n', at) + 1
        const size = Number(output.toString('latin1', at, contentAt - 1).split(' ')[2])
        if (Number.isNaN(size)) throw new HarnessError(`A saved file is missing from ${this.dir}.`, 'CHECKPOINT_LOST')
        yield output.subarray(contentAt, contentAt + size)
        at = contentAt + size + 1
      }
    }
  }

  write(content: Uint8Array): Promise<string> {
    return this.gitId(['hash-object', '-w', '--stdin', '--no-filters'], content)
  }

  /** Makes in `current` the change from `base` to `wanted`. Undefined if the lines clash, or the file is binary. */
  merge(current: string, base: string, wanted: string): Promise<string | undefined> {
    return this.#withScratchFolder(async (scratch) => {
      const files: string[] = []
      for await (const content of this.read([current, base, wanted])) {
        files.push(join(scratch, String(files.length)))
        writeFileSync(files.at(-1)!, content)
      }
      const merged = await this.git(['merge-file', '--stdout', ...files]).catch(() => undefined)
      return merged && this.write(merged)
    })
  }

  /** The edits as a patch that `git apply` takes. With `binary`, it holds binary files too. */
  patch(edits: readonly Edit[], binary: boolean): Promise<Buffer> {
    return this.#withScratchFolder(async (scratch) => {
      const treeOf = async (side: 'from' | 'to'): Promise<string> => {
        const env = { GIT_INDEX_FILE: join(scratch, side) }
        const lines = edits.filter((edit) => edit[side]).map((edit) => indexLine(edit.path, edit[side]))
        await this.git(['update-index', '-z', '--index-info'], asInput(lines), env)
        return this.gitId(['write-tree'], undefined, env)
      }
      const trees = await Promise.all([treeOf('from'), treeOf('to')])
      return this.git(['diff-tree', '--patch', '--find-renames', ...(binary ? ['--binary'] : []), ...trees])
    })
  }

  #gitOptions(input?: string | Uint8Array, env?: Record<string, string>): GitOptions {
    const { dir } = this
    // The saved versions can still be read when the folder itself is gone.
    const cwd = existsSync(this.folder) ? this.folder : dir
    return { cwd, searchPath: this.searchPath(), input, env: { GIT_DIR: dir, GIT_WORK_TREE: cwd, ...env } }
  }

  async #withScratchFolder<T>(work: (scratch: string) => Promise<T>): Promise<T> {
    const scratch = mkdtempSync(join(this.dir, 'scratch-'))
    try {
      return await work(scratch)
    } finally {
      rmSync(scratch, { recursive: true, force: true })
    }
  }

  /** Lays the repository out by hand, which saves starting `git init`. */
  #prepare(): void {
    const { dir } = this
    // Nobody else has the lock, so this one is from a process that was killed.
    rmSync(join(dir, 'index.lock'), { force: true })
    if (existsSync(join(dir, 'HEAD'))) return
    for (const name of ['objects', 'refs', 'info']) mkdirSync(join(dir, name), { recursive: true, mode: 0o700 })
    writeFileSync(join(dir, 'config'), CONFIG)
    writeFileSync(join(dir, 'info/attributes'), ATTRIBUTES)
    writeFileSync(join(dir, 'HEAD'), 'ref: refs/heads/none\n')
  }
}
