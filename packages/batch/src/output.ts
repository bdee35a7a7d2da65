// Writes the output folder of a batch, which is also what lets the same command go on after a kill.
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs'
import { appendFile, open, rename } from 'node:fs/promises'
import { join } from 'node:path'
import { randomUUID, sameJson, usageError, writeFileAtomic } from '@dsh-keel/dsh-common'
import { statOf } from '@dsh-keel/dsh-loader'
import { isOutput, pointerFile, readRecord, readResults, RECORD_FILE, RESULTS_FILE, STATE_FOLDER } from './records.ts'
import { addToTotals, noTotals, type BatchRecord, type BatchTotals, type TaskResult } from './results.ts'
import { fileNameOf, type Task } from './tasks.ts'

type Identity = Pick<BatchRecord, 'file' | 'setup' | 'fleet'>

const ELSEWHERE = 'Give --output a new folder.'

/** Makes the folder, unless it holds something else. */
export async function claimFolder(dir: string): Promise<void> {
  const isUsable = !existsSync(dir) || (statOf(dir)?.isDirectory() && (isOutput(dir) || readdirSync(dir).length === 0))
  if (!isUsable) throw usageError(`${dir} exists and is not the output of a batch. ${ELSEWHERE}`)
  mkdirSync(join(dir, STATE_FOLDER), { recursive: true, mode: 0o700 })
  // This keeps the checkouts out of the repository around the folder, and out of the next batch's copy of it.
  await writeFileAtomic(join(dir, '.gitignore'), '*\n')
}

export class Output {
  readonly dir: string
  readonly stateDir: string
  readonly record: BatchRecord
  /** Of the tasks that the file has now. */
  readonly totals: BatchTotals = noTotals()
  readonly #unfinished: Map<string, Task>
  #writing: Promise<unknown> = Promise.resolve()

  private constructor(dir: string, record: BatchRecord, tasks: readonly Task[]) {
    this.dir = dir
    this.stateDir = join(dir, STATE_FOLDER)
    this.record = record
    this.#unfinished = new Map(tasks.map((task) => [task.id, task]))
  }

  /** Reads what earlier runs have finished, and changes nothing. The caller holds the folder's lock. */
  static async read(dir: string, identity: Identity, tasks: readonly Task[]): Promise<Output> {
    const { id = randomUUID(), startedAt = Date.now(), ...earlier } = readRecord(dir) ?? ({} as Partial<BatchRecord>)
    const output = new Output(dir, { id, ...identity, total: tasks.length, startedAt }, tasks)
    let hasResults = false
    for await (const result of readResults(dir)) {
      hasResults ||= result.status !== 'error'
      if (result.status !== 'error' && output.isAwaited(result)) output.#count(result)
    }
    if (earlier.file && earlier.fleet !== identity.fleet) {
      throw usageError(
        `The batch in ${dir} was started ${earlier.fleet ? 'with' : 'without'} --temporal. Go on with it in that way, or give --output a new folder.`,
      )
    }
    if (hasResults && earlier.file !== identity.file)
      throw usageError(`${dir} holds the results of ${earlier.file}. ${ELSEWHERE}`)
    if (hasResults && !sameJson(earlier.setup, JSON.parse(JSON.stringify(identity.setup)))) {
      throw usageError(
        `${dir} holds results from another model, profile or patch: ${JSON.stringify(earlier.setup)}. ${ELSEWHERE}`,
      )
    }
    return output
  }

  /** The tasks that have no result yet, in the order of the file. */
  get unfinished(): Task[] {
    return [...this.#unfinished.values()]
  }

  /** Whether a result is that of an unfinished task, as its row is now. */
  isAwaited({ id, rowHash }: Pick<TaskResult, 'id' | 'rowHash'>): boolean {
    return this.#unfinished.get(id)?.rowHash === rowHash
  }

  /** Records the batch, and drops the results of the tasks that are about to run again. */
  async begin(home: string): Promise<void> {
    await writeFileAtomic(join(this.dir, RECORD_FILE), `${JSON.stringify(this.record, null, 2)}\n`, { durable: true })
    await writeFileAtomic(pointerFile(home, this.record.id), this.dir, { dirMode: 0o700 })
    const draft = join(this.stateDir, RESULTS_FILE)
    const file = await open(draft, 'w', 0o600)
    try {
      for await (const result of readResults(this.dir)) {
        if (!this.#unfinished.has(result.id)) await file.appendFile(`${JSON.stringify(result)}\n`)
      }
      await file.sync()
    } finally {
      await file.close()
    }
    await rename(draft, join(this.dir, RESULTS_FILE))
  }

  /** Resolves once the diff and the result are on disk, in that order. */
  async add(given: TaskResult, changes: Uint8Array | undefined): Promise<void> {
    const diff = `diffs/${fileNameOf(given.id)}.diff`
    const result = changes?.length ? { ...given, diff } : given
    if (changes?.length) await writeFileAtomic(join(this.dir, diff), changes, { durable: true })
    else rmSync(join(this.dir, diff), { force: true })
    const append = (): Promise<void> =>
      appendFile(join(this.dir, RESULTS_FILE), `${JSON.stringify(result)}\n`, { flush: true })
    // After a failed write, nothing more is added to the broken line.
    await (this.#writing = this.#writing.then(append))
    this.#count(result)
  }

  #count(result: TaskResult): void {
    this.#unfinished.delete(result.id)
    addToTotals(this.totals, result)
  }
}
