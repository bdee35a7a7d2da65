import { statSync } from 'node:fs'
import { delimiter, dirname, isAbsolute, join } from 'node:path'
import { clip, errorMessage } from '@dsh-keel/dsh-common'
import type {
  ConfinedCommand,
  RunnerFailureRule,
  SandboxGuarantee,
  SandboxLayout,
  SandboxPolicy,
} from '@dsh-keel/dsh-sandbox'
import { covers, exists, realPath } from '@dsh-keel/dsh-sandbox/paths'

/** One way to confine a command. Creating one probes it, and throws with the reason if it does not work. */
export interface Backend {
  readonly name: string
  readonly enforces: readonly SandboxGuarantee[]
  readonly denialSignatures: readonly string[]
  readonly runnerFailureRules: readonly RunnerFailureRule[]
  /** The programs that run before the confinement holds. */
  readonly programs: readonly string[]
  wrap(argv: readonly string[], policy: SandboxPolicy, layout: SandboxLayout): Pick<ConfinedCommand, 'argv' | 'finish'>
  /** Ends whatever a session's commands left running. */
  release?(sessionId: string): void
  dispose?(): void
}

/** The first call that needs a back end. */
export interface ProbeContext {
  readonly policy: SandboxPolicy
  readonly layout: SandboxLayout
  readonly timeoutMs: number
}

const SYSTEM_FOLDERS = ['/usr/bin', '/bin', '/usr/local/bin', '/run/current-system/sw/bin']

export function isWritable(layout: SandboxLayout, path: string): boolean {
  return layout.writable.some((root) => covers(root, path))
}

/** Finds a program that no command can have planted: it is root's, and lies outside every writable root. */
export function trustedProgram(name: string, layout: SandboxLayout): string {
  const folders = [...SYSTEM_FOLDERS, ...(process.env.PATH ?? '').split(delimiter).filter((path) => isAbsolute(path))]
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

function onlyRootWrites(path: string): boolean {
  const stat = statSync(path, { throwIfNoEntry: false })
  // Inside a user namespace, as in a rootless container, root's files belong to the overflow user.
  return stat !== undefined && (stat.uid === 0 || stat.uid === 65534) && (stat.mode & 0o022) === 0
}

/** A command that does nothing, for probes. */
export const NO_OP: readonly string[] = ['/bin/sh', '-c', ':']

/** Runs a probe and returns its output, or throws with its complaint. */
export function runProbe([program = '', ...args]: readonly string[], timeoutMs: number): string {
  const { spawnSync } = process.getBuiltinModule('node:child_process')
  const result = spawnSync(program, args, {
    cwd: '/',
    env: {},
    encoding: 'utf8',
    timeout: timeoutMs,
    killSignal: 'SIGKILL',
  })
  if (result.status === 0) return result.stdout
  const complaint = result.error ? errorMessage(result.error) : result.stderr.trim()
  throw new Error(clip(complaint || `${program} ended with ${result.signal ?? result.status}`, 300))
}

export function isRoot(): boolean {
  return process.getuid?.() === 0
}

/** What root needs to work in a checkout that another user owns. None of them can undo a mount or a Landlock rule. */
export const FILE_CAPABILITIES: readonly string[] = ['chown', 'dac_override', 'fowner']
