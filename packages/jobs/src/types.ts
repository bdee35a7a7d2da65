import type { Agent } from '@dsh-keel/dsh-agent'
import type { Branded } from '@dsh-keel/dsh-common'

/** The job's kind and a number that counts its owner's jobs of that kind, as in `bash-1`. */
export type JobId = Branded<'JobId'>
export const JobId = (id: string): JobId => id as JobId

export interface JobOutcome {
  status: 'completed' | 'killed' | 'failed'
  /** A few words for the status line, such as `exit code: 0`. */
  detail?: string | undefined
  /** The result of a job that has no `readOutput`. */
  output?: string | undefined
}

/** The running side of a job, supplied by whoever starts it. */
export interface JobHooks {
  /** Must settle soon after `cancel`. */
  readonly done: Promise<JobOutcome>
  cancel(reason?: string): void
  /** The output since the last read. */
  readOutput?(): string
  /** What a person who looks in should see, if that is not the end of the output. */
  peek?(): string
}

export interface JobStart {
  /** What sort of work it is, and the start of its id. */
  kind: string
  label: string
  /** Only the owner sees the job, which ends with it. Everyone sees a job that has none. */
  owner?: Agent | undefined
  /** A read gives at most this much, from the end. */
  outputLimitBytes?: number | undefined
  /** The job tells the model of its end in its own way, so it counts as reported from the start. */
  reportsItself?: boolean | undefined
  /** Called at once, unless the owner has too many jobs. */
  run(): JobHooks
}

export interface JobSnapshot {
  readonly id: JobId
  readonly kind: string
  readonly label: string
  readonly ownerSession?: string
  readonly status: 'running' | 'stopping' | JobOutcome['status']
  readonly detail?: string
  readonly startedAt: number
  readonly finishedAt?: number
  /** The owner knows of the job's end, because it stopped the job, waited for it, or read it afterwards. */
  readonly reported: boolean
}
