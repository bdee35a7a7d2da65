// The side of a fleet's tables that `dsh batch` writes and reads.
import {
  absoluteFlags,
  bundleOf,
  hashOf,
  mirrorOf,
  type Batch,
  type Source,
  type Task,
  type TaskResult,
} from '@dsh-keel/dsh-batch'
import { usageError } from '@dsh-keel/dsh-common'
import type { Database } from '@dsh-keel/dsh-session-persistence-postgres'
import { MAX_BLOB_BYTES } from './tables.ts'

const ROWS_AT_ONCE = 500

export class Submission {
  readonly #batch: Batch
  readonly #database: Database
  readonly #id: string

  constructor(batch: Batch, database: Database) {
    this.#batch = batch
    this.#database = database
    this.#id = batch.output.record.id
  }

  async saveLimits(): Promise<void> {
    const { maxTokens, maxCost } = this.#batch.limits
    await this.#database.query(
      'INSERT INTO dsh.batches (id, max_tokens, max_cost) VALUES ($1, $2, $3) ON CONFLICT (id) DO UPDATE SET max_tokens = $2, max_cost = $3',
      [this.#id, maxTokens, maxCost],
    )
  }

  /** Stores the tasks, numbered from 0, and resolves to the number of the new round. One that has begun keeps its work. */
  async saveRound(tasks: readonly Task[]): Promise<number> {
    const { query } = this.#database
    for (const [key, source] of new Map(tasks.map(({ source }) => [hashOf(source), source])))
      await this.#saveSource(key, source)
    const { round } = (
      await query<{ round: number }>('UPDATE dsh.batches SET round = round + 1 WHERE id = $1 RETURNING round', [
        this.#id,
      ])
    ).rows[0]!
    const flags = absoluteFlags(this.#batch.cli)
    for (let from = 0; from < tasks.length; from += ROWS_AT_ONCE) {
      const whole = tasks.slice(from, from + ROWS_AT_ONCE).map((task): Task => ({
        ...task,
        line: 0,
        model: task.model ?? flags.model,
        patches: [...(flags.patches ?? []), ...task.patches],
        limits: { maxSteps: flags.maxSteps, ...task.limits },
      }))
      await query(
        `INSERT INTO dsh.batch_tasks (batch, round, key, task, position)
         SELECT $1, $2, key, task, $3 + at - 1 FROM unnest($4::text[], $5::text[]) WITH ORDINALITY AS given (key, task, at)
         ON CONFLICT (batch, key) DO UPDATE SET round = $2, task = excluded.task, position = excluded.position, attempt = 0`,
        [
          this.#id,
          round,
          from,
          whole.map(({ id, rowHash, model, patches }) => JSON.stringify([id, hashOf([rowHash, model, patches])])),
          whole.map((task) => JSON.stringify(task)),
        ],
      )
    }
    return round
  }

  /** Moves the results that workers have saved to the output folder. */
  async collect(): Promise<void> {
    const { output, progress } = this.#batch
    const { query } = this.#database
    const ready = 'SELECT key FROM dsh.batch_tasks WHERE batch = $1 AND result IS NOT NULL'
    for (const { key } of (await query<{ key: string }>(ready, [this.#id])).rows) {
      const [where, ids] = ['WHERE batch = $1 AND key = $2', [this.#id, key]]
      const row = (
        await query<{ result: string; changes: Buffer | null }>(
          `SELECT result, changes FROM dsh.batch_tasks ${where}`,
          ids,
        )
      ).rows[0]!
      const result: TaskResult = JSON.parse(row.result)
      if (output.isAwaited(result)) {
        await output.add(result, row.changes ?? undefined)
        progress.finished(result)
      }
      // The next round goes on with a task that ended in an error.
      const statement =
        result.status === 'error'
          ? 'UPDATE dsh.batch_tasks SET result = NULL, position = NULL'
          : 'DELETE FROM dsh.batch_tasks'
      await query(`${statement} ${where}`, ids)
    }
    const running = `SELECT count(*)::int FROM dsh.batch_tasks
      WHERE batch = $1 AND attempt > 0 AND position IS NOT NULL AND round = (SELECT round FROM dsh.batches WHERE id = $1)`
    progress.running = (await query<{ count: number }>(running, [this.#id])).rows[0]!.count
  }

  /** Deletes what only unfinished tasks need. The sessions stay, and so does the account of what was spent. */
  async clear(): Promise<void> {
    for (const table of ['batch_tasks', 'batch_sources'])
      await this.#database.query(`DELETE FROM dsh.${table} WHERE batch = $1`, [this.#id])
  }

  /** Workers cannot read this machine's folders, so those travel as git bundles. */
  async #saveSource(key: string, source: Source): Promise<void> {
    const { query } = this.#database
    if (source.kind === 'remote') return
    if ((await query('SELECT 1 FROM dsh.batch_sources WHERE batch = $1 AND key = $2', [this.#id, key])).rowCount) return
    const mirror = await mirrorOf(this.#batch, source)
    const bundle = await bundleOf(mirror, this.#batch.git)
    if (bundle.length > MAX_BLOB_BYTES) {
      throw usageError(
        `${source.location} is too large to send to the workers (over 200 MiB with its history). Push it, and give its URL as "repo".`,
      )
    }
    await query('INSERT INTO dsh.batch_sources VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING', [
      this.#id,
      key,
      mirror.commit,
      mirror.subfolder,
      bundle,
    ])
  }
}
