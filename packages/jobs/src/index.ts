import { Service, type Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { clip, errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import { Job } from './job.ts'
import { JobId, type JobSnapshot, type JobStart } from './types.ts'

export * from './types.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    jobs: JobRegistry
  }
}

const MAX_LABEL_CHARS = 200
/** Each finished job holds its unread output, so the oldest are forgotten. */
const MAX_FINISHED_JOBS = 100
/** How long an owner's end waits for its killed jobs. */
const STOP_TIMEOUT_MS = 10_000

type Owner = Agent | undefined
type DoneListener = (snapshot: JobSnapshot, owner: Owner) => unknown
type ChangeListener = (owner: Owner) => unknown

interface OwnedJobs {
  readonly jobs: Map<string, Job>
  readonly lastNumbers: Map<string, number>
}

/** `ctx.jobs`: the work that goes on between an agent's calls, such as commands, terminals and subagents. */
export class JobRegistry extends Service {
  private readonly owners = new Map<Owner, OwnedJobs>()
  private readonly doneListeners = new Set<DoneListener>()
  private readonly changeListeners = new Set<ChangeListener>()
  private readonly maxRunningJobs: number

  constructor(ctx: Context, { maxRunningJobs = 16 }: { maxRunningJobs?: number } = {}) {
    super(ctx, 'jobs')
    this.maxRunningJobs = maxRunningJobs
    ctx.effect(() => () => Promise.all([...this.owners.keys()].map((owner) => this.release(owner))), 'jobs')
  }

  /** @throws HarnessError `TOO_MANY_JOBS`, or what `run` throws. No job is made then. */
  start(spec: JobStart): JobId {
    const { kind, owner, outputLimitBytes = Infinity, reportsItself = false } = spec
    const { jobs, lastNumbers } = this.ownedBy(owner)
    const all = [...jobs.values()]
    const running = all.filter((job) => !job.finished && job.snapshot.kind === kind)
    if (running.length >= this.maxRunningJobs) {
      const message = `The limit of ${this.maxRunningJobs} running ${kind} jobs is reached. Wait for one, or stop one with job_kill.`
      throw new HarnessError(message, 'TOO_MANY_JOBS')
    }
    for (const job of all.filter((each) => each.finished).slice(0, -MAX_FINISHED_JOBS)) jobs.delete(job.snapshot.id)

    const label = clip(spec.label.replace(/\s+/g, ' ').trim(), MAX_LABEL_CHARS)
    const hooks = spec.run()
    // An agent sees its own jobs and those without an owner, so no id may be in both.
    const others = owner ? [this.owners.get(undefined)] : [...this.owners.values()]
    const number = Math.max(lastNumbers.get(kind) ?? 0, ...others.map((each) => each?.lastNumbers.get(kind) ?? 0)) + 1
    const id = JobId(`${kind}-${number}`)
    const state = { status: 'running' as const, startedAt: Date.now(), reported: reportsItself }
    const snapshot = { id, kind, label, ...(owner && { ownerSession: owner.session.id }), ...state }
    const job: Job = new Job(snapshot, hooks, outputLimitBytes, () => {
      for (const listener of this.doneListeners) this.attempt(() => listener(job.snapshot, owner))
      this.changed(owner)
    })
    lastNumbers.set(kind, number)
    jobs.set(id, job)
    this.changed(owner)
    return id
  }

  list(agent?: Agent): JobSnapshot[] {
    const owners = [...new Set([undefined, agent])]
    return owners.flatMap((owner) => [...(this.owners.get(owner)?.jobs.values() ?? [])].map((job) => job.snapshot))
  }

  /** @throws HarnessError `UNKNOWN_JOB`, as do the other methods that take an id. */
  get(id: string, agent?: Agent): JobSnapshot {
    return this.find(id, agent).job.snapshot
  }

  /** The output since the last read, or the result of a finished job that does not stream. */
  read(id: string, agent?: Agent): { text: string; snapshot: JobSnapshot } {
    const { job } = this.find(id, agent)
    return { text: job.read(), snapshot: job.snapshot }
  }

  /** The end of the output, for a person. The owner's next `read` still gets all that it would have. */
  peek(id: string, agent?: Agent): string {
    return this.find(id, agent).job.peek()
  }

  kill(id: string, agent?: Agent, reason?: string): 'requested' | 'already-finished' {
    const { job, owner } = this.find(id, agent)
    if (job.finished) return 'already-finished'
    job.kill(reason)
    this.changed(owner)
    return 'requested'
  }

  /** Resolves when the job ends or the time is up. An abort rejects, and the job goes on. */
  async wait(id: string, timeoutMs: number, agent?: Agent, signal?: AbortSignal): Promise<JobSnapshot> {
    const { job } = this.find(id, agent)
    await job.wait(timeoutMs, signal)
    if (!job.finished) signal?.throwIfAborted()
    return job.snapshot
  }

  onJobDone(listener: DoneListener): () => void {
    return this.listen(this.doneListeners, listener)
  }

  onJobsChanged(listener: ChangeListener): () => void {
    return this.listen(this.changeListeners, listener)
  }

  /** Declares that the calling plugin can read and stop jobs. Keel starts jobs with or without such a plugin. */
  attachController(name: string): () => void {
    return this.ctx.effect(() => () => {}, `job controller ${name}`)
  }

  /** The listener ends with the plugin that added it. */
  private listen<Listener>(listeners: Set<Listener>, listener: Listener): () => void {
    return this.ctx.effect(() => (listeners.add(listener), () => void listeners.delete(listener)), 'job listener')
  }

  private find(id: string, agent: Owner): { job: Job; owner: Owner } {
    for (const owner of [agent, undefined]) {
      const job = this.owners.get(owner)?.jobs.get(id)
      if (job) return { job, owner }
    }
    const message = `There is no job "${id}". Jobs do not outlive the process that started them; job_list shows yours.`
    throw new HarnessError(message, 'UNKNOWN_JOB')
  }

  private ownedBy(owner: Owner): OwnedJobs {
    let owned = this.owners.get(owner)
    if (!owned) {
      owner?.ctx.effect(() => () => this.release(owner), 'jobs')
      this.owners.set(owner, (owned = { jobs: new Map(), lastNumbers: new Map() }))
    }
    return owned
  }

  private async release(owner: Owner): Promise<void> {
    const jobs = [...(this.owners.get(owner)?.jobs.values() ?? [])]
    this.owners.delete(owner)
    for (const job of jobs) this.attempt(() => job.kill('its owner has ended'))
    await Promise.all(jobs.map((job) => job.wait(STOP_TIMEOUT_MS)))
    this.changed(owner)
  }

  private changed(owner: Owner): void {
    for (const listener of this.changeListeners) this.attempt(() => listener(owner))
  }

  /** One plugin's failure must not keep the others from hearing of a job, or their jobs from being stopped. */
  private attempt(work: () => unknown): void {
    const { logger } = this.ctx
    new Promise((resolve) => resolve(work())).catch((error) => logger.warn('jobs: %s', errorMessage(error)))
  }
}

export default JobRegistry
