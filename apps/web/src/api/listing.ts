import { clip } from '@dsh-keel/dsh-common'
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
  const store = services.ctx.sessionPersistence
  const filter = { rootsOnly: true, limit: limit + 1 }
  const hits = query
    ? await store.search(query, { ...filter, signal })
    : (await store.summaries(filter)).map((session) => ({ session, matches: [] }))
  const sessions = hits.map(({ session, matches }) => ({ ...itemOf(services, session), excerpt: matches[0]?.excerpt }))
  return { sessions: sessions.slice(0, limit), more: sessions.length > limit }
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
    forked: header?.isSeeded ?? false,
    unreadable,
  }
}
