// Runs a batch on this machine.
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { errorMessage, HarnessError, randomUUID, writeFileAtomic } from '@dsh-keel/dsh-common'
import pMap from 'p-map'
import { Backoff } from './backoff.ts'
import { mirrorDirOf, mirrorOf, type Batch } from './batch.ts'
import { BatchLedger, type Payment } from './budget.ts'
import { Checkout, removeFolder } from './checkout.ts'
import type { Mirror } from './sources/mirror.ts'
import { readJsonLines } from './records.ts'
import { resultOfError, runTask } from './run-task.ts'
import { StartQueue } from './start-queue.ts'
import { fileNameOf, type Task } from './tasks.ts'

/** After these, every task with the same model and patches would fail alike. */
const ACCOUNT_FAILURES = new Set(['MISSING_CREDENTIAL', 'QUOTA'])

const setupOf = ({ model, patches }: Task): string => JSON.stringify([model, patches])

export interface LocalOptions {
  readonly jobs: number
  /** Leaves the checkouts in place. */
  readonly keep: boolean
}

/** Runs the unfinished tasks. It resolves to the limit's message if the budget ran out first. */
export async function runLocally(batch: Batch, options: LocalOptions): Promise<string | undefined> {
  const ledger = await openLedger(batch)
  await new LocalRun(batch, ledger, options).runAll()
  return ledger.limitOnRequests()?.message
}

async function openLedger({ output, limits }: Batch): Promise<BatchLedger> {
  const file = join(output.stateDir, 'spent.jsonl')
  // A payment starts its own line, in case a kill cut the last one short.
  const ledger = new BatchLedger(limits, (payment) => appendFileSync(file, `\n${JSON.stringify(payment)}`))
  for await (const payment of readJsonLines(file)) ledger.restore(payment as unknown as Payment)
  return ledger
}

class LocalRun {
  readonly #batch: Batch
  readonly #ledger: BatchLedger
  readonly #options: LocalOptions
  readonly #backoff: Backoff
  readonly #starts = new StartQueue()
  /** Each mirror by its folder, with the number of tasks that still need it. */
  readonly #sources = new Map<string, { users: number; mirror?: Promise<Mirror> }>()
  /** The models and patches with which no more tasks start. */
  readonly #unusable = new Set<string>()
  /** What kept a result from being written, such as a full disk. No more tasks start after that. */
  #failure: unknown

  constructor(batch: Batch, ledger: BatchLedger, options: LocalOptions) {
    this.#batch = batch
    this.#ledger = ledger
    this.#options = options
    this.#backoff = new Backoff((message) => batch.progress.say(message))
  }

  async runAll(): Promise<void> {
    const { output, progress, signal } = this.#batch
    const tasks = output.unfinished
    for (const { source } of tasks) {
      const dir = mirrorDirOf(this.#batch, source)
      this.#sources.set(dir, { users: (this.#sources.get(dir)?.users ?? 0) + 1 })
    }
    const runOne = async (task: Task, started: () => void): Promise<void> => {
      if (signal.aborted || this.#failure || this.#ledger.limitOnRequests()) return
      if (this.#unusable.has(setupOf(task))) return
      progress.running++
      await this.#run(task, started).catch((error) => (this.#failure ??= signal.aborted ? undefined : error))
      progress.running--
    }
    await pMap(tasks, (task) => this.#starts.run((started) => runOne(task, started)), {
      concurrency: this.#options.jobs,
    })
    if (this.#failure) throw this.#failure
  }

  async #run(task: Task, started: () => void): Promise<void> {
    const { cli, output, progress, git, signal } = this.#batch
    const name = fileNameOf(task.id)
    const state = join(output.stateDir, 'tasks', name)
    const [startFile, diffFile] = [join(state, 'started.json'), join(state, 'final.diff')]
    const source = this.#sources.get(mirrorDirOf(this.#batch, task.source))!
    const workDir = join(output.dir, 'work', name)
    let checkout: Checkout | undefined
    let sessionId: string | undefined
    let result
    let changes: Buffer | undefined
    try {
      const mirror = await (source.mirror ??= mirrorOf(this.#batch, task.source))
      checkout = new Checkout(mirror, workDir, join(state, 'indexes'), git)
      const identity = { rowHash: task.rowHash, commit: mirror.commit, setup: JSON.stringify(output.record.setup) }
      const earlier =
        existsSync(startFile) && existsSync(workDir) ? JSON.parse(readFileSync(startFile, 'utf8')) : undefined
      const isResumed = Object.entries(identity).every(([key, value]) => earlier?.[key] === value)
      sessionId = isResumed ? String(earlier.sessionId) : `session-${randomUUID()}`
      if (!isResumed) {
        rmSync(state, { recursive: true, force: true })
        await checkout.create()
        await writeFileAtomic(startFile, JSON.stringify({ ...identity, sessionId }), { durable: true })
      }
      const { cwd } = checkout
      const beforeCheck = async (): Promise<void> => {
        if (!existsSync(diffFile)) await writeFileAtomic(diffFile, await checkout!.diff())
      }
      const ran = await runTask(cli, task, {
        cwd,
        sessionId,
        isResumed,
        ledger: this.#ledger,
        backoff: this.#backoff,
        signal,
        prepare: started,
        beforeCheck,
      })
      if (!ran) return
      changes = existsSync(diffFile) ? readFileSync(diffFile) : await checkout.diff()
      result = { ...ran, commit: mirror.commit }
    } catch (error) {
      signal.throwIfAborted()
      result = resultOfError(task, error, sessionId)
    }
    await output.add(result, changes).catch((error) => {
      throw new HarnessError(`The result of ${task.id} could not be written: ${errorMessage(error)}`, 'OUTPUT_FAILED')
    })
    progress.finished(result)
    if (ACCOUNT_FAILURES.has(result.error?.code ?? '')) this.#unusable.add(setupOf(task))
    // The next run goes on with a task that ended in an error.
    if (result.status === 'error') return
    rmSync(state, { recursive: true, force: true })
    if (this.#options.keep) return
    await checkout?.remove().catch((error) => progress.say(`dsh: warning: ${errorMessage(error)}`))
    if (--source.users === 0) await removeFolder(mirrorDirOf(this.#batch, task.source))
  }
}
