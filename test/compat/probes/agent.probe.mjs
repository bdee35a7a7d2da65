import * as llm from '@deepseek-ai/dsh-llm'
import { failure, keys, startAgent, text, tool, user } from './support.mjs'

export const inject = ['agents', 'llm', 'tools', 'sessions']

const EVENTS = `session/created session/disposed agent/created agent/session-start agent/status agent/inbox/inserted
  agent/inbox/claimed agent/inbox/discarded agent/pre-step agent/request agent/request-error agent/turn-stopping
  agent/error agent/disposed system-prompt/assemble llm/stream tools/pre-execute tools/result`.split(/\s+/)

export async function probe(ctx, see) {
  await lifecycle(ctx, see)
  await scope(ctx, see)
  await inbox(ctx, see)
  await maintenance(ctx, see)
  const off = ctx.on('agent/created', () => Promise.reject(new Error('refused')))
  await see('agent/created listener rejects', (await failure(() => startAgent(ctx))) !== 'no failure')
  off()
}

async function lifecycle(ctx, see) {
  const order = []
  const payloads = {}
  const offs = EVENTS.map((event) =>
    ctx.on(event, (payload, ...rest) => {
      order.push(event === 'agent/status' ? payload.status : event)
      if (event.startsWith('agent/')) payloads[event] = keys(payload)
      return rest.find((arg) => typeof arg === 'function')?.()
    }),
  )
  let initiator
  ctx.tools.register(tool('echo', async () => ((initiator = ctx.agents.currentInitiator?.()), 1)))
  const { agent, dispose, model, turn } = await startAgent(ctx)
  await see('start', order.splice(0))
  await turn(['echo', {}], 'done')
  await see('turn', order.splice(0))
  await see('initiator in a tool', initiator === agent)
  await see('request', keys(model.requests[0]))
  await see('isAgentLoopRequest', () => [llm.isAgentLoopRequest(model.requests[0]), llm.isAgentLoopRequest({})])
  await see(
    'history',
    model.requests[1].messages.filter(({ source }) => source.kind !== 'plugin'),
  )
  await turn(new llm.LlmError('refused', 'AUTH'))
  await see('failed turn', order.splice(0))
  await see('failed turn ends', agent.session.events.findLast(({ type }) => type === 'turn/end').data)
  await see('registry', [ctx.agents.get(agent.id) === agent, ctx.agents.roots().includes(agent), agent.status])
  await dispose()
  await see('end', order)
  for (const [event, fields] of Object.entries(payloads)) await see(`fields of ${event}`, fields)
  for (const off of offs) off()
}

async function scope(ctx, see) {
  const [mine, other] = [await startAgent(ctx), await startAgent(ctx)]
  const own = mine.agent.ctx
  const services = 'agent tools llm agents sessions systemPrompt commands skills fs shell approval sandboxPolicy timer'
  const reached = []
  for (const name of services.split(' ')) if ((await failure(() => own[name])) === 'no failure') reached.push(name)
  await see('agent.ctx reaches', reached)
  await see('agent.ctx.agent', [own.agent === mine.agent, ctx.agent])

  own.tools.register(tool('private', async () => 1))
  own.tools.restrict({ deny: ['bash', 'web_search', 'str_replace_editor'] })
  const sees = ({ agent }) => ['private', 'bash'].map((name) => !!ctx.tools.get(name, agent))
  await see('own tools', [sees(mine), sees(other)])
  await own.inject(
    ['commands'],
    (inner) => void inner.commands.register({ name: 'own', description: 'd', handler() {} }),
  )
  await see(
    'own commands',
    [mine, other].map(({ agent }) =>
      ctx
        .get('commands')
        .list(agent)
        .some(({ name }) => name === 'own'),
    ),
  )
  const heard = new Set()
  own.on('agent/status', ({ agent }) => heard.add(agent === mine.agent))
  own.on('session/event', (session) => heard.add(session === mine.agent.session))
  await Promise.all([mine.turn(), other.turn()])
  await see('own listeners', [...heard])

  const lastEnd = () => mine.agent.session.events.findLast(({ type }) => type === 'turn/end').data.reason
  const under = async (event, listener, ...replies) => {
    const off = own.on(event, listener)
    await mine.turn(...replies)
    off()
    return mine.model.requests.at(-1)
  }
  await under('agent/pre-step', () => ({ kind: 'reject' }))
  await see('rejected step', lastEnd())
  const pushed = await under('agent/pre-step', async (_payload, next) => {
    const decision = await next()
    decision.messages.push(user('added'))
    return decision
  })
  await see('pre-step adds in place', pushed.messages.at(-1).content)
  await see(
    'request config',
    (await under('agent/request', async (_payload, next) => ({ ...(await next()), temperature: 0.5 }))).temperature,
  )
  await under('agent/request-error', () => ({ kind: 'retry' }), new llm.LlmError('once', 'AUTH'))
  await see('retried request', lastEnd())
  await under('agent/request', ({ agent }, next) => (agent.cancel({ kind: 'hook', reason: 'why' }), next()))
  await see('cancelled turn', lastEnd())
  const handWritten = {
    id: 'by-hand',
    role: 'user',
    content: text('note'),
    source: { kind: 'plugin', plugin: 'probe' },
  }
  mine.agent.inject(handWritten)
  await mine.turn()
  await see(
    'message written by hand',
    mine.model.requests.at(-1).messages.find(({ id }) => id === 'by-hand'),
  )
}

async function inbox(ctx, see) {
  const { agent, model, turn } = await startAgent(ctx)
  const events = []
  for (const name of ['inserted', 'discarded'])
    agent.ctx.on(`agent/inbox/${name}`, ({ message }) => events.push(`${name} ${message.content[0].text}`))
  const waiting = () =>
    [agent.inbox.nextTurn, agent.inbox.nextStep].map((queue) => queue.map(({ content }) => content[0].text))
  const [a, b, c, d] = ['a', 'b', 'c', 'd'].map(user)
  await see('inbox edits', () => {
    agent.inbox.append('next-step', a)
    agent.inbox.prepend('next-step', b)
    agent.send(d, 'next-turn', false)
    const results = [agent.inbox.replace(a.id, c), agent.inbox.remove(b.id), agent.inbox.remove('absent')]
    return { results, waiting: waiting(), status: agent.status }
  })
  await see('inbox cleared', () => (agent.inbox.clear(), waiting()))
  await see('inbox events', events)
  let steered = false
  agent.ctx.on('agent/turn-stopping', () => void (steered || ((steered = true), agent.steer(user('more')))))
  await turn()
  await see('steering adds a step', model.requests.length)
}

async function maintenance(ctx, see) {
  const { agent, model } = await startAgent(ctx)
  const during = await agent.runMaintenance(async () => {
    agent.followup(user('waits'))
    await new Promise((resolve) => setTimeout(resolve, 20))
    return [agent.status, model.requests.length, (await failure(() => agent.runMaintenance(() => {}))) !== 'no failure']
  })
  await agent.whenIdle()
  await see('maintenance holds turns back', [during, model.requests.length])
  await see('maintenance is cancelled', () =>
    agent.runMaintenance(async (signal) => (agent.cancel({ kind: 'user' }), signal.aborted)),
  )
  await see('maintenance fails', () =>
    failure(() => agent.runMaintenance(() => Promise.reject(new llm.LlmError('x', 'MINE')))),
  )
}
