import { join } from 'node:path'
import { textOf } from '@dsh-keel/dsh-llm'
import Jsonl from '@dsh-keel/dsh-session-persistence-jsonl'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import { expect, it } from 'vitest'
import { aborted, deferred, start, tool, transcript } from '../../../test/app.ts'
import * as tools from '../src/index.ts'
import AgentPresets from '../src/presets.ts'
import Subagents, { foldSubagentDescriptor, NO_START_CAPABILITIES } from '../src/runtime/index.ts'

const text = (value) => [{ type: 'text', text: value }]
const COUNT = { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] }

/** The root agent follows one script, and all children another. */
async function family({ root = [], child = [], plugins = [] }) {
  const requests = { root: [], child: [] }
  const model = (request) => {
    const who = request.sessionId === app.agent.id ? 'root' : 'child'
    const script = { root, child }[who]
    const next = script[requests[who].push(request) - 1] ?? script.at(-1)
    return typeof next === 'function' ? next(request) : next
  }
  const app = await start({ model, plugins: (cwd) => [[Jsonl, { root: join(cwd, 'logs') }], Subagents, ...plugins] })
  const request = { parent: app.agent, prompt: text('task'), signal: new AbortController().signal }
  const run = async (options, provider = 'spawn') => {
    const started = await app.ctx.subagents.start(provider, { ...request, ...options })
    return started.result.finally(started.dispose)
  }
  return { app, subagents: app.ctx.subagents, requests, request, run }
}

it('gives a child the persona and the tools that were asked for, and takes only a value that fits', async () => {
  const { app, run, requests } = await family({
    child: [callTool('structured_output', { n: 'many' }), callTool('structured_output', { n: 2 })],
    plugins: [tool('look', () => ''), tool('change', () => ''), [AgentPresets, { presets: { p: { prompt: 'P' } } }]],
  })
  const ends = []
  app.ctx.on('subagent/end', (end) => ends.push(end))
  const options = {
    outputSchema: COUNT,
    persona: 'You count {{things}}.',
    toolFilter: { allow: ['look'] },
    preset: 'p',
  }

  expect(await run(options)).toEqual({ output: [], stopReason: 'completed', structured: { n: 2 } })
  expect(requests.child[0].system).toContain('You count {{things}}.')
  expect(requests.child[0].tools.map(({ name }) => name)).toEqual(['look', 'structured_output'])
  expect(ends).toMatchObject([{ provider: 'spawn', local: true, stopReason: 'completed' }])
  expect(app.ctx.agents.list()).toEqual([app.agent])
})

it('fails a child that gives no value, and counts its request once', async () => {
  const { app, run } = await family({ child: [say('two')], plugins: [tools] })
  expect(await run({ outputSchema: COUNT })).toMatchObject({ stopReason: 'error', output: text('two') })
  expect(app.events('subagent/spent')).toHaveLength(1)
})

it('refuses what the provider cannot do, before anything starts', async () => {
  const { subagents, run, requests } = await family({})
  const remote = { name: 'remote', capabilities: NO_START_CAPABILITIES, inheritsParentContext: false, start() {} }
  subagents.registerProvider(remote)
  expect(() => subagents.registerProvider(remote)).toThrow(expect.objectContaining({ code: 'DUPLICATE_PROVIDER' }))
  await expect(run({}, 'spwan')).rejects.toMatchObject({ code: 'NO_PROVIDER' })
  await expect(run({ toolFilter: {} }, 'remote')).rejects.toMatchObject({ code: 'UNSUPPORTED_CAPABILITY' })
  await expect(run({ maxDepth: 0 })).rejects.toMatchObject({ name: 'SubagentDepthError' })
  expect(requests.child).toEqual([])
})

it("lets a plugin's service run the children of the subagent tool", async () => {
  const result = Promise.resolve({ output: text('from elsewhere'), stopReason: 'completed' })
  const own = (ctx) => void ctx.provide('subagents', { start: async () => ({ id: 'x', result, dispose() {} }) })
  const app = await start({ plugins: [{ name: 'own', apply: own }, tools] })
  const { value } = await app.call('subagent', { description: 'a', prompt: 'a', run_in_background: false })
  expect(value).toEqual({ text: 'from elsewhere' })
})

it('holds the turn for a lasting child, and resumes it from its log as it was', async () => {
  let childId
  const { app, subagents, requests, request } = await family({
    root: [callTool('hire', {}), say('waiting'), say('heard')],
    child: [() => waiting.promise.then(() => say('first')), say('second'), say('third')],
    plugins: [
      tool('secret', () => ''),
      tool('hire', async () => {
        const member = { ...request, persona: 'You are Ada.', toolFilter: { deny: ['secret'] } }
        return ({ childId } = await subagents.startContinuable({ provider: 'spawn', label: 'ada', request: member }))
          .childId
      }),
    ],
  })
  const waiting = deferred()
  app.ctx.on('session/event', (_session, { type, data }) => {
    if (type === 'assistant/message' && textOf(data.message.content) === 'waiting') waiting.resolve()
  })
  const labels = []
  subagents.registerContinuableSetup((ctx) => void labels.push(foldSubagentDescriptor(ctx.agent.session.events).label))

  expect((await app.run('go')).text).toBe('heard')
  expect(transcript(requests.root[2]).at(-1)).toMatch(/finished.*first/s)
  expect([app.events('turn/start').length, app.ctx.agents.get(childId)]).toEqual([1, undefined])

  const reported = deferred()
  app.ctx.on('agent/inbox/inserted', ({ agent, message }) => {
    if (agent === app.agent && textOf(message.content).includes('third')) reported.resolve()
  })
  await Promise.all(['again', 'once more'].map((words) => subagents.followup(app.agent, childId, text(words))))
  await reported.promise
  const last = requests.child[2]
  expect(transcript(last).join()).toMatch(/first.*again.*second.*once more/s)
  expect([last.system, last.tools.map(({ name }) => name)]).toEqual([expect.stringContaining('You are Ada.'), ['hire']])
  expect(new Set(labels)).toEqual(new Set(['ada']))
  expect(await subagents.listChildren(app.agent.id)).toEqual([
    { kind: 'child', id: childId, mode: 'continuable', label: 'ada', activity: 'inactive', hasChildren: false },
  ])

  const { agent: stranger } = await app.ctx.agents.create()
  await expect(subagents.followup(stranger, childId, text('mine'))).rejects.toMatchObject({ code: 'UNAUTHORIZED' })
  await expect(subagents.followup(app.agent, 'absent', text('hi'))).rejects.toMatchObject({ code: 'NOT_RESUMABLE' })
})

it.each([
  [
    'its ancestor interrupts it',
    ({ subagents, app }, id) => subagents.interrupt(id, { kind: 'ancestor', agent: app.agent }),
  ],
  ["its parent's turn is cancelled", ({ app }) => app.agent.cancel({ kind: 'user' })],
])('stops a lasting child when %s', async (_case, stop) => {
  const [began, ended] = [deferred(), deferred()]
  const team = await family({
    root: [callTool('hire', {}), say('waiting')],
    child: [({ signal }) => (began.resolve(), aborted(signal).then(() => say('late')))],
    plugins: [
      tool('hire', async () => {
        await team.subagents.startContinuable({ provider: 'spawn', label: 'a', childId: 'a', request: team.request })
        return 'hired'
      }),
    ],
  })
  team.app.ctx.on('subagent/end', ended.resolve)
  const running = team.app.run('go')
  await began.promise
  expect(() => team.subagents.interrupt('a', { kind: 'user', parentSessionId: 'other' })).toThrow('does not belong')
  stop(team, 'a')
  expect(await ended.promise).toMatchObject({ id: 'a', stopReason: 'aborted' })
  await running
})
