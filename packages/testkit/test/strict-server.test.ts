import { checkRequest, extendsRequest, signThinking, startStrictServer } from '@dsh-keel/dsh-testkit/strict-server'
import { describe, expect, it, onTestFinished } from 'vitest'

const user = (content: unknown = 'hi') => ({ role: 'user', content })
const said = (content: unknown, rest = {}) => ({ role: 'assistant', content, ...rest })
const call = (id = 'a', json = '{}') => said('', { tool_calls: [{ id, function: { name: 'f', arguments: json } }] })
const answer = (id = 'a') => ({ role: 'tool', tool_call_id: id, content: 'x' })
const fn = (name = 'f', parameters: object = { type: 'object' }) => ({
  type: 'function',
  function: { name, parameters },
})
const use = (id = 'a', input: unknown = {}) => said([{ type: 'tool_use', id, name: 'f', input }])
const result = (id = 'a', rest = {}) => ({ type: 'tool_result', tool_use_id: id, content: 'x', ...rest })
const text = (rest = {}) => ({ type: 'text', text: 'x', ...rest })
const marked = (ttl?: string) => text({ cache_control: { type: 'ephemeral', ttl } })
const history = (...messages: object[]) => ({ messages: [user(), ...messages] })
const items = (...input: object[]) => ({ input: [user(), ...input], messages: undefined, max_tokens: undefined })

const BASE = { model: 'claude-opus-5-5', max_tokens: 2000, messages: [user()] }
const thought = (rest = {}) => ({ type: 'thinking', thinking: 'hm', signature: signThinking('hm', BASE), ...rest })
const dropBlock = { thinking: { type: 'adaptive', block_binding: { prefix_mismatch_behavior: 'drop_block' } } }

const BROKEN = {
  deepseek: [
    [1, history(user('\ud83d'))],
    [2, { tools: [fn('a.b')] }],
    [2, { tools: [fn('a'.repeat(65))] }],
    [2, { tools: [fn(), fn()] }],
    [3, { tools: [fn('f', { type: 'array' })] }],
    [4, { messages: [] }],
    [5, history(call(), user())],
    [5, history(call())],
    [6, history({ role: 'tool', content: 'x' })],
    [6, history(answer())],
    [6, history(call(), answer(), call(), answer())],
    [7, history(said('x', { tool_calls: [] }))],
    [7, { stream_options: {} }],
    [8, history(said(null))],
    [9, history(call('a', ''), answer())],
    [10, { tools: [fn()], ...history(said('x'), user()) }],
    [10, { tool_choice: 'required' }],
    [11, history({ role: 'developer', content: 'x' })],
    [11, { max_tokens: 393_217 }],
    [11, { max_tokens: 0 }],
    [11, { reasoning_effort: 'off' }],
    [11, { stop: Array(17).fill('x') }],
    [11, { response_format: { type: 'json_schema' } }],
  ],
  openai: [
    [4, { max_tokens: 1_048_576 }],
    [12, history(call('a'.repeat(41)), answer('a'.repeat(41)))],
    [12, { tools: Array.from({ length: 129 }, (_, n) => fn(`f${n}`)) }],
    [22, { model: 'gpt-6-sol', max_tokens: undefined, tools: [fn()] }],
    [22, { model: 'gpt-5.1' }],
    [23, { model: 'gemini-3.8-flash', ...history(call(), answer()) }],
    [24, { model: 'mistral-large-4', ...history(call(), answer()) }],
    [24, { model: 'mistral-large-4', ...history(call('abcdefghi'), answer('abcdefghi'), user()) }],
    [25, { model: 'kimi-k3', ...history(call(), answer()) }],
  ],
  responses: [
    [20, items({ type: 'function_call', call_id: 'a' })],
    [20, items({ type: 'function_call_output', call_id: 'a' })],
    [20, items(said([{ type: 'input_text', text: 'x' }]))],
    [20, { ...items(), max_output_tokens: 9 }],
    [21, { ...items({ type: 'reasoning', id: 'rs_1' }, said('x')), store: false }],
    [21, items({ type: 'reasoning', id: 'rs_1', encrypted_content: 'edited' }, said('x'))],
    [21, items({ type: 'reasoning', id: 'rs_1' }, user())],
    [21, items(said('x', { id: 'msg_1_after_rs_1' }))],
    [22, { ...items(), model: 'gpt-6-sol', temperature: 0 }],
  ],
  anthropic: [
    [3, { tools: [{ name: 'f', input_schema: { type: 'object', anyOf: [] } }] }],
    [13, history(use(), user())],
    [13, history(user([result()]))],
    [13, history(use(), user([text(), result()]))],
    [14, history(use(), user([result()]), use(), user([result()]))],
    [14, history(use('a:b'), user([result('a:b')]))],
    [14, history(use('a', []), user([result()]))],
    [15, history(user(''))],
    [15, history(user([]))],
    [15, history(use(), user([result('a', { is_error: true, content: [] })]))],
    [15, history(use(), user([result('a', { is_error: true, content: [{ type: 'image', source: {} }] })]))],
    [16, history(said([thought({ signature: undefined }), text()]), user())],
    [16, history(said([thought({ thinking: 'edited' }), text()]), user())],
    [16, history(said([{ type: 'redacted_thinking', data: 'edited' }, text()]), user())],
    [16, history(said([thought()]), user())],
    [16, { system: 'changed', ...history(said([thought(), text()]), user()) }],
    [17, history(user(Array(5).fill(marked())))],
    [17, history(user([marked(), marked('1h')]))],
    [17, history(use(), user([result('a', { content: [marked()] })]))],
    [18, { stream_options: {} }],
    [18, history(user([text({ extra: 1 })]))],
    [18, dropBlock],
    [19, { model: 'claude-opus-4-7', thinking: { type: 'enabled', budget_tokens: 1024 } }],
    [19, { model: 'claude-opus-4-5', thinking: { type: 'enabled', budget_tokens: 2000 } }],
    [19, { temperature: 0 }],
    [19, { max_tokens: 128_001 }],
    [19, { model: 'claude-fable-5', thinking: { type: 'disabled' } }],
    [19, { model: 'claude-opus-4-6', output_config: { effort: 'xhigh' } }],
    [19, history(said('x'))],
    [19, { thinking: { type: 'disabled' } }],
    [19, { tool_choice: { type: 'any' } }],
  ],
}

describe.each(Object.entries(BROKEN))('the rules of %s', (protocol, cases) => {
  it.each(cases)('rule %i refuses %j', (rule, fields) => {
    const request = Object.fromEntries(
      Object.entries({ ...BASE, ...fields }).filter(([, value]) => value !== undefined),
    )
    expect(checkRequest(protocol, request).map((violation) => violation.rule)).toEqual([rule])
  })
})

it.each([
  ['deepseek', { tools: [fn()], thinking: { type: 'disabled' }, ...history(call(), answer()) }],
  ['anthropic', history(said([thought(), text()]), user([marked('1h'), marked()]))],
  ['anthropic', { ...dropBlock, system: 'changed', ...history(said([thought(), text()]), user()) }],
  ['anthropic', { model: 'claude-sonnet-4-20250514', temperature: 0, ...history(said('x')) }],
])('%s accepts %j', (protocol, fields) => {
  const headers = { 'anthropic-beta': 'thinking-binding-controls-2026-08-01' }
  expect(checkRequest(protocol, { ...BASE, ...fields }, { headers })).toEqual([])
})

it('tells a request that grew from one that changed', () => {
  const first = { system: 's', messages: [user([marked()])] }
  expect(extendsRequest(first, { system: 's', messages: [user([text()]), said('x')] })).toBe(true)
  expect(extendsRequest(first, { ...first, system: 't' })).toBe(false)
  expect(extendsRequest(first, { ...first, messages: [] })).toBe(false)
})

it('answers 400 to a broken request, and uses up its script only for replies', async () => {
  const fault = ({ number }) => (number === 3 ? { status: 503 } : undefined)
  const server = await startStrictServer({ script: [{ text: 'a' }], fault, contextWindow: 3000 })
  onTestFinished(server.close)
  const statuses = []
  for (const fields of [history(answer()), { max_tokens: 3000 }, {}, {}]) {
    const body = JSON.stringify({ ...BASE, ...fields })
    statuses.push((await fetch(`${server.url}/chat/completions`, { method: 'POST', body })).status)
  }
  expect(statuses).toEqual([400, 400, 503, 200])
  expect(server.requests.map(({ overflowed }) => overflowed)).toEqual([false, true, false, false])
  expect(server.violations().map(({ rule }) => rule)).toEqual([6])
})
