import type { TokenUsage } from '@dsh-keel/dsh-llm'
import type { Spend } from './types.ts'

export function noUsage(): Required<TokenUsage> {
  return { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, reasoningTokens: 0 }
}

export function addSpend(total: Spend, usage: TokenUsage, cost: number | undefined): void {
  for (const key of Object.keys(total.usage) as (keyof TokenUsage)[]) total.usage[key] += usage[key] ?? 0
  if (cost !== undefined) total.cost = (total.cost ?? 0) + cost
}

/** All the tokens that were sent, cached or not. */
export function promptTokens({ inputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0 }: TokenUsage): number {
  return inputTokens + cacheReadTokens + cacheWriteTokens
}

/** The share of the sent tokens that the provider's cache served, from 0 to 1. */
export function cacheHitRate(usage: TokenUsage): number {
  return (usage.cacheReadTokens ?? 0) / (promptTokens(usage) || 1)
}
