import Commands from '@dsh-keel/dsh-commands'
import { runTask } from '@dsh-keel/dsh-agent'
import { createTextMessage, estimateTokens, textOf } from '@dsh-keel/dsh-llm'
import { Session } from '@dsh-keel/dsh-session'
import { failWith, reply, say, ScriptedModel, toolCall } from '@dsh-keel/dsh-testkit'
import { expect, it } from 'vitest'
import { start, tool, transcript } from '../../../test/app.ts'
import * as compaction from '../src/index.ts'

const sizeOf = ({ system = '', messages }) =>
  messages.reduce((sum, { content }) => sum + estimateTokens(content), estimateTokens(system))

/** A task of `steps` steps of two calls each, on a model that refuses requests over `limit` tokens. */
async function longTask({
  steps = 30,
  resultChars = 400,
  limit = 2000,
  declared = limit,
  summary = () => say('SUMMARY'),
  config,
  persona = '',
}) {
  let step = 0
  const answer = (request) => {
    if (sizeOf(request) > limit) return failWith('CONTEXT_WINDOW_EXCEEDED')
    if (request.purpose === 'compaction') return summary(request)
    return step++ < steps ? reply([toolCall('work', { step }), toolCall('work', { step })]) : say('done')
  }
  const model = new ScriptedModel(answer, { contextWindow: declared })
  const app = await start({
    model,
    config: { 'system-prompt': { persona } },
    plugins: [Commands, [compaction, config], tool('work', () => 'x'.repeat(resultChars))],
  })
  const outcome = await app.run('the task')
  const overflows = model.requests.filter((request) => sizeOf(request) > limit)
  return { app, outcome, overflows, last: model.requests.at(-1) }
}

it('summarises near the window, in the replacement format, and keeps the task', async () => {
  const { app, outcome, overflows, last } = await longTask({})
  expect([outcome.text, overflows]).toEqual(['done', []])
  const { seq, data } = app.events('compaction/start')[0]
  const [, summary, message, end] = app.agent.session.snapshotEvents(seq, seq + 4)
  const { shadowedRange, shadowedSeqs } = summary.data
  expect([summary.type, end.type, end.data]).toEqual(['compaction/summary', 'compaction/end', data])
  expect(message).toMatchObject({
    data: { source: { kind: 'plugin', plugin: 'compact', compactionId: data.compactionId } },
    surfaceOp: { op: 'replace', startSeq: shadowedRange.start, endSeq: shadowedRange.end },
    sourceEventSeqs: [seq, seq + 1, ...shadowedSeqs],
  })
  expect(textOf(last.messages[0].content)).toMatch(/<compacted-summary>\nSUMMARY\n<\/compacted-summary>\n.*\nthe task$/)
  const reloaded = Session.restore(app.agent.session.header, JSON.parse(JSON.stringify(app.agent.session.events)))
  expect(reloaded.deriveMessages()).toEqual(app.agent.session.deriveMessages())
})

it.each([
  ['stop', 'SHORT\n</compacted-summary>'],
  ['max-tokens', 'SHORT\n[The summary was cut off here'],
])('asks for a shorter summary when one is cut off, which then ends with %s', async (kind, expected) => {
  const summary = ({ system }) =>
    system.includes('at most 4 characters')
      ? say('SHORT', { finish: { kind } })
      : say('TOO LONG', { finish: { kind: 'max-tokens' } })
  const { outcome, last } = await longTask({ summary })
  expect([outcome.text, textOf(last.messages[0].content)]).toEqual(['done', expect.stringContaining(expected)])
})

it.each([130, 400, 570, 900])(
  'never cuts between a call and its result (results of %i characters)',
  async (resultChars) => {
    const { app } = await longTask({ resultChars })
    expect(app.events('compaction/summary').length).toBeGreaterThan(0)
    for (const { messages } of app.model.requests) {
      const blocks = messages.flatMap(({ content }) => content)
      expect(blocks.flatMap((block) => block.toolCallId ?? [])).toEqual(blocks.flatMap((block) => block.id ?? []))
    }
  },
)

it('prunes old results, and does not summarise when that is enough', async () => {
  const { app, last } = await longTask({ steps: 5, resultChars: 8000, limit: 20_000 })
  expect(transcript(last).filter((line) => line.includes('was pruned')).length).toBe(
    app.events('compaction/prune').length,
  )
  expect([app.events('compaction/prune').length > 0, app.events('compaction/start')]).toEqual([true, []])
})

it('prunes even the newest result if it alone would fill the window', async () => {
  const { outcome, overflows } = await longTask({ steps: 2, resultChars: 50_000 })
  expect([outcome.text, overflows]).toEqual(['done', []])
})

it('compacts only on an overflow when the window is unknown', async () => {
  const { app, outcome, overflows } = await longTask({ declared: 0 })
  expect([outcome.text, overflows.length > 0]).toEqual(['done', true])
  expect(app.events('compaction/start')).toHaveLength(overflows.length)
})

it('summarises in smaller pieces when the text exceeds the window, and never resends a request', async () => {
  const { app } = await longTask({ limit: Infinity, declared: 0 })
  const asked = []
  app.ctx.on('llm/stream', (request, next) => {
    asked.push(textOf(request.messages[0].content))
    return sizeOf(request) > 1500 ? failWith('CONTEXT_WINDOW_EXCEEDED') : next()
  })
  expect((await app.ctx.commands.execute(app.agent, '/compact')).result.text).toMatch(
    /^Compacted from about \d+ to \d+ tokens\.$/,
  )
  expect([new Set(asked).size, asked.length > 5, asked.at(-1).includes('SUMMARY')]).toEqual([asked.length, true, true])
  expect(app.agent.session.deriveMessages()).toHaveLength(2)
})

it.each([
  ['fails', failWith('AUTH', 'bad key'), 'bad key'],
  ['is empty', say(' '), 'the model returned an empty summary'],
])('keeps the history and the earlier summary when a summary %s', async (_name, bad, error) => {
  let broken = false
  const summary = (request) => {
    broken ||= textOf(request.messages[0].content).includes('<compacted-summary>')
    return broken ? bad : say('FIRST')
  }
  const { app, outcome } = await longTask({ summary })
  expect(outcome.reason.error.code).toBe('CONTEXT_WINDOW_EXCEEDED')
  expect([app.events('compaction/summary').length, app.events('compaction/end').at(-1).data.error]).toEqual([1, error])
  expect(textOf(app.agent.session.deriveMessages()[0].content)).toContain('FIRST')
  expect(app.warnings[0]).toContain(error)
})

it("trusts the provider's count where it is above the estimate", async () => {
  const usage = { inputTokens: 100, cacheReadTokens: 8900, outputTokens: 1 }
  const model = new ScriptedModel((request) => say(request.purpose ? 'SUMMARY' : 'word '.repeat(200), { usage }), {
    contextWindow: 10_000,
  })
  const app = await start({ model, plugins: [compaction] })
  for (const task of ['one', 'two', 'three']) await app.run(task)
  expect(app.events('compaction/summary').length).toBeGreaterThan(0)
})

it('fails honestly when the task alone is too long, and does nothing with auto off', async () => {
  const app = await start({ model: () => failWith('CONTEXT_WINDOW_EXCEEDED'), plugins: [compaction] })
  expect([(await app.run('x'.repeat(9000))).reason.kind, app.model.requests.length]).toEqual(['error', 1])
  expect((await longTask({ config: { auto: false } })).app.events('compaction/start')).toEqual([])
})

/** A model that answers `ok` to whatever fits in 2,000 tokens, and does not say so beforehand. */
const narrow = (request) =>
  sizeOf(request) > 2000 ? failWith('CONTEXT_WINDOW_EXCEEDED') : say(request.purpose ? 'SUMMARY' : 'ok')
const fromPlugin = (text, form) => createTextMessage(text, { kind: 'plugin', plugin: 'test', form })

it('lets a session go on after a message that was too long', async () => {
  const app = await start({ model: narrow, plugins: [compaction] })
  expect([(await app.run('x'.repeat(30_000))).reason.kind, (await app.run('hello')).text]).toEqual(['error', 'ok'])
})

it('summarises attached data that does not fit, and keeps the task as it is', async () => {
  const app = await start({ model: narrow, plugins: [compaction] })
  app.agent.inject(fromPlugin('log '.repeat(9000), 'attachment'))
  expect((await app.run('fix this')).text).toBe('ok')
  expect(transcript(app.model.requests.at(-1))).toEqual([expect.stringContaining('SUMMARY'), 'user: fix this'])
})

it.each([2000, 0])('finishes when the prompt takes most of the window (declared: %i)', async (declared) => {
  const { outcome } = await longTask({ steps: 4, resultChars: 1400, declared, persona: 'word '.repeat(1050) })
  expect(outcome.text).toBe('done')
})

it("restates a subagent's own task, and not the one that it inherited", async () => {
  const app = await start({ model: narrow, plugins: [Commands, compaction] })
  await app.run('the task of the parent')
  await runTask(app.agent, fromPlugin('the task of the child', 'task'))
  await app.ctx.commands.execute(app.agent, '/compact')
  expect(textOf(app.agent.session.deriveMessages()[0].content)).toMatch(/\nthe task of the child$/)
})

it('fits the history to a newly chosen model, with that model and no reasoning', async () => {
  const { app } = await longTask({ limit: 1e6 })
  const small = new ScriptedModel(narrow)
  const reasoning = { efforts: [{ id: 'off' }, { id: 'high' }] }
  small.resolveModel = async () => ({ context: { contextWindow: 2000 }, reasoning })
  app.ctx.llm.registerAdapter(['small'], small)
  app.agent.selectModel({ provider: 'small', model: 'm' })
  expect([(await app.run('go on')).text, app.events('assistant/attempt')]).toEqual(['ok', []])
  expect(small.requests[0]).toMatchObject({ purpose: 'compaction', reasoningEffort: 'off' })
})
