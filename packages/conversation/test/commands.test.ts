import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as skill from '@dsh-keel/dsh-skill'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import * as toolJobs from '@dsh-keel/dsh-tool-bash/jobs'
import { expect, it, vi } from 'vitest'
import { transcript } from '../../../test/app.ts'
import { bash, startWorkspace } from './workspace.ts'

it('lists and stops jobs, adds a folder, and says what fills the context', async () => {
  const app = await startWorkspace({
    model: [
      bash('echo up; sleep 600', { run_in_background: true }),
      bash('seq 3000'),
      say('one'),
      callTool('write', { file_path: '../my docs/a', content: 'a' }),
      say('two'),
    ],
    plugins: [toolJobs],
  })
  const chat = await app.open()
  const answer = async (line) => (await chat.command(line)).text
  expect(await answer('/jobs')).toBe('This session has no background jobs.')
  await chat.run('start')
  expect(await answer('/jobs')).toMatch(/^bash-1 {2}running, .* sleep 600\n/)
  await vi.waitFor(async () => expect(await answer('/jobs bash-1')).toBe('up'), 20_000)
  expect(app.ctx.jobs.read('bash-1', chat.agent).text).toBe('up\n')
  expect(await answer('/jobs bash-1')).toBe('up')
  expect(await answer('/jobs stop bash-9')).toContain('There is no job "bash-9"')
  expect(await answer('/jobs stop all')).toBe('Stopped bash-1 (echo up; sleep 600).')
  expect(await answer('/jobs')).toMatch(/^bash-1 {2}killed/)

  const context = await answer('/context')
  expect(context).toMatch(/Tool definitions\n.* bash \(tool-bash\)/)
  expect(context).toMatch(/Calls and their results\n *\d\.\dk +bash/)

  expect(await answer('/add-dir ../my docs')).toContain('is not one')
  expect(await answer(`/add-dir ${process.env.DSH_HOME}`)).toContain('may never write')
  mkdirSync(join(app.root, 'my docs'))
  expect(await answer("/add-dir '../my docs'")).toMatch(/my docs for this session/)
  await chat.run('write')
  expect(readFileSync(join(app.root, 'my docs/a'), 'utf8')).toBe('a')
  expect(transcript(app.model.requests[3]).join()).toContain('The user stopped bash-1')
})

it('sends /init and /review as tasks, unless the project has its own', async () => {
  const app = await startWorkspace({ model: [say('written'), say('reviewed')], plugins: [skill] })
  const chat = await app.open()
  expect((await chat.run('/init keep it brief', { commands: true })).text).toBe('written')
  expect(transcript(app.model.requests[0])[0]).toMatch(/AGENTS\.md[^]*keep it brief$/)
  expect((await chat.run('/review HEAD~2', { commands: true })).text).toBe('reviewed')
  expect(transcript(app.model.requests[1]).at(-1)).toContain('Review this: HEAD~2')

  app.ctx.skills.register({ name: 'review', description: 'Ours', content: 'Our way.', source: 'runtime' })
  expect(await chat.isCommand('/review')).toBe(false)
  expect(await chat.commands()).toContainEqual(expect.objectContaining({ name: 'review', description: 'Ours' }))
})
