import { LLMock } from '@copilotkit/aimock'
import { installModelSelection } from '@dsh-keel/dsh-agent'
import { extendsRequest } from '@dsh-keel/dsh-testkit/strict-server'
import { describe, expect, it, onTestFinished } from 'vitest'
import { KEY, MODELS, PROTOCOLS, start } from './support.ts'

const echo = (args: object | string, id?: string) => ({ name: 'echo', arguments: args, id })
const done = { text: 'done' }
const completed = { text: 'done', reason: { kind: 'completed' } }

describe.each(PROTOCOLS)('an agent on %s', (protocol) => {
  it('completes a tool loop, and each request extends the last', async () => {
    const script = [
      { reasoning: 'hm', calls: [echo({ a: '你好😀' }), echo('')] },
      { calls: [echo({ b: 2 })] },
      done,
      done,
    ]
    const { app, server, ran } = await start(protocol, { script, apiKey: KEY })
    expect(await app.run('go')).toEqual(completed)
    expect(await app.run('again')).toEqual(completed)
    expect(ran).toEqual([{ a: '你好😀' }, {}, { b: 2 }])

    const bodies = server.requests.map(({ body }) => body)
    expect(bodies.slice(1).map((body, index) => extendsRequest(bodies[index], body))).toEqual([true, true, true])
    const usage = app.events('assistant/message').map(({ data }) => data.usage)
    expect(usage[0].cacheReadTokens).toBe(0)
    expect(usage[1].cacheReadTokens).toBe(usage[0].inputTokens)
  })

  it('rides out a 429, a 5xx, a cut stream and an empty reply, and runs no call twice', async () => {
    const calls = [echo({ a: 1 }), echo({ a: 2 })]
    const script = [{ status: 429 }, { status: 529 }, { calls, cut: true }, {}, { calls }, done]
    const { app, ran } = await start(protocol, { script })
    expect(await app.run('go')).toEqual(completed)
    const codes = app.events('llm/retry').map(({ data }) => data.failure.code)
    expect(codes).toEqual(['RATE_LIMIT', 'SERVER', 'TRANSPORT', 'EMPTY_RESPONSE'])
    expect(ran).toEqual([{ a: 1 }, { a: 2 }])
  })

  it.each([
    ['network_error', 'SERVER'],
    ['model_context_window_exceeded', 'CONTEXT_WINDOW_EXCEEDED'],
    ['something_new', 'PROVIDER_ERROR'],
  ])('fails, and runs no call, when a reply ends with %s', async (finish, code) => {
    const script = () => ({ text: 'half an ans', calls: [echo({ a: 1 })], finish })
    const { app, ran } = await start(protocol, { script, config: { retryPolicy: { maxRetries: 0 } } })
    expect([(await app.run('go')).reason.error.code, ran]).toEqual([code, []])
  })

  it('gives up as its retryPolicy says', async () => {
    const config = { retryPolicy: { maxRetries: 2, backoff: { initialDelayMs: 0 } } }
    const { app, server } = await start(protocol, { fault: () => ({ cut: true }), config })
    expect((await app.run('go')).reason.kind).toBe('error')
    expect(server.requests).toHaveLength(3)
  })

  it('gives every call an id of its own, within a message and across turns', async () => {
    const calls = [echo({ a: 1 }, 'same'), echo({ a: 2 }, 'same'), echo({ a: 3 }, '')]
    const { app, ran } = await start(protocol, { script: [{ calls }, { calls }, done] })
    expect(await app.run('go')).toEqual(completed)
    expect(ran.map(({ a }) => a)).toEqual([1, 2, 3, 1, 2, 3])
    expect(new Set(app.results().map(({ callId }) => callId)).size).toBe(6)
  })

  it('goes on after calls with bad arguments or no name, and a lone surrogate', async () => {
    const calls = [echo('{"a":'), echo('[1]'), echo('null'), { name: '' }]
    const { app, ran } = await start(protocol, { script: [{ text: 'a\ud83d', calls }, done] })
    expect(await app.run('go')).toEqual(completed)
    expect(app.results().map(({ code }) => code)).toEqual([
      'INVALID_ARGS',
      'INVALID_ARGS',
      'INVALID_ARGS',
      'UNKNOWN_TOOL',
    ])
    expect(ran).toEqual([])
  })

  it('does not run a call that the output limit cut, and can go on', async () => {
    const finish = protocol === 'anthropic' ? 'max_tokens' : 'length'
    const { app, ran } = await start(protocol, { script: [{ reasoning: 'hm', calls: [echo('{"a":')], finish }, done] })
    expect((await app.run('go')).reason.kind).toBe('max-tokens')
    expect(await app.run('go on')).toEqual(completed)
    expect(ran).toEqual([])
  })

  it('reports an overflow, and learns the window from it', async () => {
    const { app, failure } = await start(protocol, { contextWindow: 5 })
    expect(await failure()).toMatchObject({ code: 'CONTEXT_WINDOW_EXCEEDED', status: 400 })
    // The Responses API names no figure in its error.
    if (protocol === 'responses') return
    const { provider, model } = MODELS[protocol]
    expect((await app.ctx.llm.resolveModelInfo(provider, model)).context).toEqual({ contextWindow: 5 })
  })

  it('completes a tool loop against aimock', async () => {
    const mock = new LLMock({ host: '127.0.0.1', port: 0, chunkSize: 3 })
    mock.addFixtures([
      { match: { hasToolResult: true }, response: { content: 'done' } },
      { match: {}, response: { toolCalls: [{ name: 'echo', arguments: '{"city":"北京"}' }] } },
    ])
    const baseURL = await mock.start()
    onTestFinished(() => mock.stop())
    const { app, server, ran } = await start(protocol, { config: { baseURL } })
    expect(await app.run('go')).toEqual(completed)
    expect(ran).toEqual([{ city: '北京' }])
    expect(server.requests).toEqual([])
  })
})

it('switches between all providers in one session, and sends no signature to another', async () => {
  let replies = 0
  const script = ({ protocol }) =>
    replies++ % 2 ? done : { reasoning: `by ${protocol}`, redacted: true, calls: [echo({}, 'functions.echo:0')] }
  const { app, server } = await start('deepseek', { script })
  const selection = { current: undefined }
  installModelSelection(app.agent.ctx, selection)
  const order = ['deepseek', 'anthropic', 'openai', 'deepseek', 'openai', 'anthropic']
  for (const protocol of order) {
    selection.current = MODELS[protocol]
    expect(await app.run('go')).toEqual(completed)
  }

  expect(server.requests.map(({ protocol }) => protocol)).toEqual(order.flatMap((name) => [name, name]))
  const last = (name) => JSON.stringify(server.requests.findLast(({ protocol }) => protocol === name).body)
  expect(last('anthropic').match(/by \w+/g)).toEqual(['by anthropic', 'by anthropic'])
  expect(last('openai').match(/by \w+/g)).toEqual(['by openai', 'by openai'])
  expect(last('deepseek') + last('openai')).not.toMatch(/signature|redacted/)
})
