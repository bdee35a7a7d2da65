// A session has one writer: whoever's random token is in its row. Every write names the token, so a writer that was
// paused or cut off finds, when it comes back, that it can write nothing more. Only the server's clock is used.
import { hostname } from 'node:os'
import { HarnessError, printable, randomUUID, sleep } from '@dsh-keel/dsh-common'
import { sessionNotFound } from '@dsh-keel/dsh-session/persistence'
import type { Database } from './database.ts'
import { toColumn } from './text.ts'

/** True for a row of `dsh.sessions` whose lease is running. After a restart, each holder has a full lease to come back. */
export const IS_HELD =
  '(lease IS NOT NULL AND greatest(lease_renewed_at, pg_postmaster_start_time()) + lease_length > now())'

const RENEWALS_PER_LEASE = 5
const POLL_MS = 100

export interface LeaseOptions {
  readonly leaseMs: number
  /** Called once if the session is taken from this process. */
  onLost(id: string, error: HarnessError): void
}

export class Lease {
  readonly id: string
  readonly token: string = randomUUID()
  /** The session's row. It is set once the lease is held. */
  key = ''
  readonly #database: Database
  readonly #options: LeaseOptions
  #renewal: NodeJS.Timeout | undefined
  #isReleased = false
  #lost: HarnessError | undefined

  constructor(database: Database, id: string, options: LeaseOptions) {
    this.id = id
    this.#database = database
    this.#options = options
  }

  /** The values for the columns `lease`, `lease_length`, `holder_host` and `holder_pid`. */
  get columns(): unknown[] {
    return [this.token, `${this.#options.leaseMs} milliseconds`, hostname(), process.pid]
  }

  /**
   * Takes the lease of a stored session. If another holder has it, this waits to see which comes first: a renewal,
   * which shows that the holder is alive, or the end of the lease.
   * @throws HarnessError `SESSION_LOCKED` or `SESSION_NOT_FOUND`
   */
  async acquire(): Promise<void> {
    const { query } = this.#database
    const id = toColumn(this.id)
    for (let firstSeen: string | undefined; ; await sleep(POLL_MS)) {
      const taken = await query(
        `UPDATE dsh.sessions SET lease = $2, lease_length = $3, holder_host = $4, holder_pid = $5, lease_renewed_at = now()
         WHERE id = $1 AND (lease = $2 OR NOT ${IS_HELD}) RETURNING key`,
        [id, ...this.columns],
      )
      if (taken.rows[0]) return this.keep(taken.rows[0].key)

      const [row] = (
        await query(
          `SELECT lease_renewed_at::text AS renewed, holder_host, holder_pid, ${IS_HELD} AS is_held
           FROM dsh.sessions WHERE id = $1`,
          [id],
        )
      ).rows
      if (!row) throw sessionNotFound(this.id)
      if (!row.is_held || (firstSeen ??= row.renewed) === row.renewed) continue
      const message = `Session ${this.id} is open in process ${row.holder_pid} on ${row.holder_host}. Close it there, or work on a copy with --fork.`
      throw new HarnessError(printable(message), 'SESSION_LOCKED')
    }
  }

  /** Renews the lease, whose token is now in the row `key`, until it is released or lost. */
  keep(key: string): void {
    this.key = key
    const renew = async (): Promise<void> => {
      const renewed = await this.#database
        .queryOnce('UPDATE dsh.sessions SET lease_renewed_at = now() WHERE key = $1 AND lease = $2', [key, this.token])
        .catch(() => undefined)
      if (this.#isReleased) return
      if (renewed?.rowCount === 0) this.lose()
      else this.keep(key)
    }
    this.#renewal = setTimeout(renew, this.#options.leaseMs / RENEWALS_PER_LEASE).unref()
  }

  /** Notes that this process may write no more, and returns the error that says so. */
  lose(cause = 'Another process has taken over'): HarnessError {
    if (this.#lost) return this.#lost
    const message = `${cause} session ${printable(this.id)}, so this process has stopped and stores nothing more.`
    this.#lost = new HarnessError(message, 'SESSION_TAKEN_OVER')
    this.#options.onLost(this.id, this.#lost)
    return this.#lost
  }

  /** It does not wait for a server that is down, since the lease runs out by itself. */
  async release(): Promise<void> {
    this.#isReleased = true
    clearTimeout(this.#renewal)
    await this.#database
      .queryOnce('UPDATE dsh.sessions SET lease = NULL WHERE key = $1 AND lease = $2', [this.key, this.token])
      .catch(() => {})
  }
}
