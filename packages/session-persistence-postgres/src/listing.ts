import { hostname } from 'node:os'
import type { SessionEvent } from '@dsh-keel/dsh-session'
import {
  findText,
  idPrefixesOf,
  MAX_MATCHES,
  type SearchCandidate,
  type SessionFilter,
  type SessionSummary,
} from '@dsh-keel/dsh-session/persistence'
import type { Database } from './database.ts'
import { IS_HELD } from './lease.ts'
import { eventsIn, type EventRow } from './logs.ts'
import { fromColumn, literally, toColumn, toIndexed } from './text.ts'

const SESSIONS_PER_READ = 50
/** More than are shown, since a row can match in a title alone. */
const ROWS_PER_SESSION = MAX_MATCHES + 1

export async function listSessions(database: Database, filter: SessionFilter): Promise<SessionSummary[]> {
  return (await select(database, filter)).map(({ session }) => session)
}

export async function idsStartingWith({ query }: Database, prefixes: readonly string[]): Promise<string[]> {
  const conditions = prefixes.map((_, index) => `id LIKE $${index + 1}`).join(' OR ')
  const { rows } = await query(`SELECT id FROM dsh.sessions WHERE ${conditions}`, prefixes.map(startPattern))
  return rows.map(({ id }) => fromColumn(id))
}

/** The index names the rows that may hold the text, and only the first few of each session are fetched. */
export async function* searchCandidates(
  database: Database,
  text: string,
  filter: SessionFilter,
): AsyncIterable<SearchCandidate> {
  const pattern = `%${literally(toIndexed(text))}%`
  const prefixes = idPrefixesOf(text).map(startPattern)
  const found = await select(
    database,
    filter,
    `key IN (SELECT session FROM dsh.events WHERE search_text LIKE $4
             UNION SELECT key FROM dsh.sessions WHERE id = $5 ${prefixes.map((_, at) => `OR id LIKE $${at + 6}`).join(' ')})`,
    [pattern, toColumn(text), ...prefixes],
  )
  for (let start = 0; start < found.length; start += SESSIONS_PER_READ) {
    const page = found.slice(start, start + SESSIONS_PER_READ)
    const keys = page.map(({ key }) => key)
    const rows = await matchingRows(database, keys, pattern, ROWS_PER_SESSION)
    for (const { key, session } of page) {
      const first = rows.filter((row) => row.session === key)
      yield {
        session,
        async read() {
          const events = eventsOf(first)
          // Rarely, the first rows hold too few true matches to show.
          const isEnough = first.length < ROWS_PER_SESSION || findText(events, text).length === MAX_MATCHES
          return isEnough ? events : eventsOf(await matchingRows(database, [key], pattern))
        },
      }
    }
  }
}

type MatchingRow = EventRow & { session: string; turn: number }

async function matchingRows(
  { query }: Database,
  keys: string[],
  pattern: string,
  limit?: number,
): Promise<MatchingRow[]> {
  const { rows } = await query<MatchingRow>(
    `SELECT found.* FROM unnest($1::bigint[]) AS wanted (key), LATERAL (
       SELECT session, first_seq, lines, turn FROM dsh.events
       -- The concatenation keeps the planner from searching the whole index again for each session.
       WHERE session = wanted.key AND search_text || '' LIKE $2 ORDER BY end_seq LIMIT $3) AS found
     ORDER BY session, first_seq`,
    [keys, pattern, limit],
  )
  return rows
}

/** Before each row's events stands the start of the turn that the row begins in. */
function eventsOf(rows: readonly MatchingRow[]): SessionEvent[] {
  return rows.flatMap((row) => [{ type: 'turn/start', seq: 0, time: 0, data: { turn: row.turn } }, ...eventsIn(row)])
}

function startPattern(prefix: string): string {
  return `${literally(toColumn(prefix))}%`
}

/** @param values The parameters of `condition`, from `$4` on. */
async function select(
  database: Database,
  { cwd, rootsOnly = false, limit = Infinity }: SessionFilter,
  condition = 'true',
  values: unknown[] = [],
): Promise<{ key: string; session: SessionSummary }[]> {
  const { rows } = await database.query(
    `SELECT key, id, header, coalesce(nullif(title, ''), first_message, '') AS title, updated_at, size_bytes, next_seq,
            holder_host, holder_pid, ${IS_HELD} AS is_held
     FROM dsh.sessions WHERE ($1::text IS NULL OR cwd = $1) AND NOT ($2 AND is_subagent) AND ${condition}
     ORDER BY updated_at DESC, key DESC LIMIT $3`,
    [cwd && toColumn(cwd), rootsOnly, Number.isFinite(limit) ? Math.max(0, Math.ceil(limit)) : null, ...values],
  )
  return rows.map((row) => ({
    key: row.key,
    session: {
      id: fromColumn(row.id),
      header: JSON.parse(row.header),
      title: fromColumn(row.title),
      updatedAt: row.updated_at.getTime(),
      sizeBytes: Number(row.size_bytes),
      revision: `${row.key}:${row.next_seq}`,
      location: database.label,
      ...(row.is_held && {
        holder: { pid: row.holder_pid, host: row.holder_host, remote: row.holder_host !== hostname() },
      }),
    },
  }))
}
