import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import type { BoundFolder, ProtectedPath, SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { covers, entriesOf, entryAt, exists, lineage, linkTarget, realPath } from '@dsh-keel/dsh-sandbox/paths'
import { GitProtection } from './git/protection.ts'
import { findRepository } from './git/repository.ts'
import { storeGitWrapper } from './git/wrapper.ts'
import type { BuiltLayout, HostState } from './host-state.ts'
import { pluginPaths } from './plugin-files.ts'
import { gitConfigWithoutSecrets } from './secrets/formats.ts'
import { isMixedName, projectMixedFile, usersMixedFiles, type MixedFile } from './secrets/mixed-files.ts'
import { CREDENTIAL_STORES } from './secrets/stores.ts'
import { cleanText, storeSubstitute } from './secrets/substitutes.ts'
import type { Workspace } from './workspace.ts'

/** They matter when the home folder is itself writable. */
const LOGIN_SCRIPTS = ['.profile', '.bashrc', '.bash_profile', '.zshrc', '.zshenv', '.zprofile']

/** In `$DSH_HOME`, where commands can read and not write. */
const SETTINGS_FOLDER = 'sandbox-settings'

export interface LayoutRequest {
  readonly policy: SandboxPolicy
  readonly host: HostState
  /** The real paths of the folders that the policy lets commands write. */
  readonly roots: readonly string[]
  readonly tempDir: string
  /** Absent until the first command runs. */
  readonly workspace: Workspace | undefined
  /** Whether the back end can mount. */
  readonly mounts: boolean
}

/** The mixed files directly in the workspace and in the folder that Keel reads `.env` from. */
export function topMixedFiles({ policy, host }: LayoutRequest): string[] {
  return [...new Set([policy.workspaceRoot, host.facts.places().cwd])].flatMap((folder) =>
    entriesOf(folder).flatMap(({ name }) => (isMixedName(name) ? join(folder, name) : [])),
  )
}

/** Reads the disk, and works out what a policy means there now. */
export function buildLayout(request: LayoutRequest): BuiltLayout {
  const { policy, host, roots, tempDir, workspace, mounts } = request
  const { home, userHome, env } = host.facts.places()
  const inputs = new Map<string, boolean>()

  const userConfigs = [
    join(userHome, '.gitconfig'),
    join(env.XDG_CONFIG_HOME || join(userHome, '.config'), 'git/config'),
    ...(env.GIT_CONFIG_GLOBAL ? [resolve(env.GIT_CONFIG_GLOBAL)] : []),
  ]
  const git = new GitProtection(roots, workspace, userConfigs, userHome)
  const writable = [...roots, ...git.outsideGitDirs]
  const isWritable = (path: string): boolean => writable.some((root) => covers(root, path))

  const readOnly = new Map<string, ProtectedPath>()
  const links = new Map<string, string>()
  const protect = (entry: ProtectedPath): void => {
    const path = realPath(entry.path)
    if (isWritable(path) && !readOnly.has(path)) readOnly.set(path, { ...entry, path })
    if (path === entry.path) return
    for (const [link, target] of linksAlong(entry.path)) if (isWritable(link)) links.set(link, target)
  }
  const absentOrFixed = [...LOGIN_SCRIPTS.map((name) => join(userHome, name)), ...(policy.readOnlyPaths ?? [])]
  for (const entry of [
    ...git.referenced,
    { path: home, whenMissing: 'folder' as const },
    ...pluginPaths(host.facts.loadedFiles(), roots, isWritable),
    ...absentOrFixed.map((path) => ({ path, whenMissing: 'remove' as const })),
  ]) {
    protect(entry)
  }
  for (const path of [...readOnly.keys(), ...links.keys(), ...roots]) inputs.set(path, false)
  for (const folder of roots.flatMap(lineage)) inputs.set(join(folder, '.git'), false)

  const secrets = [
    ...(policy.hiddenPaths ?? CREDENTIAL_STORES).map((path) => expandTilde(path, userHome)),
    ...['.credentials.yaml', '.env', 'mcp', 'checkpoints'].map((name) => join(home, name)),
  ]
  for (const path of secrets) inputs.set(path, false)
  const hidden = new Set([...secrets.filter(exists).map((path) => realPath(path)), dirname(tempDir)].filter(exists))

  // The config files of submodules are followed by the workspace's watcher, and are too many to look at each time.
  const configs = [...git.configFiles].filter(
    (file) => !/\/(?:modules|worktrees)\//.test(file) || !git.gitDirs.some((top) => covers(top, file)),
  )
  const ownRepository = findRepository(policy.workspaceRoot)
  if (ownRepository) configs.push(join(ownRepository.commonDir, 'config'))
  for (const file of configs) inputs.set(file, true)
  for (const top of git.gitDirs) inputs.set(join(top, 'hooks'), true)
  const inCopy = (path: string): boolean => mounts && git.gitDirs.some((top) => covers(top, path))
  // A back end that cannot mount would have to hide a repository's config, and git cannot work without it.
  const maskedConfigs = configs.filter((file) => !inCopy(file) && (mounts || !exists(join(dirname(file), 'HEAD'))))
  const { substitutes, pointers } = substitute(request, maskedConfigs, hidden, inputs)
  let environment = mounts ? {} : pointers

  let binds: BoundFolder[] = []
  if (mounts && workspace) {
    const unreal = new Set([...hidden, ...substitutes.keys()].filter(isWritable))
    const mounted = git.mount(workspace, [...readOnly.values(), ...[...unreal].map((path) => ({ path }))], unreal)
    binds = mounted.binds
    for (const paths of [readOnly, links]) for (const path of paths.keys()) if (inCopy(path)) paths.delete(path)
    for (const path of mounted.uncopied) protect({ path })

    const program = binds.length > 0 ? gitOnPath(env.PATH) : undefined
    const fixed = [...readOnly.keys(), ...unreal].filter((path) => basename(path) !== '.git' && exists(path))
    const wrapper = program && storeGitWrapper(join(home, SETTINGS_FOLDER), program, fixed, git.gitDirs)
    if (wrapper && !wrapper.includes(delimiter)) environment = { PATH: wrapper + delimiter + env.PATH }
  }
  for (const entry of git.controlPaths(mounts)) protect(entry)

  const layout = {
    tempDir,
    writable: [...new Set([...writable.filter(exists), tempDir])],
    readOnly: [...readOnly.values()],
    hidden: [...hidden],
    links,
    substitutes,
    binds,
  }
  // A mount stays with the file that it was made over, so a file that was replaced needs a new sandbox.
  const mountPoints = [...readOnly.keys(), ...hidden, ...substitutes.keys(), ...binds.map(({ source }) => source)]
  const inodes = mounts ? mountPoints.map((path) => entryAt(path)?.ino) : []
  const identity = JSON.stringify([layout, [...links], [...substitutes], inodes])
  return { layout, inputs, environment, identity, secrets: secrets.map((path) => realPath(path)) }
}

/** Makes a clean copy of each mixed file that holds a secret. A file whose copy cannot be stored is added to `hidden`. */
function substitute(
  request: LayoutRequest,
  gitConfigs: readonly string[],
  hidden: Set<string>,
  inputs: Map<string, boolean>,
): { substitutes: Map<string, string>; pointers: Record<string, string> } {
  const { policy, host, workspace } = request
  const places = host.facts.places()
  const keyNames = new Set(host.facts.keyNames())
  const shown = new Set(host.facts.readablePaths(policy.workspaceRoot).map((path) => realPath(path)))
  const users = usersMixedFiles(places)
  const files: MixedFile[] = [
    ...users,
    ...gitConfigs.map((path) => ({ path, clean: gitConfigWithoutSecrets })),
    ...[...topMixedFiles(request), ...(workspace?.mixedFiles ?? [])].map((path) => projectMixedFile(path, keyNames)),
  ]
  const substitutes = new Map<string, string>()
  const pointers: Record<string, string> = {}
  for (const file of files) {
    inputs.set(file.path, true)
    if (!exists(file.path)) continue
    const path = realPath(file.path)
    inputs.set(path, true)
    const inHidden = [...hidden].some(
      (each) => covers(each, path) && !request.roots.some((root) => covers(each, root) && covers(root, path)),
    )
    const text = shown.has(path) || substitutes.has(path) || inHidden ? undefined : cleanText({ ...file, path })
    if (text === undefined) continue
    // What is left of a project's `.env` may be the project's own secrets, so that copy is not kept or shown elsewhere.
    const folder = users.includes(file) ? join(places.home, SETTINGS_FOLDER) : host.privateFolder
    const copy = storeSubstitute(folder, file, text)
    if (copy === undefined) hidden.add(path)
    else {
      substitutes.set(path, copy)
      inputs.set(copy, false)
      Object.assign(pointers, file.pointTo?.(copy))
    }
  }
  return { substitutes, pointers }
}

function gitOnPath(path: string = ''): string | undefined {
  return path
    .split(delimiter)
    .map((folder) => join(folder, 'git'))
    .find((file) => isAbsolute(file) && exists(file))
}

function linksAlong(path: string): [link: string, target: string][] {
  return lineage(resolve(path)).flatMap((step): [string, string][] => {
    const target = linkTarget(step)
    return target === undefined ? [] : [[join(realPath(dirname(step)), basename(step)), target]]
  })
}
