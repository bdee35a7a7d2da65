// A mirror is a bare repository that holds one source at one commit, on the branch `main`, and each of its submodules on
// another. All the tasks of that source are checked out from it, so they start alike however the source changes meanwhile.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Git } from '../git.ts'
import type { Source } from '../tasks.ts'
import { copyFolder } from './copy-folder.ts'
import { copyRepository } from './copy-repository.ts'
import { branchOf, Store } from './store.ts'

export interface Mirror {
  readonly dir: string
  /** The source's commit, as results name it. */
  readonly commit: string
  /** The folder below the top of the repository in which tasks work. */
  readonly subfolder: string
  /** The source's own repository, and then its submodules, each after its parent. */
  readonly repositories: readonly MirroredRepository[]
  /** For a folder: the files that git ignores there, such as installed dependencies. */
  readonly ignored?: { readonly top: string; readonly paths: readonly string[] }
}

export interface MirroredRepository {
  /** Its place in a checkout. That is empty, or ends with a slash. */
  readonly prefix: string
  readonly branch: string
}

export interface MirrorOptions {
  readonly git: Git
  readonly userHome: string
  /** As `--allow-host` gives them. */
  readonly allowHosts: readonly string[]
}

type Contents = Omit<Mirror, 'dir' | 'repositories'>

/** Makes the mirror in `dir`, unless an earlier run has. */
export function openMirror(source: Source, dir: string, { git, userHome, allowHosts }: MirrorOptions): Promise<Mirror> {
  async function copy(store: Store): Promise<Contents & { tip: string }> {
    if (source.kind !== 'folder') return copyRepository(source, store, allowHosts)
    const { top, ignored: paths, ...rest } = await copyFolder(source.location, store, userHome)
    return { ...rest, ignored: { top, paths } }
  }
  return open(dir, git, async (store) => {
    const { tip, ...contents } = await copy(store)
    await git.text(store.dir, ['update-ref', 'refs/heads/main', tip])
    return contents
  })
}

/** The mirror as one file, for another machine. The files that git ignores are not in it. */
export function bundleOf({ dir }: Mirror, git: Git): Promise<Buffer> {
  return git.bytes(dir, ['bundle', 'create', '--quiet', '-', '--branches'])
}

export function openBundle(
  { bundle, commit, subfolder }: Contents & { bundle: Uint8Array },
  dir: string,
  git: Git,
): Promise<Mirror> {
  return open(dir, git, async (store) => {
    const file = join(store.dir, 'source.bundle')
    writeFileSync(file, bundle)
    await store.fetch(file, ['refs/heads/*:refs/heads/*']).finally(() => rmSync(file))
    return { commit, subfolder }
  })
}

async function open(dir: string, git: Git, fill: (store: Store) => Promise<Contents>): Promise<Mirror> {
  const file = join(dir, 'source.json')
  if (!existsSync(file)) {
    const store = new Store(`${dir}.new`, git)
    for (const stale of [dir, store.dir]) rmSync(stale, { recursive: true, force: true })
    mkdirSync(store.dir, { recursive: true, mode: 0o700 })
    await git.text(store.dir, ['init', '--bare', '--template=', '--initial-branch=main'])
    const contents = await fill(store)
    const repositories = await repositoriesOf(store, { prefix: '', branch: 'main' })
    writeFileSync(join(store.dir, 'source.json'), JSON.stringify({ ...contents, repositories }))
    renameSync(store.dir, dir)
  }
  return { dir, ...(JSON.parse(readFileSync(file, 'utf8')) as Omit<Mirror, 'dir'>) }
}

/** A submodule that has no branch stays empty. */
async function repositoriesOf(store: Store, parent: MirroredRepository): Promise<MirroredRepository[]> {
  const found = [parent]
  for (const { path, commit } of await store.submodulesOf(`refs/heads/${parent.branch}`)) {
    const submodule = { prefix: `${parent.prefix}${path}/`, branch: branchOf(commit) }
    if (await store.commitOf(submodule.branch)) found.push(...(await repositoriesOf(store, submodule)))
  }
  return found
}
