import { json } from 'node:stream/consumers'
import { expect, it } from 'vitest'
import { start, tool } from '../../../test/app.ts'
import { listen, sse } from '../../llm-http/test/support.ts'
import * as cloud from '../src/index.ts'
import { frames, giveKeys } from './support.ts'

/** An agent whose cloud is a loopback server. */
async function run(provider: string, model: string, replies: (string | Buffer | number)[], reasoningEffort = 'high') {
  const requests = []
  const { url } = await listen(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await json(request) })
    const reply = replies[requests.length - 1]
    if (typeof reply !== 'number') return response.end(reply)
    response.writeHead(reply).end(JSON.stringify({ message: 'Input is too long for requested model.' }))
  })
  giveKeys()
  const config = {
    bedrock: { region: 'us-east-1', baseURL: url },
    vertex: { baseURL: url },
    retryPolicy: { maxRetries: 0 },
  }
  const app = await start({
    config: { 'agent-default-model': { provider, model, reasoningEffort } },
    plugins: [[cloud, config], tool('work', () => 'worked')],
  })
  return { app, requests, outcome: await app.run('go') }
}

const CLAUDE = 'us.anthropic.claude-opus-5-5'
const delta = (contentBlockIndex: number, piece: object) => ['contentBlockDelta', { contentBlockIndex, delta: piece }]
const stop = (contentBlockIndex: number) => ['contentBlockStop', { contentBlockIndex }]
const end = (stopReason: string) => [
  ['messageStop', { stopReason }],
  ['metadata', { usage: { inputTokens: 5, outputTokens: 7, totalTokens: 32, cacheReadInputTokens: 20 } }],
]
const call = [
  delta(0, { reasoningContent: { text: 'hm' } }),
  delta(0, { reasoningContent: { signature: 'signed' } }),
  stop(0),
  ['contentBlockStart', { contentBlockIndex: 1, start: { toolUse: { toolUseId: 't1', name: 'work' } } }],
  delta(1, { toolUse: { input: '{}' } }),
  stop(1),
]

it('runs a signed, cached tool loop on Bedrock', async () => {
  const replies = [frames(...call, ...end('tool_use')), frames(delta(0, { text: 'done' }), stop(0), ...end('end_turn'))]
  const { app, requests, outcome } = await run('bedrock', CLAUDE, replies)
  expect(outcome).toMatchObject({ text: 'done', reason: { kind: 'completed' } })
  const { url, headers, body } = requests[1]
  expect([url, headers.authorization]).toEqual([
    `/model/${CLAUDE}/converse-stream`,
    expect.stringContaining('Credential=AKIDTEST/'),
  ])
  expect(body.additionalModelRequestFields).toMatchObject({
    thinking: { type: 'adaptive' },
    output_config: { effort: 'high' },
  })
  expect(body.messages.slice(-2).map(({ content }) => content)).toMatchObject([
    [{ reasoningContent: { reasoningText: { text: 'hm', signature: 'signed' } } }, { toolUse: { toolUseId: 't1' } }],
    [{ toolResult: { content: [{ text: 'worked' }] } }, { cachePoint: {} }],
  ])
  expect(app.events('assistant/message')[0].data.usage).toMatchObject({ inputTokens: 5, cacheReadTokens: 20 })
})

it.each([
  ['CONTEXT_WINDOW_EXCEEDED', 400],
  ['RATE_LIMIT', 429],
  ['TRANSPORT', frames(...call)],
  ['PROVIDER_ERROR', frames(...call, ...end('something_new'))],
])('fails with %s on Bedrock, and runs no call', async (code, reply) => {
  const { app, outcome } = await run('bedrock', CLAUDE, [reply])
  expect([outcome.reason.error.code, app.results()]).toEqual([code, []])
})

it("gives Gemini on Vertex AI its call's signature back", async () => {
  const reply = (part: object) =>
    sse({
      candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 5, candidatesTokenCount: 2 },
    })
  const replies = [
    reply({ functionCall: { name: 'work', args: {} }, thoughtSignature: 'signed' }),
    reply({ text: 'done' }),
  ]
  const { requests, outcome } = await run('vertex', 'gemini-3.8-flash', replies)
  expect(outcome).toMatchObject({ text: 'done', reason: { kind: 'completed' } })
  const { headers, body } = requests[1]
  expect([headers['x-goog-api-key'], body.generationConfig.thinkingConfig.thinkingLevel]).toEqual([
    'vertex-key',
    'high',
  ])
  expect(body.contents.at(-2).parts).toMatchObject([{ functionCall: { name: 'work' }, thoughtSignature: 'signed' }])
})
