import { Context } from '@deepseek-ai/cordis'
import { failWith, say, ScriptedModel } from '@dsh-keel/dsh-testkit'
import { expect, it } from 'vitest'
import LlmRuntime, { LlmError, resolveRetryPolicy, retryDelayMs } from '../src/index.ts'

const request = { provider: 'mock', model: 'm', messages: [] }

async function start(script, config) {
  const ctx = new Context()
  await ctx.plugin(LlmRuntime, config)
  const model = new ScriptedModel(script)
  const fiber = await ctx.plugin({
    name: 'mock',
    inject: ['llm'],
    apply: (c) => c.llm.registerAdapter(['mock'], model),
  })
  return { ctx, model, fiber }
}

it.each([
  [new LlmError('slow down', 'RATE_LIMIT', { status: 429 }), { message: 'slow down', code: 'RATE_LIMIT', status: 429 }],
  [new Error('oops'), { message: 'oops', code: 'UNKNOWN' }],
])('turns a throw into an error finish: %s', async (error, failure) => {
  const { ctx } = await start([() => Promise.reject(error)])
  const chunks = []
  for await (const chunk of ctx.llm.stream(request)) chunks.push(chunk)
  expect(chunks).toEqual([{ type: 'finish', reason: { kind: 'error', failure } }])
})

it('suggests the nearest provider, and forgets an adapter whose plugin unloads', async () => {
  const { ctx, fiber } = await start([])
  await expect(ctx.llm.generate({ ...request, provider: 'mok' })).rejects.toThrow('Did you mean "mock"?')
  expect(() => ctx.llm.registerAdapter(['mock'], new ScriptedModel([]))).toThrow('already served by plugin "mock"')
  await fiber.dispose()
  expect(ctx.llm.listProviders()).toEqual([])
})

it('changes the providers of a registration', async () => {
  const { ctx } = await start([])
  const registration = ctx.llm.registerAdapter(['a'], new ScriptedModel([]))
  registration.replace(['b'])
  expect(ctx.llm.listProviders().map(({ id }) => id)).toEqual(['mock', 'b'])
  registration()
  expect(ctx.llm.listProviders().map(({ id }) => id)).toEqual(['mock'])
})

it('asks an adapter for its retry policy before it announces the adapter, and again after a replacement', async () => {
  const { ctx } = await start([])
  const heard = []
  ctx.on('llm/adapters-updated', () => void heard.push('announced'))
  const adapter = { async *stream() {}, providerRetryPolicy: (provider) => void heard.push(provider) }
  ctx.llm.registerAdapter(['a'], adapter).replace(['b'])
  expect(heard).toEqual(['a', 'announced', 'b', 'announced'])
  expect(ctx.llm.registration('b')).toMatchObject({ adapter, provider: { id: 'b' }, retryPolicy: { maxRetries: 5 } })
  expect(() => ctx.llm.registration('a')).toThrow('No adapter serves')
})

it('retries a side request five times, and only for retryable codes', async () => {
  const recovers = await start([failWith('SERVER'), [], say('ok')])
  expect((await recovers.ctx.llm.generate(request)).content).toEqual([{ type: 'text', text: 'ok' }])
  for (const [code, attempts] of [
    ['SERVER', 6],
    ['AUTH', 1],
  ]) {
    const { ctx, model } = await start(() => failWith(code))
    await expect(ctx.llm.generate(request)).rejects.toMatchObject({ code })
    expect(model.requests).toHaveLength(attempts)
  }
})

it('gives up on an adapter that stalls and ignores its signal', async () => {
  const { ctx, model } = await start([() => new Promise(() => {})], { streamIdleTimeoutMs: 5 })
  expect((await ctx.llm.attempt(request)).finish.failure.code).toBe('TIMEOUT')
  expect(model.requests[0].signal.aborted).toBe(true)
})

it('backs off exponentially, and waits as long as the provider asks', () => {
  const policy = resolveRetryPolicy({ maxRetries: 7, backoff: { jitterRatio: 0 } })
  const failure = { code: 'SERVER', message: '' }
  const delays = [1, 2, 3, 6, 8].map((retry) => retryDelayMs(policy, failure, retry))
  expect(delays).toEqual([500, 1000, 2000, 10_000, undefined])
  expect(retryDelayMs(policy, { ...failure, providerRetryAfterMs: 45_000 }, 1)).toBe(45_000)
  expect(retryDelayMs(policy, { ...failure, providerRetryAfterMs: 3_600_000 }, 1)).toBeUndefined()
  expect(() => resolveRetryPolicy({ maxRetries: -1 })).toThrow('retryPolicy.maxRetries must be')
})

it('never sends again a request that is too long or over budget', () => {
  const policy = resolveRetryPolicy({ mode: 'always' })
  const codes = ['CONTEXT_WINDOW_EXCEEDED', 'LIMIT_REACHED', 'NO_PRICE', 'AUTH']
  expect(codes.filter((code) => retryDelayMs(policy, { code, message: '' }, 1) !== undefined)).toEqual(['AUTH'])
})
