import type { Task, TaskResult } from '@dsh-keel/dsh-batch'
import { HarnessError } from '@dsh-keel/dsh-common'
import type { Database } from '@dsh-keel/dsh-session-persistence-postgres'
import { MAX_BLOB_BYTES } from './tables.ts'
import type { Round } from './workflows.ts'

interface TaskRow {
  task: string
  session: string
  /** Where an earlier attempt had its checkout. */
  folder: string | null
  changes: Buffer | null
  changes_are_final: boolean
}

const THIS_TASK = 'batch = $1 AND round = $2 AND position = $3'

/**
 * One attempt's right to write a task's row. Temporal numbers the attempts, and a later one takes the right from an
 * earlier one, so a worker that wakes from a pause finds that its writes are refused.
 */
export class Claim {
  readonly task: Task
  readonly sessionId: string
  readonly earlierFolder: string | undefined
  /** The task's diff as it was last saved. */
  changes: Buffer
  /** Whether that is the diff of a finished agent, to which the files of the check must not be added. */
  areChangesFinal: boolean
  readonly #database: Database
  readonly #fence: unknown[]

  /** Resolves to undefined if the task has a result, or a later attempt has it. */
  static async take(
    database: Database,
    { batch, round }: Round,
    position: number,
    attempt: number,
  ): Promise<Claim | undefined> {
    const fence = [batch, round, position, attempt]
    const {
      rows: [row],
    } = await database.query<TaskRow>(
      `UPDATE dsh.batch_tasks SET attempt = $4 WHERE ${THIS_TASK} AND attempt <= $4 AND result IS NULL
       RETURNING task, session, folder, changes, changes_are_final`,
      fence,
    )
    return row && new Claim(database, fence, row)
  }

  private constructor(database: Database, fence: unknown[], row: TaskRow) {
    this.#database = database
    this.#fence = fence
    this.task = JSON.parse(row.task)
    this.sessionId = row.session
    this.earlierFolder = row.folder ?? undefined
    this.changes = row.changes ?? Buffer.alloc(0)
    this.areChangesFinal = row.changes_are_final
  }

  /** @throws HarnessError `TASK_TAKEN_OVER`, as the methods that save do. */
  assertHeld(): Promise<void> {
    return this.#fenced('SELECT 1 FROM dsh.batch_tasks')
  }

  saveFolder(folder: string): Promise<void> {
    return this.#fenced('UPDATE dsh.batch_tasks SET folder = $5', folder)
  }

  async saveChanges(changes: Buffer, areFinal: boolean): Promise<void> {
    if (changes.length > MAX_BLOB_BYTES) {
      throw new HarnessError(
        "The task's changes are larger than 200 MiB. List what it builds or downloads in .gitignore.",
        'DIFF_TOO_LARGE',
      )
    }
    const isSame = changes.equals(this.changes)
    if (isSame && !areFinal) return
    await this.#fenced(
      'UPDATE dsh.batch_tasks SET changes = coalesce($5, changes), changes_are_final = $6',
      isSame ? null : changes,
      areFinal,
    )
    this.changes = changes
    this.areChangesFinal = areFinal
  }

  saveResult(result: TaskResult): Promise<void> {
    return this.#fenced('UPDATE dsh.batch_tasks SET result = $5', JSON.stringify(result))
  }

  async #fenced(statement: string, ...values: unknown[]): Promise<void> {
    const { rowCount } = await this.#database.query(`${statement} WHERE ${THIS_TASK} AND attempt = $4`, [
      ...this.#fence,
      ...values,
    ])
    if (!rowCount) throw new HarnessError('Another worker has taken this task over.', 'TASK_TAKEN_OVER')
  }
}
