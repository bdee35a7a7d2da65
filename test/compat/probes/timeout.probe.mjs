import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import { clampTimeout, deadline, idleWatchdog, timeoutOf } from '@deepseek-ai/dsh-timeout'
import { failure } from './support.mjs'

export const inject = []

export async function probe(_ctx, see) {
  const { signal } = deadline(undefined, 1, 'SLOW')
  await once(signal, 'abort')
  await see('reason', { ...signal.reason, message: signal.reason.message, isError: signal.reason instanceof Error })
  await see(
    'timeoutOf',
    [undefined, 'SLOW', 'OTHER'].map((code) => timeoutOf(signal, code) === signal.reason),
  )

  const outer = new AbortController()
  await see(
    'no limit',
    [0, -1].map((ms) => deadline(outer.signal, ms, 'X').signal === outer.signal),
  )
  for (const ms of [Infinity, 2 ** 31, undefined])
    await see(
      `limit of ${ms}`,
      failure(() => deadline(undefined, ms, 'X')),
    )
  const disposed = deadline(outer.signal, 1, 'X')
  disposed[Symbol.dispose]()
  await sleep(10)
  await see('disposed', disposed.signal.aborted)
  outer.abort('stop')
  await see('cancelled', [disposed.signal.reason, timeoutOf(disposed.signal)])

  await see(
    'clamped',
    [undefined, 5, 30].map((ms) => clampTimeout(ms, 10, 20)),
  )
  await see(
    'zero is not clamped',
    failure(() => clampTimeout(0, 10, 20)),
  )

  const watchdog = idleWatchdog(undefined, 1, 'IDLE')
  await see('watched value', watchdog.next({ next: async () => ({ done: false, value: 1 }) }))
  watchdog.pulse()
  await sleep(10)
  await see('between waits', watchdog.signal.aborted)
  await watchdog.next({ next: () => once(watchdog.signal, 'abort') })
  await see('long wait', timeoutOf(watchdog.signal).code)
}
