import * as subagent from '@dsh-keel/dsh-subagent'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import * as toolJobs from '@dsh-keel/dsh-tool-bash/jobs'
import { expect, it } from 'vitest'
import { aborted, deferred, start } from '../../../test/app.ts'

it('holds a background subagent, which the job tools list and stop', async () => {
  const running = deferred()
  const steps = [
    () => callTool('subagent', { description: 'Research', prompt: 'Go on for ever.' }),
    () => running.promise.then(() => callTool('job_list', {})),
    () => callTool('job_kill', { job_id: 'subagent-1' }),
  ]
  const app = await start({
    plugins: [toolJobs, subagent],
    model: ({ sessionId, signal }) => {
      if (sessionId === app.agent.id) return steps.shift()?.() ?? say('done')
      running.resolve()
      return aborted(signal).then(() => say('too late'))
    },
  })
  await app.run('go')
  const [, listed, killed] = app.results().map(({ text }) => text)
  expect(listed).toBe('subagent-1 [subagent] running — Research')
  expect(killed).toContain('[status: killed')
})
