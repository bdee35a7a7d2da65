import type { SessionEvent } from '@dsh-keel/dsh-session'
import { encodeEvent, firstMessageIn, titleLine } from '@dsh-keel/dsh-session/log'
import { searchableTextOf } from '@dsh-keel/dsh-session/persistence'
import type { Query } from './database.ts'
import type { Lease } from './lease.ts'
import { CHANNEL } from './listener.ts'
import { toColumn, toIndexed } from './text.ts'

/** A flush is one row, unless it is as large as an import or a fork's copied prefix. */
const MAX_ROW_CHARS = 256 * 1024

// One statement is one round trip and one commit, and a process that is paused in the middle of it holds no lock.
// It writes nothing unless the lease is still ours and the log ends where we think, so it is safe to send twice.
// A commit that notifies waits for every other that does, so only a session that has had a follower notifies.
const APPEND = {
  name: 'dsh-append',
  text: `
    WITH session AS (
      UPDATE dsh.sessions
      SET next_seq = $4, size_bytes = size_bytes + octet_length($5::text), title = coalesce($7, title),
          first_message = coalesce(first_message, $8), turn = coalesce($9, turn), updated_at = now(), lease_renewed_at = now()
      WHERE key = $1 AND lease = $2 AND next_seq = $3
      RETURNING key, is_followed
    ), added AS (
      -- This part of the statement still sees the row as it was.
      INSERT INTO dsh.events SELECT key, $3, $4, $5, $6, before.turn FROM session JOIN dsh.sessions before USING (key)
    )
    SELECT CASE WHEN is_followed THEN pg_notify('${CHANNEL}', key::text) END FROM session`,
}

export class PostgresAppender {
  readonly #query: Query
  readonly #lease: Lease
  #nextSeq: number

  constructor(query: Query, lease: Lease, nextSeq: number) {
    this.#query = query
    this.#lease = lease
    this.#nextSeq = nextSeq
  }

  async append(events: readonly SessionEvent[]): Promise<void> {
    const { key, token } = this.#lease
    const firstSeq = events[0]?.seq ?? 0
    while (this.#nextSeq < firstSeq + events.length) {
      const { endSeq, columns } = rowFrom(events, this.#nextSeq - firstSeq)
      if ((await this.#query(APPEND, [key, token, this.#nextSeq, endSeq, ...columns])).rowCount) {
        this.#nextSeq = endSeq
        continue
      }
      // Either the lease is gone, or an earlier try was committed and its answer was lost.
      const { rows } = await this.#query('SELECT next_seq FROM dsh.sessions WHERE key = $1 AND lease = $2', [
        key,
        token,
      ])
      if (!rows[0]) throw this.#lease.lose()
      // A standby that was behind has taken the server's place. Writing on would leave a gap in the log.
      if (rows[0].next_seq < firstSeq) throw this.#lease.lose('The database has lost the latest events of')
      this.#nextSeq = rows[0].next_seq
    }
  }
}

/** As many events from `start` on as belong in one row. */
function rowFrom(events: readonly SessionEvent[], start: number): { endSeq: number; columns: unknown[] } {
  const texts: string[] = []
  let [lines, end] = ['', start]
  let turn: number | undefined
  let title: string | undefined
  let firstMessage: string | undefined
  while (end < events.length && lines.length < MAX_ROW_CHARS) {
    const event = events[end++]!
    lines += encodeEvent(event)
    const text = searchableTextOf(event)
    if (text) texts.push(text)
    if (event.type === 'turn/start') turn = event.data.turn
    if (event.type === 'session/title' && typeof event.data.title === 'string') title = event.data.title
    firstMessage ??= firstMessageIn(event)
  }
  const titles = [title, firstMessage].map((text) => text && titleLine(text))
  const searchText = toIndexed([...texts, ...titles.filter(Boolean)].join('\n')) || undefined
  return {
    endSeq: events[end - 1]!.seq + 1,
    columns: [lines, searchText, ...titles.map((text) => text && toColumn(text)), turn],
  }
}
