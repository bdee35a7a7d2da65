// How Keel's own front ends search. It asks of the engine only what upstream's interface has, so any plugin can be it.
import type { SessionFilter, SessionPersistence, SessionSummary } from '@dsh-keel/dsh-session/persistence'
import type { SessionQueryEngine } from './index.ts'

const PAGE_SIZE = 100

export interface FoundSession {
  session: SessionSummary
  /** Only the stock engine knows the turn. */
  matches: readonly { seq: number; turn?: number; type: string; excerpt: string }[]
}

/** The stored sessions that the engine finds and that pass the filter, in the engine's order. */
export async function findSessions(
  engine: SessionQueryEngine,
  store: SessionPersistence,
  query: string,
  { limit = Infinity, signal, ...filter }: SessionFilter & { signal?: AbortSignal },
): Promise<FoundSession[]> {
  const found: FoundSession[] = []
  let allowed: Map<string, SessionSummary> | undefined
  let cursor: string | undefined
  do {
    const page = await engine.searchSessions(
      { query, limit: PAGE_SIZE, cursor },
      { signal, onePage: { ...filter, limit } },
    )
    for (const { header, stored, bestMatch } of page.items) {
      if (stored) {
        found.push(stored)
        continue
      }
      allowed ??= new Map((await store.summaries(filter)).map((summary) => [summary.id, summary]))
      const session = allowed.get(header.id)
      const matches = bestMatch ? [{ seq: bestMatch.seq, type: bestMatch.type, excerpt: bestMatch.snippet }] : []
      if (session) found.push({ session, matches })
    }
    cursor = page.items.length > 0 ? page.nextCursor : undefined
  } while (cursor !== undefined && found.length < limit)
  return found.slice(0, limit)
}
