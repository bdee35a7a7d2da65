import assert from 'node:assert/strict'
import { deepFreeze, untilAborted } from '@dsh-keel/dsh-common'
import {
  CallId,
  createAssistantMessage,
  createTextMessage,
  createToolResultMessage,
  textOf,
  type ContentBlock,
  type FinishReason,
  type GenerateOptions,
  type Message,
  type StreamChunk,
} from '@dsh-keel/dsh-llm'
import { mount, type PluginEntry, type TestApp } from '../mount.ts'
import { startStrictServer } from '../strict-server/server.ts'
import type { ContractCase } from './case.ts'
import { assertWellFormed } from './stream-rules.ts'

/** What the provider behind the adapter does with every request of one case. */
export type Scenario =
  | { readonly kind: 'reply'; readonly text?: string; readonly calls?: readonly { name: string; arguments: object }[] }
  | { readonly kind: 'refuse'; readonly status: number }
  /** The connection drops halfway through the reply. */
  | { readonly kind: 'cut'; readonly text: string }
  /** The request is accepted and never answered. */
  | { readonly kind: 'silence' }

export interface FakeProvider {
  readonly url: string
  /** One item for each request so far. Without it, hidden retries go unnoticed. */
  readonly requests?: readonly unknown[]
  close(): Promise<void> | void
}

export interface AdapterContractOptions {
  readonly provider: string
  readonly model: string
  /** Plugins that register the adapter, pointed at `url`. An adapter with no server acts out `scenario` itself. */
  plugins(url: string, scenario: Scenario): readonly PluginEntry[]
  /** By default the strict server, which speaks the DeepSeek, OpenAI and Anthropic protocols. */
  serve?(scenario: Scenario): FakeProvider | Promise<FakeProvider>
  /** For each case. 10 s by default. */
  readonly timeoutMs?: number
}

interface Outcome {
  readonly chunks: StreamChunk[]
  readonly blocks: ContentBlock[]
  readonly finish: FinishReason | undefined
}

interface Bench {
  readonly app: TestApp
  readonly server: FakeProvider
  ask(request?: Partial<GenerateOptions>): Promise<Outcome>
}

const TEXT = 'A "quoted" line,\nthen 中文 and 🚢.'
const CALLS = ['甲 "one"', 'two'].map((word) => ({ name: 'look_up', arguments: { word } }))
const TOOLS = [
  {
    name: 'look_up',
    description: 'Look up a word.',
    parameters: { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] },
  },
]
const RETRIED = ['RATE_LIMIT', 'SERVER', 'TIMEOUT', 'TRANSPORT', 'EMPTY_RESPONSE']
const REFUSALS = { 400: 'INVALID_REQUEST', 401: 'AUTH', 429: 'RATE_LIMIT', 500: 'SERVER' }
const ABORT_AFTER_MS = 200

/** What the agent loop relies on in a model adapter. Requests are frozen, as the loop's are. */
export function adapterContract(options: AdapterContractOptions): ContractCase[] {
  const { provider, model } = options
  const given = (name: string, scenario: Scenario, check: (bench: Bench) => Promise<void>): ContractCase => ({
    name,
    run: () => runCase(options, scenario, check),
  })
  return [
    given('describes its provider and model', { kind: 'reply', text: TEXT }, async ({ app: { ctx } }) => {
      assert.ok(
        ctx.llm.listProviders().some(({ id }) => id === provider),
        `No adapter serves "${provider}".`,
      )
      const info = await ctx.llm.resolveModelInfo(provider, model)
      assert.deepEqual([info.provider, info.id], [provider, model])
      assert.ok((info.context?.contextWindow ?? 1) > 0, 'A context window is above 0.')
    }),
    given('streams text as well-formed blocks', { kind: 'reply', text: TEXT }, async ({ ask }) => {
      assert.equal(textOf(succeeded(await ask(), 'stop')), TEXT)
    }),
    given('streams tool calls in order, with distinct ids', { kind: 'reply', calls: CALLS }, async ({ ask }) => {
      const calls = succeeded(await ask(), 'tool-calls').filter((block) => block.type === 'tool-call')
      assert.deepEqual(
        calls.map(({ name, arguments: text }) => ({ name, arguments: JSON.parse(text) })),
        CALLS,
      )
      assert.equal(new Set(calls.map(({ id }) => id).filter(Boolean)).size, CALLS.length, 'Each call has its own id.')
    }),
    given("sends a history with another model's call", { kind: 'reply', text: TEXT }, async ({ ask }) => {
      succeeded(await ask({ messages: foreignHistory() }), 'stop')
    }),
    ...Object.entries(REFUSALS).map(([status, code]) =>
      given(`reports ${status} as ${code}, in one attempt`, { kind: 'refuse', status: +status }, async (bench) => {
        assert.equal(failureCode(await bench.ask()), code)
        assert.equal(bench.server.requests?.length ?? 1, 1, 'The harness retries, so an adapter must not.')
      }),
    ),
    given('reports a cut stream as a failure that is retried', { kind: 'cut', text: TEXT }, async ({ ask }) => {
      const code = failureCode(await ask())
      assert.ok(RETRIED.includes(code), `The code must be one of ${RETRIED.join(', ')}, not ${code}.`)
    }),
    given('stops when its signal aborts', { kind: 'silence' }, async ({ ask }) => {
      const controller = new AbortController()
      setTimeout(() => controller.abort(), ABORT_AFTER_MS)
      assert.equal((await ask({ signal: controller.signal })).finish?.kind, 'aborted')
    }),
  ]
}

async function runCase(
  { provider, model, plugins, serve = serveStrictly, timeoutMs = 10_000 }: AdapterContractOptions,
  scenario: Scenario,
  check: (bench: Bench) => Promise<void>,
): Promise<void> {
  const server = await serve(scenario)
  const late = new AbortController()
  const timer = setTimeout(() => late.abort(new Error(`The adapter did not finish in ${timeoutMs} ms.`)), timeoutMs)
  let app: TestApp | undefined
  try {
    app = await untilAborted(mount({ plugins: plugins(server.url, scenario) }), late.signal)
    const { llm } = app.ctx
    const ask = async ({ signal = late.signal, ...rest }: Partial<GenerateOptions> = {}): Promise<Outcome> => {
      const messages = [createTextMessage('Hello.')]
      const request = deepFreeze({ provider, model, system: 'Be brief.', tools: TOOLS, messages, ...rest })
      const chunks: StreamChunk[] = []
      for await (const chunk of llm.stream(Object.freeze({ ...request, signal }))) chunks.push(chunk)
      const blocks = chunks.flatMap((chunk) => (chunk.type === 'block-end' ? [chunk.block] : []))
      return { chunks, blocks, finish: chunks.findLast((chunk) => chunk.type === 'finish')?.reason }
    }
    await untilAborted(check({ app, server, ask }), late.signal)
  } finally {
    clearTimeout(timer)
    await server.close()
    await app?.dispose()
  }
}

function serveStrictly(scenario: Scenario): Promise<FakeProvider> {
  return startStrictServer({
    script: () => {
      if (scenario.kind === 'silence') return { raw: () => {} }
      return scenario.kind === 'cut' ? { text: scenario.text, cut: true } : scenario
    },
  })
}

function succeeded({ chunks, blocks, finish }: Outcome, kind: FinishReason['kind']): ContentBlock[] {
  assert.deepEqual(finish, { kind }, `The stream must finish with "${kind}", not ${JSON.stringify(finish)}.`)
  assertWellFormed(chunks)
  return blocks
}

function failureCode({ finish }: Outcome): string {
  assert.ok(finish?.kind === 'error', `The stream must finish with an error, not ${JSON.stringify(finish)}.`)
  return finish.failure.code
}

/** A session may change its model between any two steps. */
function foreignHistory(): Message[] {
  const callId = CallId('call_1')
  const call: ContentBlock = { type: 'tool-call', id: callId, name: 'look_up', arguments: '{"word":"keel"}' }
  return [
    createTextMessage('Look up "keel".'),
    createAssistantMessage({ content: [call], source: { provider: 'another', model: 'another' } }),
    createToolResultMessage({ callId, content: [{ type: 'text', text: 'Not found.' }], isError: true }),
    createTextMessage('Never mind.'),
  ]
}
