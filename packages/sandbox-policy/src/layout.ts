import { basename } from 'node:path'
import type { Places } from '@dsh-keel/dsh-common'
import type { RefusedChange, SandboxDenial, SandboxLayout, SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { covers, isFolder, lineage, readSmallFile, realPath } from '@dsh-keel/dsh-sandbox/paths'
import { buildLayout, topMixedFiles, type LayoutRequest } from './build-layout.ts'
import { findRepository } from './git/repository.ts'
import { stateOf, type CachedLayout } from './host-state.ts'
import { inputStateReader } from './input-state.ts'
import { gitConfigWithoutSecrets } from './secrets/formats.ts'
import { isMixedName, projectMixedFile } from './secrets/mixed-files.ts'
import { cleanText } from './secrets/substitutes.ts'
import { tempDirOf } from './temp.ts'
import { Workspace } from './workspace.ts'

export { tempDirOf }

/** Beyond this many, the layout that was used longest ago is forgotten. */
const MAX_CACHED_LAYOUTS = 64
/** In any repository, these say what git runs, or where it finds that out. */
const GIT_CONTROL_PATH =
  /\/\.git(?:$|\/(?:(?:modules|worktrees)\/.+\/)?(?:hooks(?:\/|$)|(?:config|config\.worktree|commondir|gitdir)$|(?:rebase-merge|sequencer)\/)|\/keel-\d)/i

/** The folders and environment of the host that made a policy. */
export function placesOfPolicy(policy: SandboxPolicy): Places {
  return stateOf(policy).facts.places()
}

/** The layout for the file tools, and for a back end that cannot mount. It is the same object until something changes. */
export function sandboxLayout(policy: SandboxPolicy): SandboxLayout {
  return cachedLayout(policy, false).layout
}

/** The layout for a back end that can mount. It too stays the same object until something changes. */
export function mountedLayout(policy: SandboxPolicy): SandboxLayout {
  stateOf(policy).mounts = true
  return cachedLayout(policy, true).layout
}

/**
 * Call before each confined command, ahead of taking its layout, and again when it has ended or failed to start.
 * The second call publishes what the command did with git, and resolves to the changes that were refused.
 */
export async function settleLayout(policy: SandboxPolicy, moment: 'before' | 'after'): Promise<RefusedChange[]> {
  return (await workspaceOf(policy, rootsOf(policy), true)?.settle(moment)) ?? []
}

/**
 * The variables that go with the back end's layout. With mounts they put our `git` first on the path, and without
 * mounts they send programs to the clean copies of their settings.
 */
export function layoutEnvironment(policy: SandboxPolicy): Readonly<Record<string, string>> {
  const { layouts, mounts } = stateOf(policy)
  return (layouts.get(keyOf(policy, mounts)) ?? cachedLayout(policy, mounts)).environment
}

function keyOf(policy: SandboxPolicy, mounts: boolean): string {
  const { mode, sessionId, workspaceRoot, writableRoots, readOnlyPaths, hiddenPaths } = policy
  return JSON.stringify([mounts, mode, sessionId, workspaceRoot, writableRoots, readOnlyPaths, hiddenPaths])
}

function rootsOf(policy: SandboxPolicy): string[] {
  if (policy.mode === 'read-only') return []
  const roots = [policy.workspaceRoot, ...(policy.writableRoots ?? [])].map((root) => stateOf(policy).realRoot(root))
  return [...new Set(roots)].filter((root) => realPath(root) === root)
}

function workspaceOf(policy: SandboxPolicy, roots: readonly string[], create: boolean): Workspace | undefined {
  const { workspaces, facts } = stateOf(policy)
  // Under `read-only` the workspace is still searched, for its `.env` files.
  const folders = roots.length > 0 ? roots : [policy.workspaceRoot]
  if (folders.includes('/')) return undefined
  const key = folders.join('\0')
  if (create && !workspaces.has(key)) workspaces.set(key, new Workspace(folders, facts.warn))
  return workspaces.get(key)
}

function cachedLayout(policy: SandboxPolicy, mounts: boolean): CachedLayout {
  const host = stateOf(policy)
  const roots = rootsOf(policy)
  const workspace = workspaceOf(policy, roots, mounts)
  const request: LayoutRequest = { policy, host, roots, workspace, mounts, tempDir: tempDirOf(policy) }
  const key = keyOf(policy, mounts)
  host.keyNames = host.facts.keyNames()
  const { home, userHome } = host.facts.places()
  const stateWith = (stateOfInputs: string): string => {
    const facts = [roots, request.tempDir, home, userHome, host.keyNames, host.facts.loadedFiles()]
    return [workspace?.revision, ...facts, topMixedFiles(request), stateOfInputs].join('\n')
  }

  let cached = host.layouts.get(key)
  if (!cached || cached.state !== stateWith(cached.inputState())) {
    const { inputs, ...built } = buildLayout(request)
    const layout = cached?.identity === built.identity ? cached.layout : built.layout
    const inputState = inputStateReader(inputs, userHome)
    cached = { ...built, layout, inputState, state: stateWith(inputState()) }
  }
  host.layouts.delete(key)
  host.layouts.set(key, cached)
  if (host.layouts.size > MAX_CACHED_LAYOUTS) host.layouts.delete(host.layouts.keys().next().value!)
  secretsOf.set(cached.layout, cached.secrets)
  return cached
}

const secretsOf = new WeakMap<SandboxLayout, readonly string[]>()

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
  layout ??= sandboxLayout(policy)
  const real = realPath(path)
  const depthIn = (roots: readonly string[]): number => depthOf(real, roots)

  const writableDepth = depthIn(layout.writable)
  const absentSecrets = access === 'write' ? (secretsOf.get(layout) ?? []) : []
  const hiddenDepth = depthIn([...layout.hidden, ...layout.substitutes.keys(), ...absentSecrets])
  // A process's folder in /proc holds its environment and memory, and ours hold the keys.
  const isHidden = hiddenDepth >= Math.max(1, writableDepth) || /^\/proc\/\d/.test(real)
  if (isHidden || withoutSecrets(policy, real, access) !== undefined) {
    return { limit: 'hidden', path }
  }
  if (access === 'read') return undefined
  if (writableDepth === 0 && policy.mode === 'read-only') return { limit: 'read-only', path }
  if (writableDepth === 0) return { limit: 'outside-workspace', path, ...folderToOffer(policy, real) }
  const isGitControl = GIT_CONTROL_PATH.test(real) && !covers(layout.tempDir, real)
  const isProtected = isGitControl || depthIn(layout.readOnly.map((entry) => entry.path)) >= writableDepth
  return isProtected ? { limit: 'protected', path } : undefined
}

/** What commands see in place of a file that mixes settings with secrets. Undefined for any other path. */
export function maskedText(policy: SandboxPolicy, path: string, layout?: SandboxLayout): string | undefined {
  if (policy.mode === 'danger-full-access') return undefined
  layout ??= sandboxLayout(policy)
  const real = realPath(path)
  if (depthOf(real, layout.hidden) >= Math.max(1, depthOf(real, layout.writable))) return undefined
  const copy = layout.substitutes.get(real)
  return copy === undefined ? withoutSecrets(policy, real, 'read') : readSmallFile(copy)
}

/** The length of the deepest root that covers the path, or 0 if none does. */
function depthOf(path: string, roots: readonly string[]): number {
  return roots.reduce((depth, root) => (covers(fold(root), fold(path)) ? Math.max(depth, root.length) : depth), 0)
}

/** Catches the mixed files that the layout lacks: the workspace is searched only once a command runs. */
function withoutSecrets(policy: SandboxPolicy, path: string, access: 'read' | 'write'): string | undefined {
  const { facts } = stateOf(policy)
  const isGitConfig = access === 'read' && /\/\.git\/(?:.+\/)?config$/.test(path)
  const isProjectFile =
    isMixedName(basename(path)) && [policy.workspaceRoot, ...rootsOf(policy)].some((root) => covers(root, path))
  if (!isGitConfig && !isProjectFile) return undefined
  if (facts.readablePaths(policy.workspaceRoot).some((shown) => realPath(shown) === path)) return undefined
  const file = isGitConfig
    ? { path, clean: gitConfigWithoutSecrets }
    : projectMixedFile(path, new Set(facts.keyNames()))
  return cleanText(file)
}

/**
 * The narrowest folder whose grant would let a write to `path` through. In a repository that is the whole checkout,
 * since git cannot work in a part of one. Nothing as wide as the home folder or /tmp is offered.
 */
function folderToOffer(policy: SandboxPolicy, path: string): { folder?: string } {
  const { userHome, home } = placesOfPolicy(policy)
  const nearest = lineage(path).find(isFolder) ?? '/'
  const isTooWide = (folder: string): boolean =>
    folder === '/tmp' || covers(folder, realPath(userHome)) || covers(realPath(home), folder)
  const checkout = findRepository(nearest)?.checkout
  if (checkout !== undefined && !isTooWide(checkout)) return { folder: checkout }
  return isTooWide(nearest) ? {} : { folder: nearest }
}

/** macOS volumes ignore case, so `.GIT/hooks` is `.git/hooks` there. */
function fold(path: string): string {
  return process.platform === 'darwin' ? path.toLowerCase() : path
}
