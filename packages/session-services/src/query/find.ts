// How Keel's own front ends search. It asks of the engine only what upstream's interface has, so any plugin can be it.
import { HarnessError } from '@dsh-keel/dsh-common'
import type { SessionFilter, SessionPersistence, SessionSummary } from '@dsh-keel/dsh-session/persistence'
import type { SessionQueryEngine } from './index.ts'
import type { Page, SessionHit } from './types.ts'

const PAGE_SIZE = 100

export interface FoundSession {
  session: SessionSummary
  /** Another engine gives no turn, and may give no type. */
  matches: readonly { seq: number; turn?: number; type?: string; excerpt: string }[]
}

/** The stored sessions that the engine finds and that pass the filter, in the engine's order. */
export async function findSessions(
  engine: SessionQueryEngine,
  store: SessionPersistence,
  query: string,
  { limit = Infinity, signal, ...filter }: SessionFilter & { signal?: AbortSignal },
): Promise<FoundSession[]> {
  const found = new Map<string, FoundSession>()
  const cursors = new Set<string | undefined>()
  let allowed: Map<string, SessionSummary> | undefined
  for (let cursor: string | undefined; !cursors.has(cursor) && found.size < limit;) {
    signal?.throwIfAborted()
    cursors.add(cursor)
    const page = await engine.searchSessions(
      { query, limit: PAGE_SIZE, cursor },
      { signal, onePage: { ...filter, limit } },
    )
    for (const { header, stored, bestMatch } of hitsOf(page)) {
      // A hit of the stock engine has passed the filter, and comes with its summary and matches.
      if (!stored) allowed ??= new Map((await store.summaries(filter)).map((summary) => [summary.id, summary]))
      const session = stored?.session ?? allowed?.get(header.id)
      if (session && !found.has(header.id)) found.set(header.id, stored ?? { session, matches: matchesOf(bestMatch) })
    }
    cursor = page.nextCursor ?? undefined
  }
  return [...found.values()].slice(0, limit)
}

function hitsOf(page: Page<SessionHit>): SessionHit[] {
  if (Array.isArray(page?.items) && page.items.every((hit) => typeof hit?.header?.id === 'string')) return page.items
  const message =
    'The plugin that provides sessionQuery must return { items: [{ header: { id } }] } from searchSessions.'
  throw new HarnessError(message, 'INVALID_SEARCH_RESULT')
}

function matchesOf(best: SessionHit['bestMatch']): FoundSession['matches'] {
  return best?.snippet ? [{ seq: best.seq, type: best.type, excerpt: best.snippet.replace(/\s+/g, ' ') }] : []
}
