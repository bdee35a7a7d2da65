import { expect, it, onTestFinished, vi } from 'vitest'
import { onAbort } from '../src/async.ts'

it('lets many calls wait on one signal without a warning from Node', () => {
  const warn = vi.spyOn(process, 'emitWarning')
  onTestFinished(() => warn.mockRestore())
  const controller = new AbortController()
  let heard = 0
  for (let n = 0; n < 30; n++) onAbort(controller.signal, () => heard++)
  controller.abort()
  expect([heard, warn.mock.calls]).toEqual([30, []])
})
