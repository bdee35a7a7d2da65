import { describe, expect, it, vi } from 'vitest'
import { assistant, delta, listen, result, sse, start, text, tool, user } from '../../llm-http/test/support.ts'

describe('a local server', () => {
  it.each(['', '/', '/v1', '/v1/', '/v1/chat/completions'])('needs only its URL, ending in "%s"', async (path) => {
    const { app, server } = await start('openai', {
      models: [{ id: 'nomic-embed' }, { id: 'qwen', max_model_len: 32_000 }],
      config: (url) => ({ baseURL: url.replace('http://', '') + path }),
      select: { model: 'auto' },
    })
    vi.stubEnv('OPENAI_API_KEY', undefined)
    expect((await app.run('go')).text).toBe('ok')
    const [{ protocol, headers, body }] = server.requests
    expect([protocol, headers.authorization, body.model]).toEqual(['openai', undefined, 'qwen'])
    expect((await app.ctx.llm.resolveModelInfo('openai', 'auto')).context).toEqual({ contextWindow: 32_000 })
  })

  it('may have its routes at the root, and no model list', async () => {
    const paths = []
    const { url } = await listen((request, response) => {
      paths.push(request.url)
      response.writeHead(request.url === '/chat/completions' ? 200 : 404).end(sse(delta({ content: 'hi' }, 'stop')))
    })
    const { app } = await start('openai', { config: { baseURL: url }, select: { model: 'auto' } })
    expect([(await app.run('go')).text, (await app.run('go')).text]).toEqual(['hi', 'hi'])
    expect(paths).toEqual(['/v1/models', '/models', '/v1/chat/completions', '/chat/completions', '/chat/completions'])
  })

  it.each([
    [400, 'Conversation roles must alternate user/assistant/user/assistant/...'],
    [500, 'conversation roles must alternate user and assistant roles except for tool calls and results.'],
    [400, "Unexpected role 'user' after role 'tool'"],
  ])('gets alternating roles once it has answered %i: %s', async (status, message) => {
    const fault = ({ body }) => {
      const turns = body.messages.filter(({ role, tool_calls }) => role !== 'tool' && !tool_calls)
      const alternates = turns.every(({ role }, index) => role === (index % 2 ? 'assistant' : 'user'))
      return alternates ? undefined : { status, message }
    }
    const { ask, server, sent } = await start('openai', { fault })
    const call = assistant([{ type: 'tool-call', id: 'c1', name: 'echo', arguments: '{}' }])
    const messages = [user('task'), user('context'), call, result('c1', [text('done')]), user('steer'), user('more')]
    for (const requests of [2, 3]) {
      expect([(await ask({ messages })).finish.kind, server.requests.length]).toEqual(['stop', requests])
    }
    expect(sent().messages.map(({ role, content }) => [role, content])).toEqual([
      ['user', 'task\ncontext'],
      ['assistant', ''],
      ['tool', 'done'],
      ['assistant', '(no reply yet)'],
      ['user', 'steer\nmore'],
    ])
    expect(server.violations()).toEqual([])
  })

  it('that refuses alternating roles too is not asked a third time', async () => {
    const fault = () => ({ status: 400, message: 'roles must alternate' })
    const { failure, server } = await start('openai', { fault })
    expect([(await failure()).code, server.requests.length]).toEqual(['INVALID_REQUEST', 2])
  })

  it('lists its models', async () => {
    const { app } = await start('openai', { models: [{ id: 'qwen' }] })
    expect(await app.ctx.llm.listModels('vllm')).toMatchObject([{ provider: 'vllm', id: 'qwen', name: 'qwen' }])
  })

  it('with no model loaded says so', async () => {
    const { failure } = await start('openai', { models: [], select: { model: 'auto' } })
    expect((await failure()).code).toBe('NO_MODEL')
  })

  it('has a window only if it states the one in use', async () => {
    const models = [
      { id: 'a', meta: { n_ctx_train: 131_072 } },
      { id: 'b', meta: { n_ctx: 4096 } },
    ]
    const { llm } = (await start('openai', { models })).app.ctx
    expect((await llm.resolveModelInfo('llama.cpp', 'a')).context).toBeUndefined()
    expect((await llm.resolveModelInfo('llama.cpp', 'b')).context).toEqual({ contextWindow: 4096 })
  })

  it('that is Ollama is watched for silent truncation', async () => {
    const running = JSON.stringify({ models: [{ name: 'qwen:latest', context_length: 100 }] })
    const { url } = await listen((request, response) =>
      response.end(request.url === '/api/ps' ? running : sse(delta({ content: 'hi' }, 'stop'))),
    )
    const { app, ask } = await start('openai', {
      config: { baseURL: url },
      select: { provider: 'ollama', model: 'qwen' },
    })
    await ask()
    expect(app.warnings).toEqual([])
    await ask({ messages: [user('x'.repeat(1000))] })
    expect(app.warnings).toEqual([expect.stringContaining('OLLAMA_CONTEXT_LENGTH')])
  })
})

it.each([
  ['openai', 'qwen', { max_tokens: 9, temperature: 0, reasoning_effort: 'low' }],
  ['openai', 'gpt-4o', { max_tokens: 9, temperature: 0 }],
  ['gemini', 'gemini-3.8-flash', { max_tokens: 9, temperature: 0, reasoning_effort: 'low' }],
  ['kimi', 'kimi-k2.6', { max_tokens: 9, temperature: 0, thinking: { type: 'enabled' } }],
  ['zai', 'glm-5.4', { max_tokens: 9, temperature: 0, thinking: { type: 'enabled' }, reasoning_effort: 'low' }],
  ['qwen', 'qwen3.8-max', { max_tokens: 9, temperature: 0, enable_thinking: true, reasoning_effort: 'low' }],
  ['together', 'zai-org/GLM-5.3', { max_tokens: 9, temperature: 0, reasoning: { enabled: true } }],
  ['openrouter', 'a/b', { max_tokens: 9, temperature: 0, reasoning: { effort: 'low' } }],
])('fits its settings to %s/%s', async (provider, model, settings) => {
  const { ask, sent } = await start('openai')
  await ask({ provider, model, maxTokens: 9, temperature: 0, reasoningEffort: 'low', tools: [tool('f')] })
  const { messages, tools } = sent()
  expect(sent()).toEqual({ model, stream: true, stream_options: { include_usage: true }, messages, tools, ...settings })
})

it('serves a provider from the config, with its own key', async () => {
  const own = {
    apiKeyEnv: 'ACME_KEY',
    headers: { 'x-team': 'a' },
    extraBody: { top_p: 0.5 },
    maxTokensField: 'max_completion_tokens',
  }
  const config = (baseURL) => ({ baseURL: undefined, maxTokens: 7, providers: { acme: { baseURL, ...own } } })
  const { ask, server } = await start('openai', { config })
  vi.stubEnv('ACME_KEY', 'sk-acme')
  await ask({ provider: 'acme' })
  expect(server.requests).toMatchObject([
    { headers: { authorization: 'Bearer sk-acme', 'x-team': 'a' }, body: { top_p: 0.5, max_completion_tokens: 7 } },
  ])
})

it.each(['reasoning', 'reasoning_content'])('replays %s under that name, with whole details', async (field) => {
  const sealed = { type: 'reasoning.encrypted', data: 'zz', index: 0 }
  const detail = (fields) => ({ type: 'reasoning.text', index: 0, ...fields })
  const events = [
    delta({ reasoning: '', reasoning_content: null, [field]: 'h', reasoning_details: [detail({ text: 'h' })] }),
    delta({ [field]: 'm', reasoning_details: [detail({ text: 'm' }), detail({ signature: 's' }), sealed] }),
    delta({ content: 'hi' }, 'stop'),
  ]
  const { app, sent } = await start('openai', { script: () => ({ events }) })
  await app.run('a')
  await app.run('b')
  const details = [detail({ text: 'hm', signature: 's' }), sealed]
  expect(sent().messages.at(-2)).toEqual({
    role: 'assistant',
    content: 'hi',
    [field]: 'hm',
    reasoning_details: details,
  })
})

it("keeps the URL, key and headers of the top level from other providers' requests", async () => {
  const other = await listen((request, response) => {
    response.end(
      sse(delta({ content: JSON.stringify([request.headers.authorization, request.headers['x-token']]) }, 'stop')),
    )
  })
  const config = {
    apiKeyEnv: 'DEEPSEEK_API_KEY',
    headers: { 'x-token': 'secret' },
    providers: { acme: { baseURL: other.url } },
  }
  const { ask } = await start('openai', { config })
  expect((await ask({ provider: 'acme' })).content).toEqual([{ type: 'text', text: '[null,null]' }])
})
