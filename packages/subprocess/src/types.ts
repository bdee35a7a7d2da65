import type { Readable, Writable } from 'node:stream'

export type Environment = Readonly<Record<string, string | undefined>>

/** Keeps the last `maxBytes` in memory. With `spill`, a longer stream is also saved to a file. */
export interface CollectedOutput {
  readonly maxBytes: number
  readonly spill?: { readonly maxBytes: number } | undefined
}

export type OutputMode = 'pipe' | 'inherit' | CollectedOutput

export interface SpawnSpec {
  readonly argv: readonly string[]
  readonly cwd: string
  readonly stdio: {
    readonly stdin: 'ignore' | 'pipe' | { readonly data: string | Uint8Array }
    readonly stdout: OutputMode
    readonly stderr: OutputMode
  }
  /** The time between SIGTERM and SIGKILL. By default, a second. */
  readonly graceMs?: number | undefined
  /** Ends the process and all that it started. */
  readonly signal?: AbortSignal | undefined
  readonly env?: Environment | undefined
}

export interface SubprocessOutcome {
  readonly exitCode: number | null
  readonly signal: NodeJS.Signals | null
}

export interface OutputReader {
  /** The text from a byte offset on. If `lossy`, its start has left memory, and `spillPath` may have it. */
  readFrom(offset: number): { text: string; nextOffset: number; lossy: boolean; spillPath?: string | undefined }
}

export interface SubprocessHandle {
  /** -1 if the program could not be started. */
  readonly pid: number
  /** Each stream is there only if its mode is `pipe`. */
  readonly stdin: Writable | undefined
  readonly stdout: Readable | undefined
  readonly stderr: Readable | undefined
  readonly collected: { readonly stdout?: OutputReader | undefined; readonly stderr?: OutputReader | undefined }
  /** Resolves when the first process has exited and its collected output is in. Rejects if it could not be started. */
  readonly done: Promise<SubprocessOutcome>
  /** Ends the process and all that it started. */
  terminate(): void
  /** Resolves to true once the whole tree has gone, or to false if the signal aborts first. */
  waitForExit(signal?: AbortSignal): Promise<boolean>
}

export interface TerminalSpec extends Pick<SpawnSpec, 'argv' | 'cwd' | 'env' | 'graceMs' | 'signal'> {
  readonly rows: number
  readonly cols: number
}

/** The process group that a terminal's keys go to. */
export interface Foreground {
  readonly processGroupId: number
  /** One of its processes is known to be waiting for the terminal's input. Only Linux tells. */
  readonly inputWaiting: boolean
  /** One of its processes is computing, or waiting for the disk. */
  readonly busy: boolean
  /** The command line of each of its processes. */
  readonly commands: readonly string[]
}

export interface TerminalHandle {
  /** The program's id. In a sandbox with a process list of its own, it means nothing outside. */
  readonly pid: number
  /** What the program prints, escape codes included. Read it: a program whose output nobody reads has to wait. */
  readonly output: Readable
  readonly done: Promise<SubprocessOutcome>
  write(data: string): Promise<void>
  /** Resolves to nothing once the program has ended. */
  inspectForeground(): Promise<Foreground | undefined>
  /** Resolves to the process group that got the signal. */
  signalForeground(signal: NodeJS.Signals): Promise<number>
  /** Ends the program and all that it started. */
  terminate(): Promise<void>
}
