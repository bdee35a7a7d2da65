import { statSync } from 'node:fs'
import { delimiter, dirname, isAbsolute, join } from 'node:path'
import { clip, errorMessage, type Places } from '@dsh-keel/dsh-common'
import type {
  PublishedPort,
  RunnerFailureRule,
  SandboxEntry,
  SandboxGuarantee,
  SandboxLayout,
  SandboxPolicy,
} from '@dsh-keel/dsh-sandbox'
import { covers, exists, realPath } from '@dsh-keel/dsh-sandbox/paths'
import { outputOfSync } from '@dsh-keel/dsh-subprocess/process'
import { LauncherScript } from './launcher-script.ts'
import type { RunFolder } from './run-folder.ts'
import type { StandIns } from './stand-ins.ts'
import type { WatchedPaths } from './watched-paths.ts'

/** One way to confine a command. Creating one probes it, and throws with the reason if it does not work. */
export interface Backend {
  readonly name: string
  readonly enforces: readonly SandboxGuarantee[]
  /** Why it does less than it could. */
  readonly shortcoming?: string | undefined
  readonly denialSignatures: readonly string[]
  readonly runnerFailureRules: readonly RunnerFailureRule[]
  /** The programs that run before the confinement holds. */
  readonly programs: readonly string[]
  /** Whether it builds commands a view of the file system out of mounts. */
  readonly mounts: boolean
  /** The session that the probe ran in, if that has left something which the same session can use. */
  readonly probedSession?: BackendSession
  /** Begins a session. Its sandbox is built when a command first needs it. */
  session(tempDir: string): BackendSession
}

/** What a back end keeps for one session. */
export interface BackendSession {
  /** @param text The command line, for a back end with a /tmp of its own. */
  enter(policy: SandboxPolicy, layout: SandboxLayout, text: string): Confinement
  hostPath?(path: string, layout: SandboxLayout, policy: SandboxPolicy): string
  /** Whether commands have left processes running. A back end that cannot tell leaves this out. */
  isBusy?(): boolean
  /** They are released whenever nothing runs, so that the user never finds one in the workspace. */
  readonly standIns?: Pick<StandIns, 'isEmpty' | 'release'>
  /** Has these watched paths put back even if dsh is killed. Each call replaces the list. */
  restoreIfKilled?(paths: WatchedPaths['paths']): void
  published?(): Promise<PublishedPort[]>
  /** Ends the sandbox, and whatever it can of the processes in it. */
  stop?(): void
}

/** The ways to start a command under one policy. */
export interface Confinement extends Partial<Pick<SandboxEntry, 'bridge' | 'spawn'>> {
  commandLine(argv: readonly string[], ports: readonly number[]): string[]
  /** Starts the session's first launcher, so that it comes up while the caller prepares the proxy. */
  warmUp?(): void
  /** Call once the command has ended. */
  leave?(): void
}

/** The first call that needs a back end. */
export interface ProbeContext {
  readonly policy: SandboxPolicy
  readonly layout: SandboxLayout
  readonly timeoutMs: number
  readonly env: Places['env']
  readonly runFolder: RunFolder
  /** False if the settings rule the launcher out. */
  readonly useLauncher: boolean
}

const SYSTEM_FOLDERS = ['/usr/bin', '/bin', '/usr/local/bin', '/run/current-system/sw/bin']

export function isWritable(layout: SandboxLayout, path: string): boolean {
  return layout.writable.some((root) => covers(root, path))
}

/** Finds a program that no command can have planted: it is root's, and lies outside every writable root. */
export function trustedProgram(name: string, { layout, env }: ProbeContext): string {
  const folders = [...SYSTEM_FOLDERS, ...(env.PATH ?? '').split(delimiter).filter((path) => isAbsolute(path))]
  let exposed: string | undefined
  for (const folder of folders.filter((each) => exists(join(each, name)))) {
    const path = realPath(join(folder, name))
    if (isWritable(layout, realPath(folder)) || isWritable(layout, path)) exposed ??= path
    else if (onlyRootWrites(path) && onlyRootWrites(dirname(path))) return path
  }
  throw new Error(
    exposed ? `${exposed} is in a folder that commands can write` : `${name} is not installed in a system folder`,
  )
}

/** @throws with the reason if there is no launcher to be had. */
export function findLauncher(probe: ProbeContext): LauncherScript {
  if (!probe.useLauncher) throw new Error('the sandbox row has "launcher: false"')
  return new LauncherScript(trustedProgram('perl', probe), probe.runFolder)
}

function onlyRootWrites(path: string): boolean {
  const stat = statSync(path, { throwIfNoEntry: false })
  // Inside a user namespace, as in a rootless container, root's files belong to the overflow user.
  return stat !== undefined && (stat.uid === 0 || stat.uid === 65534) && (stat.mode & 0o022) === 0
}

/** A command that does nothing, for probes. */
export const NO_OP: readonly string[] = ['/bin/sh', '-c', ':']

/** Runs a probe and returns its output, or throws with its complaint. */
export function runProbe(argv: readonly string[], timeoutMs: number): string {
  try {
    return outputOfSync(argv, { cwd: '/', env: {}, timeout: timeoutMs })
  } catch (error) {
    throw new Error(clip(errorMessage(error), 300), { cause: error })
  }
}

export function isRoot(): boolean {
  return process.getuid?.() === 0
}

/** What root needs to work in a checkout that another user owns. None of them can undo a mount or a Landlock rule. */
export const FILE_CAPABILITIES: readonly string[] = ['chown', 'dac_override', 'fowner']
