import { errorMessage, onAbort, startTimer } from '@dsh-keel/dsh-common'

export interface JobOutcome {
  status: 'completed' | 'killed' | 'failed'
  /** A few words for the status line, such as `exit code: 0`. */
  detail?: string
}

/** The running side of a job, supplied by whoever starts it. */
export interface JobWork {
  /** Must settle soon after `kill`. */
  readonly done: Promise<JobOutcome>
  kill(): void
  /** The output since the last read. */
  read(): string
}

export interface JobTitle {
  /** What sort of work it is, and the prefix of its id. */
  kind: string
  label: string
}

export interface JobSnapshot extends JobTitle {
  id: string
  status: 'running' | 'stopping' | JobOutcome['status']
  detail?: string
  startedAt: number
  finishedAt?: number
}

export function statusLine({ status, detail }: Pick<JobSnapshot, 'status' | 'detail'>): string {
  return `[status: ${status}${detail ? `, ${detail}` : ''}]`
}

/** Work that goes on between an agent's calls. */
export class Job {
  readonly #work: JobWork
  readonly #waiters = new Set<() => void>()
  #state: JobSnapshot

  /** @param onUnwatchedEnd Called if the job ends by itself while nobody waits for it. */
  constructor(id: string, title: JobTitle, work: JobWork, onUnwatchedEnd: (job: JobSnapshot) => void) {
    this.#work = work
    this.#state = { id, ...title, status: 'running', startedAt: Date.now() }
    void work.done
      .catch((error: unknown): JobOutcome => ({ status: 'failed', detail: errorMessage(error) }))
      .then((outcome) => {
        const unwatched = this.#state.status === 'running' && this.#waiters.size === 0
        this.#state = { ...this.#state, ...outcome, finishedAt: Date.now() }
        for (const wake of this.#waiters) wake()
        if (unwatched) onUnwatchedEnd(this.#state)
      })
  }

  get snapshot(): Readonly<JobSnapshot> {
    return this.#state
  }

  get finished(): boolean {
    return this.#state.finishedAt !== undefined
  }

  read(): string {
    return this.#work.read()
  }

  kill(): void {
    if (this.#state.status !== 'running') return
    this.#state = { ...this.#state, status: 'stopping' }
    this.#work.kill()
  }

  /** Resolves when the job ends, the time is up or the signal aborts. */
  async wait(timeoutMs: number, signal?: AbortSignal): Promise<void> {
    if (this.finished) return
    let wake!: () => void
    const woken = new Promise<void>((resolve) => (wake = resolve))
    this.#waiters.add(wake)
    const cleanups = [startTimer(timeoutMs, wake), onAbort(signal, wake)]
    await woken
    this.#waiters.delete(wake)
    for (const cleanup of cleanups) cleanup()
  }
}
