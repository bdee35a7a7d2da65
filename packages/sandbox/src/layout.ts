import { rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { randomUUID, sessionTempDir } from '@dsh-keel/dsh-common'
import { resolveDshHome } from '@dsh-keel/dsh-common/home-paths'
import type { SandboxDenial } from './denial.ts'
import { findRepository, type ProtectedPath } from './git.ts'
import { covers, exists, lineage, linkTarget, realPath } from './paths.ts'
import type { SandboxPolicy } from './policy.ts'
import { secretPaths } from './secrets.ts'

/**
 * A policy as real paths, at one moment: the single definition that back ends and file tools both obey.
 * A path is readable and read-only unless a list covers it. The deepest entry wins, and the stricter on a tie.
 */
export interface SandboxLayout {
  readonly tempDir: string
  readonly writable: readonly string[]
  /** Only those inside a writable root. They need not exist. */
  readonly readOnly: readonly ProtectedPath[]
  /** Those that exist. One of them holds every session's temp folder. */
  readonly hidden: readonly string[]
  /** Links inside a writable root that lead to a read-only path, and where each points. */
  readonly links: ReadonlyMap<string, string>
}

/** They matter when the home folder is itself writable. */
const LOGIN_SCRIPTS = ['.profile', '.bashrc', '.bash_profile', '.zshrc', '.zshenv', '.zprofile', '.gitconfig']

let sessionlessId: string | undefined

/** The call's private temp folder, created if need be. Calls without a session share one until the process ends. */
export function tempDirOf(policy: SandboxPolicy): string {
  if (policy.sessionId !== undefined) return sessionTempDir(policy.sessionId)
  if (sessionlessId === undefined) {
    const dir = sessionTempDir((sessionlessId = randomUUID()))
    process.once('exit', () => {
      try {
        rmSync(dir, { recursive: true, force: true })
      } catch {
        // A command left something undeletable. That must not change the exit code.
      }
    })
  }
  return sessionTempDir(sessionlessId)
}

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
  }
}

/** The folders that a confined call may write in. None under `read-only`, whose temp folder does not count. */
export function writableRoots(policy: SandboxPolicy): string[] {
  return policy.mode === 'read-only' ? [] : [...sandboxLayout(policy).writable]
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
