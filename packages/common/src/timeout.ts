// Deadlines for plugins, in the form of upstream's `dsh-timeout`. They only abort a signal: the work must heed it.
import { MAX_TIMER_DELAY_MS, startIdleTimer, type IdleTimer } from './async.ts'

export { MAX_TIMER_DELAY_MS }

/** The reason with which a signal aborts when its time is up. `code` tells nested deadlines apart. */
export class TimeoutReason extends Error {
  override name = 'TimeoutReason'
  readonly code: string
  readonly timeoutMs: number

  constructor(code: string, timeoutMs: number) {
    super(`${code} after ${timeoutMs}ms`)
    this.code = code
    this.timeoutMs = timeoutMs
  }
}

/** Disposing stops the timer. The signal goes on following the caller's. */
export interface Deadline {
  readonly signal: AbortSignal
  [Symbol.dispose](): void
}

export interface IdleWatchdog extends Deadline {
  /** The iterator's next result. Time counts only during this wait. */
  next<T>(iterator: AsyncIterator<T>): Promise<IteratorResult<T>>
  /** Starts the count of the current wait again, for a sign of life that yields no value. */
  pulse(): void
}

/** A signal that aborts with `outer`, or after `timeoutMs`. Zero or less means no time limit. */
export function deadline(outer: AbortSignal | undefined, timeoutMs: number, code: string): Deadline {
  if (timeoutMs <= 0) return { signal: outer ?? new AbortController().signal, [Symbol.dispose]() {} }
  const { signal, start, stop } = countdown(outer, timeoutMs, code)
  start()
  return { signal, [Symbol.dispose]: stop }
}

/** A deadline on each gap in a stream, rather than on the whole of it. */
export function idleWatchdog(outer: AbortSignal | undefined, timeoutMs: number, code: string): IdleWatchdog {
  const { signal, start, stop } = countdown(outer, timeoutMs, code)
  let isWaiting = false
  const rest = (): void => {
    isWaiting = false
    stop()
  }
  return {
    signal,
    async next(iterator) {
      isWaiting = true
      start()
      try {
        return await iterator.next()
      } finally {
        rest()
      }
    },
    pulse: () => void (isWaiting && start()),
    [Symbol.dispose]: rest,
  }
}

/** The timeout that aborted a signal, if one did, and if it has `code` where that is given. */
export function timeoutOf({ reason }: { reason?: unknown }, code?: string): TimeoutReason | undefined {
  return reason instanceof TimeoutReason && (code === undefined || reason.code === code) ? reason : undefined
}

/**
 * The time that a caller asked for, or else the default, but at most `maxMs`.
 * @param name What the caller knows the value as, for the error.
 */
export function clampTimeout(
  requestedMs: number | undefined,
  defaultMs: number,
  maxMs: number,
  name = 'timeoutMs',
): number {
  if (requestedMs !== undefined && !(Number.isFinite(requestedMs) && requestedMs > 0)) {
    throw new Error(`${name} must be a number of milliseconds above 0, not ${requestedMs}.`)
  }
  return Math.min(requestedMs ?? defaultMs, maxMs)
}

function countdown(
  outer: AbortSignal | undefined,
  timeoutMs: number,
  code: string,
): { signal: AbortSignal; start(): void; stop(): void } {
  if (!(Number.isFinite(timeoutMs) && timeoutMs > 0 && timeoutMs <= MAX_TIMER_DELAY_MS)) {
    throw new Error(`The timeout of ${code} must be above 0 and at most ${MAX_TIMER_DELAY_MS} ms, not ${timeoutMs}.`)
  }
  const own = new AbortController()
  let timer: IdleTimer | undefined
  const stop = (): void => timer?.cancel()
  const start = (): void => {
    stop()
    timer = startIdleTimer(timeoutMs, () => own.abort(new TimeoutReason(code, timeoutMs)))
  }
  return { signal: outer ? AbortSignal.any([outer, own.signal]) : own.signal, start, stop }
}
