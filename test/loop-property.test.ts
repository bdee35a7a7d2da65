import Commands from '@dsh-keel/dsh-commands'
import * as compaction from '@dsh-keel/dsh-compaction'
import { createTextMessage } from '@dsh-keel/dsh-llm'
import { Session } from '@dsh-keel/dsh-session'
import { failWith, mount, reply, say, ScriptedModel, toolCall } from '@dsh-keel/dsh-testkit'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { MODELS, PROTOCOLS, start } from '../packages/llm-http/test/support.ts'
import { tool } from './app.ts'

const interference = {
  steer: (agent) => agent.steer(createTextMessage('steered')),
  cancel: (agent) => agent.cancel({ kind: 'user' }),
}
const bodies = {
  ...interference,
  ok: () => 'fine',
  empty: () => '',
  long: () => '😀'.repeat(2000),
  throws: () => Promise.reject(new Error('')),
  denied: () => 'never runs',
}

const call = fc
  .tuple(
    fc.constantFrom(...Object.keys(bodies), 'unknown.tool', ''),
    fc.constantFrom('{}', '{}', '{}', '', '{"a":', '[1]', '{"a":"\\ud83d"}'),
    fc.constantFrom('', 'same', 'same', 'odd id!', 'x'.repeat(70)),
  )
  .map((parts) => toolCall(...parts))
const words = fc.record({
  type: fc.constantFrom('text', 'reasoning'),
  text: fc.constantFrom('', ' ', 'words', 'a\ud83d'),
})
const move = fc.record({
  blocks: fc.array(fc.oneof({ arbitrary: call, weight: 3 }, { arbitrary: words, weight: 1 }), { maxLength: 4 }),
  twist: fc.constantFrom(
    'none',
    'none',
    'none',
    'steer',
    'cancel',
    'cut',
    'max-tokens',
    'SERVER',
    'AUTH',
    'CONTEXT_WINDOW_EXCEEDED',
  ),
})
const turn = fc.record({
  moves: fc.array(move, { minLength: 1, maxLength: 6 }),
  compact: fc.boolean(),
  summaryFails: fc.boolean(),
})

function* play({ blocks, twist }, agent) {
  const chunks = reply(blocks, twist === 'max-tokens' ? { finish: { kind: twist } } : {})
  const half = Math.floor(chunks.length / 2)
  yield* chunks.slice(0, half)
  interference[twist]?.(agent)
  if (twist === twist.toUpperCase()) yield* failWith(twist)
  else if (twist !== 'cut') yield* chunks.slice(half)
}

/** Plays the turns, and returns every request of the loop, with one more for what the history came to. */
async function requestsOf(turns) {
  let current
  const script = (request) => {
    if (request.purpose) return current.summaryFails ? failWith('AUTH') : say('summary')
    return current.moves.length > 0 ? play(current.moves.shift(), app.agent) : say('done')
  }
  const tools = Object.entries(bodies).map(([name, body]) =>
    tool(name, (_args, { agent }) => body(agent) ?? 'ok', { isConcurrencySafe: () => name.length % 2 === 0 }),
  )
  const app = await mount({
    model: new ScriptedModel(script, { contextWindow: 3000 }),
    plugins: [Commands, compaction, ...tools],
  })
  try {
    app.ctx.tools.guard(({ name }) => (name === 'denied' ? 'no' : undefined))
    for (const each of [...turns, { moves: [] }]) {
      current = { ...each, moves: [...each.moves] }
      await app.run('task')
      if (each.compact) await app.ctx.commands.execute(app.agent, '/compact')
    }
    const { session } = app.agent
    expect(Session.restore(session.header, JSON.parse(JSON.stringify(session.events))).deriveMessages()).toEqual(
      session.deriveMessages(),
    )
    // A retry sends the same history again.
    const steps = app.model.requests.filter(({ purpose }) => !purpose)
    return steps.filter(
      ({ messages }, index) =>
        messages.at(-1) !== steps[index - 1]?.messages.at(-1) || messages.length !== steps[index - 1].messages.length,
    )
  } finally {
    await app.dispose()
  }
}

/** The adapters mend what they are given, so the loop's own promise is checked before they see it. */
function expectEachCallAnswered(messages) {
  let waiting = []
  for (const { content } of messages) {
    if (waiting.length > 0 || content[0]?.type === 'tool-result') expect(content[0].toolCallId).toBe(waiting.shift())
    else waiting = content.flatMap((block) => (block.type === 'tool-call' ? block.id : []))
    expect(new Set(waiting).size).toBe(waiting.length)
  }
  expect(waiting).toEqual([])
}

it('always yields a history that all three providers accept', { timeout: 180_000 }, async () => {
  const { server, ask } = await start('deepseek')
  const property = fc.asyncProperty(fc.array(turn, { minLength: 1, maxLength: 4 }), async (turns) => {
    for (const { messages, system, tools } of await requestsOf(turns)) {
      expectEachCallAnswered(messages)
      const replies = await Promise.all(PROTOCOLS.map((each) => ask({ ...MODELS[each], messages, system, tools })))
      // The server answers 400 to a request that breaks a rule, and the failure names the rule.
      expect(replies.map(({ finish }) => finish)).toEqual(PROTOCOLS.map(() => ({ kind: 'stop' })))
    }
  })
  await fc.assert(property, { seed: 5, numRuns: 25 })
  expect(new Set(server.requests.map(({ protocol }) => protocol))).toEqual(new Set(PROTOCOLS))
})
