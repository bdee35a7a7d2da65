import { createMessage } from '@dsh-keel/dsh-llm'
import { extendsRequest } from '@dsh-keel/dsh-testkit/strict-server'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { assistant, image, PROTOCOLS, result, start, text, tool, user } from './support.ts'

const call = (id: string, name = 'f', json = '{}') => ({ type: 'tool-call', id, name, arguments: json })

const words = fc.constantFrom('', ' ', 'hi', '\ud83d', '😀', '\\ud83d')
const id = fc.constantFrom('', 'a', 'b', 'functions.f:0', 'x'.repeat(80))
const name = fc.constantFrom('', 'f', 'a.b', 'a b', '工具', 'n'.repeat(70))
const json = fc.constantFrom('', '{}', '{"a":', '[1]', 'null', '{"\\ud83d":"\\ude00"}')
const leaf = fc.oneof(
  words.map(text),
  words.map((value) => ({ type: 'reasoning', text: value })),
  fc.constantFrom(image, { type: 'image', attachment: {} }, { type: 'audio' }),
)
const block = fc.oneof(
  leaf,
  fc.tuple(id, name, json).map((args) => call(...args)),
  fc.record({
    type: fc.constant('tool-result'),
    toolCallId: id,
    content: fc.array(leaf, { maxLength: 2 }),
    isError: fc.boolean(),
  }),
)
// Not `createMessage`, which would mend the lone surrogates.
const message = fc
  .record({
    role: fc.constantFrom('user', 'user', 'assistant', 'assistant', 'system'),
    content: fc.array(block, { maxLength: 4 }),
  })
  .map((fields) => Object.freeze({ ...fields, id: 'm', source: { kind: 'user' } }))
const schema = fc.constantFrom(
  {},
  { type: 'array' },
  { anyOf: [{ type: 'object' }] },
  { $ref: '#/a', a: { $ref: '#/a' } },
)
const tools = fc.array(
  fc.tuple(name, schema).map((args) => tool(...args)),
  { maxLength: 3 },
)

describe.each(PROTOCOLS)('a history sent to %s', (protocol) => {
  it('is valid whatever it holds, and the same whether or not its start was sent before', async () => {
    const { ask, sent } = await start(protocol)
    const property = fc.asyncProperty(
      fc.array(message, { maxLength: 10 }),
      tools,
      words,
      fc.nat(10),
      async (messages, tools, system, cut) => {
        for (const some of [messages.slice(0, cut), messages]) {
          expect((await ask({ messages: some, tools, system })).finish).toEqual({ kind: 'stop' })
        }
        const incremental = sent()
        await ask({ messages: structuredClone(messages), tools, system })
        expect(sent()).toEqual(incremental)
      },
    )
    await fc.assert(property, { seed: 7, numRuns: 80 })
  })

  it('keeps its prefix when ids are reused and messages are added', async () => {
    const { ask, sent } = await start(protocol)
    const messages = [user('go')]
    await ask({ messages })
    for (let step = 0; step < 4; step++) {
      const before = sent()
      messages.push(...(step === 2 ? [user('also')] : [assistant([call('a')]), result('a', [text(`${step}`)])]))
      expect((await ask({ messages })).finish.kind).toBe('stop')
      expect(extendsRequest(before, sent())).toBe(true)
    }
  })

  it('offers odd tool names under portable ones, and maps calls back', async () => {
    const script = ({ body }) => ({ calls: body.tools.map((entry) => ({ name: (entry.function ?? entry).name })) })
    const names = ['a.b', 'a b', 'a_b', 'n'.repeat(70)]
    const { content } = await (await start(protocol, { script })).ask({ tools: names.map((each) => tool(each)) })
    expect(content.map((each) => each.name)).toEqual(names)
  })
})

it('reads an earlier message only once, unless it is not frozen or the history was replaced', async () => {
  const { ask, sent } = await start('deepseek')
  let reads = 0
  const counted = Object.freeze(
    Object.defineProperty({ ...user('') }, 'content', { get: () => (reads++, [text('go')]) }),
  )
  const messages = [counted, assistant([text('a')]), user('b'), assistant([text('c')]), user('d')]
  await ask({ messages: messages.slice(0, 3) })
  const firstReads = reads
  await ask({ messages })
  expect(reads).toBe(firstReads)

  const loose = { ...user('one') }
  await ask({ messages: messages.with(2, loose) })
  loose.content = [text('two')]
  await ask({ messages: messages.with(2, loose) })
  expect(sent().messages.map(({ content }) => content)).toEqual(['go', 'a', 'two', 'c', 'd'])
})

it('puts results first, then their images, then the rest, and loses nothing', async () => {
  const { ask, sent } = await start('deepseek')
  const messages = [
    createMessage({ role: 'system', content: [text('two')], source: { kind: 'user' } }),
    user('go'),
    assistant([call('a'), call('b', 'f', ''), call('c')]),
    user('wait'),
    result('b', []),
    result('a', [text('seen'), image]),
    result('z', [text('stray')]),
  ]
  await ask({ messages, system: 'one' })
  const toolCalls = ['a', 'b', 'c'].map((each) => ({
    id: each,
    type: 'function',
    function: { name: 'f', arguments: '{}' },
  }))
  const picture = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } }
  expect(sent().messages).toEqual([
    { role: 'system', content: 'one\n\ntwo' },
    { role: 'user', content: 'go' },
    { role: 'assistant', content: '', reasoning_content: '', tool_calls: toolCalls },
    { role: 'tool', tool_call_id: 'a', content: 'seen' },
    { role: 'tool', tool_call_id: 'b', content: '(no output)' },
    { role: 'tool', tool_call_id: 'c', content: expect.stringContaining('outcome is unknown') },
    { role: 'user', content: [text('Images from tool call a:'), picture] },
    { role: 'user', content: 'wait' },
    { role: 'user', content: '[The result of an earlier tool call]\nstray' },
  ])
})

it('merges the alternatives at the root of a schema', async () => {
  const { ask, sent } = await start('anthropic')
  const $defs = { Add: { properties: { op: { const: 'add' }, n: { type: 'number' } }, required: ['op', 'n'] } }
  const oneOf = [{ $ref: '#/$defs/Add' }, { properties: { op: { const: 'list' } }, required: ['op'] }]
  await ask({ tools: [tool('f', { $defs, oneOf })] })
  const properties = { op: { anyOf: [{ const: 'add' }, { const: 'list' }] }, n: { type: 'number' } }
  expect(sent().tools[0].input_schema).toEqual({ $defs, type: 'object', properties, required: ['op'] })
})
