import { onAbort, startTimer } from '@dsh-keel/dsh-common'

/** How long cancelled work may take to clean up before the pipeline goes on without it. */
const GRACE_MS = 1500

/** Settles as `work` does. Once the signal aborts, it waits a little longer and then rejects with its reason. */
export async function withGrace<T>(work: T | Promise<T>, signal: AbortSignal): Promise<T> {
  let stopTimer: (() => void) | undefined
  let unlink!: () => void
  const abandoned = new Promise<never>((_, reject) => {
    unlink = onAbort(signal, () => (stopTimer = startTimer(GRACE_MS, () => reject(signal.reason))))
  })
  try {
    return await Promise.race([work, abandoned])
  } finally {
    unlink()
    stopTimer?.()
  }
}

export interface Deadline {
  timeoutMs: number
  timeoutError(): Error
  cancelError(): Error
}

/**
 * Runs `work` with a signal that aborts with any of `signals` or at the deadline.
 * After an abort it rejects with the matching error, whatever `work` goes on to do.
 */
export async function withDeadline<T>(
  signals: readonly AbortSignal[],
  deadline: Deadline,
  work: (signal: AbortSignal) => T | Promise<T>,
): Promise<T> {
  const controller = new AbortController()
  let failure: Error | undefined
  const stop = (error: Error, reason: unknown = error): void => {
    failure ??= error
    controller.abort(reason)
  }
  const cleanups = [
    startTimer(deadline.timeoutMs, () => stop(deadline.timeoutError())),
    ...signals.map((signal) => onAbort(signal, () => stop(deadline.cancelError(), signal.reason))),
  ]
  try {
    const value = await withGrace(work(controller.signal), controller.signal)
    if (!failure) return value
  } catch (error) {
    if (!failure) throw error
  } finally {
    for (const cleanup of cleanups) cleanup()
  }
  throw failure
}
