import { createTextMessage } from '@dsh-keel/dsh-llm'
import { defineTool } from '@dsh-keel/dsh-tools'
import { expect, it } from 'vitest'
import { start } from '../../../test/app.ts'
import { PiAiAdapter } from '../src/pi-ai/index.ts'

const MODEL = { id: 'm', name: 'M', api: 'a', provider: 'p', reasoning: true, input: ['text'], contextWindow: 99_000 }
const usage = { input: 5, output: 2, cacheRead: 1, cacheWrite: 0 }
const done = (...content) => ({ type: 'done', reason: 'stop', message: { content, usage } })

/** Serves `mine` with a provider that sends each list of events in turn. */
async function startWith(...replies) {
  const requests = []
  const piProvider = {
    getModels: () => [MODEL],
    async *streamSimple(_model, context, options) {
      requests.push({ ...context, ...options })
      yield* replies.shift()
    },
  }
  const adapter = new PiAiAdapter({
    profiles: () => new Map([['mine', { piProvider }]]),
    resolveApiKey: async () => 'key',
  })
  const echo = defineTool({
    name: 'echo',
    description: 'Repeats a word.',
    parameters: { word: { type: 'string' } },
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    execute: ({ word }) => word,
  })
  const apply = (ctx) => void (ctx.llm.registerAdapter(['mine'], adapter), ctx.tools.register(echo))
  const app = await start({
    config: { 'agent-default-model': { provider: 'mine', model: 'm' } },
    plugins: [{ inject: ['llm', 'tools'], apply }],
  })
  return { app, requests }
}

it('runs a tool call, and sends the reasoning back with its signature', async () => {
  const thinking = { type: 'thinking', thinking: 'Hm.', thinkingSignature: 'sealed' }
  const call = { type: 'toolCall', id: 'call_1', name: 'echo', arguments: { word: 'hi' } }
  const { app, requests } = await startWith(
    [
      { type: 'thinking_start', contentIndex: 0 },
      { type: 'thinking_delta', contentIndex: 0, delta: 'Hm' },
      { type: 'toolcall_start', contentIndex: 1 },
      done(thinking, call),
    ],
    [done({ type: 'text', text: 'Said.' })],
  )
  await app.run('Say hi')
  expect(requests[1]).toMatchObject({ apiKey: 'key', tools: [{ name: 'echo' }] })
  expect(requests[1].messages.slice(-2)).toMatchObject([
    { role: 'assistant', provider: 'p', model: 'm', content: [thinking, call] },
    { role: 'toolResult', toolCallId: 'call_1', content: [{ type: 'text', text: 'hi' }], isError: false },
  ])
  expect(app.agent.session.latest('assistant/message').data).toMatchObject({
    message: { content: [{ type: 'text', text: 'Said.' }] },
    usage: { inputTokens: 5, outputTokens: 2, cacheReadTokens: 1 },
  })
})

it.each([
  ['429 Slow down', 'RATE_LIMIT'],
  ['401 Who are you?', 'AUTH'],
  ['No API key for provider: p', 'MISSING_CREDENTIAL'],
  ['fetch failed', 'TRANSPORT'],
])('gives the failure "%s" the code %s', async (errorMessage, code) => {
  const { app } = await startWith([{ type: 'error', reason: 'error', error: { errorMessage } }])
  const { finish } = await app.ctx.llm.attempt({ provider: 'mine', model: 'm', messages: [createTextMessage('a')] })
  expect(finish.failure).toMatchObject({ message: errorMessage, code })
})
