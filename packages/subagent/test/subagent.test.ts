import { runTask } from '@dsh-keel/dsh-agent'
import Budget from '@dsh-keel/dsh-budget'
import { textOf } from '@dsh-keel/dsh-llm'
import { callTool, failWith, reply, say, toolCall } from '@dsh-keel/dsh-testkit'
import { expect, it } from 'vitest'
import { aborted, deferred, start, tool, transcript } from '../../../test/app.ts'
import * as subagent from '../src/index.ts'
import AgentPresets from '../src/presets.ts'

const delegate = (prompt, rest = {}, name = 'subagent') =>
  toolCall(name, { description: prompt, prompt, run_in_background: false, ...rest })

/** Each agent follows the script that its task names; the root's is `root`. */
async function team(scripts, { plugins = [], presets } = {}) {
  const [sessions, requests] = [{}, {}]
  const model = (request) => {
    const task = request.messages.findLast(({ source }) => source.form === 'task')
    const who = task ? textOf(task.content) : 'root'
    sessions[who] = app.ctx.sessions.get(request.sessionId)
    const next = scripts[who][(requests[who] ??= []).push(request) - 1] ?? scripts[who].at(-1)
    return typeof next === 'function' ? next(request) : next
  }
  const app = await start({ model, plugins: [[AgentPresets, { presets }], subagent, ...plugins] })
  return { app, sessions, requests }
}

it('runs children side by side, each in a log of its own', async () => {
  const second = deferred()
  const { app, sessions, requests } = await team({
    root: [reply([delegate('a'), delegate('b')]), say('done')],
    a: [() => second.promise.then(() => say('from a'))],
    b: [() => (second.resolve(), say('from b'))],
  })
  await app.run('secret plan')
  expect(app.results().map(({ text }) => text)).toEqual(['from a', 'from b'])
  expect(sessions.a.header).toMatchObject({
    parentSession: app.agent.id,
    origin: 'subagent',
    delegationDepth: 1,
    cwd: app.cwd,
  })
  expect(transcript(requests.a[0]).join()).not.toContain('secret plan')
  expect(app.ctx.agents.list()).toEqual([app.agent])
})

it('gives a fork the history, without the call that made it', async () => {
  const { app, requests } = await team({
    root: [say('noted'), reply([delegate('a', {}, 'subagent_fork')]), say('done')],
    a: [say('ok')],
  })
  await app.run('one')
  await app.run('two')
  expect(transcript(requests.a[0]).toSpliced(3, 1)).toEqual(['user: one', 'assistant: noted', 'user: two', 'user: a'])
})

it('holds the turn open until a background child has reported', async () => {
  const waiting = deferred()
  const { app, requests, sessions } = await team({
    root: [
      callTool('subagent', { description: 'job', prompt: 'a' }),
      () => (waiting.resolve(), say('waiting')),
      say('done'),
    ],
    a: [() => waiting.promise.then(() => new Promise(setImmediate)).then(() => say('from a'))],
  })
  expect([(await app.run('go')).text, app.events('turn/end').length]).toEqual(['done', 1])
  expect(app.results()[0].text).toContain(sessions.a.id)
  expect(transcript(requests.root[2]).at(-1)).toBe(
    `user: Subagent ${sessions.a.id} (job) finished. Its answer:\nfrom a`,
  )
})

it.each([false, true])('cancels a child with its parent (background: %s)', async (run_in_background) => {
  const [running, ended] = [deferred(), deferred()]
  const { app, sessions } = await team({
    root: [reply([delegate('a', { run_in_background })]), say('waiting')],
    a: [({ signal }) => (running.resolve(), aborted(signal).then(() => []))],
  })
  app.ctx.on('agent/disposed', ended.resolve)
  void running.promise.then(() => app.agent.cancel({ kind: 'user' }))
  expect((await app.run('go')).reason.kind).toBe('aborted')
  await ended.promise
  expect(sessions.a.latest('turn/end').data.reason).toEqual({ kind: 'aborted', reason: { kind: 'parent' } })
})

it("turns a child's failure, and too deep a delegation, into error results", async () => {
  const { app, sessions } = await team({
    root: [reply([delegate('a'), delegate('fails')]), say('done')],
    a: [reply([delegate('b')]), say('a')],
    b: [reply([delegate('c')]), say('b')],
    c: [reply([delegate('d')]), say('c')],
    fails: [failWith('AUTH')],
  })
  await app.run('go')
  expect([app.results()[1].code, sessions.c.latest('tool/result').data.error.code]).toEqual([
    'SUBAGENT_FAILED',
    'SUBAGENT_DEPTH',
  ])
})

it("applies a preset, but gives a child no more than its parent's tools, guards and mode", async () => {
  const presets = { reader: { description: 'Reads', prompt: 'You read.', tools: ['look', 'burn'], model: 'small' } }
  const { app, requests, sessions } = await team(
    {
      root: [reply([delegate('a', { preset: 'reader' }), delegate('b', { preset: 'raeder' })]), say('done')],
      a: [callTool('look'), say('ok')],
    },
    { presets, plugins: ['look', 'burn', 'other'].map((name) => tool(name, () => 'ran')) },
  )
  app.agent.ctx.tools.restrict({ deny: ['burn'] })
  app.agent.ctx.tools.guard(({ name }) => (name === 'look' ? 'no looking' : undefined))
  app.agent.session.append('sandbox/mode', { mode: 'read-only' })
  await app.run('go')
  const { model, system, tools } = requests.a[0]
  expect([model, system.endsWith('You read.'), tools.map(({ name }) => name)]).toEqual(['small', true, ['look']])
  expect([sessions.a.latest('tool/result').data.error.code, sessions.a.latest('sandbox/mode').data.mode]).toEqual([
    'TOOL_DENIED',
    'read-only',
  ])
  expect(requests.root[0].system).toContain('- reader: Reads')
  expect(app.results()[1].text).toContain('Did you mean "reader"?')
})

it('leaves all tools to a preset that lists none, and refuses an unknown preset', async () => {
  const { app } = await team({}, { presets: { plain: { prompt: 'Plain.' } } })
  const { agent } = await app.ctx.agents.create({ meta: { agentPreset: 'plain' } })
  expect(app.ctx.tools.schemas(agent)).toHaveLength(2)
  await expect(app.ctx.agents.create({ meta: { agentPreset: 'nonesuch' } })).rejects.toMatchObject({
    code: 'UNKNOWN_PRESET',
  })
})

it('spends one budget on parent and children', async () => {
  const { app, sessions } = await team(
    { root: [reply([delegate('a')])], a: [callTool('work')] },
    { plugins: [[Budget, { maxSteps: 5 }], tool('work', () => 'ok')] },
  )
  expect([(await app.run('go')).reason.limit, app.model.requests.length]).toEqual(['steps', 5])
  expect(sessions.a.latest('turn/end').data.reason.limit).toBe('steps')
})

it('tells the parent, once, of a background child that a limit stopped', async () => {
  const [stuck, quick] = ['a', 'b'].map((task) => delegate(task, { run_in_background: true }))
  const afterReport = ({ messages }) => {
    if (messages.some(({ source }) => source.form === 'report') && app.agent.session.openTurn < 3)
      app.agent.cancel({ kind: 'limit', limit: 'time', message: 'Time is up.' }, { keepInbox: true })
    return say('waiting')
  }
  const { app, requests, sessions } = await team({
    root: [reply([stuck, quick]), afterReport],
    a: [({ signal }) => aborted(signal).then(() => [])],
    b: [say('from b')],
  })
  for (const task of ['go', 'go on', 'and again']) await app.run(task)
  expect(transcript(requests.root.at(-1)).filter((line) => line.includes('was stopped'))).toEqual([
    expect.stringContaining(sessions.a.id),
  ])
})

it('refuses a child a tool that came later, if its parent may not use it', async () => {
  const { app, sessions } = await team({
    root: [reply([delegate('a')]), say('done')],
    a: [() => app.use(tool('late', () => 'ran')).then(() => callTool('late')), say('ok')],
  })
  app.agent.ctx.tools.restrict({ allow: ['subagent'] })
  await app.run('go')
  expect(sessions.a.latest('tool/result').data.error.code).toBe('TOOL_DENIED')
})

it("gives a child of the same preset its parent's model, and not the preset's", async () => {
  const scripts = { root: [reply([delegate('a')]), say('done')], a: [say('ok')] }
  const { app, requests } = await team(scripts, { presets: { mine: { model: 'small' } } })
  const { agent } = await app.ctx.agents.create({ meta: { agentPreset: 'mine' } })
  agent.selectModel({ provider: agent.options.provider, model: 'large' })
  await runTask(agent, 'go')
  expect(requests.a[0].model).toBe('large')
})

it('refuses a preset with a provider and no model', async () => {
  await expect(team({}, { presets: { half: { provider: 'anthropic' } } })).rejects.toThrow('needs a model too')
})
