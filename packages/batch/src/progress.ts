import { count, printable } from '@dsh-keel/dsh-common'
import { describeCost, formatDuration } from '@dsh-keel/dsh-session-view'
import { costOfTotals, finishedCount, type BatchTotals, type TaskResult } from './results.ts'

const CLEAR_LINE = '\r\x1b[K'

/** Writes a line to stderr for each task that ends. On a terminal, a last line keeps the count. */
export class Progress {
  /** How many tasks are at work. */
  running = 0
  readonly #totals: BatchTotals
  readonly #total: number
  readonly #startedAt = performance.now()
  readonly #ticker: NodeJS.Timeout | undefined

  constructor(totals: BatchTotals, total: number, term: string | undefined) {
    this.#totals = totals
    this.#total = total
    if (process.stderr.isTTY && term !== 'dumb') this.#ticker = setInterval(() => this.#draw(), 500).unref()
  }

  say(text: string): void {
    process.stderr.write(`${this.#ticker ? CLEAR_LINE : ''}${printable(text)}\n`)
  }

  finished(result: TaskResult): void {
    const { id, status, error, check, durationMs } = result
    const figures = [formatDuration(durationMs), describeCost(result)].filter(Boolean).join(', ')
    const failure = check?.timedOut ? 'the check timed out' : `the check exited with ${check?.exitCode ?? 'a signal'}`
    const why = error ? `: ${error.message}` : status === 'failed' ? `: ${failure}` : ''
    this.say(
      `[${finishedCount(this.#totals)}/${this.#total}] ${id} ${status === 'limit' ? 'reached a limit' : status} (${figures})${why}`,
    )
  }

  stop(): void {
    clearInterval(this.#ticker)
    if (this.#ticker) process.stderr.write(CLEAR_LINE)
  }

  #draw(): void {
    const elapsed = formatDuration(performance.now() - this.#startedAt)
    const line = `${this.running} running, ${describeTotals(this.#totals, this.#total)}, ${elapsed}`
    // The cursor goes back to the start, so that a plugin's warning writes over this line.
    process.stderr.write(`${CLEAR_LINE}${line.slice(0, (process.stderr.columns || 80) - 1)}\r`)
  }
}

/** "8 of 10 passed, 1 failed, 1 not finished, $0.42". */
export function describeTotals(totals: BatchTotals, total: number): string {
  const { passed, failed, limit, error } = totals
  const left = total - finishedCount(totals)
  return [
    `${passed} of ${total} passed`,
    failed && `${failed} failed`,
    limit && `${limit} reached a limit`,
    error && count(error, 'error'),
    left && `${left} not finished`,
    totals.knownCost && describeCost(costOfTotals(totals)),
  ]
    .filter(Boolean)
    .join(', ')
}
