import type { GenerateOptions, LlmCallConfig, LlmResolvedModelInfo, StreamChunk } from './protocol.ts'
import type { RetryPolicy } from './retry.ts'

/** A request's settings, with what the caller left out taken from the model. */
export interface ResolvedCall {
  config: LlmCallConfig
  /** The keys of `config` that the adapter filled in. */
  adapterDefaults?: { maxTokens?: true; reasoningEffort?: true }
}

export interface PreparedLlmCall extends ResolvedCall {
  context?: LlmResolvedModelInfo['context']
  retryPolicy: RetryPolicy
  stream(options: GenerateOptions): AsyncIterable<StreamChunk>
}

export function withModelDefaults(config: LlmCallConfig, info: LlmResolvedModelInfo): ResolvedCall {
  const call: ResolvedCall = { config: { ...config } }
  if (config.maxTokens === undefined && info.defaultMaxTokens !== undefined) {
    call.config.maxTokens = info.defaultMaxTokens
    call.adapterDefaults = { maxTokens: true }
  }
  if (config.reasoningEffort === undefined && info.reasoning?.defaultEffort !== undefined) {
    call.config.reasoningEffort = info.reasoning.defaultEffort
    call.adapterDefaults = { ...call.adapterDefaults, reasoningEffort: true }
  }
  return call
}

const loopRequests = new WeakSet<GenerateOptions>()

/** For a loop plugin: marks a request as a step of an agent, and returns it. */
export function markAgentLoopRequest<T extends GenerateOptions>(options: T): T {
  loopRequests.add(options)
  return options
}

/** Tells an agent's own step from a side request, which need not have a `purpose`. A copy loses the mark. */
export function isAgentLoopRequest(options: GenerateOptions): boolean {
  return loopRequests.has(options)
}
