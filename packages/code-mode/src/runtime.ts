import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { JsonValue } from '@dsh-keel/dsh-common'

declare module '@deepseek-ai/cordis' {
  interface Context {
    codeRuntime: CodeRuntime
  }
}

/** Functions that a program finds under one global name. Each takes and gives one JSON value. */
export interface CodeBinding {
  global: string
  /** A rejection becomes an error in the program, with the same message and code. */
  functions: Record<string, (argument: unknown) => Promise<unknown>>
  /** A global class for those errors, and the property that holds the name of the function that failed. */
  errorClass?: { name: string; memberNameProperty: string }
}

export interface CodeRunRequest {
  /** The body of an async TypeScript function. */
  program: string
  bindings: readonly CodeBinding[]
  signal?: AbortSignal
}

export interface CodeRunFailure {
  kind: 'exception' | 'timeout' | 'abort' | 'memory-limit' | 'output-limit' | 'call-limit'
  message: string
}

export interface CodeRunResult {
  value?: JsonValue
  logs: string[]
  error?: CodeRunFailure
}

export interface CodeLimits {
  /** The time that the program itself may run. Waiting for a call, and so for a person, is not counted. */
  timeoutMs: number
  maxMemoryMb: number
  /** The logs and the returned value together. */
  maxOutputChars: number
  maxCalls: number
}

export const CodeLimits: Schema<Partial<CodeLimits>, CodeLimits> = Schema.object({
  /** How long a program may run, without the time that it waits for tools. */
  timeoutMs: Schema.number().min(1).default(30_000),
  /** The memory that a program may use. The engine starts with 16 MB, and can address 2 GB. */
  maxMemoryMb: Schema.natural().min(16).max(2048).default(256),
  /** The limit on a program's logs and result together. */
  maxOutputChars: Schema.natural().min(1).default(1_000_000),
  /** How many tool calls one program may make. */
  maxCalls: Schema.natural().min(1).default(1000),
})

/** `ctx.codeRuntime`: runs programs that can reach nothing but the functions that they are given. */
export class CodeRuntime extends Service {
  readonly limits: CodeLimits
  private readonly unloaded = new AbortController()

  constructor(ctx: Context, limits: Partial<CodeLimits> = {}) {
    super(ctx, 'codeRuntime')
    this.limits = CodeLimits(limits)
    ctx.effect(() => () => this.unloaded.abort(), 'running programs')
  }

  /** Resolves even when the program fails. By then its thread has ended, but calls that it made may still be running. */
  async run(request: CodeRunRequest): Promise<CodeRunResult> {
    const { runOnThread } = await import('./run/thread.ts')
    return runOnThread(request, this.limits, this.unloaded.signal)
  }
}
