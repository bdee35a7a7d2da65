import type { Agent } from '@dsh-keel/dsh-agent'
import type { AskingCall, SandboxPolicy } from '@dsh-keel/dsh-sandbox'
import type { TerminalHandle } from '@dsh-keel/dsh-subprocess'

export interface Config {
  /** The height of the screen. */
  rows: number
  /** The width of the screen. */
  cols: number
  /** A send ends after this much silence from a program that is not computing. */
  idleMs: number
  /** The longest wait of a send that names none. */
  timeoutMs: number
  /** The longest wait that a send may ask for. */
  maxTimeoutMs: number
  /** A longer result is cut to its end. */
  maxViewportChars: number
}

export type TerminalSignal = 'SIGINT' | 'SIGTERM' | 'SIGKILL' | 'SIGTSTP' | 'SIGHUP'

export type TerminalStatus = { kind: 'running' } | { kind: 'exited'; exitCode: number | null; signal: string | null }

export interface SpawnRequest {
  /** The back end. By default `shell`, which is bash in the session's sandbox. */
  type?: string | undefined
  name?: string | undefined
  /** A relative path starts at the owner's folder. */
  cwd?: string | undefined
  /** A command line to run in place of an interactive shell. The terminal ends with it. */
  command?: string | undefined
  /** The tool call that opens the terminal, for the questions that its programs raise. */
  call?: AskingCall | undefined
}

export interface TerminalSnapshot {
  /** Also the id of the terminal's job, such as `terminal-1`. */
  sessionId: string
  type: string
  name?: string
  command?: string
  status: TerminalStatus
}

export interface SendRequest {
  /** The keys to type. A line break is the Enter key. */
  text: string
  /** Whether to press Enter afterwards. By default, true. */
  submit?: boolean | undefined
  /** The longest wait. If it is given, silence does not end the wait. */
  timeoutMs?: number | undefined
  /** Ends the wait, and interrupts the program if this send typed anything. */
  signal?: AbortSignal | undefined
  /** Is shown what is printed meanwhile, unless a full-screen program prints it. */
  onOutput?: ((chunk: Uint8Array) => void) | undefined
}

export type WaitReason = 'stdin_read' | 'inferred_idle' | 'timeout' | 'session_exit'

export interface SendResult {
  /** The lines that are new or changed since the last result, or the whole screen of a full-screen program. */
  viewport: string
  waitReason: WaitReason
  sessionStatus: TerminalStatus
  /** The start of `viewport` was left out. */
  truncated: boolean
  /** Where the cursor of a full-screen program is, counted from 1. */
  cursor?: { row: number; column: number }
  /** What the sandbox refused. It is known once the terminal has ended. */
  refusals?: string[]
}

export interface SendOperation {
  readonly done: Promise<SendResult>
  /** Does what aborting the request's signal does. */
  cancel(): void
}

export interface ReadResult {
  text: string
  totalLines: number
  /** The numbers of the first and the last line of `text`, counted from 1. */
  firstLine: number
  lastLine: number
}

export interface BackendRequest extends SpawnRequest {
  owner: Agent
  rows: number
  cols: number
  /** The session's policy at this moment, if there is one. */
  policy: SandboxPolicy | undefined
  /** Aborts if the terminal is closed before it has started. */
  signal: AbortSignal
}

export interface BackendTerminal extends TerminalHandle {
  /** What the sandbox refused, once `done` has resolved. */
  refusals?(): readonly string[]
}

/** Starts the programs of one type of terminal. The service renders their output and waits for them. */
export interface TerminalBackend {
  readonly type: string
  spawn(request: BackendRequest): Promise<BackendTerminal>
}
