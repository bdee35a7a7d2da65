import type { Context } from '@deepseek-ai/cordis'
import { serviceOnDemand } from '@dsh-keel/dsh-common'
import type {} from '@dsh-keel/dsh-session-services/query'
import type { SessionSummary } from '@dsh-keel/dsh-session/persistence'

/** The sessions that a person started and that hold the query, by whichever plugin provides `ctx.sessionQuery`. */
export async function searchSessions(
  ctx: Context,
  query: string,
  { limit, signal }: { limit: number; signal: AbortSignal },
): Promise<{ session: SessionSummary; excerpt?: string }[]> {
  const engine = await serviceOnDemand(ctx, 'sessionQuery', () => import('@dsh-keel/dsh-session-services/query'))
  const { items } = await engine.searchSessions(
    { query, limit, sessionFilters: [{ kind: 'origin', values: [null] }] },
    { signal },
  )
  // Only the stock engine gives the store's summary with each hit.
  const summaries = items.every(({ stored }) => stored) ? [] : await ctx.sessionPersistence.summaries()
  return items.flatMap(({ header, stored, bestMatch }) => {
    const session = stored?.session ?? summaries.find(({ id }) => id === header.id)
    return session ? [{ session, excerpt: bestMatch?.snippet }] : []
  })
}
