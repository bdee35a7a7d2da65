import { replyEvents } from '@dsh-keel/dsh-testkit/strict-server'
import { expect } from 'vitest'
import * as cloud from '../../../../packages/llm-cloud/src/index.ts'
import { frames, giveKeys } from '../../../../packages/llm-cloud/test/support.ts'
import { listen, sse } from '../../../../packages/llm-http/test/support.ts'
import { deferred } from '../../../../test/app.ts'
import { it, openPage } from '../browser.ts'
import { openWeb, workspace } from './servers.ts'

const KEY = 'sk-a-key-that-must-not-show'

/** Each stock provider, with one of its models, the start of its variables' names, and the wire that it speaks. */
const PROVIDERS = [
  ['deepseek-official/deepseek-v4-flash', 'DEEPSEEK', 'deepseek'],
  ['anthropic/claude-opus-5-5', 'ANTHROPIC', 'anthropic'],
  ['minimax/MiniMax-M2', 'MINIMAX', 'anthropic'],
  ['openai/gpt-5.2', 'OPENAI', 'responses'],
  ['azure/gpt-5.2', 'AZURE_OPENAI', 'responses'],
  ['xai/grok-4.3', 'XAI', 'responses'],
  ['openrouter/anthropic/claude-opus-5-5', 'OPENROUTER', 'openai'],
  ['gemini/gemini-2.5-pro', 'GEMINI', 'openai'],
  ['mistral/mistral-large-latest', 'MISTRAL', 'openai'],
  ['groq/any', 'GROQ', 'openai'],
  ['kimi/kimi-k2', 'MOONSHOT', 'openai'],
  ['qwen/any', 'DASHSCOPE', 'openai'],
  ['zai/any', 'ZAI', 'openai'],
  ['together/any', 'TOGETHER', 'openai'],
  ['lmstudio/any', 'LMSTUDIO', 'openai'],
  ['ollama/any', 'OLLAMA', 'openai'],
  ['vllm/any', 'VLLM', 'openai'],
  ['llama.cpp/any', 'LLAMA', 'openai'],
]

/** Streams "Before. " and then, once `rest` resolves, "Afterward", with known usage. */
function inTwoParts({ protocol, body, number }, rest) {
  const context = { protocol, request: body, number, promptTokens: 1200, cachedTokens: 900 }
  const pieces = replyEvents({ reasoning: 'Pondering', text: 'Before.  Afterward' }, context).map((event) =>
    typeof event === 'string'
      ? `data: ${event}\n\n`
      : `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
  )
  const cut = pieces.findIndex((piece) => piece.includes('Afterward'))
  return {
    async raw(response) {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(pieces.slice(0, cut).join(''))
      await rest
      response.end(pieces.slice(cut).join(''))
    },
  }
}

it('streams, counts tokens and reports a refused key with every provider', { timeout: 180_000 }, async () => {
  let next
  const { model, serve } = await workspace((request) => next(request))
  const env = Object.fromEntries(
    PROVIDERS.flatMap(([, prefix]) => [
      [`${prefix}_BASE_URL`, model.url],
      [`${prefix}_API_KEY`, KEY],
    ]),
  )
  const { url, origin, api } = await serve([], { env })
  const { page, chat, send, see, button } = await openPage(url)
  await button(/^Model/).waitFor()
  expect((await api('choices')).providers.sort()).toEqual(PROVIDERS.map(([name]) => name.split('/')[0]).sort())

  for (const [name, prefix, wire] of PROVIDERS) {
    const rest = deferred()
    next = (request) => inTwoParts(request, rest.promise)
    await page.goto(`${origin}/#/chat/${(await api('sessions', { text: `Hello ${name}`, model: name })).id}`)
    await see('Before.', chat.locator('.reply[aria-busy=true]'))
    rest.resolve()
    await see('1.2k in (75% cached), 14 out', chat)
    expect(await chat.textContent()).toMatch(/ThoughtPondering.*Before\. +Afterward/)

    next = () => ({ status: 401, message: `Invalid API key: ${KEY}` })
    await send('Again')
    const error = await chat.locator('.banner.bad').textContent()
    expect([model.requests.at(-1).protocol, error], name).toEqual([
      wire,
      expect.stringMatching(new RegExp(`^AUTH: .*(${prefix}_API_KEY|dsh login)`, 's')),
    ])
    expect(error).not.toContain(KEY)
  }
  expect(model.violations()).toEqual([])
})

it('does the same on Bedrock and Vertex AI', async () => {
  const bedrockText = (text) => ['contentBlockDelta', { contentBlockIndex: 0, delta: { text } }]
  const vertexText = (text, rest) => ({ content: { role: 'model', parts: [{ text }] }, ...rest })
  const streams = {
    'bedrock/us.anthropic.claude-opus-5-5': [
      frames(bedrockText('Before. ')),
      frames(
        bedrockText('Afterward'),
        ['contentBlockStop', { contentBlockIndex: 0 }],
        ['messageStop', { stopReason: 'end_turn' }],
        ['metadata', { usage: { inputTokens: 300, outputTokens: 14, totalTokens: 1214, cacheReadInputTokens: 900 } }],
      ),
    ],
    'vertex/gemini-3.8-flash': [
      sse({ candidates: [vertexText('Before. ')] }),
      sse({
        candidates: [vertexText('Afterward', { finishReason: 'STOP' })],
        usageMetadata: { promptTokenCount: 1200, cachedContentTokenCount: 900, candidatesTokenCount: 14 },
      }),
    ],
  }
  let respond
  const { url: baseURL } = await listen((_request, response) => respond(response))
  giveKeys()
  const plugins = [[cloud, { bedrock: { region: 'us-east-1', baseURL }, vertex: { baseURL } }]]
  const { page, chat, send, see, api, origin } = await openWeb({ plugins })

  for (const [model, [head, tail]] of Object.entries(streams)) {
    const rest = deferred()
    respond = (response) => (response.write(head), rest.promise.then(() => response.end(tail)))
    await page.goto(`${origin}/#/chat/${(await api('sessions', { text: 'Hello', model })).id}`)
    await see('Before.', chat.locator('.reply[aria-busy=true]'))
    rest.resolve()
    await see('1.2k in (75% cached), 14 out', chat)
    const refusal = { message: 'Not you', error: { code: 403, message: 'Not you', status: 'PERMISSION_DENIED' } }
    respond = (response) => response.writeHead(403).end(JSON.stringify(refusal))
    await send('Again')
    await see(/^AUTH: .*Not you/, chat)
  }
})

it('says how to sign in when there is no key, and goes on once one is saved', async () => {
  const { dir, model, serve } = await workspace([{ text: 'Signed in.' }])
  const { send, see } = await openPage((await serve([], { env: { DEEPSEEK_BASE_URL: model.url } })).url)
  await send('Hello')
  await see(/MISSING_CREDENTIAL.*dsh login/s)
  await dir.dsh(['login', 'deepseek-official'], { input: `${KEY}\n`, env: { DEEPSEEK_BASE_URL: model.url } })
  await send('Hello again')
  await see('Signed in.')
})
