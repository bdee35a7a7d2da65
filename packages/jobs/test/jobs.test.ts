import { mount } from '@dsh-keel/dsh-testkit'
import { expect, it, onTestFinished } from 'vitest'
import JobRegistry, { type JobOutcome } from '../src/index.ts'

it("holds a plugin's jobs, with and without an owner, and tells listeners", async () => {
  const app = await mount({ plugins: [JobRegistry] })
  onTestFinished(() => app.dispose())
  const { jobs } = app.ctx
  const heard: unknown[] = []
  jobs.onJobDone(() => Promise.reject(new Error('a faulty listener')))
  const off = jobs.onJobDone(({ id, status, reported }, owner) => heard.push([id, status, reported, owner?.id]))
  const run = () => {
    let finish!: (outcome: JobOutcome) => void
    const done = new Promise<JobOutcome>((resolve) => (finish = resolve))
    return { done, cancel: (detail?: string) => finish({ status: 'killed', detail, output: 'né end' }) }
  }
  const shared = jobs.start({ kind: 'x', label: 'shared', run })
  const own = jobs.start({ kind: 'x', label: 'own', owner: app.agent, outputLimitBytes: 5, run })
  expect([jobs.list().length, jobs.list(app.agent).map(({ id }) => id)]).toEqual([1, ['x-1', 'x-2']])
  expect(() => jobs.get(own)).toThrow('There is no job "x-2"')

  expect(jobs.kill(own, app.agent, 'enough')).toBe('requested')
  expect(await jobs.wait(own, 30_000, app.agent)).toMatchObject({ detail: 'enough', ownerSession: app.agent.id })
  expect(jobs.read(own, app.agent).text).toBe('[output truncated]\n end')
  expect(jobs.kill(own, app.agent)).toBe('already-finished')
  off()
  jobs.kill(shared, app.agent)
  await jobs.wait(shared, 30_000)
  expect(heard).toEqual([['x-2', 'killed', true, app.agent.id]])
})
