import { Context } from '@deepseek-ai/cordis'
import { createMessage, createTextMessage, textOf } from '@dsh-keel/dsh-llm'
import { expect, it } from 'vitest'
import SessionStore, { expandStream, MAX_EVENT_BYTES, Session, StreamRecorder } from '../src/index.ts'

const APPEND = { surfaceOp: 'append' }
const texts = (session) => session.deriveMessages().map((message) => textOf(message.content))
const replacing = (...seqs) => ({
  surfaceOp: { op: 'replace', startSeq: seqs[0], endSeq: seqs.at(-1) },
  sourceEventSeqs: seqs,
})

function withMessages(...words) {
  const session = Session.create('s')
  const message = createMessage({
    role: 'system',
    content: [{ type: 'text', text: 'rules' }],
    source: { kind: 'plugin', plugin: 'p' },
  })
  session.append('system/message', { turn: 1, step: 1, message }, APPEND)
  for (const word of words) session.append('user/message', createTextMessage(word), APPEND)
  return session
}

it('derives the history through replacements, live and after a reload', () => {
  const session = withMessages('a', 'b', 'c')
  expect(texts(session)).toEqual(['a', 'b', 'c'])
  session.append('user/message', createTextMessage('a+b'), replacing(1, 2))
  session.append('user/message', createTextMessage('d'), APPEND)
  const reloaded = Session.restore(session.header, JSON.parse(JSON.stringify(session.events)))
  for (const each of [session, reloaded]) {
    expect([each.systemPrompt(), texts(each), each.surface.nodes]).toEqual(['rules', ['a+b', 'c', 'd'], [0, 4, 3, 5]])
    expect(Object.isFrozen(each.deriveMessages()[0].content[0])).toBe(true)
    expect(Object.isFrozen(each.events[0].data)).toBe(true)
  }
})

it.each([
  ['a message with no surfaceOp', 'user/message', createTextMessage('x'), undefined, 'without a valid surfaceOp'],
  ['a malformed message', 'user/message', { content: 'x' }, APPEND, 'without a valid message'],
  ['a surfaceOp on another type', 'turn/start', { turn: 1 }, APPEND, 'with a surfaceOp'],
  ['a malformed core event', 'turn/start', null, undefined, 'malformed turn/start'],
  ['a span that is not there', 'user/message', createTextMessage('x'), replacing(2, 1), 'no span of the history'],
  [
    'an uncited replacement',
    'user/message',
    createTextMessage('x'),
    { ...replacing(1, 2), sourceEventSeqs: [1] },
    'does not list',
  ],
  [
    'replacing the system prompt',
    'user/message',
    createTextMessage('x'),
    replacing(0, 1),
    'replaces the system prompt',
  ],
  ['data that is not JSON', 'my/event', { when: new Date() }, undefined, '"data.when" is an instance of Date'],
  ['an event past the size limit', 'my/event', '中'.repeat(MAX_EVENT_BYTES / 3), undefined, 'exceeds the limit'],
])('refuses %s, and stays as it was', (_name, type, data, intent, problem) => {
  const session = withMessages('a', 'b')
  expect(() => session.append(type, data, intent)).toThrow(problem)
  expect([session.seq, texts(session)]).toEqual([3, ['a', 'b']])
})

it("marks a plugin's own event type as ignorable", () => {
  const session = Session.create('s')
  expect(session.append('my/event', { a: 1 })).toEqual({
    type: 'my/event',
    seq: 0,
    time: expect.any(Number),
    data: { a: 1 },
    ignorable: true,
  })
  expect(session.append('turn/start', { turn: 1 })).not.toHaveProperty('ignorable')
})

it('announces a session from creation to disposal, and refuses an append from a listener', async () => {
  const ctx = new Context()
  await ctx.plugin(SessionStore)
  const heard = []
  for (const name of ['created', 'flush', 'disposed']) ctx.on(`session/${name}`, () => void heard.push(name))
  ctx.on('session/event', (session, event) => {
    try {
      session.append('echo', {})
    } catch (error) {
      heard.push(`${event.type} ${error.code}`)
    }
  })
  const fiber = await ctx.plugin({
    inject: ['sessions'],
    apply: (c) => void c.sessions.create('s').append('my/event', {}),
  })
  await fiber.dispose()
  expect(heard).toEqual(['created', 'my/event REENTRANT_APPEND', 'flush', 'disposed'])
  expect(ctx.sessions.list()).toEqual([])
})

it('packs a stream so that it expands to the same text, with no surrogate pair split', () => {
  const recorder = new StreamRecorder()
  for (const [time, text] of [
    [10, 'a\ud83d'],
    [12, '\ude00'],
    [17, 'b'],
  ])
    recorder.push({ type: 'text-delta', index: 0, text }, time)
  recorder.push({ type: 'tool-call-delta', index: 1, id: 'c', name: 'n', argumentsDelta: '{' }, 20)
  recorder.push({ type: 'tool-call-delta', index: 1, id: 'c', argumentsDelta: '}' }, 21)
  expect(recorder.records).toEqual([
    { type: 'text-chunks', time0: 10, index: 0, dt: [2, 5], texts: ['a', '😀', 'b'] },
    { type: 'tool-call-chunks', time0: 20, index: 1, dt: [1], id: 'c', name: 'n', args: ['{', '}'] },
  ])
  const expanded = [...expandStream(recorder.records)].map(({ time, chunk }) => [
    time,
    chunk.text ?? chunk.argumentsDelta,
  ])
  expect(expanded).toEqual([
    [10, 'a'],
    [12, '😀'],
    [17, 'b'],
    [20, '{'],
    [21, '}'],
  ])
})
