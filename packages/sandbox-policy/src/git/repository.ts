import { basename, dirname, join, resolve } from 'node:path'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import type { ProtectedPath } from '@dsh-keel/dsh-sandbox'
import { entriesOf, exists, isFolder, lineage, linkTarget, readSmallFile, realPath } from '@dsh-keel/dsh-sandbox/paths'

// Repositories are found without running git, which would obey the config of whatever it found.

export interface Repository {
  readonly checkout: string
  /** Holds this checkout's HEAD and index. */
  readonly gitDir: string
  /** Holds the config, the hooks and the refs. Only for a linked worktree is it not `gitDir`. */
  readonly commonDir: string
  /** Whether `.git` is a file that names the git folder. */
  readonly hasPointer: boolean
  /** Whether the git folder is known to belong to this checkout. */
  readonly owned: boolean
}

/** The repository that `folder` is in. */
export function findRepository(folder: string): Repository | undefined {
  for (const checkout of lineage(folder)) {
    const repository = repositoryAt(checkout)
    if (repository) return repository
  }
  return undefined
}

/** The repository whose top folder is `checkout`. */
export function repositoryAt(checkout: string): Repository | undefined {
  const dotGit = join(checkout, '.git')
  const pointer = follow(dotGit, 'gitdir: ')
  if (!pointer && !exists(join(dotGit, 'HEAD')) && !exists(join(dotGit, 'config'))) return undefined
  const gitDir = realPath(pointer ?? dotGit)
  // Only a linked worktree has a `commondir`. Anywhere else it was planted, and is not believed.
  const linked = pointer !== undefined && basename(dirname(gitDir)) === 'worktrees'
  // A command can write a `.git` that points anywhere, so a folder elsewhere must point back.
  const owner = pointer ? checkoutOf(gitDir) : checkout
  const owned = owner !== undefined && realPath(owner) === checkout && linkTarget(dotGit) === undefined
  return { checkout, gitDir, commonDir: linked ? dirname(dirname(gitDir)) : gitDir, hasPointer: !!pointer, owned }
}

export function isBareRepository(folder: string): boolean {
  return ['HEAD', 'objects', 'refs'].every((name) => exists(join(folder, name)))
}

/** The checkout that a git folder says it serves. */
export function checkoutOf(gitDir: string): string | undefined {
  const backLink = follow(join(gitDir, 'gitdir'))
  if (backLink) return dirname(backLink)
  const [path] = readConfig(join(gitDir, 'config'))('worktree')
  if (path !== undefined) return resolve(gitDir, path)
  return basename(gitDir) === '.git' ? dirname(gitDir) : undefined
}

/** A git folder, and those of its linked worktrees and submodules, at any depth. */
export function gitDirsIn(gitDir: string): string[] {
  // A submodule's name may hold slashes.
  const submodules = (folder: string): string[] =>
    subfolders(folder).flatMap((dir) => (exists(join(dir, 'HEAD')) ? gitDirsIn(dir) : submodules(dir)))
  return [gitDir, ...subfolders(join(gitDir, 'worktrees')).flatMap(gitDirsIn), ...submodules(join(gitDir, 'modules'))]
}

function subfolders(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? join(folder, entry.name) : []))
}

/** The files of one git folder that say what git runs. */
export function controlPaths(gitDir: string): ProtectedPath[] {
  const linked = basename(dirname(gitDir)) === 'worktrees'
  const absent = ['commondir', 'config.worktree'].map((name) => ({
    path: join(gitDir, name),
    whenMissing: 'remove' as const,
  }))
  if (linked) return absent.map(({ path }) => ({ path }))
  return [
    { path: join(gitDir, 'hooks'), whenMissing: 'folder' },
    { path: join(gitDir, 'config'), whenMissing: 'file' },
    ...absent,
  ]
}

/** What the hooks and settings of some git folders, or the user's own settings, lead to. */
export class References {
  /** Included files, other hook folders, linked scripts, and programs that settings name. */
  readonly paths: ProtectedPath[] = []
  /** The config files that were read, or would have been if they existed. */
  readonly configFiles: Set<string> = new Set()
  /** Remotes that are folders on this machine. A push runs their hooks. */
  readonly localRemotes: Set<string> = new Set()
  readonly #userHome: string

  constructor(userHome: string) {
    this.#userHome = userHome
  }

  addGitDir(gitDir: string, checkout: string): void {
    const hooks = join(gitDir, 'hooks')
    if (linkTarget(hooks) !== undefined) this.paths.push({ path: hooks, whenMissing: 'folder' })
    this.#addLinkedScripts(hooks)
    for (const file of [join(gitDir, 'config'), join(gitDir, 'config.worktree')]) {
      if (linkTarget(file) !== undefined) this.paths.push({ path: file, whenMissing: 'file' })
      this.addConfig(file, checkout)
    }
  }

  addConfig(file: string, checkout: string, seen: Set<string> = new Set()): void {
    if (seen.has(realPath(file))) return
    seen.add(realPath(file))
    this.configFiles.add(file)
    const valuesOf = readConfig(file)
    const locate = (path: string, from = checkout): string => resolve(from, expandTilde(path, this.#userHome))
    for (const named of valuesOf('hookspath').map((path) => locate(path))) {
      // Husky points git at `.husky/_`, whose scripts run those in the folder above.
      const path = basename(named) === '_' ? dirname(named) : named
      if (path === checkout) continue
      this.paths.push({ path, whenMissing: 'folder' })
      this.#addLinkedScripts(path)
    }
    for (const [program = ''] of valuesOf(...PROGRAM_KEYS).map((value) => value.replace(/^!/, '').split(' '))) {
      if (program.includes('/')) this.paths.push({ path: locate(program), whenMissing: 'remove' })
    }
    for (const url of valuesOf('url', 'pushurl').map((value) => value.replace(/^file:\/\//, ''))) {
      if (!url.includes(':')) this.localRemotes.add(locate(url))
    }
    for (const path of valuesOf('path').map((value) => locate(value, dirname(file)))) {
      this.paths.push({ path, whenMissing: 'file' })
      this.addConfig(path, checkout, seen)
    }
  }

  /** Projects often keep their hooks among their sources, and link to them. */
  #addLinkedScripts(folder: string): void {
    for (const entry of entriesOf(folder).filter((each) => each.isSymbolicLink())) {
      const path = resolve(realPath(folder), linkTarget(join(folder, entry.name)) ?? entry.name)
      if (!isFolder(path)) this.paths.push({ path, whenMissing: 'file' })
    }
  }
}

/** The path that a one-line pointer file names. */
function follow(file: string, prefix = ''): string | undefined {
  const text = readSmallFile(file)
  return text?.startsWith(prefix) ? resolve(dirname(file), text.slice(prefix.length).trim()) : undefined
}

const PROGRAM_KEYS = 'fsmonitor sshcommand clean smudge process textconv driver helper'.split(' ')
const SETTING = /^[ \t]*(?:\[.*\][ \t]*)?([a-z]+)[ \t]*=((?:"[^"\n]*"|[^"#;\n])*)/gim

/** Looks up every value of some keys, in any section: protecting one path too many is harmless. */
function readConfig(file: string): (...keys: string[]) => string[] {
  const settings = [...(readSmallFile(file) ?? '').matchAll(SETTING)]
  return (...keys) =>
    settings
      .filter(([, name = '']) => keys.includes(name.toLowerCase()))
      .map(([, , value = '']) => value.trim().replaceAll('"', ''))
      .filter(Boolean)
}
