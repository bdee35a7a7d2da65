import type { Context } from '@deepseek-ai/cordis'
import type { Awaitable } from '@dsh-keel/dsh-common'
import type { CallId, LlmCallConfig, LlmFailure, RetryPolicy, StreamChunk, UserMessage } from '@dsh-keel/dsh-llm'
import type {
  CancelCause,
  InboxTarget,
  LimitReached,
  Session,
  SessionEvent,
  SessionId,
  SessionMeta,
  StepRef,
} from '@dsh-keel/dsh-session'
import type { TraceEntry } from '@dsh-keel/dsh-tools'

export type AgentStatus = 'idle' | 'running'

export interface ModelSelection {
  provider: string
  model: string
  reasoningEffort?: string
}

export interface AgentOptions extends Partial<ModelSelection> {
  maxTokens?: number
}

/** Messages that wait for the agent. They are logged, so they survive a restart. */
export interface Inbox {
  readonly nextTurn: readonly UserMessage[]
  readonly nextStep: readonly UserMessage[]
  readonly hasPending: boolean
  /** Like the other edits, it does not wake the agent. */
  append(target: InboxTarget, message: UserMessage): void
  prepend(target: InboxTarget, message: UserMessage): void
  /** False means that no message with this id is waiting. */
  replace(id: string, message: UserMessage): boolean
  remove(id: string): boolean
  clear(): void
  /** Removes and inserts messages as `Array.splice` does, and returns those that it removed. */
  splice(target: InboxTarget, start: number, count: number, messages: readonly UserMessage[]): UserMessage[]
}

export interface Agent {
  /** The id of its session. */
  readonly id: SessionId
  readonly options: Readonly<AgentOptions>
  readonly session: Session
  readonly inbox: Inbox
  /** What is registered through this context affects only this agent, and ends with it. */
  readonly ctx: Context
  readonly status: AgentStatus
  /** Queues a message, and starts a turn if `wake` is set. `followup`, `steer` and `inject` are its usual forms. */
  send(message: UserMessage, target: InboxTarget, wake: boolean): void
  /** Queues a turn. */
  followup(message: UserMessage): void
  /** Adds a message to the next step, and starts a turn if none is running. */
  steer(message: UserMessage): void
  /** Adds a message to the next step, and does not start a turn for it. */
  inject(message: UserMessage): void
  /** Aborts the turn, and empties the inbox unless told to keep it. */
  cancel(cause: CancelCause | LimitReached, options?: { keepInbox?: boolean }): void
  /** Resolves when no work is running and the log is flushed. */
  whenIdle(): Promise<void>
  /** Runs work between turns, such as rewriting history. New turns wait for it. It throws unless the agent is idle. */
  runMaintenance<T>(work: (signal: AbortSignal) => T | Promise<T>): Promise<T>
  /** Switches models from the next request on. */
  selectModel(selection: ModelSelection): void
}

export interface AgentHandle {
  readonly agent: Agent
  /** Cancels the agent, waits for it to stop and closes its session. Rejects if the log could not be saved. */
  dispose(): Promise<void>
}

interface StartOptions {
  agentOptions?: AgentOptions
  /** Awaited before anyone else sees the agent: the place for its own tools and listeners. */
  setup?(agentCtx: Context, agent: Agent): unknown
  signal?: AbortSignal
}

export interface CreateAgentOptions extends StartOptions {
  /** By default, `session-<uuid>`. */
  sessionId?: string
  meta?: SessionMeta
  seed?: readonly SessionEvent[]
}

export interface ResumeAgentOptions extends StartOptions {
  resumeSessionId: string
}

export type StartSource = 'startup' | 'resume' | 'clear' | 'compact'

export type PreStepDecision = { kind: 'enter'; messages: UserMessage[] } | { kind: 'reject' }

export type StreamFrame =
  | ({ type: 'start' } & StepRef)
  | { type: 'chunk'; chunk: StreamChunk }
  | { type: 'end'; outcome: 'completed' | 'failed' | 'aborted' }

/** A section of the system prompt or a tool schema, identified by its content. */
export interface PromptPartRecord {
  kind: 'section' | 'tool'
  name: string
  plugin: string
  hash: string
}

export interface StepPayload extends StepRef {
  agent: Agent
  signal: AbortSignal
}

export interface RequestErrorPayload extends StepPayload {
  provider: string
  failure: LlmFailure
  retryPolicy: RetryPolicy
}

export type RequestErrorDecision = { kind: 'retry' } | undefined

declare module '@deepseek-ai/cordis' {
  interface Context {
    /** Set on `agent.ctx` and below it. */
    agent?: Agent
  }
  interface Events {
    /** Serial. A failure stops the agent from starting. Each listener is awaited for at most 5 s. */
    'agent/created'(payload: { agent: Agent; source: StartSource }): unknown
    'agent/session-start'(payload: { agent: Agent; source: StartSource }): void
    'agent/disposed'(payload: { agent: Agent }): void
    'agent/status'(payload: { agent: Agent; status: AgentStatus }): void
    'agent/inbox/inserted'(payload: { agent: Agent; message: UserMessage }): void
    'agent/inbox/discarded'(payload: { agent: Agent; message: UserMessage }): void
    'agent/inbox/claimed'(payload: { agent: Agent; message: UserMessage; turn: number }): void
    /** Waterfall: choose the messages that enter the step, or end the turn as `blocked`. */
    'agent/pre-step'(
      payload: StepPayload & { messages: UserMessage[] },
      next: () => Promise<PreStepDecision>,
    ): Awaitable<PreStepDecision>
    /** Waterfall: choose the model and its settings. It runs again for each retry. */
    'agent/request'(payload: StepPayload, next: () => Promise<LlmCallConfig>): Awaitable<LlmCallConfig>
    /** Waterfall: retry the step, or let the failure end the turn. */
    'agent/request-error'(
      payload: RequestErrorPayload,
      next: () => Promise<RequestErrorDecision>,
    ): Awaitable<RequestErrorDecision>
    /** The reply as it arrives. These frames are not logged. */
    'agent/assistant-stream'(payload: { agent: Agent; frame: StreamFrame }): void
    /** Serial. Steering from here adds a step. */
    'agent/turn-stopping'(payload: { agent: Agent; turn: number; signal: AbortSignal }): unknown
    'agent/error'(payload: StepRef & { agent: Agent; error: unknown }): void
  }
}

declare module '@dsh-keel/dsh-common' {
  interface ScopeTypes {
    agent: Agent
  }
}

declare module '@dsh-keel/dsh-session' {
  interface SessionEventMap {
    /** Who handled a call, logged just before its result. `owner` registered the tool. */
    'tool/trace': StepRef & { callId: CallId; owner?: string; entries: readonly TraceEntry[] }
    /** What the system prompt and the tools consist of, logged before each request that changes them. */
    'prompt/parts': StepRef & { parts: readonly PromptPartRecord[] }
  }
}
