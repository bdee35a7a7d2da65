import type { Awaitable, JsonValue, Scope } from '@dsh-keel/dsh-common'
import type { CallId, ContentBlock, ToolSchema, UserMessage } from '@dsh-keel/dsh-llm'
import type { JsonSchema } from './json-schema.ts'
import type { ToolCallView, ToolResultView } from './views.ts'

declare module '@deepseek-ai/cordis' {
  interface Events {
    /** Waterfall: allow, deny, or ask for approval. The arguments are not validated yet. */
    'tools/pre-execute'(exec: ToolExecution, next: () => Promise<PreToolDecision>): Awaitable<PreToolDecision>
    /** Bail: true leaves the file at this absolute path out of what a search tool finds. */
    'tools/hides-file'(exec: ToolExecution, path: string): boolean | undefined
    /** Waterfall around lookup, validation, the body and rendering. A listener may swap `exec.signal`. */
    'tools/execute'(exec: ToolExecution, next: () => Promise<ToolResult>): Awaitable<ToolResult>
    /** Waterfall: accept, rewrite or block the result. */
    'tools/post-execute'(
      exec: ToolExecution,
      result: ToolResult,
      next: () => Promise<PostToolDecision>,
    ): Awaitable<PostToolDecision>
    /** The final result, emitted before `execute` resolves. */
    'tools/result'(exec: ToolExecution, result: ToolResult): void
    /** A tool emits what its running command prints, as UTF-8, so that a front end can show it. It is not logged. */
    'keel/tool-output'(exec: ToolExecution, chunk: Uint8Array): void
    /** A tool or a restriction came or went. */
    'tools/change'(): void
  }
}

export interface ToolExecutionInput {
  readonly callId: CallId
  readonly name: string
  readonly arguments: unknown
  readonly signal: AbortSignal
  readonly agent?: Scope
  /** The `token` of the call that made this one. */
  readonly parent?: symbol
  readonly rootCallId?: CallId
}

/** One call on its way through the pipeline. Only `signal` and `arguments` can be assigned. */
export interface ToolExecution extends ToolExecutionInput {
  signal: AbortSignal
  /** Frozen. A listener may replace them whole; guards always judge the ones that run. */
  arguments: unknown
  readonly rootCallId: CallId
  readonly token: symbol
  /** The call is only judged and will not run. It stands for what its parent is about to do, such as typing a command. */
  readonly isCheck?: true
  /** Adds a message for the model's next step. */
  deferContext(message: UserMessage): void
  /** Ends the turn after this step, if the call succeeds. */
  concludeTurn(): void
}

export interface ToolErrorInfo {
  name: string
  code: string
  /** Goes to the log, and not to the model. */
  reason?: string
}

interface ResultBase {
  readonly content: ContentBlock[]
  /** What `presentationMeta` returned. It is logged for display, and the model never sees it. */
  readonly meta?: JsonValue
  readonly additionalContexts?: readonly UserMessage[]
}

export interface ToolSuccess extends ResultBase {
  readonly isError: false
  readonly value: JsonValue
  readonly concludesTurn?: true
}

export interface ToolFailure extends ResultBase {
  readonly isError: true
  readonly error: { readonly message: string; readonly info?: ToolErrorInfo }
}

export type ToolResult = ToolSuccess | ToolFailure
export type ToolExecutionResult = ToolResult

export type PreToolDecision =
  | { kind: 'allow' }
  | { kind: 'deny'; reason: string; info?: ToolErrorInfo }
  | { kind: 'ask'; reason?: string }
  | { kind: 'cancel' }

export type PostToolDecision = { additionalContexts?: readonly UserMessage[] } & (
  | { kind: 'accept'; content?: ContentBlock[]; value?: JsonValue }
  | { kind: 'block'; feedback: ContentBlock[] }
)

/** Denies a call by returning the reason. It must be synchronous, and no listener can overrule it. */
export type ToolGuard = (exec: ToolExecution) => string | undefined

/** The part of a definition that is the same with `defineTool` and without. */
export interface ToolBehaviour<Args, Value> {
  name: string
  description: string
  execute(args: Args, exec: ToolExecution): Awaitable<Value>
  /** Puts the arguments in their final form, such as a file's exact name, before rules and guards judge them. */
  prepareArguments?(args: Args, exec: ToolExecution): Awaitable<Args>
  /** Replaces the registry's default deadline. `Infinity` is for a tool that bounds its own waits. */
  timeoutMs?: number
  /**
   * Keeps the tool out of requests until the model asks for it, if the `tools-on-demand` row is mounted.
   * With `when-many`, that happens only when such tools together take too much room.
   */
  onDemand?: boolean | 'when-many'
  /**
   * Set it to false if the tool never changes files, and no checkpoint is taken before it.
   * By default, only calls that are presented as a read, a search or a fetch count as such.
   */
  changesFiles?: boolean
  /** Neighbouring calls overlap only where this returns true. */
  isConcurrencySafe?(args: Args): boolean
  /** The last word on the content, for failures too. */
  finalizeContent?(exec: ToolExecution, result: ToolResult): ContentBlock[] | undefined
  presentCall?(args: Args): ToolCallView | undefined
  presentResult?(
    args: Args,
    result: { content: ContentBlock[]; isError: boolean; meta?: JsonValue },
  ): ToolResultView | undefined
}

export interface ToolOutput<Schema, Args, Value> {
  schema: Schema
  /** What the model reads. */
  render(args: Args, value: Value): ContentBlock[]
  presentationMeta?(args: Args, value: Value): JsonValue
}

/** What `ctx.tools.register` takes. `parameters` is any JSON Schema, and only `defineTool` enforces it. */
export interface ToolDefinition extends ToolBehaviour<unknown, unknown> {
  parameters: ToolSchema['parameters']
  output: ToolOutput<JsonSchema, unknown, JsonValue>
}

/** What one listener, guard or tool body did to a call. */
export interface TraceEntry {
  stage: 'pre-execute' | 'approval' | 'guard' | 'execute' | 'body' | 'post-execute' | 'finalize'
  plugin: string
  /** `passed` let the call through as it was. `answered` decided without calling `next()`. */
  action: 'passed' | 'changed' | 'answered' | 'denied' | 'asked' | 'ran' | 'forgot-next' | 'threw'
  ms: number
  /** The reason for a denial or a question, or an approval's outcome. */
  detail?: string
}
