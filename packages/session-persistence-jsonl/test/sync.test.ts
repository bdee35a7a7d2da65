import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { scratch } from '../../../test/support/index.ts'
import { Syncer } from '../src/store/sync.ts'

/** An open log on a disk whose syncs take as long as the test says. `blocks` tells whether one held up the process. */
function openLog() {
  const fd = fs.openSync(join(scratch().cwd, 'log'), 'w')
  const syncer = new Syncer(fd)
  const blocking = vi.spyOn(fs, 'fdatasyncSync')
  syncBuiltinESMExports()
  onTestFinished(() => {
    syncer.release()
    fs.closeSync(fd)
    vi.restoreAllMocks()
    syncBuiltinESMExports()
  })
  let now = 0
  const blocks = async (takesMs, afterPauseMs = 0) => {
    const startedAt = now + afterPauseMs
    now = startedAt + takesMs
    blocking.mockClear()
    const clock = vi.spyOn(performance, 'now').mockReturnValue(now).mockReturnValueOnce(startedAt)
    await syncer.sync()
    clock.mockRestore()
    return blocking.mock.calls.length > 0
  }
  return { blocks }
}

it('holds up the process for a sync only after a quick one', async () => {
  const { blocks } = openLog()
  const seen = []
  for (const takesMs of [1, 1, 50, 50, 1, 1]) seen.push(await blocks(takesMs))
  expect(seen).toEqual([false, true, true, false, false, true])
})

it('does not count on the disk being quick after a pause', async () => {
  const { blocks } = openLog()
  await blocks(1)
  expect([await blocks(1, 250), await blocks(1, 5)]).toEqual([false, true])
})

it('never makes one session wait for the sync of another', async () => {
  const { blocks } = openLog()
  await blocks(1)
  const other = new Syncer(-1)
  const whileOpen = await blocks(1)
  other.release()
  expect([whileOpen, await blocks(1)]).toEqual([false, true])
})
