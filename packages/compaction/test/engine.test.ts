import Commands from '@dsh-keel/dsh-commands'
import { callTool, say, ScriptedModel } from '@dsh-keel/dsh-testkit'
import { expect, it } from 'vitest'
import { start, tool, transcript } from '../../../test/app.ts'
import { CompactionEngine, isCompactCheckpointSource } from '../src/engine.ts'
import Compaction from '../src/index.ts'
import TokenMeter from '../src/token-meter.ts'

it('summarises a region, and refuses one that parts a call from its result', async () => {
  const model = [callTool('work', {}), say('one'), say('SUMMARY'), say('two')]
  const app = await start({ model, plugins: [Compaction, TokenMeter, tool('work', () => 'x'.repeat(900))] })
  await app.run('first')
  const { session } = app.agent
  const before = app.ctx.tokenMeter.measure(session)
  const [task, call, result] = before.nodes.map(({ seq }) => seq)
  expect(before.surfaceTokens).toBe(before.nodes.reduce((sum, { tokens }) => sum + tokens, 0))
  await expect(app.ctx.compaction.compactRegion(task, call, app.agent)).rejects.toThrow('part a tool call')

  const done = await app.ctx.compaction.compactRegion(call, result, app.agent)
  expect(done).toMatchObject({ shadowedSeqs: [call, result], summary: [{ type: 'text', text: 'SUMMARY' }] })
  expect(session.eventAt(done.endSeq).type).toBe('compaction/end')
  expect(app.ctx.tokenMeter.measure(session).totalTokens).toBeLessThan(before.totalTokens)
  await app.run('second')
  const request = app.model.requests.at(-1)
  expect(transcript(request)).toEqual([
    'user: first',
    expect.stringContaining('SUMMARY'),
    'assistant: one',
    'user: second',
  ])
  expect(isCompactCheckpointSource(request.messages[1].source)).toBe(true)
})

it("compacts by the size that a plugin's meter gives", async () => {
  let totalTokens = 0
  const meter = { name: 'meter', apply: (ctx) => void ctx.provide('tokenMeter', { measure: () => ({ totalTokens }) }) }
  const answer = ({ purpose }) => say(purpose ? 'SUMMARY' : 'word '.repeat(800))
  const app = await start({ model: new ScriptedModel(answer, { contextWindow: 10_000 }), plugins: [Compaction, meter] })
  for (const task of ['a', 'b', 'c']) await app.run(task)
  expect(app.events('compaction/summary')).toEqual([])
  totalTokens = 9000
  await app.run('d')
  expect(app.events('compaction/summary')).toHaveLength(1)
})

it("serves /compact with a plugin's engine", async () => {
  const asked = []
  class Own extends CompactionEngine {
    compactNow = async (agent) => (asked.push(agent), null)
  }
  const app = await start({ plugins: [Commands, Own] })
  await app.ctx.commands.execute(app.agent, '/compact', [], new AbortController().signal)
  expect(asked).toEqual([app.agent])
})
