import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { resolveDshHome } from '@dsh-keel/dsh-common/home-paths'
import { findRepository } from './git.ts'
import { covers, exists, lineage, linkTarget, realPath } from '@dsh-keel/dsh-sandbox/paths'
import type { ProtectedPath, RefusedChange, SandboxDenial, SandboxLayout, SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { secretPaths } from './secrets.ts'
import { tempDirOf } from './temp.ts'

/** They matter when the home folder is itself writable. */
const LOGIN_SCRIPTS = ['.profile', '.bashrc', '.bash_profile', '.zshrc', '.zshenv', '.zprofile', '.gitconfig']

export { tempDirOf }

const realRoots = new Map<string, string>()

/** Where a root really was when it was first named. A link that a command later puts in its place grants nothing. */
export function realRoot(path: string): string {
  const real = realRoots.get(path) ?? realPath(path)
  realRoots.set(path, real).set(real, real)
  return real
}

/** Looks at the disk, so call it for each command: a repository made by one command is protected from the next. */
export function sandboxLayout(policy: SandboxPolicy): SandboxLayout {
  const tempDir = tempDirOf(policy)
  const granted = policy.mode === 'read-only' ? [] : [policy.workspaceRoot, ...(policy.writableRoots ?? [])]
  const roots = granted.map(realRoot).filter((root) => realPath(root) === root)
  const repositories = roots.map(findRepository)
  // A worktree, or a subfolder of a repository, commits to a folder outside the workspace.
  const gitData = repositories[0]?.dataDir
  if (gitData && !roots.some((root) => covers(root, gitData))) roots.push(gitData)

  const inRoots = (path: string): boolean => roots.some((root) => covers(root, path))
  // A script that is missing can be created only in a writable home.
  const scripts = LOGIN_SCRIPTS.map((name) => join(homedir(), name))
  const wanted: ProtectedPath[] = [
    ...repositories.flatMap((repository) => repository?.protectedPaths ?? []),
    { path: resolveDshHome(), whenMissing: 'folder' },
    ...(inRoots(realPath(homedir())) ? scripts : scripts.filter(exists)).map((path) => ({ path })),
    ...(policy.readOnlyPaths ?? []).map((path) => ({ path })),
  ]
  const readOnly = new Map<string, ProtectedPath>()
  const links = new Map<string, string>()
  for (const entry of wanted) {
    const path = realPath(entry.path)
    if (inRoots(path) && !readOnly.has(path)) readOnly.set(path, { ...entry, path })
    if (path !== entry.path)
      for (const [link, target] of linksAlong(entry.path)) if (inRoots(link)) links.set(link, target)
  }
  const hidden = [
    ...secretPaths(policy)
      .filter(exists)
      .map((path) => realPath(path)),
    dirname(tempDir),
  ]
  return {
    tempDir,
    writable: [...new Set([...roots.filter(exists), tempDir])],
    readOnly: [...readOnly.values()],
    hidden: [...new Set(hidden.filter(exists))],
    links,
    substitutes: new Map(),
    binds: [],
  }
}

/** The layout for a back end that can mount. It too stays the same object until something changes. */
export function mountedLayout(policy: SandboxPolicy): SandboxLayout {
  return sandboxLayout(policy)
}

/** Call before and after each confined command. Resolves to the changes that were refused since the last call. */
export function settleLayout(_policy: SandboxPolicy): Promise<RefusedChange[]> {
  return Promise.resolve([])
}

function linksAlong(path: string): [link: string, target: string][] {
  return lineage(resolve(path)).flatMap((step): [string, string][] => {
    const target = linkTarget(step)
    return target === undefined ? [] : [[join(realPath(dirname(step)), basename(step)), target]]
  })
}

/**
 * The limit that stops an in-process tool from reading or writing `path`, or nothing if the policy allows it.
 * Links in `path` are followed. To check many paths, pass the same `layout`.
 */
export function pathDenial(
  policy: SandboxPolicy,
  access: 'read' | 'write',
  path: string,
  layout?: SandboxLayout,
): SandboxDenial | undefined {
  if (policy.mode === 'danger-full-access') return undefined
  const { writable, readOnly, hidden } = layout ?? sandboxLayout(policy)
  const real = realPath(path)
  const depthIn = (roots: readonly string[]): number =>
    Math.max(0, ...roots.filter((root) => covers(fold(root), fold(real))).map((root) => root.length))

  const writableDepth = depthIn(writable)
  const hiddenDepth = depthIn(access === 'write' ? [...hidden, ...secretPaths(policy).map((p) => realPath(p))] : hidden)
  // A process's folder in /proc holds its environment and memory, and ours hold the keys.
  if (hiddenDepth >= Math.max(1, writableDepth) || /^\/proc\/\d/.test(real)) return { limit: 'hidden', path }
  if (access === 'read') return undefined
  if (writableDepth === 0) return { limit: policy.mode === 'read-only' ? 'read-only' : 'outside-workspace', path }
  return depthIn(readOnly.map((entry) => entry.path)) >= writableDepth ? { limit: 'protected', path } : undefined
}

/** macOS volumes ignore case, so `.GIT/hooks` is `.git/hooks` there. */
function fold(path: string): string {
  return process.platform === 'darwin' ? path.toLowerCase() : path
}
