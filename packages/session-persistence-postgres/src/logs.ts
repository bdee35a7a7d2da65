import { errorMessage, HarnessError, onAbort, printable } from '@dsh-keel/dsh-common'
import { InvalidEventError, Session, type SessionEvent, type SessionHeader } from '@dsh-keel/dsh-session'
import {
  alreadyStored,
  decodeEvent,
  encodeHeader,
  type Appender,
  type CheckedLog,
  type LogBackend,
} from '@dsh-keel/dsh-session/log'
import { sessionNotFound } from '@dsh-keel/dsh-session/persistence'
import { PostgresAppender } from './appender.ts'
import type { Database } from './database.ts'
import { IS_HELD, Lease, type LeaseOptions } from './lease.ts'
import { CHANNEL } from './listener.ts'
import { toColumn } from './text.ts'

/** An entry of an index can hold about 2,700 bytes. */
const MAX_ID_BYTES = 2000
const ROWS_PER_READ = 500
/** A follower also looks this often by itself, since a connection pooler may swallow notifications. */
const FOLLOW_POLL_MS = 15_000
const RECENT_MS = 1000

/** The logs in the database. */
export class PostgresLogs implements LogBackend {
  readonly database: Database
  /** The leases that this host has taken and not released, lost ones included, by session id. */
  readonly leases: Map<string, Lease> = new Map()
  readonly #options: LeaseOptions

  constructor(database: Database, options: LeaseOptions) {
    this.database = database
    this.#options = options
  }

  async read(id: string): Promise<CheckedLog & { isHeld: boolean }> {
    const [row] = (
      await this.database.query(`SELECT key, header, next_seq, ${IS_HELD} AS is_held FROM dsh.sessions WHERE id = $1`, [
        toColumn(id),
      ])
    ).rows
    if (!row) throw sessionNotFound(id)
    try {
      const events: SessionEvent[] = []
      for await (const page of this.#pages(row.key, 0, row.next_seq)) for (const event of page) events.push(event)
      const session = Session.restore(JSON.parse(row.header), events)
      if (events.length === row.next_seq) {
        return { header: session.header, events, session, warnings: [], isHeld: row.is_held }
      }
      await this.#endOf(id, row.key)
      throw this.#damaged(id, `The events from ${events.length} on are missing.`)
    } catch (error) {
      if (error instanceof InvalidEventError || error instanceof SyntaxError)
        throw this.#damaged(id, errorMessage(error))
      throw error
    }
  }

  async create(header: SessionHeader, events: readonly SessionEvent[]): Promise<Appender> {
    const { id, cwd, origin, parentSession } = header
    if (Buffer.byteLength(toColumn(id)) > MAX_ID_BYTES) {
      throw new HarnessError(`A session's id must fit in ${MAX_ID_BYTES} bytes.`, 'INVALID_ID')
    }
    const lease = new Lease(this.database, id, this.#options)
    const [cwdColumn, parentColumn] = [cwd, parentSession].map((text) => text && toColumn(String(text)))
    const size = Buffer.byteLength(encodeHeader(header))
    await this.database.transaction(async (query) => {
      const { rows } = await query(
        `INSERT INTO dsh.sessions (id, header, cwd, is_subagent, parent_id, size_bytes,
                                   lease, lease_length, holder_host, holder_pid, lease_renewed_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, now()) ON CONFLICT DO NOTHING RETURNING key`,
        [toColumn(id), JSON.stringify(header), cwdColumn, origin === 'subagent', parentColumn, size, ...lease.columns],
      )
      if (!rows[0]) throw alreadyStored(id)
      lease.key = rows[0].key
      await new PostgresAppender(query, lease, 0).append(events)
      // An import must not make an old session the one that --continue takes.
      const lastActive = events.at(-1)?.time
      if (!lastActive || Date.now() - lastActive < RECENT_MS) return
      await query('UPDATE dsh.sessions SET updated_at = to_timestamp($2) WHERE key = $1', [
        lease.key,
        lastActive / 1000,
      ])
    })
    lease.keep(lease.key)
    return this.#appender(lease, events.length)
  }

  async open(id: string): Promise<{ log: CheckedLog; appender: Appender }> {
    const lease = new Lease(this.database, id, this.#options)
    await lease.acquire()
    try {
      const log = await this.read(id)
      return { log, appender: this.#appender(lease, log.events.length) }
    } catch (error) {
      await lease.release()
      throw error
    }
  }

  async remove(id: string): Promise<void> {
    const lease = new Lease(this.database, id, this.#options)
    await lease.acquire()
    await this.database
      .transaction(async (query) => {
        const { rowCount } = await query(
          `DELETE FROM dsh.sessions WHERE key = $1 AND lease = $2 RETURNING pg_notify('${CHANNEL}', key::text)`,
          [lease.key, lease.token],
        )
        if (!rowCount) throw lease.lose()
      })
      .finally(() => lease.release())
  }

  /** In a transaction, since a second run could take the session from whoever has opened it meanwhile. */
  async revoke(id: string): Promise<void> {
    await this.database.transaction((query) =>
      query(
        `WITH RECURSIVE family (id) AS (
           SELECT $1::text COLLATE "C"
           UNION SELECT child.id FROM dsh.sessions child JOIN family ON child.parent_id = family.id AND child.is_subagent)
         UPDATE dsh.sessions SET lease = NULL WHERE id IN (SELECT id FROM family) AND lease IS NOT NULL`,
        [toColumn(id)],
      ),
    )
  }

  /** Asks the session's writers to notify from now on. Resolves to its key, or to undefined if it is not stored. */
  async markFollowed(id: string): Promise<string | undefined> {
    const sql = 'UPDATE dsh.sessions SET is_followed = true WHERE id = $1 RETURNING key'
    return (await this.database.query(sql, [toColumn(id)])).rows[0]?.key
  }

  async *follow(id: string, key: string, fromSeq: number, signal: AbortSignal): AsyncIterable<SessionEvent[]> {
    let wake = (): void => {}
    const poll = setInterval(() => wake(), FOLLOW_POLL_MS)
    const stops = [this.database.listener.subscribe(key, () => wake()), onAbort(signal, () => wake())]
    try {
      for (let seq = fromSeq; !signal.aborted;) {
        // This is set before the read, so that what is announced during it causes another.
        const woken = new Promise<void>((resolve) => (wake = resolve))
        for await (const page of this.#pages(key, seq, await this.#endOf(id, key))) {
          seq += page.length
          yield page
        }
        await woken
      }
    } finally {
      clearInterval(poll)
      for (const stop of stops) stop()
    }
  }

  #appender(lease: Lease, nextSeq: number): Appender {
    const appender = new PostgresAppender(this.database.query, lease, nextSeq)
    this.leases.set(lease.id, lease)
    return {
      append: (events) => appender.append(events),
      close: () => (this.leases.delete(lease.id), lease.release()),
    }
  }

  /** The events from `fromSeq` up to `endSeq`, which must be where a row ends. */
  async *#pages(key: string, fromSeq: number, endSeq: number): AsyncIterable<SessionEvent[]> {
    for (let seq = fromSeq; seq < endSeq;) {
      const { rows } = await this.database.query<EventRow & { end_seq: number }>(
        `SELECT first_seq, end_seq, lines FROM dsh.events WHERE session = $1 AND end_seq > $2 AND end_seq <= $3
         ORDER BY end_seq LIMIT ${ROWS_PER_READ}`,
        [key, seq, endSeq],
      )
      if (rows.length === 0) return
      yield rows.flatMap(eventsIn).slice(Math.max(0, seq - rows[0]!.first_seq))
      seq = rows.at(-1)!.end_seq
    }
  }

  /** @throws HarnessError `SESSION_NOT_FOUND` if the session has been deleted. */
  async #endOf(id: string, key: string): Promise<number> {
    const [row] = (await this.database.query('SELECT next_seq FROM dsh.sessions WHERE key = $1', [key])).rows
    if (!row) throw sessionNotFound(id)
    return row.next_seq
  }

  #damaged(id: string, problem: string): HarnessError {
    const message = `The rows of session ${id} in ${this.database.label} have been changed by another program. ${problem} Restore them from a backup, or delete the session with "dsh sessions rm".`
    return new HarnessError(printable(message), 'SESSION_CORRUPT')
  }
}

export interface EventRow {
  first_seq: number
  lines: string
}

export function eventsIn({ first_seq: firstSeq, lines }: EventRow): SessionEvent[] {
  // In a file, the header is line 1 and so event 0 is line 2.
  return lines
    .split('\n')
    .slice(0, -1)
    .map((line, index) => decodeEvent(JSON.parse(line), firstSeq + index + 2))
}
