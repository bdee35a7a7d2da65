import type { SessionEvent } from '@dsh-keel/dsh-session'

/** No token is counted in two of these. */
export interface TokenUsage {
  uncachedInputTokens: number
  outputTokens: number
  cacheReadTokens: number
  cacheWriteTokens: number
}

export const NO_TOKENS: TokenUsage = {
  uncachedInputTokens: 0,
  outputTokens: 0,
  cacheReadTokens: 0,
  cacheWriteTokens: 0,
}

/** Adds what the provider counted for a reply. */
export function addUsage(total: TokenUsage, event: SessionEvent): TokenUsage {
  if (event.type !== 'assistant/message' || !event.data.usage) return total
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = event.data.usage
  return {
    uncachedInputTokens: total.uncachedInputTokens + inputTokens,
    outputTokens: total.outputTokens + outputTokens,
    cacheReadTokens: total.cacheReadTokens + cacheReadTokens,
    cacheWriteTokens: total.cacheWriteTokens + cacheWriteTokens,
  }
}
