import { crashRepairEvents } from '@dsh-keel/dsh-session'
import { reply, say, toolCall } from '@dsh-keel/dsh-testkit'
import { expect, it } from 'vitest'
import { deferred, start, tool } from '../../../test/app.ts'

const batch = (...names) => [reply(names.map((name, n) => toolCall(name, { n }, `c${n}`))), say('done')]
const codes = (app) => app.results().map(({ code }) => code)

it('overlaps only neighbouring safe calls, up to the limit, and logs results in order', async () => {
  const [order, second] = [[], deferred()]
  const work = async ({ n }) => {
    order.push(`start ${n}`)
    if (n === 0) await second.promise
    await new Promise(setImmediate)
    order.push(`end ${n}`)
    if (n === 1) second.resolve()
    return `${n}`
  }
  const app = await start({
    model: batch('safe', 'safe', 'safe', 'alone', 'safe'),
    plugins: [tool('safe', work, { isConcurrencySafe: () => true }), tool('alone', work)],
    config: { 'agent-loop': { maxParallelToolCalls: 2 } },
  })
  await app.run('go')
  expect(order.join(', ')).toBe('start 0, start 1, end 1, end 0, start 2, end 2, start 3, end 3, start 4, end 4')
  expect(app.results().map(({ text }) => text)).toEqual(['0', '1', '2', '3', '4'])
})

it('gives every call one result when a batch is cancelled halfway', async () => {
  const work = ({ n }, { agent }) => (n === 1 && agent.cancel({ kind: 'user' }), 'ok')
  const app = await start({ model: batch('work', 'work', 'work'), plugins: [tool('work', work)] })
  expect((await app.run('go')).reason.kind).toBe('aborted')
  expect(codes(app)).toEqual([undefined, 'ABORTED', 'ABORTED_BEFORE_DISPATCH'])
})

it('goes on after a denial, and records who denied', async () => {
  const policy = {
    name: 'policy',
    inject: ['tools'],
    apply: (ctx) => void ctx.tools.guard((exec) => (exec.arguments.n === 0 ? 'no' : undefined)),
  }
  const app = await start({ model: batch('work', 'work'), plugins: [tool('work', () => 'ok'), policy] })
  expect([(await app.run('go')).text, codes(app)]).toEqual(['done', ['TOOL_DENIED', undefined]])
  expect(app.events('tool/trace')[0].data).toMatchObject({
    owner: 'work-plugin',
    entries: [{ stage: 'guard', plugin: 'policy', action: 'denied', detail: 'no' }],
  })
})

it('flushes before each request and each dispatch', async () => {
  const order = []
  const model = batch('work', 'work').map((chunks) => () => (order.push('request'), chunks))
  const app = await start({ model, plugins: [tool('work', () => (order.push('body'), 'ok'))] })
  app.ctx.on('session/flush', (session) => void order.push(session.events.at(-1).type))
  await app.run('go')
  expect(order.join(' ')).toBe('request/context request tool/call body tool/call body step/start request turn/end')
})

it('runs nothing more once a flush fails', async () => {
  let ran = 0
  const app = await start({ model: batch('work', 'work', 'work'), plugins: [tool('work', () => `${++ran}`)] })
  app.ctx.on('session/flush', () => (ran > 0 ? Promise.reject(new Error('disk full')) : undefined))
  expect((await app.run('go')).reason).toMatchObject({ kind: 'error', error: { message: 'disk full' } })
  expect([ran, codes(app)]).toEqual([1, [undefined, 'TOOL_ERROR', 'TOOL_ERROR']])
})

it('logs an error in place of a result that is too large for the log', async () => {
  const output = { schema: { type: 'string' }, render: (_args, data) => [{ type: 'image', attachment: { data } }] }
  const app = await start({ model: batch('photo'), plugins: [tool('photo', () => 'x'.repeat(40e6), { output })] })
  expect([(await app.run('go')).text, codes(app)]).toEqual(['done', ['EVENT_TOO_LARGE']])
})

it('closes a turn cut at a call: unknown for the started call, not started for the rest', async () => {
  const app = await start({ model: batch('work', 'work', 'work'), plugins: [tool('work', () => 'ok')] })
  await app.run('go')
  const { seq, time } = app.events('tool/call')[1]
  const repair = crashRepairEvents(app.agent.session.snapshotEvents(0, seq + 1))
  expect(repair.map(({ type, data }) => data.error?.code ?? data.reason?.kind ?? type)).toEqual([
    'TOOL_OUTCOME_UNKNOWN',
    'TOOL_NOT_STARTED',
    'step/end',
    'interrupted',
  ])
  expect(repair[0]).toMatchObject({
    time,
    sourceEventSeqs: [seq],
    data: { message: { id: `interrupted-tool-result-c1-${seq + 1}` } },
  })
  expect(crashRepairEvents(app.agent.session.events)).toEqual([])
})
