import { errorMessage, onAbort, startTimer, tailOf } from '@dsh-keel/dsh-common'
import type { JobHooks, JobOutcome, JobSnapshot } from './types.ts'

const RECENT_CHARS = 16_000
const MAX_HELD_CHARS = 64_000

/** One job's state, from its start to its outcome. */
export class Job {
  readonly #hooks: JobHooks
  readonly #outputLimitBytes: number
  readonly #waiters = new Set<() => void>()
  #output = ''
  #recent = ''
  /** What `peek` has taken from the job and `read` has not given out yet. */
  #held = ''
  snapshot: JobSnapshot

  constructor(snapshot: JobSnapshot, hooks: JobHooks, outputLimitBytes: number, onEnd: () => void) {
    this.snapshot = Object.freeze(snapshot)
    this.#hooks = hooks
    this.#outputLimitBytes = outputLimitBytes
    void Promise.resolve(hooks.done)
      .then(({ status, detail, output }): JobOutcome => ({ status, detail, output }))
      .catch((error: unknown): JobOutcome => ({ status: 'failed', detail: errorMessage(error) }))
      .then(({ status, detail, output = '' }) => {
        const reported = this.snapshot.reported || this.#waiters.size > 0
        this.#output = output
        this.#update({ status, ...(detail && { detail }), finishedAt: Date.now(), reported })
        for (const wake of this.#waiters) wake()
        onEnd()
      })
  }

  get finished(): boolean {
    return this.snapshot.finishedAt !== undefined
  }

  read(): string {
    const text = this.#hooks.readOutput ? this.#held + this.#takeNew() : this.#output
    this.#held = ''
    if (this.finished) this.#update({ reported: true })
    if (Buffer.byteLength(text) <= this.#outputLimitBytes) return text
    const bytes = Buffer.from(text)
    const tail = bytes.subarray(bytes.length - this.#outputLimitBytes).toString()
    return `[output truncated]\n${tail.replace(/^\uFFFD+/, '')}`
  }

  peek(): string {
    if (this.#hooks.peek) return this.#hooks.peek()
    this.#held += this.#takeNew()
    if (this.#held.length > MAX_HELD_CHARS) this.#held = `[output truncated]\n${tailOf(this.#held, MAX_HELD_CHARS)}`
    return this.#recent || tailOf(this.#output, RECENT_CHARS)
  }

  kill(reason?: string): void {
    if (this.snapshot.status !== 'running') return
    this.#hooks.cancel(reason)
    this.#update({ status: 'stopping', reported: true })
  }

  /** Resolves when the job ends, the time is up or the signal aborts. */
  async wait(timeoutMs: number, signal?: AbortSignal): Promise<void> {
    if (this.finished) return this.#update({ reported: true })
    let wake!: () => void
    const woken = new Promise<void>((resolve) => (wake = resolve))
    this.#waiters.add(wake)
    const cleanups = [startTimer(timeoutMs, wake), onAbort(signal, wake)]
    await woken
    this.#waiters.delete(wake)
    for (const cleanup of cleanups) cleanup()
  }

  #takeNew(): string {
    const text = this.#hooks.readOutput?.() ?? ''
    this.#recent = tailOf(this.#recent + text, RECENT_CHARS)
    return text
  }

  #update(changes: Partial<JobSnapshot>): void {
    this.snapshot = Object.freeze({ ...this.snapshot, ...changes })
  }
}
