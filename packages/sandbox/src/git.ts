import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { expandHomePath } from '@dsh-keel/dsh-common/home-paths'
import { exists, lineage, linkTarget, readSmallFile, realPath, subfolders } from './paths.ts'

/** A path that must not change, and how a back end can stop it from being created while it is missing. */
export interface ProtectedPath {
  readonly path: string
  /** An empty `folder` or `file` may stand in for it. With `remove`, even an empty one would do harm. */
  readonly whenMissing?: 'folder' | 'file' | 'remove'
}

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
  const hasWorktreeConfig = valuesOf(config, 'worktreeConfig').length > 0
  const worktreeConfigs = hasWorktreeConfig ? [gitDir, ...worktrees].map((dir) => join(dir, 'config.worktree')) : []
  return [
    { path: join(gitDir, 'hooks'), whenMissing: 'folder' },
    { path: join(gitDir, 'commondir'), whenMissing: 'remove' },
    ...configPaths([config, ...worktreeConfigs], checkout),
    ...worktrees.flatMap((dir) => {
      const backLink = join(dir, 'gitdir')
      return [join(dir, 'commondir'), backLink, follow(backLink) ?? backLink].map((path) => ({ path }))
    }),
    ...[gitDir, ...worktrees].flatMap((dir) => submodulePaths(join(dir, 'modules'))),
  ]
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
    const includes = valuesOf(file, 'path').map((path) => resolve(dirname(file), expandHomePath(path)))
    const hooks = valuesOf(file, 'hooksPath')
      .map((path) => resolve(checkout, expandHomePath(path)))
      // Husky points git at `.husky/_`, whose scripts run those in the folder above.
      .map((path) => (basename(path) === '_' ? dirname(path) : path))
      .filter((path) => path !== checkout)
    return [
      { path: file, whenMissing: 'file' },
      ...hooks.map((path) => ({ path, whenMissing: 'folder' as const })),
      ...configPaths(includes, checkout, seen),
    ]
  })
}

function globalConfigs(): string[] {
  return [join(homedir(), '.gitconfig'), join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git/config')]
}

function workTreeOf(gitDir: string): string | undefined {
  const [path] = valuesOf(join(gitDir, 'config'), 'worktree')
  return path === undefined ? undefined : resolve(gitDir, path)
}

/** The path that a one-line pointer file names. */
function follow(file: string, prefix = ''): string | undefined {
  const text = readSmallFile(file)
  return text?.startsWith(prefix) ? resolve(dirname(file), text.slice(prefix.length).trim()) : undefined
}

/** Every value of a key, in any section: protecting one path too many is harmless. */
function valuesOf(file: string, key: string): string[] {
  const entry = new RegExp(String.raw`^[ \t]*(?:\[.*\][ \t]*)?${key}[ \t]*=((?:"[^"\n]*"|[^"#;\n])*)`, 'gim')
  const matches = [...(readSmallFile(file) ?? '').matchAll(entry)]
  return matches.map(([, value = '']) => value.trim().replaceAll('"', '')).filter(Boolean)
}
