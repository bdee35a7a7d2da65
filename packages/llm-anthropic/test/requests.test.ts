import { expect, it } from 'vitest'
import { start, text, user } from '../../llm-http/test/support.ts'

const adaptive = { type: 'adaptive', display: 'summarized' }
const bound = { ...adaptive, block_binding: { prefix_mismatch_behavior: 'drop_block' } }

it.each([
  ['claude-sonnet-4-20250514', undefined, { temperature: 0 }],
  ['claude-opus-4-5-20251101', 'high', { thinking: { type: 'enabled', budget_tokens: 2000 } }],
  ['claude-opus-4-6', 'off', { thinking: { type: 'disabled' }, temperature: 0 }],
  ['claude-opus-4-7', 'max', { thinking: adaptive, output_config: { effort: 'max' } }],
  ['claude-opus-4-6', 'xhigh', { thinking: adaptive, output_config: { effort: 'max' } }],
  ['claude-fable-5', 'off', { thinking: adaptive, output_config: { effort: 'low' } }],
  ['claude-sonnet-9', 'high', { thinking: adaptive, output_config: { effort: 'high' } }],
  ['claude-fable-5-1', undefined, { thinking: bound }],
  ['claude-sonnet-5-5', 'off', { thinking: bound, output_config: { effort: 'low' } }],
])('fits its settings to %s with the effort %s', async (model, reasoningEffort, settings) => {
  const { failure, sent } = await start('anthropic')
  expect(await failure({ model, reasoningEffort, maxTokens: 4000, temperature: 0 })).toBeUndefined()
  expect(sent()).toEqual({ model, stream: true, max_tokens: 4000, messages: sent().messages, ...settings })
})

it.each([
  [undefined, { type: 'ephemeral' }],
  ['1h', { type: 'ephemeral', ttl: '1h' }],
  ['off', undefined],
])('with cache %s marks the last tool, the system prompt and the last user block', async (cache, mark) => {
  const { app, sent } = await start('anthropic', { config: { cache } })
  await app.run('a')
  await app.run('b')
  const { tools, system, messages } = sent()
  const marks = [...tools, ...system, ...messages.flatMap(({ content }) => content)].map((item) => item.cache_control)
  expect(marks).toEqual([mark, mark, undefined, undefined, mark])
})

it('replays empty and redacted thinking in order, also after the history was edited', async () => {
  const { app, ask, sent, server } = await start('anthropic', {
    script: () => ({ reasoning: '', redacted: true, text: 'a' }),
  })
  await app.run('go')
  await ask({ messages: [user('summary'), app.agent.session.deriveMessages().at(-1), user('on')] })
  expect(sent().messages[1].content.map(({ type }) => type)).toEqual(['thinking', 'redacted_thinking', 'text'])
  expect(server.violations()).toEqual([])
})

it('drops thinking that the server refuses, once and for good', async () => {
  const fault = ({ number }) =>
    number === 2 ? { status: 400, message: 'bound to a different conversation' } : undefined
  const { app, server } = await start('anthropic', {
    fault,
    script: ({ number }) => ({ reasoning: `t${number}!`, text: 'a' }),
  })
  for (const task of ['a', 'b', 'c']) expect((await app.run(task)).reason.kind).toBe('completed')
  expect(server.requests.map(({ body }) => JSON.stringify(body).match(/t\d!/g))).toEqual([null, ['t1!'], null, ['t3!']])
})

it('skips what it does not know, and lets later counts replace earlier ones', async () => {
  const usage = { input_tokens: 1, cache_read_input_tokens: 2, cache_creation_input_tokens: 3, output_tokens: 1 }
  const events = [
    { type: 'message_start', message: { usage } },
    { type: 'novelty' },
    { type: 'content_block_start', index: 0, content_block: { type: 'novelty' } },
    { type: 'content_block_start', index: 1, content_block: text('hi') },
    { type: 'content_block_stop', index: 1 },
    { type: 'message_delta', delta: { stop_reason: 'stop_sequence' }, usage: { input_tokens: null, output_tokens: 9 } },
  ]
  expect(await (await start('anthropic', { script: [{ events }] })).ask()).toEqual({
    content: [text('hi')],
    finish: { kind: 'stop' },
    usage: { inputTokens: 1, cacheReadTokens: 2, cacheWriteTokens: 3, outputTokens: 9 },
  })
})

it.each([
  ['SERVER', { events: [{ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }] }],
  ['SERVER', { text: 'a', finish: 'pause_turn' }],
  ['SERVER', { calls: [{ name: 'echo' }], finish: 'schema_enforcement_failed' }],
  ['CONTENT_FILTER', { finish: 'refusal' }],
  ['CONTEXT_WINDOW_EXCEEDED', { text: 'a', finish: 'model_context_window_exceeded' }],
])('fails with %s on %j', async (code, reply) => {
  expect((await (await start('anthropic', { script: [reply] })).failure()).code).toBe(code)
})

it("asks for the model's whole output limit, and for arguments as they are written", async () => {
  const { app, sent } = await start('anthropic')
  await app.run('go')
  expect(sent()).toMatchObject({ max_tokens: 128_000, tools: [{ eager_input_streaming: true }] })
  expect(app.events('request/context')[0].data.contextWindow).toBe(1_000_000)
})

it('prices a write to the one-hour cache at twice the input', async () => {
  const { app } = await start('anthropic', { config: { cache: '1h' } })
  expect(app.ctx.llm.modelPrice('anthropic', 'claude-opus-5-5')).toMatchObject({ input: 4, cacheWrite: 8 })
})
