import type { TokenUsage } from './protocol.ts'
import { totalTokens } from './tokens.ts'

/** Dollars for a million tokens. Cached tokens cost as much as other input unless they have a price. */
export interface Price {
  input: number
  output: number
  cacheRead?: number
  cacheWrite?: number
  /** In rising order. A request whose prompt is above a tier's size pays that tier's price for all its tokens. */
  tiers?: readonly (Omit<Price, 'tiers'> & { aboveTokens: number })[]
}

/** What one request costs, in dollars. */
export function costAt(price: Price, usage: TokenUsage): number {
  const { inputTokens = 0, outputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage
  const promptTokens = totalTokens(usage) - outputTokens
  const rates = price.tiers?.findLast(({ aboveTokens }) => promptTokens > aboveTokens) ?? price
  const { input, output, cacheRead = input, cacheWrite = input } = rates
  return (
    (inputTokens * input + outputTokens * output + cacheReadTokens * cacheRead + cacheWriteTokens * cacheWrite) / 1e6
  )
}
