import { Session } from '@dsh-keel/dsh-session'
import { extendsRequest } from '@dsh-keel/dsh-testkit/strict-server'
import { describe, expect, it, vi } from 'vitest'
import { delta, image, KEY, listen, result, sse, start, text, tool, user } from '../../llm-http/test/support.ts'

const echo = (a: number) => ({ name: 'echo', arguments: { a } })
const script = ({ number }) =>
  [{ reasoning: 'hm', text: 'Looking.', calls: [echo(1), echo(2)] }, { calls: [echo(3)] }][number - 1] ?? {
    text: 'done',
  }

const MODELS = [
  ['openai', 'gpt-6.1-sol', 'OPENAI_API_KEY', 'responses'],
  ['azure', 'gpt-6.1-sol', 'AZURE_OPENAI_API_KEY', 'responses'],
  ['xai', 'grok-4.7', 'XAI_API_KEY', 'responses'],
  ['gemini', 'gemini-3.8-flash', 'GEMINI_API_KEY', 'openai'],
  ['mistral', 'mistral-large-4', 'MISTRAL_API_KEY', 'openai'],
  ['groq', 'openai/gpt-oss-120b', 'GROQ_API_KEY', 'openai'],
  ['kimi', 'kimi-k3', 'MOONSHOT_API_KEY', 'openai'],
  ['qwen', 'qwen4-max', 'DASHSCOPE_API_KEY', 'openai'],
  ['zai', 'glm-5.4', 'ZAI_API_KEY', 'openai'],
  ['together', 'moonshotai/Kimi-K3', 'TOGETHER_API_KEY', 'openai'],
  ['openrouter', 'anthropic/claude-opus-5.5', 'OPENROUTER_API_KEY', 'openai'],
  ['minimax', 'MiniMax-M4', 'MINIMAX_API_KEY', 'anthropic'],
]

/** The history as a resumed or forked session has it. */
const reloaded = ({ agent: { session } }) =>
  Session.restore(session.header, JSON.parse(JSON.stringify(session.events))).deriveMessages()

it.each(MODELS)('%s runs %s with %s alone, and its history suits every other', async (provider, model, key, wire) => {
  const { app, server, ran, failure } = await start('openai', { script, apiKey: KEY, select: { provider, model } })
  vi.stubEnv(key, KEY)
  expect([(await app.run('go')).text, ran.length]).toEqual(['done', 3])
  const [first, second, third] = server.requests
  expect([first.protocol, extendsRequest(first.body, second.body), extendsRequest(second.body, third.body)]).toEqual([
    wire,
    true,
    true,
  ])
  expect(app.events('assistant/message')[1].data.usage.cacheReadTokens).toBeGreaterThan(0)
  expect(app.events('request/context')[0].data.contextWindow).toBeGreaterThan(100_000)

  const messages = reloaded(app).slice(0, -1)
  for (const [other, otherModel, otherKey] of MODELS) {
    vi.stubEnv(otherKey, KEY)
    expect(await failure({ provider: other, model: otherModel, messages, tools: [tool('echo')] })).toBeUndefined()
    const opaque = /encrypted\.\w|signature\.\w/.test(JSON.stringify(server.requests.at(-1).body))
    expect([other, opaque]).toEqual([other, other === provider && (wire === 'responses' || provider === 'gemini')])
  }
  expect(server.violations()).toEqual([])
})

it('gives Kimi its own ids back', async () => {
  const { app, sent } = await start('openai', { script, select: { provider: 'vllm', model: 'Kimi-K3' } })
  await app.run('go')
  const ids = sent().messages.flatMap(({ tool_call_id: id }) => id ?? [])
  expect(ids).toEqual(['functions.echo:0', 'functions.echo:1', 'functions.echo:2'])
})

it.each(['mistral-large-4', 'gemini-3.8-flash', 'gpt-9'])('learns what %s needs behind any URL', async (model) => {
  const { app, failure, server } = await start('openai', { script })
  await app.run('go')
  const request = { model, messages: reloaded(app).slice(0, -1), tools: [tool('echo')], maxTokens: 99, temperature: 0 }
  expect(await failure(request)).toBeUndefined()
  const before = server.requests.length
  expect([await failure(request), server.requests.length]).toEqual([undefined, before + 1])
})

describe('the Responses API', () => {
  it('stores nothing, and gets its reasoning, ids and phases back', async () => {
    const { app, server } = await start('responses', { script, select: { reasoningEffort: 'off' } })
    await app.run('go')
    const { body } = server.requests[1]
    expect(body).toMatchObject({
      store: false,
      reasoning: { effort: 'low', summary: 'auto' },
      tools: [{ strict: false }],
    })
    expect(body.input.filter(({ id }) => id)).toMatchObject([
      { type: 'reasoning', summary: [{ text: 'hm' }], encrypted_content: expect.stringMatching(/^encrypted\.\w{16}$/) },
      { role: 'assistant', phase: 'commentary', content: [{ text: 'Looking.' }] },
      { type: 'function_call', arguments: '{"a":1}' },
      { type: 'function_call', arguments: '{"a":2}' },
    ])
  })

  it('goes on without reasoning that the server cannot read', async () => {
    const refusal = { status: 400, message: 'The encrypted content for item rs_1 could not be verified.' }
    const fault = ({ body }) => (JSON.stringify(body.input).includes('encrypted') ? refusal : undefined)
    const { app, server } = await start('responses', { script, fault })
    expect([(await app.run('go')).text, server.requests.length, server.violations()]).toEqual(['done', 3, []])
  })

  it('shows images, also those of a tool', async () => {
    const { app, ask, sent } = await start('responses', {
      script: [{ calls: [echo(1)] }, { text: 'a' }, { text: 'b' }],
    })
    await app.run('go')
    const call = reloaded(app).find(({ role }) => role === 'assistant')
    await ask({ messages: [{ ...user(''), content: [image] }, call, result(call.content[0].id, [text('see'), image])] })
    const part = { type: 'input_image', image_url: 'data:image/png;base64,AAAA', detail: 'auto' }
    expect(sent().input).toMatchObject([{ content: [part] }, {}, { output: [{ text: 'see' }, part] }])
  })

  it.each([
    ['CONTEXT_WINDOW_EXCEEDED', { type: 'response.failed', response: { error: { code: 'context_length_exceeded' } } }],
    ['RATE_LIMIT', { type: 'error', code: 'rate_limit_exceeded', message: 'Slow down' }],
    ['SERVER', { type: 'response.failed', response: {} }],
    ['TRANSPORT', { type: 'response.output_item.done', item: { type: 'message', content: [{ text: 'a' }] } }],
  ])('fails with %s after %j', async (code, event) => {
    expect((await (await start('responses', { script: [{ events: [event] }] })).failure()).code).toBe(code)
  })

  it('gives way to chat completions on a gateway that lacks it', async () => {
    const { url } = await listen((request, response) =>
      response.writeHead(request.url.endsWith('/responses') ? 404 : 200).end(sse(delta({ content: 'hi' }, 'stop'))),
    )
    const { app } = await start('responses', { config: { baseURL: url } })
    expect((await app.run('go')).text).toBe('hi')
  })
})

it.each([
  ['The input token count (1196265) exceeds the maximum number of tokens allowed (9000).', 9000],
  ["This model's maximum prompt length is 9000 but the request contains 537812 tokens.", 9000],
  ["The input (10000 tokens) is longer than the model's context length (9000 tokens).", 9000],
  ['Your request exceeded model token limit: 9000 (requested: 10000)', 9000],
  ['Range of input length should be [1, 9000]', 9000],
  ['Input is too long for requested model.', 1_048_576],
  ['The number of tokens to keep from the initial prompt is greater than the context length.', 1_048_576],
  ['Prompt too long', 1_048_576],
  ['Prompt exceeds max length', 1_048_576],
  ['prompt too long; exceeded max context length by 4 tokens', 1_048_576],
  ['invalid params, context window exceeds limit', 1_048_576],
])('knows "%s" for an overflow, also in a list', async (message, contextWindow) => {
  const select = { provider: 'gemini', model: 'gemini-3.8-flash' }
  const { app, failure } = await start('openai', { script: [{ status: 400, message }], select })
  expect(await failure()).toMatchObject({ code: 'CONTEXT_WINDOW_EXCEEDED', message: `Gemini answered 400: ${message}` })
  expect((await app.ctx.llm.resolveModelInfo('gemini', select.model)).context).toEqual({ contextWindow })
})

it('counts reasoning that is only in the total', async () => {
  const usage = { prompt_tokens: 10, completion_tokens: 2, total_tokens: 112 }
  const { ask } = await start('openai', { script: [{ events: [{ ...delta({ content: 'a' }, 'stop'), usage }] }] })
  expect((await ask()).usage).toEqual({ inputTokens: 10, outputTokens: 102 })
})

it('names the nearest model when the server knows none such', async () => {
  const { failure } = await start('anthropic', { fault: () => ({ status: 404, message: 'model: claude-opsu-5-5' }) })
  expect((await failure({ model: 'claude-opsu-5-5' })).message).toContain('Did you mean "claude-opus-5-5"?')
})

it("lets the server's list override the catalogue, and the settings override both", async () => {
  const listed = { context_length: 5000, pricing: { prompt: '0.0000007', completion: '0.000009' } }
  const models = [
    { id: 'z-ai/glm-5.4', ...listed },
    { id: 'mine', ...listed },
  ]
  const { llm } = (await start('openai', { models, config: { models: [{ id: 'mine', contextWindow: 77 }] } })).app.ctx
  const facts = async (id) => {
    const { context, price } = await llm.resolveModelInfo('openrouter', id)
    return [context.contextWindow, price.input]
  }
  expect(await facts('z-ai/glm-5.4')).not.toEqual([5000, 0.7])
  await llm.refreshModels('openrouter')
  expect([await facts('z-ai/glm-5.4'), await facts('mine')]).toEqual([
    [5000, 0.7],
    [77, 0.7],
  ])
})
