import { Service, type Context } from '@deepseek-ai/cordis'
import { HarnessError } from '@dsh-keel/dsh-common'
import type { SandboxPolicy } from './policy.ts'

/** What a back end can promise, each with the words that users see. */
export const SANDBOX_GUARANTEES = {
  writes: 'writes stay in the writable folders',
  'protected-paths': 'protected paths inside the workspace stay read-only or hidden',
  credentials: 'credential stores outside the workspace are unreadable',
  'private-temp': "other sessions' temp folders are unreadable",
  network: 'the network is off',
  'unix-sockets': "the host's Unix sockets are closed",
  'session-loopback': 'the commands of a session share a private loopback',
  processes: "commands cannot see or signal the host's processes",
} as const

export type SandboxGuarantee = keyof typeof SANDBOX_GUARANTEES

/** A back end's declaration. The probes in `./probes` hold it to its word. */
export interface SandboxBackendInfo {
  readonly name: string
  readonly enforces: readonly SandboxGuarantee[]
  /** Why each stronger back end was passed over. */
  readonly skipped?: readonly string[]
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
  /** Call once the command has exited. Returns the protected paths that it changed, which have been put back. */
  finish?(): string[]
}

/** Upstream's name. */
export type ConfinedArgv = ConfinedCommand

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

  /** The back end that `confine` would use. A provider that does not say promises only to confine writes. */
  describe(_policy: SandboxPolicy): SandboxBackendInfo | Promise<SandboxBackendInfo> {
    return { name: this.constructor.name, enforces: ['writes'] }
  }
}
