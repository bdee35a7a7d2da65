import { Service, type Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { clip, errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import { createTextMessage } from '@dsh-keel/dsh-llm'
import { Job, statusLine, type JobSnapshot, type JobTitle, type JobWork } from './job.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    backgroundJobs: BackgroundJobs
  }
}

const MAX_LABEL_CHARS = 200
/** Each finished job holds its unread output, so the oldest are forgotten. */
const MAX_FINISHED_JOBS = 100
/** How long an owner's end waits for its killed jobs. */
const STOP_TIMEOUT_MS = 10_000

/** The agent that started a job. A call that has no agent owns its jobs as `undefined`. */
type Owner = Agent | undefined

interface Ledger {
  readonly jobs: Map<string, Job>
  readonly lastNumbers: Map<string, number>
}

/** `ctx.backgroundJobs`: each agent's jobs. Only their owner sees them, and they end with it. */
export class BackgroundJobs extends Service {
  private readonly ledgers = new Map<Owner, Ledger>()
  private readonly maxRunningJobs: number

  constructor(ctx: Context, { maxRunningJobs }: { maxRunningJobs: number }) {
    super(ctx, 'backgroundJobs')
    this.maxRunningJobs = maxRunningJobs
    ctx.effect(() => () => Promise.all([...this.ledgers.keys()].map((owner) => this.release(owner))), 'jobs')
  }

  /** Calls `launch` unless the owner has too many jobs, and resolves to the new job's id. */
  async start(owner: Owner, { kind, label }: JobTitle, launch: () => JobWork | Promise<JobWork>): Promise<string> {
    const ledger = this.ledgerOf(owner)
    const finished = this.list(owner).filter((job) => job.finished)
    if (ledger.jobs.size - finished.length >= this.maxRunningJobs) {
      const message = `The limit of ${this.maxRunningJobs} running jobs is reached. Wait for one, or stop one with job_kill.`
      throw new HarnessError(message, 'TOO_MANY_JOBS')
    }
    for (const job of finished.slice(0, -MAX_FINISHED_JOBS)) ledger.jobs.delete(job.snapshot.id)

    const work = await launch()
    const number = (ledger.lastNumbers.get(kind) ?? 0) + 1
    const id = `${kind}-${number}`
    const title = { kind, label: clip(label.replace(/\s+/g, ' ').trim(), MAX_LABEL_CHARS) }
    const job = new Job(id, title, work, (ended) => this.announce(owner, ended))
    ledger.lastNumbers.set(kind, number)
    ledger.jobs.set(id, job)
    // The owner may have ended during the launch.
    if (this.ledgers.get(owner) !== ledger) job.kill()
    return id
  }

  list(owner: Owner): Job[] {
    return [...(this.ledgers.get(owner)?.jobs.values() ?? [])]
  }

  /** @throws HarnessError `UNKNOWN_JOB` */
  get(owner: Owner, id: string): Job {
    const job = this.ledgers.get(owner)?.jobs.get(id)
    if (job) return job
    const message = `There is no job "${id}". Jobs do not outlive the process that started them; job_list shows yours.`
    throw new HarnessError(message, 'UNKNOWN_JOB')
  }

  private ledgerOf(owner: Owner): Ledger {
    let ledger = this.ledgers.get(owner)
    if (!ledger) {
      owner?.ctx.effect(() => () => this.release(owner), 'jobs')
      this.ledgers.set(owner, (ledger = { jobs: new Map(), lastNumbers: new Map() }))
    }
    return ledger
  }

  private async release(owner: Owner): Promise<void> {
    const jobs = this.list(owner)
    this.ledgers.delete(owner)
    for (const job of jobs) job.kill()
    await Promise.all(jobs.map((job) => job.wait(STOP_TIMEOUT_MS)))
  }

  private announce(owner: Owner, job: JobSnapshot): void {
    const summary = `${job.kind} ${job.label} ${statusLine(job)}`
    const text = `Background job ${job.id} (${job.label}) has ended ${statusLine(job)}. job_output has what it printed.`
    try {
      owner?.inject(createTextMessage(text, { kind: 'plugin', plugin: 'tool-jobs', form: 'notice', summary }))
    } catch (error) {
      // The agent is on its way out, and has no next step to tell.
      this.ctx.logger.debug('%s', errorMessage(error))
    }
  }
}
