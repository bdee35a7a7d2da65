import type { Price } from '@dsh-keel/dsh-llm'

/** How long Claude keeps a cached prompt. */
export type CacheLifetime = '5m' | '1h' | 'off'

/** The `cache_control` mark that asks for this lifetime. */
export function cacheMark(lifetime: CacheLifetime = '5m'): object | undefined {
  return lifetime === 'off' ? undefined : { type: 'ephemeral', ...(lifetime === '1h' && { ttl: lifetime }) }
}

/** The catalogue prices a write to the five-minute cache. One to the one-hour cache costs twice the input price. */
export function withCacheLifetime(price: Price | undefined, lifetime: CacheLifetime | undefined): Price | undefined {
  if (!price || lifetime !== '1h') return price
  const tiers = price.tiers?.map((tier) => ({ ...tier, cacheWrite: 2 * tier.input }))
  return { ...price, cacheWrite: 2 * price.input, tiers }
}
