import type { Branded } from '@dsh-keel/dsh-common'
import type { CallId, ContentBlock, Message } from './messages.ts'
import type { Price } from './prices.ts'

export type ReasoningEffortId = Branded<'ReasoningEffortId'>
export const ReasoningEffortId = (id: string): ReasoningEffortId => id as ReasoningEffortId

export type ProviderRequestId = Branded<'ProviderRequestId'>
export const ProviderRequestId = (id: string): ProviderRequestId => id as ProviderRequestId

/** A tool as the model sees it. `parameters` is a JSON Schema. */
export interface ToolSchema {
  name: string
  description: string
  parameters: Record<string, unknown>
}

/** Which model answers, and with what settings. */
export interface LlmCallConfig {
  provider: string
  model: string
  reasoningEffort?: string
  temperature?: number
  maxTokens?: number
  stop?: string[]
}

export interface GenerateOptions extends LlmCallConfig {
  messages: readonly Message[]
  system?: string
  tools?: readonly ToolSchema[]
  signal?: AbortSignal
  sessionId?: string
  /** Set on side requests, such as `compaction`. The agent's own steps have none. */
  purpose?: string
}

export interface TokenUsage {
  /** Excludes cached tokens. */
  inputTokens: number
  /** Includes reasoning tokens. */
  outputTokens: number
  cacheReadTokens?: number
  cacheWriteTokens?: number
  reasoningTokens?: number
}

export interface LlmFailure {
  message: string
  code: string
  status?: number
  providerRetryAfterMs?: number
  requestId?: string
}

export type FinishReason =
  | { kind: 'stop' }
  | { kind: 'tool-calls' }
  | { kind: 'max-tokens' }
  | { kind: 'error'; failure: LlmFailure }
  | { kind: 'aborted'; failure: LlmFailure }

export type StreamChunk =
  | { type: 'block-start'; index: number; blockType: ContentBlock['type'] }
  | { type: 'text-delta'; index: number; text: string }
  | { type: 'reasoning-delta'; index: number; text: string }
  | { type: 'tool-call-delta'; index: number; id: CallId; name?: string; argumentsDelta: string }
  | { type: 'block-end'; index: number; block: ContentBlock }
  | { type: 'usage'; usage: TokenUsage }
  | { type: 'finish'; reason: FinishReason; replayState?: unknown }

/** Whether a chunk carries generated output, as the first token of a reply does. */
export function isTokenDelta(chunk: StreamChunk): boolean {
  if (chunk.type === 'tool-call-delta') return Boolean(chunk.argumentsDelta || chunk.name)
  return (chunk.type === 'text-delta' || chunk.type === 'reasoning-delta') && chunk.text !== ''
}

export interface LlmProviderInfo {
  id: string
  name: string
  /** The variable whose key this provider needs. Absent if it can work without one. */
  apiKeyEnv?: string
  /** The variable whose key is sent if it is set, to a provider that can work without one. */
  optionalKeyEnv?: string
}

/** A model in a listing. An adapter gives as much as it knows without asking the provider. */
export interface LlmModelInfo {
  provider: string
  id: string
  name: string
  context?: { contextWindow: number }
  /** The output limit that is sent when a request sets none. */
  defaultMaxTokens?: number
  /** The most that the model can write in one reply. */
  maxOutputTokens?: number
  inputModalities?: readonly string[]
  /** What the model takes, where that is less than `ctx.attachments` assumes. `maxImages` is for a whole request. */
  imageLimits?: { maxBytes?: number; maxPixels?: number; maxImages?: number }
  /** The efforts go from the least to the most. */
  reasoning?: { efforts: readonly { id: string; name: string }[]; defaultEffort?: string }
  price?: Price
}

/** The model that will answer. Its `id` differs from the one asked for if that was `auto`. */
export interface LlmResolvedModelInfo extends LlmModelInfo {}
