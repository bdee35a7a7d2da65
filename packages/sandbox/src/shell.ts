import type { Readable, Writable } from 'node:stream'
import { Service, type Context } from '@deepseek-ai/cordis'
import type { SandboxDenial } from './denial.ts'
import type { AskingCall } from './grants.ts'
import type { SandboxMode, SandboxPolicy } from './policy.ts'
import type { ProcessExit, PublishedPort } from './provider.ts'

export interface ShellRequest {
  command: string
  /** A relative path starts at the policy's workspace. */
  workdir?: string | undefined
  /** Applies to `run`. A process from `start` has no deadline. */
  timeoutMs?: number | undefined
  /** How much of stdout is kept in memory. */
  stdoutMaxBytes?: number | undefined
  signal?: AbortSignal | undefined
  /** Without it, stdin is closed. */
  stdin?: string | undefined
  /** Set on top of the allow-listed environment. */
  env?: Readonly<Record<string, string>> | undefined
  sandboxPolicy?: SandboxPolicy | undefined
  /** The tool call that runs the command, for the questions that the command raises. */
  call?: AskingCall | undefined
  /** Is shown each piece of output as it comes. */
  onOutput?: ((chunk: Uint8Array) => void) | undefined
  /**
   * For a command that a person runs: it reads this process's stdin, and its output is also handed over as it comes.
   * While a returned promise is pending, no more of that stream is read.
   */
  attach?: ((stream: 'stdout' | 'stderr', chunk: Uint8Array) => Promise<unknown> | void) | undefined
}

/** A request with its defaults filled in. */
export interface ShellSpec extends ShellRequest {
  workdir: string
  timeoutMs: number
  stdoutMaxBytes: number
  sandboxPolicy: SandboxPolicy
}

export interface ShellOutput {
  /** The whole stream, or its tail if `truncated`. */
  text: string
  truncated: boolean
  /** When truncated: the start of the stream. */
  head?: string
  /** When truncated: how many bytes lie between `head` and `text`. */
  omittedBytes?: number
  /** When truncated: a file with the stream, unless it could not be written. */
  spillPath?: string
}

export interface ShellSandboxReport {
  mode: SandboxMode
  /** The output shows that a file operation was refused. It is a hint: the kernel does not report refusals. */
  denied: boolean
  /** The limit that the command seems to have hit, be it on files or on the network. */
  denial?: SandboxDenial
  /** A sentence for each connection that the proxy refused. */
  refusals?: readonly string[]
  /** The session's servers that the user's browser can open. */
  published?: readonly PublishedPort[]
  enforcement?: 'full' | 'partial'
  /** The launcher failed, so the command never ran. */
  runnerFailed?: boolean
}

export interface ShellResult {
  exitCode: number | null
  signal: NodeJS.Signals | null
  timedOut: boolean
  aborted: boolean
  timeoutMs: number
  stdout: ShellOutput
  stderr: ShellOutput
  sandbox?: ShellSandboxReport
}

export interface ShellProcess {
  readonly status: 'running' | 'completed' | 'killed'
  readonly exitCode: number | null
  readonly signal: NodeJS.Signals | null
  /** Set once the process has ended. */
  readonly sandbox?: ShellSandboxReport | undefined
  /** Resolves when the process has ended. It never rejects. */
  readonly done: Promise<void>
  /** Ends the process and all that it started. Returns whether it was still running. */
  kill(): boolean
  /** Both streams since the last read. If `lossy`, the start was dropped, and `spillPath` has it. */
  readOutput(): { delta: string; lossy: boolean; spillPath?: string | undefined }
}

/** A program to run without a shell, such as a language server. */
export interface ProgramRequest extends Pick<ShellRequest, 'workdir' | 'signal' | 'env' | 'sandboxPolicy' | 'call'> {
  readonly argv: readonly string[]
}

export interface PipedProgram {
  readonly stdin: Writable
  /** Read both: a program whose output nobody reads has to wait. */
  readonly stdout: Readable
  readonly stderr: Readable
  /** Rejects if the program could not be started. */
  readonly done: Promise<ProcessExit & { readonly sandbox: ShellSandboxReport }>
  /** Ends the program and all that it started. */
  kill(): void
}

declare module '@deepseek-ai/cordis' {
  interface Context {
    shell: ShellExecutor
  }
}

/** `ctx.shell`: runs shell commands. */
export abstract class ShellExecutor extends Service {
  constructor(ctx: Context) {
    super(ctx, 'shell')
  }

  /** The default mode of an executor that confines its commands. */
  get sandboxMode(): SandboxMode | undefined {
    return undefined
  }

  abstract resolve(request: ShellRequest): ShellSpec

  /** Resolves when the shell exits, even if the command failed. Rejects if it could not be started. */
  abstract run(spec: ShellSpec): Promise<ShellResult>

  /** Starts a background process. Await the result: an executor may be asynchronous. */
  abstract start(spec: ShellSpec): ShellProcess | Promise<ShellProcess>

  /** Starts a program with piped streams and no deadline, in the same sandbox as the session's commands. */
  spawn?(request: ProgramRequest): PipedProgram
}

export default ShellExecutor

/** Makes any text one word of a POSIX shell command. */
export function shellQuote(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`
}

/** Splits the text of a `bash` result into the output and the marker that says how it ended. No marker means 0. */
export function parseExitStatus(text: string): { body: string } & ({ exitCode: number } | { signal: string }) {
  const ending = /\n\[(?:exit code: (\d+)|killed by signal: (\w+))\]$/.exec(text)
  const [, exitCode = 0, signal] = ending ?? []
  return { body: text.slice(0, ending?.index), ...(signal ? { signal } : { exitCode: Number(exitCode) }) }
}
