import { setImmediate as tick } from 'node:timers/promises'
import { describe, expect, it } from 'vitest'
import { delta, sse, start, text } from './support.ts'

const read = async (reply: object) => (await start('openai', { script: [reply] })).ask()
const body = (content: string) => ({ raw: (response) => response.end(content) })
const piece = (index, id, name, json) => ({ index, id, function: { name, arguments: json } })
const hi = delta({ content: 'hi' })
const stop = delta({}, 'stop')
const _ = undefined

describe('tool-call deltas', () => {
  it.each([
    ['interleaved', [piece(0, 'a', 'f', '{"n"'), piece(1, 'b', 'g', '{'), piece(0, _, _, ':1}'), piece(1, _, _, '}')]],
    ['with no index', [piece(_, 'a', 'f', '{"n"'), piece(_, _, _, ':1}'), piece(_, 'b', 'g', '{}')]],
    ['with index always 0', [piece(0, 'a', 'f', '{"n":1}'), piece(0, 'b', 'g', '{'), piece(0, _, _, '}')]],
    [
      'with blank later fields',
      [piece(0, 'a', 'f', ''), piece(0, '', null, '{"n":1}'), piece(1, 'b', 'g', '{'), piece(1, null, '', '}')],
    ],
    [
      'that repeat id and name',
      [piece(0, 'a', 'f', '{"n"'), piece(0, 'a', 'f', ':1}'), piece(0, 'a', 'f', ''), piece(1, 'b', 'g', '{}')],
    ],
    ['with a late id', [piece(0, _, 'f', '{"n"'), piece(0, 'a', _, ':1}'), piece(1, 'b', 'g', '{}')]],
    ['with arguments as objects', [piece(0, 'a', 'f', { n: 1 }), piece(1, 'b', 'g', {})]],
  ])('%s', async (_name, pieces) => {
    const { content, finish } = await read({ events: [...pieces.map((each) => delta({ tool_calls: [each] })), stop] })
    expect(content).toEqual([
      { type: 'tool-call', id: 'a', name: 'f', arguments: '{"n":1}' },
      { type: 'tool-call', id: 'b', name: 'g', arguments: '{}' },
    ])
    expect(finish.kind).toBe('tool-calls')
  })

  it('with neither ids nor a useful index', async () => {
    const { content } = await read({
      events: [delta({ tool_calls: [piece(0, _, 'f', '{}'), piece(0, _, 'g', '{}')] }), stop],
    })
    expect(content.map(({ name }) => name)).toEqual(['f', 'g'])
    expect(content[0].id).not.toBe(content[1].id)
  })
})

describe('a reply', () => {
  it.each([
    ['with no [DONE]', { events: [hi, stop] }],
    ['with [DONE] and no finish reason', { events: [hi, '[DONE]'] }],
    ['with a BOM, CRLF and no last blank line', body(`\uFEFF${sse(hi, stop).trimEnd().replaceAll('\n', '\r\n')}`)],
    [
      'as one JSON body',
      body(`\n\n${JSON.stringify({ choices: [{ message: { content: 'hi' }, finish_reason: 'stop' }] })}`),
    ],
    ['whose connection drops after the finish', { raw: (r) => r.write(sse(hi, stop), () => r.destroy()) }],
    ['whose connection stays open after [DONE]', { raw: (r) => r.write(`${sse(hi, stop)}data: [DONE]\n\n`) }],
  ])('is read %s', async (_name, reply) => {
    expect(await read(reply)).toMatchObject({ content: [text('hi')], finish: { kind: 'stop' } })
  })

  it('is read byte by byte', async () => {
    const raw = async (response) => {
      for (const byte of Buffer.from(sse(delta({ content: '你😀' }, 'stop'))))
        await tick(response.write(Buffer.of(byte)))
      response.end()
    }
    expect((await read({ raw })).content).toEqual([text('你😀')])
  })

  it('keeps the last usage, without cached tokens in the input', async () => {
    const details = { prompt_tokens_details: { cached_tokens: 6 }, completion_tokens_details: { reasoning_tokens: 2 } }
    const late = { choices: [], usage: { prompt_tokens: 10, completion_tokens: 5, ...details } }
    const { usage } = await read({ events: [hi, { ...stop, usage: { prompt_tokens: 1 } }, late, { usage: null }] })
    expect(usage).toEqual({ inputTokens: 4, outputTokens: 5, cacheReadTokens: 6, reasoningTokens: 2 })
  })

  it.each([
    ['TRANSPORT', [hi]],
    ['TRANSPORT', []],
    ['TRANSPORT', [hi, '{"choi', stop]],
    ['TRANSPORT', [delta({ tool_calls: [piece(0, 'a', 'f', '{"n"')] }), '[DONE]']],
    ['SERVER', [hi, delta({}, 'error')]],
    ['SERVER', [hi, delta({}, 'insufficient_system_resource')]],
    ['SERVER', [hi, delta({}, 'aborted')]],
    ['SERVER', [hi, { error: 'boom' }]],
    ['RATE_LIMIT', [hi, { error: { code: 429, message: 'slow down' } }]],
    ['INVALID_REQUEST', [{ error: { code: 400, message: 'no' } }]],
    ['CONTENT_FILTER', [hi, delta({}, 'content_filter')]],
  ])('fails with %s on %j', async (code, events) => {
    expect((await read({ events })).finish.failure.code).toBe(code)
  })
})
