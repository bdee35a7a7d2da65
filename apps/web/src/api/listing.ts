import type { Context } from '@deepseek-ai/cordis'
import { clip, serviceOnDemand } from '@dsh-keel/dsh-common'
import { isFork } from '@dsh-keel/dsh-session'
import type { FoundSession } from '@dsh-keel/dsh-session-services/query'
import type {} from '@dsh-keel/dsh-session-services/workspaces'
import type { SessionSummary } from '@dsh-keel/dsh-session/persistence'
import type { SessionItem, SessionList } from '../protocol.ts'
import type { Services } from './services.ts'
import { activityOf } from './state.ts'

const MAX_TITLE_CHARS = 200

/** The latest sessions that a person started, or with a `query` those that hold it. */
export async function listSessions(
  services: Services,
  { query, limit, signal }: { query: string; limit: number; signal: AbortSignal },
): Promise<SessionList> {
  const { ctx } = services
  const archived = new Set(ctx.get('workspaceRegistry')?.archivedSessionIds)
  const hits: FoundSession[] = query.trim()
    ? await search(ctx, query, limit + 1, signal)
    : (await ctx.sessionPersistence.summaries({ rootsOnly: true, limit: limit + 1 + archived.size }))
        .filter(({ id }) => !archived.has(id))
        .map((session) => ({ session, matches: [] }))
  const sessions = hits.map(({ session, matches }) => ({ ...itemOf(services, session), excerpt: matches[0]?.excerpt }))
  return { sessions: sessions.slice(0, limit), more: sessions.length > limit }
}

async function search(ctx: Context, query: string, limit: number, signal: AbortSignal): Promise<FoundSession[]> {
  const stock = await import('@dsh-keel/dsh-session-services/query')
  const engine = await serviceOnDemand(ctx, 'sessionQuery', async () => stock)
  return stock.findSessions(engine, ctx.sessionPersistence, query, { rootsOnly: true, limit, signal })
}

export function itemOf(
  services: Services,
  { id, title, header, updatedAt, holder, unreadable }: SessionSummary,
): SessionItem {
  return {
    id,
    title: clip(title, MAX_TITLE_CHARS),
    cwd: header?.cwd,
    createdAt: header?.createdAt,
    updatedAt,
    activity: activityOf(services, id, holder),
    forked: !!header && isFork(header),
    unreadable,
  }
}
