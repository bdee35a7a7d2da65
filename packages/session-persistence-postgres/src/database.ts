import pg from 'pg'
import { errorCode, errorMessage, HarnessError, randomUUID, sleep } from '@dsh-keel/dsh-common'
import { readAddress, URL_VARIABLE, type Address } from './address.ts'
import { Listener } from './listener.ts'

/** A statement with a `name` is planned once on each connection. */
export type Query = <Row extends pg.QueryResultRow = pg.QueryResultRow>(
  statement: string | { name: string; text: string },
  values?: unknown[],
) => Promise<pg.QueryResult<Row>>

export interface DatabaseOptions {
  /** How long to wait for a server that has stopped answering. */
  readonly retryMs: number
  warn(message: string): void
}

/** What all hosts of a process share for one connection string. */
interface Server {
  readonly address: Address
  readonly pool: pg.Pool
  readonly listener: Listener
  readonly migrations: Map<string, Promise<void>>
  hasAnswered: boolean
  outage?: { since: number; lastSeen: number }
}

const servers = new Map<string | undefined, Server>()

const MAX_RETRY_DELAY_MS = 1000
/** Failures that lie further apart than this belong to different outages. */
const OUTAGE_GAP_MS = 15_000
/** The server ends a transaction whose process was paused, so that its locks hold nobody up. */
const BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = '10s'"
/** A lost connection, a shutdown or start-up, too many connections, a deadlock, a paused transaction or a standby. */
const PASSING_STATES = /^(?:08(?!P01)|57P0[1235]|53300|40001|40P01|25P03|25006)/
/** The driver gives these failures of a connection no code. */
const LOST_CONNECTION = /^Connection terminated|timeout|is not queryable/

/** A failure of the connection, after which the same work may be tried again. */
class Interruption extends Error {}

/** `ctx.keelPostgres`: the database, for a plugin that keeps tables of its own in the schema `dsh`. */
export class Database {
  readonly #server: Server
  readonly #options: DatabaseOptions

  constructor(url: string | undefined, options: DatabaseOptions) {
    if (!servers.has(url)) servers.set(url, connect(readAddress(url)))
    this.#server = servers.get(url)!
    this.#options = options
  }

  /** The server and the database, without the password. */
  get label(): string {
    return this.#server.address.label
  }

  get listener(): Listener {
    return this.#server.listener
  }

  /** Runs a statement, and runs it again if the connection is lost. It must therefore be safe to run twice. */
  readonly query: Query = (statement, values) => this.#persist(() => this.queryOnce(statement, values))

  /** Runs a statement that is not worth waiting for the server. */
  readonly queryOnce: Query = (statement, values) => this.#ask(() => this.#server.pool.query(statement, values))

  /** Commits what `work` writes exactly once. If the connection is lost before that, `work` is called again. */
  transaction<T>(work: (query: Query) => Promise<T>): Promise<T> {
    const receipt = randomUUID()
    let result: T
    return this.#inTransaction(async (query) => {
      // The answer to a commit can be lost. The receipt is there only if that commit went through.
      const { rowCount } = await query(
        `WITH expired AS (
           DELETE FROM dsh.receipts WHERE id IN (
             SELECT id FROM dsh.receipts WHERE written_at < now() - interval '1 day' LIMIT 10 FOR UPDATE SKIP LOCKED))
         INSERT INTO dsh.receipts (id) VALUES ($1) ON CONFLICT DO NOTHING`,
        [receipt],
      )
      if (rowCount) result = await work(query)
      return result
    })
  }

  /**
   * Runs those of `steps` that the database has not had under this name: all of them or, if one fails, none.
   * A step that has been released is never changed. A change is a new step at the end.
   * @throws HarnessError `DATABASE_TOO_NEW` if the database has had more steps than these.
   */
  migrate(name: string, steps: readonly string[]): Promise<void> {
    const { migrations } = this.#server
    const key = `${name} ${steps.length}`
    if (!migrations.has(key)) {
      const migration = this.#migrate(name, steps)
      migrations.set(key, migration)
      migration.catch(() => migrations.delete(key))
    }
    return migrations.get(key)!
  }

  async #migrate(name: string, steps: readonly string[]): Promise<void> {
    const versionIn = async (query: Query): Promise<number | undefined> => {
      if (!(await query("SELECT 1 FROM pg_tables WHERE schemaname = 'dsh' AND tablename = 'migrations'")).rowCount)
        return
      const { version = 0 } = (await query('SELECT version FROM dsh.migrations WHERE name = $1', [name])).rows[0] ?? {}
      if (version <= steps.length) return version
      const message = `A newer Keel has upgraded ${this.label}: its "${name}" tables have version ${version}, and this one knows ${steps.length}. Upgrade Keel here too.`
      throw new HarnessError(message, 'DATABASE_TOO_NEW')
    }
    // Most starts find nothing to do, and so need neither the lock nor the right to create tables.
    if ((await versionIn(this.query)) === steps.length) return
    await this.#inTransaction(async (query) => {
      await query("SELECT pg_advisory_xact_lock(hashtext('dsh.migrations'))")
      const version = await versionIn(query)
      if (version === undefined) await this.#createSchema(query)
      for (const step of steps.slice(version)) await query(step)
      await query('INSERT INTO dsh.migrations VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET version = $2', [
        name,
        steps.length,
      ])
    })
  }

  async #createSchema(query: Query): Promise<void> {
    const { server_encoding: encoding } = (await query('SHOW server_encoding')).rows[0]!
    if (encoding !== 'UTF8') {
      const fix = 'Make one with "createdb --encoding UTF8 --template template0 NAME".'
      throw new HarnessError(
        `${this.label} has the encoding ${encoding}, and Keel needs UTF8. ${fix}`,
        'DATABASE_ERROR',
      )
    }
    await query('CREATE SCHEMA IF NOT EXISTS dsh')
    await query('CREATE TABLE dsh.migrations (name text PRIMARY KEY, version integer NOT NULL)')
  }

  #inTransaction<T>(work: (query: Query) => Promise<T>): Promise<T> {
    return this.#persist(async () => {
      const client = await this.#ask(() => this.#server.pool.connect())
      const query: Query = (statement, values) => this.#ask(() => client.query(statement, values))
      try {
        await query(BEGIN)
        const result = await work(query)
        await query('COMMIT')
        client.release()
        return result
      } catch (error) {
        // Closing the connection rolls back, and cannot hang as a ROLLBACK could.
        client.release(true)
        throw error
      }
    })
  }

  /** Makes one call of the driver, and sorts its failures into those that pass and those that stay. */
  async #ask<T>(call: () => Promise<T>): Promise<T> {
    const server = this.#server
    try {
      const answer = await call()
      server.hasAnswered = true
      return answer
    } catch (error) {
      const reason = errorMessage(error)
      if (error instanceof pg.DatabaseError) {
        if (PASSING_STATES.test(error.code ?? '')) throw new Interruption(reason)
      } else if (server.hasAnswered && (/^E[A-Z_]+$/.test(errorCode(error) ?? '') || LOST_CONNECTION.test(reason))) {
        throw new Interruption(reason)
      }
      // A server that has never answered is more likely mistyped than restarting, so that is said at once.
      if (!server.hasAnswered) throw this.#unavailable(reason)
      throw new HarnessError(`PostgreSQL at ${this.label} refused: ${reason}.`, 'DATABASE_ERROR', { cause: error })
    }
  }

  async #persist<T>(attempt: () => Promise<T>): Promise<T> {
    const server = this.#server
    const { retryMs, warn } = this.#options
    let firstFailure: number | undefined
    for (let delayMs = 25; ; delayMs = Math.min(2 * delayMs, MAX_RETRY_DELAY_MS)) {
      const startedAt = Date.now()
      try {
        const result = await attempt()
        server.outage = undefined
        return result
      } catch (error) {
        if (!(error instanceof Interruption)) throw error
        // All work shares one deadline. Otherwise a turn that gave up would wait as long again to log that it did.
        if (!server.outage || startedAt - server.outage.lastSeen > OUTAGE_GAP_MS) {
          server.outage = { since: Date.now(), lastSeen: 0 }
          warn(`PostgreSQL at ${this.label} is not answering (${error.message}). Waiting up to ${retryMs / 1000} s.`)
        }
        server.outage.lastSeen = Date.now()
        firstFailure ??= server.outage.since
        if (Date.now() - firstFailure >= retryMs) throw this.#unavailable(error.message)
      }
      await sleep(delayMs * (0.5 + Math.random()))
    }
  }

  #unavailable(reason: string): HarnessError {
    const message = `Cannot use PostgreSQL at ${this.label}: ${reason}. Check the server and ${URL_VARIABLE}.`
    return new HarnessError(message, 'DATABASE_UNAVAILABLE')
  }
}

/** The pool is never closed: its idle connections end by themselves, and do not keep the process alive. */
function connect(address: Address): Server {
  const pool = new pg.Pool({ ...address.config, allowExitOnIdle: true })
  // A broken connection also fails its next statement, which is where that is dealt with.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}))
  return { address, pool, listener: new Listener(address.config), migrations: new Map(), hasAnswered: false }
}
