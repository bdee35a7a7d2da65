import { mount, say } from '@dsh-keel/dsh-testkit'
import { expect, it, onTestFinished, vi } from 'vitest'
import { Backoff } from '../src/backoff.ts'

it("holds back another host's request for as long as the provider asked", async () => {
  const pauses: string[] = []
  const backoff = new Backoff((message) => pauses.push(message))
  const failure = { code: 'RATE_LIMIT', message: 'Slow down', providerRetryAfterMs: 30_000 }
  const refused = await mount({ model: [[{ type: 'finish', reason: { kind: 'error', failure } }], say('one')] })
  const other = await mount({ model: [say('two')] })
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] })
  onTestFinished(async () => void (vi.useRealTimers(), await Promise.all([refused.dispose(), other.dispose()])))
  for (const { ctx } of [refused, other]) backoff.attach(ctx)

  const runs = [refused.run('Work')]
  await vi.waitFor(() => expect(pauses).toEqual([expect.stringContaining('all tasks wait 30.0 s')]))
  runs.push(other.run('Work'))
  await vi.advanceTimersByTimeAsync(25_000)
  expect([refused.model.requests.length, other.model.requests.length]).toEqual([1, 0])
  await vi.advanceTimersByTimeAsync(10_000)
  expect((await Promise.all(runs)).map(({ text }) => text)).toEqual(['one', 'two'])
})
