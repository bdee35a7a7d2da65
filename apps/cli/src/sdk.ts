// The main export of `@dsh-keel/dsh`: Keel inside a program of your own. docs/sdk.md is its manual.
import type { Context } from '@deepseek-ai/cordis'
import { didYouMean, HarnessError, usageError } from '@dsh-keel/dsh-common'
import {
  openConversation,
  type ApprovalPrompt,
  type Conversation,
  type OpenOptions,
  type OpenRequest,
  type PromptAnswer,
  type PromptHandler,
  type QuestionPrompt,
  type UserAnswer,
} from '@dsh-keel/dsh-conversation'
import { createHost as bootHost, type HostOptions as BootOptions } from '@dsh-keel/dsh-host'
import type { ToolDefinition } from '@dsh-keel/dsh-tools'
import { installation } from './installation.ts'

export type { Context, Plugin } from '@deepseek-ai/cordis'
export { HarnessError } from '@dsh-keel/dsh-common'
export type {
  ApprovalPrompt,
  Choices,
  Conversation,
  ConversationEvent,
  Input,
  QuestionPrompt,
  RunOptions,
  RunResult,
  UserAnswer,
} from '@dsh-keel/dsh-conversation'
export { LlmAdapter, type GenerateOptions, type StreamChunk } from '@dsh-keel/dsh-llm'
export { BootError } from '@dsh-keel/dsh-loader'
export { defineTool, type ToolDefinition } from '@dsh-keel/dsh-tools'

type Awaitable<T> = T | Promise<T>

const REQUEST_KEYS = ['resume', 'continue', 'fork', 'atTurn', 'preset']

/** Callbacks that stand in for a person. Their signal aborts when the answer is no longer wanted. */
export interface Answerers {
  /**
   * Decides a call that needs approval: `true` allows it once, and `false` refuses it. `{ decision: 'refuse', reason }`
   * tells the model why. Without this callback, every such call is refused.
   */
  onApproval?(
    prompt: ApprovalPrompt,
    signal: AbortSignal,
  ): Awaitable<boolean | Pick<PromptAnswer, 'decision' | 'reason'>>
  /** Answers the questions of a plugin, or of the `ask_user_question` tool if the profile has it. */
  onQuestion?(prompt: QuestionPrompt, signal: AbortSignal): Awaitable<UserAnswer[]>
}

export interface HostOptions extends BootOptions, Answerers {
  /** Tools for every session of this host, made with `defineTool`. */
  readonly tools?: readonly ToolDefinition[]
}

/** Which session to open, and how. Its callbacks replace the host's. */
export interface SessionOptions
  extends
    Pick<OpenRequest, 'resume' | 'continue' | 'fork' | 'atTurn' | 'preset'>,
    Pick<OpenOptions, 'cwd' | 'choices' | 'signal'>,
    Answerers {
  /** Tools for this session alone. */
  readonly tools?: readonly ToolDefinition[]
}

export interface Host {
  /** The root of the plugins, for their services and events. */
  readonly ctx: Context
  /** Opens a new session, or the stored one that the options name. */
  open(options?: SessionOptions): Promise<Conversation>
  /** Stops every session, saves their logs and unloads the plugins. Nothing then keeps the process alive. */
  close(): Promise<void>
}

/**
 * Boots a profile as `dsh` does, without its front end.
 * @throws BootError with the message that `dsh` would print.
 */
export async function createHost({
  tools = [],
  onApproval,
  onQuestion,
  plugins = [],
  ...options
}: HostOptions = {}): Promise<Host> {
  let sessionCtx!: Context
  const sdk = {
    name: 'sdk',
    inject: ['agents', 'tools'],
    apply(ctx: Context): void {
      sessionCtx = ctx
      for (const tool of tools) ctx.tools.register(tool)
    },
  }
  const host = await bootHost(installation, { ...options, plugins: [...plugins, sdk] })

  async function open(given: SessionOptions = {}): Promise<Conversation> {
    if (host.signal.aborted) throw new HarnessError('This host is closed. Create another.', 'HOST_CLOSED')
    const {
      cwd,
      choices,
      signal,
      tools: own = [],
      onApproval: approve = onApproval,
      onQuestion: ask = onQuestion,
      ...request
    } = given
    // A misspelt `resume` would otherwise start a new session without a word.
    const stray = Object.keys(request).find((key) => !REQUEST_KEYS.includes(key))
    if (stray) throw usageError(`host.open has no option "${stray}".${didYouMean(stray, REQUEST_KEYS)}`)
    return openConversation(sessionCtx, request, {
      cwd,
      choices,
      signal,
      onPrompt: promptHandler({ onApproval: approve, onQuestion: ask }),
      setup: (agentCtx) => own.forEach((tool) => agentCtx.tools.register(tool)),
    })
  }
  return { ctx: host.ctx, open, close: () => host.close() }
}

function promptHandler({ onApproval, onQuestion }: Answerers): PromptHandler | undefined {
  if (!onApproval && !onQuestion) return undefined
  return async (prompt, signal) => {
    if (prompt.kind === 'questions') return onQuestion && { answers: await onQuestion(prompt, signal) }
    const answer = await onApproval?.(prompt, signal)
    return typeof answer === 'boolean' ? { decision: answer ? 'once' : 'refuse' } : answer
  }
}
