import { setImmediate } from 'node:timers/promises'
import { reply, say, toolCall } from '@dsh-keel/dsh-testkit'
import { expect, it } from 'vitest'
import { aborted, start, tool, transcript } from '../../../test/app.ts'
import Budget from '../src/index.ts'

const usage = { inputTokens: 100, outputTokens: 50, cacheReadTokens: 850 }
const forEver = () => reply([toolCall('work')], { usage })
const withBudget = (config, model = forEver, work = () => 'ok') =>
  start({ model, plugins: [[Budget, config], tool('work', work)] })

it('ends an endless model at 500 steps by default, and lets the session go on', async () => {
  const app = await withBudget({}, ({ messages }) =>
    messages.at(-1).source.kind === 'user' && messages.length > 1 ? say('stopped') : forEver(),
  )
  expect((await app.run('go')).reason).toEqual({
    kind: 'limit',
    limit: 'steps',
    message: 'Reached the limit on steps (500). --max-steps changes it.',
  })
  expect([app.model.requests.length, (await app.run('stop')).text]).toEqual([500, 'stopped'])
})

it('tells a model that it repeats a call, and keeps the notice when a limit falls on it', async () => {
  const app = await withBudget({ maxSteps: 3 })
  await app.run('go')
  await app.run('on')
  expect(transcript(app.model.requests[3]).at(-2)).toContain(
    'repeated the same work call, with the same arguments, 3 times',
  )
})

it.each([
  [{ maxTokens: 2500 }, 'tokens'],
  [{ maxCost: 0.9, prices: { 'scripted/scripted': { input: 1000, output: 4000, cacheRead: 100 } } }, 'cost'],
])('stops at %j', async (config, limit) => {
  const app = await withBudget(config)
  expect([(await app.run('go')).reason.limit, app.results().length]).toEqual([limit, 3])
})

it('prices cached tokens apart', async () => {
  const { ctx } = await withBudget({ prices: { m: { input: 2, output: 8, cacheRead: 0.5 } } })
  expect([ctx.keelBudget.costOf('any', 'm', usage), ctx.keelBudget.costOf('any', 'constructor', usage)]).toEqual([
    0.001025,
    undefined,
  ])
})

it('refuses a cost limit for a model with no price, before any request', async () => {
  const app = await withBudget({ maxCost: 1 })
  expect([(await app.run('go')).reason.error.code, app.model.requests]).toEqual(['NO_PRICE', []])
})

it('holds a token limit on a server that reports no usage', async () => {
  const app = await withBudget({ maxTokens: 300 }, () => forEver().filter(({ type }) => type !== 'usage'))
  expect((await app.run('go')).reason.limit).toBe('tokens')
})

it('counts side requests', async () => {
  const work = async (_args, { agent }) => {
    await app.ctx.llm.generate({ provider: 'scripted', model: 'scripted', messages: [], sessionId: agent.id })
    return 'ok'
  }
  const app = await withBudget({ maxTokens: 2000 }, forEver, work)
  await app.run('go')
  expect(app.ctx.keelBudget.spent(app.agent)).toMatchObject({
    steps: 1,
    usage: { inputTokens: 200, cacheReadTokens: 1700 },
  })
})

it.each([
  ['has no known output limit', undefined, 1],
  ['has one', 1000, 3],
])('lets 16 requests at once pass the limit by one at most, if the model %s', async (_name, maxTokens, expected) => {
  let running = 0
  let most = 0
  const model = async ({ purpose }) => {
    if (!purpose) return reply([toolCall('work')], { usage: { inputTokens: 1, outputTokens: 0 } })
    most = Math.max(most, ++running)
    await setImmediate()
    running--
    return reply([{ type: 'text', text: 'a' }], { usage: { inputTokens: 1, outputTokens: 1000 } })
  }
  const work = async (_args, { agent }) => {
    const request = { provider: 'scripted', model: 'scripted', sessionId: agent.id, purpose: 'test', maxTokens }
    finished = Promise.all(Array.from({ length: 16 }, () => app.ctx.llm.attempt({ ...request, messages: [] })))
    await finished
    return 'ok'
  }
  let finished
  const app = await withBudget({ maxCost: 2.5, prices: { scripted: { input: 0, output: 1000 } } }, model, work)
  expect((await app.run('go')).reason.limit).toBe('cost')
  await finished
  expect([app.ctx.keelBudget.spent(app.agent).cost, most]).toEqual([3, expected])
})

it('cancels a running call when the time is up', async () => {
  const app = await withBudget({ timeoutMs: 20 }, forEver, (_args, { signal }) => aborted(signal))
  expect((await app.run('go')).reason.limit).toBe('time')
})

it('does not start afresh for a second task once a run has begun', async () => {
  const app = await withBudget({ maxSteps: 1 }, () => say('ok'))
  app.ctx.keelBudget.beginRun()
  expect([(await app.run('a')).reason.kind, (await app.run('b')).reason.kind]).toEqual(['completed', 'limit'])
})
