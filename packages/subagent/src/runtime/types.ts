import type { Agent, AgentOptions } from '@dsh-keel/dsh-agent'
import { HarnessError, type Awaitable } from '@dsh-keel/dsh-common'
import type { ContentBlock } from '@dsh-keel/dsh-llm'
import type { SessionEvent } from '@dsh-keel/dsh-session'
import type { ObjectJsonSchema, ToolRestriction } from '@dsh-keel/dsh-tools'

export class SubagentError extends HarnessError {
  override name = 'SubagentError'
}

export class SubagentDepthError extends SubagentError {
  override name = 'SubagentDepthError'

  constructor(attemptedDepth: number, maxDepth: number) {
    super(`A subagent at depth ${attemptedDepth} would pass the limit of ${maxDepth}.`, 'SUBAGENT_DEPTH')
  }
}

export interface SubagentRequest {
  prompt: readonly ContentBlock[]
  parent: Agent
  label?: string
  /** Laid over the parent's options. */
  agentOptions?: AgentOptions
  /** The child must finish by giving a value that fits this schema. */
  outputSchema?: ObjectJsonSchema
  /** The deepest that the child may be. A child of a top-level agent has the depth 1. */
  maxDepth?: number
  toolFilter?: ToolRestriction
  /** Replaces the persona in the child's system prompt. */
  persona?: string
  /** The child's agent preset, if it is not to have its parent's. Upstream has no such option. */
  preset?: string
}

export interface SubagentStartRequest extends SubagentRequest {
  /** Cancels the child. */
  signal: AbortSignal
}

export type SubagentStopReason = 'completed' | 'aborted' | 'error' | 'max-tokens' | 'refusal'

export interface SubagentResult {
  /** The text of its last message. */
  output: ContentBlock[]
  structured?: unknown
  /** Why it did not complete. */
  diagnostic?: string
  stopReason: SubagentStopReason
}

export interface SubagentRun {
  readonly id: string
  /** Absent if the child runs in another process. */
  readonly localAgent?: Agent
  readonly result: Promise<SubagentResult>
  /** Cancels the child if it still runs, and closes its log. The caller must call it. */
  dispose(): Promise<void>
}

/** One way of running a child. */
export interface SubagentProvider {
  readonly name: string
  /** Which options of a request it honours. A request that uses another is refused. */
  readonly capabilities: Readonly<Record<'outputSchema' | 'depthLimit' | 'toolFilter' | 'persona', boolean>>
  readonly inheritsParentContext: boolean
  start(request: SubagentStartRequest): Promise<SubagentRun>
  /** Gives the history that a lasting child starts with. Without it, the provider has no lasting children. */
  prepareContinuable?(request: {
    sessionId: string
    parent: Agent
    signal?: AbortSignal
  }): Awaitable<{ seed?: readonly SessionEvent[] }>
}

/** How a child was started. It is kept in the child's log, so that a lasting child resumes the same way. */
export interface SubagentDescriptor {
  version: 2
  mode: 'one-shot' | 'continuable'
  provider: string
  label?: string
  agentProvider?: string
  agentModel?: string
  persona?: string
  toolFilter?: ToolRestriction
}

export interface SubagentRunInfo {
  runId: string
  provider: string
  id: string
  local: boolean
}

export interface SubagentListEntry {
  kind: 'child'
  id: string
  activity: 'running' | 'inactive'
  hasChildren: boolean
  mode: SubagentDescriptor['mode']
  label?: string
}

declare module '@deepseek-ai/cordis' {
  interface Events {
    'subagent/start'(run: SubagentRunInfo): void
    'subagent/end'(
      run: SubagentRunInfo & { stopReason: SubagentStopReason; lastAssistantMessage?: ContentBlock[] },
    ): void
    'subagent/provider-added'(provider: SubagentProvider): void
    'subagent/provider-removed'(name: string): void
  }
}

declare module '@dsh-keel/dsh-session' {
  interface SessionEventMap {
    'subagent/descriptor': SubagentDescriptor
  }
}
