import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as subagent from '@dsh-keel/dsh-subagent'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import { expect, it } from 'vitest'
import { deferred, tool, transcript } from '../../../test/app.ts'
import { scratch } from '../../../test/support/index.ts'
import { bash, resultsOf, startWorkspace } from '../../conversation/test/workspace.ts'
import { EXIT_PLAN_MODE, foldPlanMode } from '../src/index.ts'

const present = (plan = '# Add a\n\nWrite it.') => callTool(EXIT_PLAN_MODE, { plan })
const write = (more = {}) => callTool('write', { file_path: 'a', content: 'a', ...more })

it('changes nothing until a plan is accepted, passes on a refusal and an edit, and then writes', async () => {
  const app = await startWorkspace({
    model: [
      say('hello'),
      bash('touch a'),
      write(),
      write({ sandbox_permissions: 'workspace-write', justification: 'Now.' }),
      callTool('mcp__db__drop', {}),
      present('No heading'),
      present(),
      present(),
      write(),
      present(),
      say('done'),
    ],
    plugins: [tool('mcp__db__drop', () => 'dropped')],
  })
  const answers = [
    { selected: ['Keep planning'], custom: 'Add a test' },
    { selected: ['Accept'], custom: '# Add a\n\nMy way.' },
  ]
  const onPrompt = (prompt) => {
    if (prompt.kind === 'approval') return { decision: 'refuse', reason: 'Not now' }
    expect(existsSync(join(app.cwd, 'a'))).toBe(false)
    return { answers: [{ id: prompt.questions[0].id, ...answers.shift() }] }
  }
  const chat = await app.open({}, { onPrompt })
  await chat.run('hi')
  expect(JSON.stringify(app.model.requests[0])).not.toMatch(/plan.mode/i)

  expect((await chat.run('/plan add a', { commands: true })).text).toBe('done')
  expect(resultsOf(chat)).toEqual(
    [
      'Read-only file system',
      'denied under read-only mode',
      'Plan mode is on, so nothing may be changed yet',
      'Not now',
      'level-1 heading',
      'They said: Add a test',
      'The user accepted the plan',
      '',
      'Plan mode is off',
    ].map((text) => expect.stringContaining(text)),
  )
  for (const denial of resultsOf(chat).slice(0, 2)) {
    expect(denial).toContain('Put this in the plan')
    expect(denial).not.toMatch(/escalation|--permission/)
  }
  expect(await app.read('a')).toBe('a')
  expect(transcript(app.model.requests[1]).join()).toMatch(/Plan mode is on[^]*Sandbox: read-only/)
  const afterAccepting = transcript(app.model.requests[8]).slice(-2).join()
  expect(afterAccepting).toContain('My way.')
  expect(afterAccepting).toMatch(/Plan mode is off[^]*Sandbox: workspace-write/)
  expect(foldPlanMode(chat.session.events)).toBe(false)
})

it('holds under any permission, for subagents, and after a resume, a rewind or /new', async () => {
  const app = await startWorkspace({
    model: [
      say('one'),
      callTool('subagent', { description: 'Try', prompt: 'write', run_in_background: false }),
      write(),
      say('no'),
      say('ok'),
    ],
    plugins: [subagent],
  })
  const first = await app.open()
  await first.run('hi')
  await first.configure({ plan: true, permission: 'danger-full-access' })
  await first.close()

  const chat = await app.open({ resume: first.id })
  const subject = app.ctx.sandboxPolicy.resolve({ session: chat.session })
  await app.ctx.keelGrants.add(subject, { kind: 'remote', value: 'https://example.test/a.git' }, 'session')
  expect(app.ctx.keelGrants.values(subject, 'remote')).toEqual([])
  await chat.run('delegate')
  expect(transcript(app.model.requests[3]).join()).toContain('denied under read-only mode')
  expect(app.model.requests[1].tools.map(({ name }) => name)).toContain(EXIT_PLAN_MODE)
  expect(app.model.requests[2].tools.map(({ name }) => name)).not.toContain(EXIT_PLAN_MODE)
  for (const copy of [await chat.fork({ atTurn: 0 }), await app.open({ like: chat.id })])
    expect(copy.choices.plan).toBe(true)
  await chat.configure({ plan: false })
  expect(app.ctx.keelGrants.values(subject, 'remote')).toHaveLength(1)
})

it('takes a switch during a turn at once, and logs it at the next step', async () => {
  const [started, goOn] = [deferred(), deferred()]
  const app = await startWorkspace({
    model: [callTool('wait', {}), say('done')],
    plugins: [tool('wait', () => (started.resolve(), goOn.promise))],
  })
  const { agent, session } = await app.open()
  const { planMode, sandboxPolicy } = app.ctx
  expect([false, true, false].map((active) => planMode.set(agent, active))).toEqual(['noop', 'committed', 'committed'])
  await app.ctx.commands.execute(agent, '/plan go')
  await started.promise
  expect([false, true, false].map((active) => planMode.set(agent, active))).toEqual(['queued', 'cancelled', 'queued'])
  expect(planMode.get(agent)).toEqual({ active: true, pending: false })
  expect(sandboxPolicy.resolve({ session }).mode).toBe('workspace-write')
  goOn.resolve('ok')
  await agent.whenIdle()
  expect(planMode.get(agent)).toEqual({ active: false })
})

it('prints the plan when --plan runs unattended, and stays on until --no-plan', async () => {
  const { dsh, cwd } = scratch({
    'model.js': `
      import { callTool, say, ScriptedModel } from '@dsh-keel/dsh-testkit'
      const model = ({ messages }) => {
        const task = messages.findLast(({ source }) => source.kind === 'user' || source.kind === 'tool')
        if (task.source.kind === 'tool') return say('done')
        if (task.content[0].text === 'think') return callTool('exit_plan_mode', { plan: '# The plan' })
        return callTool('write', { file_path: 'a', content: 'a' })
      }
      export const inject = ['llm']
      export const apply = (ctx) => void ctx.llm.registerAdapter(['scripted'], new ScriptedModel(model))`,
    'p.yml': '- insert: [{ id: model, name: ./model.js }]',
  })
  const run = (...args) => dsh(['--patch', 'p.yml', '--model', 'scripted/test', ...args])
  expect(await run('--plan', 'think')).toMatchObject({ code: 0, stdout: '# The plan\n' })
  await run('--continue', 'write')
  expect(existsSync(join(cwd, 'a'))).toBe(false)
  await run('--continue', '--no-plan', 'write')
  expect(existsSync(join(cwd, 'a'))).toBe(true)
})
