import { setMaxListeners } from 'node:events'

/** Node fires a longer timer at once. */
export const MAX_TIMER_DELAY_MS: number = 2 ** 31 - 1

/** `setTimeout` that accepts any delay, `Infinity` included, and returns its canceller. */
export function startTimer(delayMs: number, onExpiry: () => void): () => void {
  const timer = setTimeout(onExpiry, Math.min(delayMs, MAX_TIMER_DELAY_MS))
  return () => clearTimeout(timer)
}

export interface IdleTimer {
  /** Starts the count again. It is cheap enough to call for every chunk of a stream. */
  touch(): void
  cancel(): void
}

/** Calls `onIdle` once `touch` has not been called for `timeoutMs`. */
export function startIdleTimer(timeoutMs: number, onIdle: () => void): IdleTimer {
  const timer = setTimeout(onIdle, Math.min(timeoutMs, MAX_TIMER_DELAY_MS))
  return { touch: () => void timer.refresh(), cancel: () => clearTimeout(timer) }
}

/** Calls `listener` when the signal aborts, at once if it already has. Returns a way to stop listening. */
export function onAbort(signal: AbortSignal | undefined, listener: () => void): () => void {
  // Parallel calls, subagents and sessions share a signal, and Node would warn of a leak at the eleventh listener.
  if (signal instanceof AbortSignal) setMaxListeners(0, signal)
  if (signal?.aborted) listener()
  else signal?.addEventListener('abort', listener, { once: true })
  return () => signal?.removeEventListener('abort', listener)
}

/** Resolves after the delay, or rejects with the signal's reason. */
export function sleep(delayMs: number, signal?: AbortSignal): Promise<void> {
  let cancel: () => void
  const elapsed = new Promise<void>((resolve) => (cancel = startTimer(delayMs, resolve)))
  return untilAborted(elapsed, signal).finally(() => cancel())
}

/**
 * Settles as `work` does, or rejects with the signal's reason as soon as it aborts.
 * Use it around other people's code, which may ignore the signal. The work itself goes on.
 */
export function untilAborted<T>(work: T | PromiseLike<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise<T>((resolve, reject) => {
    const stop = onAbort(signal, () => reject(signal?.reason))
    Promise.resolve(work).then(resolve, reject).then(stop)
  })
}

/** Whether `work` settled in time. */
export function settlesWithin(work: Promise<unknown>, timeoutMs: number): Promise<boolean> {
  return new Promise((resolve) => {
    const cancel = startTimer(timeoutMs, () => resolve(false))
    const done = (): void => (cancel(), resolve(true))
    work.then(done, done)
  })
}
