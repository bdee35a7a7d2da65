import { createTextMessage } from '@dsh-keel/dsh-llm'
import { callTool, failWith, say } from '@dsh-keel/dsh-testkit'
import { expect, it } from 'vitest'
import { aborted, deferred, start, tool, transcript } from '../../../test/app.ts'

const echo = tool('echo', ({ text = 'ok' }) => text)
const types = (app) => app.agent.session.events.map((event) => event.type)
const endings = (app) => app.events('turn/end').map(({ data }) => data.reason.kind)

it('logs a tool loop as one turn of two steps', async () => {
  const app = await start({ model: [callTool('echo', { text: 'hi' }, 'c1'), say('done')], plugins: [echo] })
  expect(await app.run('go')).toEqual({ text: 'done', reason: { kind: 'completed' } })
  expect(types(app).join(' ')).toBe(
    'agent/inbox/spliced turn/start agent/inbox/spliced step/start system/message user/message prompt/parts ' +
      'request/header request/context assistant/message tool/call tool/trace tool/result step/end ' +
      'step/start assistant/message step/end turn/end',
  )
  expect(transcript(app.model.requests[1])).toEqual(['user: go', 'assistant: c1=echo({"text":"hi"})', 'user: c1->hi'])
})

it('emits the agent events in order', async () => {
  const heard = []
  const names =
    `created session-start inbox/inserted status inbox/claimed pre-step request turn-stopping disposed`.split(' ')
  const listener = (ctx) => {
    for (const name of names) ctx.on(`agent/${name}`, (payload, next) => (heard.push(payload.status ?? name), next?.()))
    ctx.on('agent/assistant-stream', ({ frame }) => void (frame.type !== 'chunk' && heard.push(frame.type)))
  }
  const app = await start({ model: [say('hi')], plugins: [listener] })
  await app.run('go')
  await app.dispose()
  expect(heard.join(' ')).toBe(
    'created session-start inbox/inserted running inbox/claimed pre-step request start end turn-stopping idle disposed',
  )
})

it('shares frozen messages, prompt and tools from step to step', async () => {
  const app = await start({ model: [callTool('echo'), say('done')], plugins: [echo] })
  await app.run('go')
  const [first, second] = app.model.requests
  expect([second.system, second.tools === first.tools, second.messages[0] === first.messages[0]]).toEqual([
    first.system,
    true,
    true,
  ])
  expect([second, second.messages, second.messages[1].content[0]].every(Object.isFrozen)).toBe(true)
})

it('logs the prompt, the header and the context only when they change', async () => {
  const app = await start({ model: () => say('ok') })
  let [section, context] = ['one', 'sunny']
  app.ctx.systemPrompt.section({ name: 's', order: 1, text: () => section })
  app.ctx.systemPrompt.context({ name: 'c', order: 1, text: () => context })
  await app.run('a')
  await app.run('b')
  ;[section, context] = ['two', 'rainy']
  await app.use(echo)
  await app.run('c')
  const last = app.model.requests.at(-1)
  expect(transcript(last).filter((line) => line.startsWith('user'))).toEqual([
    'user: a',
    'user: sunny',
    'user: b',
    'user: c',
    'user: rainy',
  ])
  expect(last.system).toMatch(/\n\ntwo$/)
  expect(app.events('request/header').map(({ data }) => data.reason)).toEqual(['initial', 'change'])
  expect(app.events('system/message').map(({ surfaceOp }) => surfaceOp.op ?? surfaceOp)).toEqual(['append', 'replace'])
  expect(app.events('prompt/parts')[1].data.parts.at(-1)).toMatchObject({
    kind: 'tool',
    name: 'echo',
    plugin: 'echo-plugin',
  })
})

it('queues follow-ups as turns, steers into the next step, and lets injected text wait', async () => {
  const interject = tool('wait', (_args, { agent }) => {
    agent.followup(createTextMessage('later'))
    agent.steer(createTextMessage('now'))
    return 'ok'
  })
  const app = await start({ model: [callTool('wait', {}, 'c'), say('one'), say('two')], plugins: [interject] })
  app.agent.inject(createTextMessage('note'))
  expect(app.agent.status).toBe('idle')
  await app.run('go')
  expect(transcript(app.model.requests[2])).toEqual([
    'user: note',
    'user: go',
    'assistant: c=wait({})',
    'user: c->ok',
    'user: now',
    'assistant: one',
    'user: later',
  ])
  expect(endings(app)).toEqual(['completed', 'completed'])
})

it('adds a step when a turn-stopping listener steers', async () => {
  const app = await start({ model: [say('draft'), say('final')] })
  app.ctx.once('agent/turn-stopping', ({ agent }) => agent.steer(createTextMessage('check it')))
  expect([(await app.run('go')).text, endings(app)]).toEqual(['final', ['completed']])
})

it('ends the turn when a tool concludes it, or a pre-step listener rejects', async () => {
  const app = await start({
    model: [callTool('finish')],
    plugins: [tool('finish', (_args, exec) => (exec.concludeTurn(), 'ok'))],
  })
  await app.run('go')
  app.ctx.on('agent/pre-step', () => ({ kind: 'reject' }))
  await app.run('again')
  expect([endings(app), app.model.requests.length]).toEqual([['completed', 'blocked'], 1])
})

it('keeps the text of a cancelled stream, even if the adapter ignores the signal', async () => {
  const app = await start({
    model: [
      async function* () {
        yield { type: 'text-delta', index: 0, text: 'so far' }
        yield { type: 'tool-call-delta', index: 1, id: 'c', name: 'echo', argumentsDelta: '{}' }
        app.agent.followup(createTextMessage('dropped'))
        app.agent.cancel({ kind: 'user' })
        await new Promise(() => {})
      },
      say('back'),
    ],
    plugins: [echo],
  })
  expect((await app.run('go')).reason).toEqual({ kind: 'aborted', reason: { kind: 'user' } })
  await app.run('resume')
  expect(transcript(app.model.requests[1])).toEqual(['user: go', 'assistant: so far', 'user: resume'])
  expect(app.events('assistant/message')[0].data.interrupted).toBe(true)
})

it.each(['system-prompt/assemble', 'agent/pre-step', 'agent/request', 'agent/request-error', 'agent/turn-stopping'])(
  'can be cancelled while a %s listener hangs',
  async (event) => {
    const app = await start({ model: [failWith('SERVER'), say('ok')] })
    app.ctx.on(event, () => (app.agent.cancel({ kind: 'user' }), new Promise(() => {})))
    expect((await app.run('go')).reason.kind).toBe('aborted')
  },
)

it('closes the turn and reports the error when a listener throws', async () => {
  const app = await start({ model: [say('ok')] })
  const errors = []
  app.ctx.on('agent/error', ({ error }) => errors.push(error.message))
  app.ctx.once('agent/request', () => Promise.reject(new Error('bug')))
  expect((await app.run('go')).reason).toEqual({ kind: 'error', error: { code: 'UNKNOWN', message: 'bug' } })
  expect([errors, types(app).slice(-2), (await app.run('again')).text]).toEqual([
    ['bug'],
    ['step/end', 'turn/end'],
    'ok',
  ])
})

it('keeps what is registered through agent.ctx to that agent, and ends it with the agent', async () => {
  const app = await start({ model: () => say('ok') })
  const setup = async (ctx) => {
    await ctx.plugin(echo)
    ctx.on('agent/request', async (_payload, next) => ({ ...(await next()), model: 'special' }))
  }
  const { agent, dispose } = await app.ctx.agents.create({ setup })
  agent.followup(createTextMessage('go'))
  await agent.whenIdle()
  await app.run('go')
  expect(app.model.requests.map(({ model, tools }) => [model, tools?.length])).toEqual([
    ['special', 1],
    ['scripted', undefined],
  ])
  expect(agent.ctx.agent).toBe(agent)
  await dispose()
  expect([app.ctx.agents.list(), app.ctx.sessions.list().length, app.ctx.tools.schemas(agent)]).toEqual([
    [app.agent],
    1,
    [],
  ])
  expect(() => agent.followup(createTextMessage('late'))).toThrow('has been disposed')
})

it('stops an agent in the middle of a call when the plugin that made it unloads', async () => {
  const running = deferred()
  const slow = tool('slow', (_args, { signal }) => (running.resolve(), aborted(signal)))
  const app = await start({ model: [callTool('slow')], plugins: [slow] })
  let agent
  const owner = await app.use({
    inject: ['agents'],
    apply: async (ctx) => void ({ agent } = await ctx.agents.create()),
  })
  agent.followup(createTextMessage('go'))
  await running.promise
  await owner.dispose()
  expect(agent.session.events.at(-1).data.reason).toEqual({ kind: 'aborted', reason: { kind: 'disposed' } })
})

it('leaves nothing behind when setup fails', async () => {
  const app = await start()
  await expect(app.ctx.agents.create({ setup: () => Promise.reject(new Error('no')) })).rejects.toThrow('no')
  await expect(app.ctx.agents.create({ sessionId: app.agent.id })).rejects.toThrow('already open')
  expect([app.ctx.agents.list(), app.ctx.sessions.list()]).toEqual([[app.agent], [app.agent.session]])
})
