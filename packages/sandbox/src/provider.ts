import type { Socket } from 'node:net'
import { Service, type Context } from '@deepseek-ai/cordis'
import { HarnessError } from '@dsh-keel/dsh-common'
import type { AskingCall } from './grants.ts'
import type { LoopbackBridge } from './network.ts'
import type { SandboxPolicy } from './policy.ts'

/** What a back end can promise, each with the words that users see. */
export const SANDBOX_GUARANTEES = {
  writes: 'writes stay in the writable folders',
  'protected-paths': 'protected paths inside the workspace stay read-only or hidden',
  git: 'git saves ordinary settings, and none that runs a program',
  'mixed-files': "the workspace's .env files keep their settings and lose Keel's keys",
  credentials: 'credential stores outside the workspace are unreadable',
  'private-temp': "other sessions' temp folders are unreadable",
  'own-tmp': "/tmp is the session's own, and the user's files in it can be read",
  caches: "caches last between sessions, and are not the user's own",
  network: 'a program that ignores the proxy has no network',
  'allowed-hosts': 'the proxy leads to the allowed hosts and to no other',
  'unix-sockets': "the host's Unix sockets are closed, those bound later too",
  'session-loopback': 'the commands of a session share a private loopback, whose servers the host can open',
  processes: "commands cannot see or signal the host's processes",
} as const

export type SandboxGuarantee = keyof typeof SANDBOX_GUARANTEES

/** A back end's declaration. `probeSandbox` of sandbox-local checks that it is true. */
export interface SandboxBackendInfo {
  readonly name: string
  readonly enforces: readonly SandboxGuarantee[]
  /** Why each stronger back end was passed over. */
  readonly skipped?: readonly string[]
  /** The limits that matter under this policy and do not hold. No command runs until the user accepts them. */
  readonly unaccepted?: readonly SandboxGuarantee[]
}

/** Recognises a launcher that failed before it ran the command. */
export interface RunnerFailureRule {
  /** The launcher's exit codes. By default, any but 0. */
  readonly allowedExitCodes?: readonly number[]
  /** Text in the launcher's own error line, in any case. */
  readonly fatalSignatures: readonly string[]
}

export interface ConfinedCommand {
  readonly argv: string[]
  readonly enforcement: 'full' | 'partial'
  /** Text that programs print, in any case, when this back end refuses a file operation. */
  readonly denialSignatures: readonly string[]
  readonly runnerFailureRules: readonly RunnerFailureRule[]
  readonly enforces?: readonly SandboxGuarantee[]
  /** Variables to set, which point programs at the caches and temp folders that they can write. */
  readonly env?: Readonly<Record<string, string>>
  /** Call once the command has exited. Returns the protected paths that it changed, which have been put back. */
  finish?(): string[]
}

/** Upstream's name. */
export type ConfinedArgv = ConfinedCommand

export interface ProcessExit {
  readonly exitCode: number | null
  readonly signal: NodeJS.Signals | null
}

export interface SandboxProcessExit extends ProcessExit {
  /** The process that watched the program has gone. The program may still be running, and must be ended. */
  readonly lost?: boolean
}

/** A program for a session's sandbox to start. */
export interface SandboxSpawnRequest {
  readonly argv: readonly string[]
  readonly cwd: string
  /** The whole environment. */
  readonly env: Readonly<Record<string, string>>
  /** Without it, the program reads from /dev/null. */
  readonly hasStdin: boolean
  /** Where there is no private loopback: the host's loopback ports that the program may connect to. */
  readonly ports: readonly number[]
  /** Gets the tag of the program's processes before it runs. */
  onTag?(tag: number): void
}

/** A program that a session's sandbox has started. */
export interface SandboxProcess {
  /** Its id, if the sandbox shares the host's process list. */
  readonly pid: number | undefined
  /** The "Max file locks" limit that it and all its descendants have and cannot change. Linux ignores that limit. */
  readonly tag: number
  readonly stdin: Socket
  readonly stdout: Socket
  readonly stderr: Socket
  /** Rejects if the program could not be started. It has then not run, and `wrap` can still be tried. */
  readonly exited: Promise<SandboxProcessExit>
  /** Resolves once all that the sandbox has reported so far has been read, which may include this program's end. */
  catchUp(): Promise<void>
}

/** A port on which a server of the session listens, and the port of the host's loopback that leads to it. */
export interface PublishedPort {
  readonly port: number
  readonly hostPort: number
}

export interface SandboxEntryRequest {
  readonly policy: SandboxPolicy
  /** The command line as text. The user's files in /tmp that it names are copied into the session's /tmp. */
  readonly text: string
  readonly call?: AskingCall | undefined
  readonly signal?: AbortSignal | undefined
}

/** One command's use of the sandbox that its session keeps. */
export interface SandboxEntry {
  readonly enforcement: ConfinedCommand['enforcement']
  readonly enforces: readonly SandboxGuarantee[]
  readonly denialSignatures: readonly string[]
  /** Variables that point programs at the caches and temp folders which they can write. */
  readonly env: Readonly<Record<string, string>>
  readonly bridge: LoopbackBridge | undefined
  /** Starts a program without building a sandbox for it. Undefined where `wrap` is the only way. */
  readonly spawn: ((request: SandboxSpawnRequest) => Promise<SandboxProcess>) | undefined
  /** Like `confine`, for a command that may connect to these ports of the host's loopback. */
  wrap(argv: readonly string[], ports: readonly number[]): ConfinedCommand
  /** Call once the command has ended. `restored` are the protected paths that it changed, which have been put back. */
  leave(): Promise<{ restored: string[]; published: PublishedPort[] }>
}

export const SANDBOX_UNAVAILABLE = 'SANDBOX_UNAVAILABLE'

export class SandboxUnavailableError extends HarnessError {
  constructor(message: string = 'No sandbox back end works on this machine.', options?: ErrorOptions) {
    super(message, SANDBOX_UNAVAILABLE, options)
  }
}

declare module '@deepseek-ai/cordis' {
  interface Context {
    sandbox: SandboxProvider
  }
}

/** `ctx.sandbox`: wraps a command line so that the kernel holds it to a policy. */
export abstract class SandboxProvider extends Service {
  constructor(ctx: Context) {
    super(ctx, 'sandbox')
  }

  /**
   * Never called for full access. Await the result: a provider may be asynchronous.
   * @throws SandboxUnavailableError when the command cannot be confined.
   */
  abstract confine(argv: readonly string[], policy: SandboxPolicy): ConfinedCommand | Promise<ConfinedCommand>

  /**
   * Enters the sandbox that the session keeps. A provider without one leaves this out, and `confine` serves instead.
   * It is asynchronous only when a person must first accept a limit that does not hold.
   */
  enter?(request: SandboxEntryRequest): SandboxEntry | Promise<SandboxEntry>

  /** Where this process finds the file that confined commands know as `path`. The two differ in the session's /tmp. */
  hostPath?(path: string, policy: SandboxPolicy): string

  /** The back end that `confine` would use. A provider that does not say promises only to confine writes. */
  describe(_policy: SandboxPolicy): SandboxBackendInfo | Promise<SandboxBackendInfo> {
    return { name: this.constructor.name, enforces: ['writes'] }
  }
}
