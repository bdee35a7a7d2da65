import type { TokenUsage } from '@dsh-keel/dsh-llm'

/** Dollars for a million tokens. Cached tokens cost as much as other input unless they have a price. */
export interface Price {
  input: number
  output: number
  cacheRead?: number
  cacheWrite?: number
}

/** By `provider/model`, or by model alone. */
export type Prices = Record<string, Price>

export function priceOf(prices: Prices, provider: string, model: string): Price | undefined {
  const key = [`${provider}/${model}`, model].find((name) => Object.hasOwn(prices, name))
  return key === undefined ? undefined : prices[key]
}

export function costAt(price: Price, usage: TokenUsage): number {
  const { input, output, cacheRead = input, cacheWrite = input } = price
  const { inputTokens = 0, outputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage
  return (
    (inputTokens * input + outputTokens * output + cacheReadTokens * cacheRead + cacheWriteTokens * cacheWrite) / 1e6
  )
}
