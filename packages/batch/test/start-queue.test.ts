import { setImmediate as tick } from 'node:timers/promises'
import { expect, it } from 'vitest'
import { StartQueue } from '../src/start-queue.ts'

it('lets four tasks start at a time, and passes each turn on once, however the task ends', async () => {
  const queue = new StartQueue()
  const begun: { started(): void; fail(): void }[] = []
  for (let n = 0; n < 8; n++) {
    queue.run((started) => new Promise((_, fail) => begun.push({ started, fail }))).catch(() => {})
  }
  const counts: number[] = []
  for (const step of [() => {}, () => begun[0]!.started(), () => begun[0]!.fail(), () => begun[1]!.fail()]) {
    step()
    await tick()
    counts.push(begun.length)
  }
  expect(counts).toEqual([4, 5, 5, 6])
})
