import { expect, it, vi } from 'vitest'
import { assistant, image, start, text, tool, user } from '../../llm-http/test/support.ts'
import { DeepSeekAdapter, resolveAdapterOptions } from '../src/index.ts'

it('sends its defaults to DEEPSEEK_BASE_URL, with reasoning on every assistant message', async () => {
  const { ask, sent } = await start('deepseek', { config: { baseURL: undefined } })
  const messages = [
    user('a'),
    assistant([{ type: 'reasoning', text: ' hm\n' }]),
    user('b'),
    assistant([text('c')]),
    user('d'),
  ]
  await ask({ messages, tools: [tool('f')] })
  expect(sent()).toEqual({
    model: 'deepseek-flash',
    stream: true,
    stream_options: { include_usage: true },
    thinking: { type: 'enabled' },
    reasoning_effort: 'high',
    max_tokens: 256_000,
    tools: [{ type: 'function', function: tool('f', { type: 'object', properties: {} }) }],
    messages: [
      { role: 'user', content: 'a' },
      { role: 'assistant', content: '', reasoning_content: ' hm\n' },
      { role: 'user', content: 'b' },
      { role: 'assistant', content: 'c', reasoning_content: '' },
      { role: 'user', content: 'd' },
    ],
  })
})

it('needs a key at any URL', async () => {
  const { failure, server } = await start('deepseek')
  vi.stubEnv('DEEPSEEK_API_KEY', undefined)
  expect((await failure()).code).toBe('MISSING_CREDENTIAL')
  expect(server.requests).toEqual([])
})

it.each([
  [{ reasoningEffort: 'off' }, undefined, 'disabled', undefined],
  [{ thinking: 'disabled' }, 'max', 'disabled', undefined],
  [{ reasoningEffort: 'low' }, 'max', 'enabled', 'max'],
  [{}, 'medium', 'enabled', 'high'],
])('with %j and the effort %s, thinking is %s', async (config, reasoningEffort, type, effort) => {
  const { app, sent } = await start('deepseek', { config, select: { reasoningEffort } })
  await app.run('go')
  expect([sent().thinking, sent().reasoning_effort]).toEqual([{ type }, effort])
})

it('keeps max_tokens and stop within what the API takes', async () => {
  const { app, ask, sent, server } = await start('deepseek')
  await ask({ maxTokens: 500_000, stop: Array(20).fill('x') })
  expect(sent().max_tokens).toBe(393_216)
  expect(app.warnings).toEqual([expect.stringContaining('16 stop sequences')])
  await ask({ messages: [user('x'.repeat(3_600_000))] })
  expect(server.requests.map(({ violations }) => violations)).toEqual([[], []])
})

it('asks again with less output when only that overflowed, and remembers the window', async () => {
  const { failure, server } = await start('deepseek', { contextWindow: 8000 })
  expect([await failure(), await failure()]).toEqual([undefined, undefined])
  expect(server.requests.map(({ overflowed }) => overflowed)).toEqual([true, false, false])
})

it.each([
  ['deepseek-v4-flash', undefined, 'data:image/png;base64,AAAA'],
  ['deepseek-v4-pro', undefined, 'a.png not shown: this model takes only text'],
  ['deepseek-flash', [{ id: 'deepseek-flash', imageMaxBytes: 2 }], 'larger than 2 bytes'],
])('gives an image to %s with the models %j as %s', async (model, models, expected) => {
  const { ask, sent } = await start('deepseek', { config: { models } })
  await ask({ model, messages: [{ ...user(''), content: [image] }] })
  expect(JSON.stringify(sent())).toContain(expected)
})

it('describes configured models, and warns once of keys that have no effect', async () => {
  const models = [{ id: 'mine', name: 'Mine', contextWindow: 9000, imagePixelBudget: 1 }]
  const { app } = await start('deepseek', { config: { models, maxTokens: 100, filesApiTimeoutMs: 1 } })
  expect(app.warnings).toEqual([expect.stringContaining('ignores filesApiTimeoutMs.')])
  const info = await app.ctx.llm.resolveModelInfo('deepseek-official', 'mine')
  expect(info).toMatchObject({
    name: 'Mine',
    context: { contextWindow: 9000 },
    defaultMaxTokens: 100,
    imageLimits: { maxPixels: 1 },
  })
})

it("serves a plugin's own route, with the plugin's key and its latest settings", async () => {
  const { app, server } = await start('deepseek')
  const settings = { baseURL: server.url, maxTokens: 100 }
  const sources = { options: () => resolveAdapterOptions(settings), resolveApiKey: async () => 'sk-of-the-plugin' }
  app.ctx.llm.registerAdapter(['mine'], new DeepSeekAdapter(sources))
  for (const maxTokens of [100, 200]) {
    settings.maxTokens = maxTokens
    await app.ctx.llm.generate({ provider: 'mine', model: 'deepseek-flash', messages: [user('a')] })
    const { headers, body } = server.requests.at(-1)
    expect([headers.authorization, body.max_tokens]).toEqual(['Bearer sk-of-the-plugin', maxTokens])
  }
})

it("takes a plugin's base URL from the environment, but not from a repository's .env", () => {
  const from = (source) => resolveAdapterOptions({}, { get: () => ({ value: 'http://127.0.0.1:1', source }) }).baseURL
  expect([from('process'), from('project-env')]).toEqual(['http://127.0.0.1:1', 'https://api.deepseek.com'])
})
