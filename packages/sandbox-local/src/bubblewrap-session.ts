import { dirname } from 'node:path'
import { allowsNetwork, type PublishedPort, type SandboxLayout, type SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import { entryAt, readSmallFile } from '@dsh-keel/dsh-sandbox/paths'
import { shellQuote } from '@dsh-keel/dsh-sandbox/shell'
import {
  FILE_CAPABILITIES,
  isRoot,
  NO_OP,
  runProbe,
  type BackendSession,
  type Confinement,
  type ProbeContext,
} from './backend.ts'
import { hostSockets } from './host-sockets.ts'
import { newTag, type LauncherFeatures, type LauncherScript, type Plan } from './launcher-script.ts'
import { Launcher } from './launcher.ts'
import { SessionLoopback } from './loopback.ts'
import { hostLocator, mountsFor, type Mounts } from './mounts.ts'
import { SessionNamespaces, type NamespaceTools } from './namespaces.ts'
import { hasPrivateTmp, PrivateTmp } from './private-tmp.ts'
import { baseFilter } from './seccomp.ts'
import { StandIns } from './stand-ins.ts'
import { systemCalls } from './syscalls.ts'
import type { WatchedPaths } from './watched-paths.ts'

/** How many protected paths are looked at before each command. The launcher notices the rest being replaced. */
const MAX_CHECKED_PATHS = 48
const BASE_MOUNTS = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc']

/** The arrangement that works on this machine. */
export interface BubblewrapSetup extends Pick<ProbeContext, 'env' | 'runFolder' | 'timeoutMs'> {
  readonly bwrap: string
  readonly userNamespace: boolean
  /** Without these, each command gets namespaces of its own, which end with it. */
  readonly tools: NamespaceTools | undefined
  readonly script: LauncherScript | undefined
  /** Known once the probe has run. */
  features?: LauncherFeatures | undefined
  /** Known once a layout has needed it. */
  launcherCanMount?: boolean
}

/** A launcher, and what its sandbox was built from. */
interface Built {
  readonly launcher: Launcher
  readonly recipe: string
  layout: SandboxLayout
  /** The inodes behind the layout's paths. A mount stays with its inode when the user moves a folder away. */
  readonly inodes: string
  readonly standIns: number
}

/**
 * A session's namespaces, and in them one sandbox for each policy in use. When the layout changes, the next command
 * gets a new sandbox in the same namespaces. What is running in the old one goes on, and can be reached and stopped.
 */
export class BubblewrapSession implements BackendSession {
  readonly #setup: BubblewrapSetup
  readonly #namespaces: SessionNamespaces | undefined
  readonly standIns: StandIns
  readonly #tmp: PrivateTmp
  readonly #built = new Map<string, Built>()
  #loopback: SessionLoopback | undefined

  constructor(setup: BubblewrapSetup, tempDir: string) {
    this.#setup = setup
    this.#namespaces = setup.tools && new SessionNamespaces(setup.tools)
    this.standIns = new StandIns(dirname(tempDir))
    this.#tmp = new PrivateTmp(tempDir, setup.runFolder)
  }

  /** The probe leaves the workspace out: what it holds must never be able to select a weaker back end. */
  probe(policy: SandboxPolicy, { tempDir }: SandboxLayout): LauncherFeatures | undefined {
    const { script, timeoutMs } = this.#setup
    const mounts = { args: [...BASE_MOUNTS, '--perms', '0555', '--tmpfs', tempDir], plan: undefined }
    const output = runProbe(this.#commandLine(policy, mounts, script?.probePlan, NO_OP), timeoutMs)
    return script && JSON.parse(output)
  }

  enter(policy: SandboxPolicy, layout: SandboxLayout, text: string): Confinement {
    if (this.#namespaces?.isBroken) this.#stopProcesses()
    if (hasPrivateTmp(layout, policy)) this.#tmp.update(layout, policy, text)
    const { tools, features } = this.#setup
    const bridge = allowsNetwork(policy) ? undefined : this.#openLoopback(policy)
    let stopLooking = features?.supervised ? undefined : bridge?.keepLooking()
    const canSpawn = tools && features?.tags
    return {
      bridge,
      warmUp: () => void (canSpawn && this.#built.size === 0 && this.#launcher(policy, layout)),
      leave: () => stopLooking?.(),
      spawn: canSpawn ? async (request) => this.#launcher(policy, layout).spawn(request) : undefined,
      commandLine: (argv) => {
        stopLooking ??= bridge?.keepLooking()
        const plan = this.#plan('exec', policy, layout)
        return this.#commandLine(policy, this.#mounts(policy, layout), plan && { ...plan, tag: newTag() }, argv)
      },
    }
  }

  hostPath(path: string, layout: SandboxLayout, policy: SandboxPolicy): string {
    return hasPrivateTmp(layout, policy) ? this.#tmp.hostPath(path, layout, policy) : path
  }

  isBusy(): boolean {
    const spares = [...this.#built.values()].map(({ launcher }) => launcher.spareTag)
    const isCommand = (folder: string): boolean => {
      // The first process of a namespace only waits for the others.
      if (!this.#setup.features?.tags) return /^NSpid:.*\t(?!1$)\d+$/m.test(readSmallFile(`${folder}/status`) ?? '')
      const tag = /^Max file locks +\S+ +(\d+)/m.exec(readSmallFile(`${folder}/limits`) ?? '')?.[1]
      return tag !== undefined && !spares.includes(Number(tag))
    }
    return this.#namespaces?.processFolders().some(isCommand) ?? false
  }

  restoreIfKilled(paths: WatchedPaths['paths']): void {
    this.#namespaces?.restoreIfKilled(paths)
  }

  async published(): Promise<PublishedPort[]> {
    return this.#loopback?.published() ?? []
  }

  stop(): void {
    this.#stopProcesses()
    this.standIns.release()
    this.#tmp.close()
  }

  #stopProcesses(): void {
    for (const { launcher } of this.#built.values()) launcher.retire()
    this.#built.clear()
    this.#loopback?.close()
    this.#loopback = undefined
    this.#namespaces?.stop()
  }

  #openLoopback(policy: SandboxPolicy): SessionLoopback | undefined {
    const { script } = this.#setup
    if (this.#loopback || !script || !this.#namespaces) return this.#loopback
    this.#namespaces.enter(policy.mode, false)
    const { pid, enter } = this.#namespaces.network!
    return (this.#loopback = new SessionLoopback(script.commandLine({ mode: 'bridge' }, enter), pid))
  }

  /** The launcher for this policy, in a new sandbox if the layout or the disk has changed. */
  #launcher(policy: SandboxPolicy, layout: SandboxLayout): Launcher {
    const key = `${policy.mode} ${allowsNetwork(policy)} ${policy.workspaceRoot}`
    const old = this.#built.get(key)
    const isCurrent =
      old?.launcher.usable && old.inodes === inodesOf(layout) && old.standIns === this.standIns.generation
    if (isCurrent && old.layout === layout) return old.launcher

    const mounts = this.#mounts(policy, layout)
    const recipe = JSON.stringify(mounts)
    if (isCurrent && old.recipe === recipe) return Object.assign(old, { layout }).launcher
    old?.launcher.retire()
    const inodes = inodesOf(layout)
    const launcher = new Launcher(this.#commandLine(policy, mounts, this.#plan('serve', policy, layout), []), {
      sharesProcessList: false,
      timeoutMs: this.#setup.timeoutMs,
      onListen: () => this.#loopback?.lookSoon(),
    })
    this.#built.set(key, { launcher, recipe, layout, inodes, standIns: this.standIns.generation })
    return launcher
  }

  #plan(mode: 'serve' | 'exec', policy: SandboxPolicy, { tempDir }: SandboxLayout): Plan | undefined {
    const { script, features } = this.#setup
    const guard = features?.supervised && !allowsNetwork(policy) ? script?.socketGuard(true, true) : undefined
    return script && { mode, temp: tempDir, isolate: true, 'watch-mounts': true, ...guard }
  }

  #mounts(policy: SandboxPolicy, layout: SandboxLayout): Mounts {
    const { env, features } = this.#setup
    this.standIns.provide(layout)
    const tmp = hasPrivateTmp(layout, policy) ? this.#tmp.mountArgs(layout, policy) : { args: [], binds: [] }
    const sockets = (): string[] => (features?.supervised ? [] : hostSockets(env.SSH_AUTH_SOCK))
    const isInSight = (path: string): boolean => this.#tmp.showsHostFile(path, layout, policy)
    return mountsFor(
      { ...layout, binds: [...layout.binds, ...tmp.binds] },
      {
        coveredSockets: allowsNetwork(policy) ? undefined : sockets().filter(isInSight),
        searchPath: env.PATH ?? '',
        tmpArgs: tmp.args,
        launcherCanMount: () => (this.#setup.launcherCanMount ??= this.#probeMounts(policy, layout)),
      },
    )
  }

  /** A setuid bubblewrap, or a security module, may refuse the launcher the capability that mounts need. */
  #probeMounts(policy: SandboxPolicy, { tempDir }: SandboxLayout): boolean {
    if (!this.#setup.features?.mounts) return false
    const mounts = { args: BASE_MOUNTS, plan: { 'pinned-root': [tempDir], protect: [tempDir] } }
    try {
      runProbe(this.#commandLine(policy, mounts, { mode: 'exec' }, NO_OP), this.#setup.timeoutMs)
      return true
    } catch {
      return false
    }
  }

  /** Builds a sandbox, and runs in it the launcher with `plan`, or else `command` directly. */
  #commandLine(policy: SandboxPolicy, mounts: Mounts, plan: Plan | undefined, command: readonly string[]): string[] {
    const { bwrap, userNamespace, tools, script, features, runFolder } = this.#setup
    const network = allowsNetwork(policy)
    const prefix = [...(this.#namespaces?.enter(policy.mode, network) ?? []), bwrap]
    const capabilities = [...(isRoot() ? FILE_CAPABILITIES : []), ...(mounts.plan ? ['sys_admin'] : [])]
    // The session's process list also holds each bubblewrap, which is not confined, and sandboxes with other layouts.
    // A user namespace or Landlock keeps a command out of them. With neither, it gets a list nested in the session's.
    const sharesProcessList = tools && (userNamespace || (features?.landlockAbi ?? 0) >= 2)
    const options = [
      '--new-session',
      '--unshare-ipc',
      '--cap-drop',
      'ALL',
      ...capabilities.flatMap((name) => ['--cap-add', `CAP_${name.toUpperCase()}`]),
      ...(userNamespace ? ['--unshare-user'] : []),
      ...(sharesProcessList ? [] : ['--unshare-pid']),
      ...(tools ? [] : ['--die-with-parent', ...(network ? [] : ['--unshare-net'])]),
      ...mounts.args,
    ]
    // A shell does two things that an argument list cannot: it names the working folder, which entering a mount
    // namespace forgets, and it opens files. Bubblewrap reads its options from one, which keeps them out of `ps`.
    const calls = systemCalls()
    const launcher = plan && script?.shellParts({ ...plan, ...mounts.plan })
    const text = [
      `cd -P . && ${launcher ? `export ${launcher.variable} && ` : ''}exec`,
      ...prefix.map(shellQuote),
      `--chdir "$PWD" --args 6 6<${shellQuote(runFolder.save(options.map((option) => `${option}\0`).join('')))}`,
      calls ? `--seccomp 9 9<${shellQuote(runFolder.save(baseFilter(calls)))}` : '',
      `-- "$@" ${launcher?.redirections ?? ''}`,
    ].join(' ')
    return ['/bin/sh', '-c', text, 'bwrap', ...(plan && script ? script.argv(plan) : []), ...command]
  }
}

function inodesOf(layout: SandboxLayout): string {
  const onHost = hostLocator(layout)
  const protectedPaths = layout.readOnly.slice(0, MAX_CHECKED_PATHS).map(({ path }) => onHost(path))
  const paths = [...layout.writable, ...layout.hidden, ...layout.binds.map(({ source }) => source), ...protectedPaths]
  return paths.map((path) => entryAt(path)?.ino).join()
}
