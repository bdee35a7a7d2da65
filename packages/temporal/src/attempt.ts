// One worker's attempt at one task, from wherever an earlier attempt left it.
import { closeSync, existsSync, fstatSync, openSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import {
  Checkout,
  removeFolder,
  resultOfError,
  runTask,
  type Backoff,
  type Git,
  type Mirror,
  type StartQueue,
  type TaskResult,
} from '@dsh-keel/dsh-batch'
import { errorCode, errorMessage, HarnessError, onAbort, randomUUID } from '@dsh-keel/dsh-common'
import type { HostCommandContext } from '@dsh-keel/dsh-host'
import type { Database } from '@dsh-keel/dsh-session-persistence-postgres'
import type {} from '@dsh-keel/dsh-tools'
import { Claim } from './claim.ts'
import { FleetLedger } from './ledger.ts'
import type { Mirrors } from './mirrors.ts'
import type { Ending, Round } from './workflows.ts'

const NOTICE =
  'This session has moved to a new checkout. Your changes to files are there, uncommitted. Your commits, running ' +
  'processes and the files that git ignores, such as installed dependencies, are not.'

/** After these, the task is sound and another attempt may do better. Any other failure becomes its result. */
const PASSING_FAILURES =
  /^(?:DATABASE_UNAVAILABLE|SESSION_(?:TAKEN_OVER|LOCKED|EXISTS)|TASK_TAKEN_OVER|OTHER_WORK_DIR|ENOSPC)$/

/** What the attempts of one worker share. */
export interface Workplace {
  readonly cli: HostCommandContext
  readonly database: Database
  readonly mirrors: Mirrors
  readonly backoff: Backoff
  readonly starts: StartQueue
  readonly git: Git
  /** Holds the checkouts, each at a path that is the same on every worker. */
  readonly workDir: string
  /** A folder in `workDir` that is this process's alone. */
  readonly ownDir: string
  /** Takes a session from whichever worker has it open. */
  revoke(sessionId: string): Promise<void>
}

/** It rejects if Temporal should have the task tried again. */
export async function attemptTask(
  place: Workplace,
  round: Round,
  position: number,
  attempt: number,
  signal: AbortSignal,
): Promise<Ending> {
  const claim = await Claim.take(place.database, round, position, attempt)
  if (!claim) return 'done'
  const { task, sessionId } = claim
  if (claim.earlierFolder) await place.revoke(sessionId)
  const budget = await FleetLedger.open(place.database, round.batch)
  if (budget.ledger.limitOnRequests()) return 'stopped'

  const result = await place.mirrors
    .use(round.batch, task.source, (mirror) =>
      place.starts.run((started) => new Attempt(place, claim, mirror).run(budget, signal, started)),
    )
    .catch((error) => {
      signal.throwIfAborted()
      if (PASSING_FAILURES.test(errorCode(error) ?? '')) throw error
      return resultOfError(task, error, sessionId)
    })
  await budget.saved()
  if (!result) return 'stopped'
  if (PASSING_FAILURES.test(result.error?.code ?? '')) throw new HarnessError(result.error!.message, result.error!.code)
  await claim.saveResult(result)
  place.cli.say(`${task.id} ${result.status}${claim.earlierFolder ? ', after going on from an earlier attempt' : ''}.`)
  return 'done'
}

class Attempt {
  readonly #place: Workplace
  readonly #claim: Claim
  readonly #mirror: Mirror
  readonly #checkout: Checkout
  /** The start of the names of this attempt's own files. */
  readonly #own: string
  readonly #stopping = new AbortController()
  /** The checkout, held open so that no later folder can be given its inode number. */
  #folder: number | undefined
  #saving: Promise<void> = Promise.resolve()

  constructor(place: Workplace, claim: Claim, mirror: Mirror) {
    this.#place = place
    this.#claim = claim
    this.#mirror = mirror
    this.#own = join(place.ownDir, randomUUID())
    this.#checkout = new Checkout(mirror, join(place.workDir, claim.sessionId), `${this.#own}.indexes`, place.git)
  }

  async run(budget: FleetLedger, cancelled: AbortSignal, started: () => void): Promise<TaskResult | undefined> {
    cancelled.throwIfAborted()
    const { task, sessionId, earlierFolder } = this.#claim
    const { signal } = this.#stopping
    const stopListening = onAbort(cancelled, () => this.#stopping.abort(cancelled.reason))
    try {
      await this.#restore()
      const result = await runTask(this.#place.cli, task, {
        cwd: this.#checkout.cwd,
        sessionId,
        isResumed: earlierFolder !== undefined,
        notice: NOTICE,
        ledger: budget.ledger,
        backoff: this.#place.backoff,
        signal,
        prepare: (ctx) => (started(), budget.attach(ctx), this.#guardCalls(ctx)),
        beforeCheck: () => this.#save(true),
      })
      if (!this.#claim.areChangesFinal) await this.#save(false)
      return result && { ...result, commit: this.#mirror.commit }
    } finally {
      stopListening()
      await this.#cleanUp().catch((error) => this.#place.cli.say(`warning: ${errorMessage(error)}`))
    }
  }

  /** Puts the checkout, with the changes that were saved, at the path that the session's log knows. */
  async #restore(): Promise<void> {
    const { dir } = this.#checkout
    const { earlierFolder, changes } = this.#claim
    if (earlierFolder && earlierFolder !== dir) {
      throw new HarnessError(
        `The task began in ${earlierFolder}. Give every worker the same --work-dir.`,
        'OTHER_WORK_DIR',
      )
    }
    const draft = new Checkout(this.#mirror, `${this.#own}.new`, `${this.#own}.indexes`, this.#place.git)
    await draft.create(changes)
    await this.#claim.saveFolder(dir)
    // A paused worker of this machine may still have a command running there, which goes with the old folder.
    if (existsSync(dir)) renameSync(dir, `${this.#own}.old`)
    renameSync(draft.dir, dir)
    this.#folder = openSync(dir, 'r')
  }

  /** No call starts once the task is another's, and no result is logged before the call's changes are saved. */
  #guardCalls(ctx: Context): void {
    const orStop = (work: Promise<void>): Promise<void> =>
      work.catch((error) => (this.#stopping.abort(error), Promise.reject(error)))
    ctx.on('tools/execute', async (exec, next) => {
      if (ctx.get('tools')?.get(exec.name, exec.agent)?.changesFiles === false) return next()
      await orStop(this.#claim.assertHeld())
      const result = await next()
      await orStop(this.#save(false)).catch((error) => {
        throw new HarnessError(
          `The call ran, but its changes to files were lost: ${errorMessage(error)}`,
          'CHANGES_NOT_SAVED',
        )
      })
      return result
    })
  }

  #save(areFinal: boolean): Promise<void> {
    const save = async (): Promise<void> => {
      if (!this.#isFolderOurs()) throw new HarnessError("The task's checkout is no longer there.", 'TASK_TAKEN_OVER')
      if (this.#claim.areChangesFinal) return this.#claim.assertHeld()
      await this.#claim.saveChanges(await this.#checkout.diff(), areFinal)
    }
    return (this.#saving = this.#saving.then(save))
  }

  #isFolderOurs(): boolean {
    return (
      this.#folder !== undefined &&
      statSync(this.#checkout.dir, { throwIfNoEntry: false })?.ino === fstatSync(this.#folder).ino
    )
  }

  async #cleanUp(): Promise<void> {
    await this.#saving.catch(() => {})
    // It is moved first, since the next attempt may want the path before it has been emptied.
    if (this.#isFolderOurs()) renameSync(this.#checkout.dir, `${this.#own}.done`)
    if (this.#folder !== undefined) closeSync(this.#folder)
    for (const ending of ['new', 'old', 'done', 'indexes']) await removeFolder(`${this.#own}.${ending}`)
  }
}
