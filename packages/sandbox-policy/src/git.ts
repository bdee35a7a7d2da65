import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { expandHomePath } from '@dsh-keel/dsh-common/home-paths'
import { entriesOf, exists, isFolder, lineage, linkTarget, readSmallFile, realPath } from '@dsh-keel/dsh-sandbox/paths'
import type { ProtectedPath } from '@dsh-keel/dsh-sandbox'

export interface Repository {
  /** The folder that a commit writes to, if it is known to belong to this checkout. */
  readonly dataDir: string | undefined
  /** Whatever decides which programs git runs. */
  readonly protectedPaths: ProtectedPath[]
}

/** The repository that `folder` is in, found without running git, which would obey the repository's config. */
export function findRepository(folder: string): Repository | undefined {
  for (const checkout of lineage(folder)) {
    const dotGit = join(checkout, '.git')
    const pointer = follow(dotGit, 'gitdir: ')
    const gitDir = pointer ?? dotGit
    if (!pointer && !exists(join(gitDir, 'HEAD')) && !exists(join(gitDir, 'config'))) continue

    // Only a linked worktree has a `commondir`. Anywhere else it was planted, and is not believed.
    const linked = pointer !== undefined && basename(dirname(realPath(gitDir))) === 'worktrees'
    const commonDir = linked ? dirname(dirname(realPath(gitDir))) : gitDir
    const protectedPaths = [
      ...(pointer ? [{ path: dotGit }] : []),
      ...controlPaths(commonDir, checkout),
      ...configPaths(globalConfigs(), checkout).filter(({ path }) => exists(path)),
    ]
    // A command can write a `.git` that points anywhere, so a folder elsewhere must point back.
    const owner = linked ? dirname(follow(join(gitDir, 'gitdir')) ?? '/') : pointer ? workTreeOf(gitDir) : checkout
    const owned = owner !== undefined && realPath(owner) === checkout && linkTarget(dotGit) === undefined
    return { dataDir: owned ? realPath(commonDir) : undefined, protectedPaths }
  }
  return undefined
}

/** The hooks and config of a git folder, of its linked worktrees and of its submodules. */
function controlPaths(gitDir: string, checkout: string): ProtectedPath[] {
  const config = join(gitDir, 'config')
  const worktrees = subfolders(join(gitDir, 'worktrees'))
  const hasWorktreeConfig = readConfig(config)('worktreeconfig').length > 0
  const worktreeConfigs = hasWorktreeConfig ? [gitDir, ...worktrees].map((dir) => join(dir, 'config.worktree')) : []
  return [
    ...hookPaths(join(gitDir, 'hooks')),
    { path: join(gitDir, 'commondir'), whenMissing: 'remove' },
    ...configPaths([config, ...worktreeConfigs], checkout),
    ...worktrees.flatMap((dir) => {
      const backLink = join(dir, 'gitdir')
      return [join(dir, 'commondir'), backLink, follow(backLink) ?? backLink].map((path) => ({ path }))
    }),
    ...[gitDir, ...worktrees].flatMap((dir) => submodulePaths(join(dir, 'modules'))),
  ]
}

/** A folder of hooks, and the scripts that its links lead to, which projects often keep among their sources. */
function hookPaths(folder: string): ProtectedPath[] {
  const scripts = entriesOf(folder)
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }) => resolve(realPath(folder), linkTarget(join(folder, name)) ?? name))
    .filter((path) => !isFolder(path))
  return [{ path: folder, whenMissing: 'folder' }, ...scripts.map((path) => ({ path, whenMissing: 'file' as const }))]
}

function subfolders(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => (entry.isDirectory() ? join(folder, entry.name) : []))
}

function submodulePaths(modules: string): ProtectedPath[] {
  return subfolders(modules).flatMap((dir) => {
    // A submodule's name may hold slashes, so its git folder can be at any depth.
    if (!exists(join(dir, 'config'))) return submodulePaths(dir)
    const checkout = workTreeOf(dir)
    return [...(checkout ? [{ path: join(checkout, '.git') }] : []), ...controlPaths(dir, checkout ?? dir)]
  })
}

/** Config files, the files that they include, and the hook folders that they name. */
function configPaths(files: string[], checkout: string, seen = new Set<string>()): ProtectedPath[] {
  return files.flatMap((file): ProtectedPath[] => {
    if (seen.has(file)) return []
    seen.add(file)
    const valuesOf = readConfig(file)
    const includes = valuesOf('path').map((path) => resolve(dirname(file), expandHomePath(path)))
    const hooks = valuesOf('hookspath')
      .map((path) => resolve(checkout, expandHomePath(path)))
      // Husky points git at `.husky/_`, whose scripts run those in the folder above.
      .map((path) => (basename(path) === '_' ? dirname(path) : path))
      .filter((path) => path !== checkout)
    return [{ path: file, whenMissing: 'file' }, ...hooks.flatMap(hookPaths), ...configPaths(includes, checkout, seen)]
  })
}

function globalConfigs(): string[] {
  return [join(homedir(), '.gitconfig'), join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/config')]
}

function workTreeOf(gitDir: string): string | undefined {
  const [path] = readConfig(join(gitDir, 'config'))('worktree')
  return path === undefined ? undefined : resolve(gitDir, path)
}

/** The path that a one-line pointer file names. */
function follow(file: string, prefix = ''): string | undefined {
  const text = readSmallFile(file)
  return text?.startsWith(prefix) ? resolve(dirname(file), text.slice(prefix.length).trim()) : undefined
}

const SETTING = /^[ \t]*(?:\[.*\][ \t]*)?(path|hooksPath|worktree|worktreeConfig)[ \t]*=((?:"[^"\n]*"|[^"#;\n])*)/gim

/** Looks up every value of a key, in any section: protecting one path too many is harmless. */
function readConfig(file: string): (key: 'path' | 'hookspath' | 'worktree' | 'worktreeconfig') => string[] {
  const settings = [...(readSmallFile(file) ?? '').matchAll(SETTING)]
  return (key) =>
    settings
      .filter(([, name]) => name?.toLowerCase() === key)
      .map(([, , value = '']) => value.trim().replaceAll('"', ''))
      .filter(Boolean)
}
