import { callTool, failWith, reply, say, toolCall } from '@dsh-keel/dsh-testkit'
import { expect, it } from 'vitest'
import { start, tool, transcript } from '../../../test/app.ts'

const echo = tool('echo', (args) => JSON.stringify(args))
const delta = (fields) => ({ type: 'tool-call-delta', index: 0, argumentsDelta: '', ...fields })

async function runOnce(first) {
  const app = await start({ model: [first, say('done')], plugins: [echo] })
  const { reason } = await app.run('go')
  return { app, reason, history: transcript({ messages: app.agent.session.deriveMessages() }) }
}

it('keeps the first non-empty id and name, and reads bare deltas with no finish as a stop', async () => {
  const { history } = await runOnce([
    delta({ id: 'c', name: 'echo', argumentsDelta: '{' }),
    delta({ id: '', name: null, argumentsDelta: '}' }),
  ])
  expect(history).toEqual(['user: go', 'assistant: c=echo({})', 'user: c->{}', 'assistant: done'])
})

it('gives calls with missing or shared ids their own, and a nameless call an error', async () => {
  const { app } = await runOnce(
    reply([toolCall('echo'), toolCall('echo', {}, 'x'), toolCall('echo', {}, 'x'), toolCall('', {}, 'y')]),
  )
  const calls = app.model.requests[1].messages[1].content.map(({ id }) => id)
  expect(calls).toEqual(['call_1_1_1', 'x', 'call_1_1_3', 'y'])
  expect(app.results().map(({ callId, code }) => [callId, code])).toEqual(
    calls.map((id) => [id, id === 'y' ? 'UNKNOWN_TOOL' : undefined]),
  )
})

it.each([
  ['{"a":', 'not valid JSON'],
  ['[1]', 'must be a JSON object, not an array'],
  ['null', 'must be a JSON object, not null'],
  ['', '{}'],
])('answers the arguments %j, and sends an object back', async (args, result) => {
  const { app, history } = await runOnce(callTool('echo', args, 'c'))
  expect([history[1], app.events('tool/call')[0].data.arguments]).toEqual(['assistant: c=echo({})', args])
  expect(app.results()[0].text).toContain(result)
})

it.each([
  ['stops inside a block', callTool('echo').slice(0, 2), 'TRANSPORT'],
  ['yields nothing', [], 'EMPTY_RESPONSE'],
  ['keeps failing', failWith('SERVER'), 'SERVER'],
])('retries five times, runs nothing and fails when the stream %s', async (_name, chunks, code) => {
  const app = await start({ model: () => chunks, plugins: [echo] })
  expect((await app.run('go')).reason).toMatchObject({ kind: 'error', error: { code } })
  expect([app.events('assistant/attempt').length, app.events('llm/retry').length, app.results()]).toEqual([6, 5, []])
})

it('recovers within the step, with nothing of the failed attempt in the history', async () => {
  const { app, history } = await runOnce(say('cut').slice(0, 2))
  expect([history, app.events('step/start').length]).toEqual([['user: go', 'assistant: done'], 1])
})

it('drops a call that the output limit cut', async () => {
  const cut = reply([{ type: 'text', text: 'I will' }, toolCall('echo', '{"a":')], { finish: { kind: 'max-tokens' } })
  const { reason, history } = await runOnce(cut)
  expect([reason, history]).toEqual([{ kind: 'max-tokens' }, ['user: go', 'assistant: I will']])
})

it('logs only well-formed strings', async () => {
  const { app } = await runOnce(
    reply([{ type: 'text', text: 'a\ud83d' }, toolCall('echo', '{"a":"\\ud83d"}', 'c\udc00')]),
  )
  expect(JSON.stringify(app.agent.session.events)).not.toMatch(/(?<!\\)\\ud[89a-f]/)
  expect(app.results()).toEqual([{ callId: 'c\ufffd', text: '{"a":"\ufffd"}' }])
})

it.each([[[null]], [[{ type: 'finish', reason: 'stop' }]]])('explains a malformed chunk: %j', async (chunks) => {
  expect((await runOnce(chunks)).reason.error).toMatchObject({ code: 'INVALID_STREAM' })
})

it('lets a listener fall back to another model after a failure', async () => {
  const app = await start({ model: [failWith('QUOTA'), say('ok')] })
  app.ctx.on(
    'agent/request-error',
    ({ agent }) => (agent.selectModel({ provider: 'scripted', model: 'spare' }), { kind: 'retry' }),
  )
  await app.run('go')
  expect(app.events('request/context').map(({ data }) => data.model)).toEqual(['scripted', 'spare'])
})
