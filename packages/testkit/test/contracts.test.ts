import { LlmError } from '@dsh-keel/dsh-llm'
import * as anthropic from '@dsh-keel/dsh-llm-anthropic'
import * as deepseek from '@dsh-keel/dsh-llm-deepseek'
import * as openai from '@dsh-keel/dsh-llm-openai'
import { SandboxProvider } from '@dsh-keel/dsh-sandbox'
import LocalSandboxProvider from '@dsh-keel/dsh-sandbox-local'
import { reply, say, toolCall } from '@dsh-keel/dsh-testkit'
import { adapterContract, sandboxContract, type ContractCase, type Scenario } from '@dsh-keel/dsh-testkit/contracts'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { available } from '../../bash-sandbox/test/support.ts'

beforeEach(() => {
  for (const name in process.env) if (/_(?:BASE_URL|PROXY)$/i.test(name)) vi.stubEnv(name, undefined)
  for (const name of ['DEEPSEEK', 'OPENAI', 'ANTHROPIC']) vi.stubEnv(`${name}_API_KEY`, 'sk-test-0123456789')
})
afterEach(() => void vi.unstubAllEnvs())

async function failuresOf(cases: ContractCase[]): Promise<string[]> {
  const outcomes = cases.map(({ name, run }) =>
    run().then(
      () => [],
      (error) => [`${name}: ${error.message}`],
    ),
  )
  return (await Promise.all(outcomes)).flat()
}

describe.each([
  ['deepseek-official', 'deepseek-flash', deepseek],
  ['openai', 'test-model', openai],
  ['anthropic', 'claude-opus-5-5', anthropic],
])('the adapter for %s', (provider, model, plugin) => {
  for (const { name, run } of adapterContract({ provider, model, plugins: (baseURL) => [[plugin, { baseURL }]] }))
    it(name, run)
})

describe('the adapter suite', () => {
  const CODES = { 400: 'INVALID_REQUEST', 401: 'AUTH', 429: 'RATE_LIMIT', 500: 'SERVER' }
  async function* act(scenario: Scenario, signal: AbortSignal) {
    if (scenario.kind === 'refuse') throw new LlmError('Refused.', CODES[scenario.status])
    if (scenario.kind === 'cut') throw new LlmError('Cut.', 'TRANSPORT')
    if (scenario.kind === 'silence') await new Promise((_, reject) => (signal.onabort = () => reject(signal.reason)))
    const calls = scenario.calls?.map((call, index) => toolCall(call.name, call.arguments, `id-${index}`))
    yield* calls ? reply(calls) : say(scenario.text)
  }
  const changing = (change) =>
    async function* (scenario, signal) {
      for await (const chunk of act(scenario, signal)) yield* [change(chunk)].flat()
    }
  const suiteFor = (stream, requests = [1]) =>
    adapterContract({
      provider: 'mine',
      model: 'm',
      timeoutMs: 3000,
      serve: () => ({ url: '', requests, close() {} }),
      plugins: (_url, scenario) => [
        {
          inject: ['llm'],
          apply: (ctx) => void ctx.llm.registerAdapter(['mine'], { stream: ({ signal }) => stream(scenario, signal) }),
        },
      ],
    })

  it('passes an adapter with no server', async () => expect(await failuresOf(suiteFor(act))).toEqual([]))

  it.each([
    ['reports no usage', changing((chunk) => (chunk.type === 'usage' ? [] : chunk)), 'ends with usage'],
    ['leaves a block open', changing((chunk) => (chunk.type === 'block-end' ? [] : chunk)), 'must end'],
    [
      'repeats deltas',
      changing((chunk) => (chunk.type === 'text-delta' ? [chunk, chunk] : chunk)),
      'sum of its deltas',
    ],
    ['reuses call ids', changing((c) => (c.block?.id ? { ...c, block: { ...c.block, id: 'x' } } : c)), 'its own id'],
    ['ignores the signal', (scenario) => act(scenario, new AbortController().signal), 'did not finish'],
    ['hides a cut', (scenario, signal) => (scenario.kind === 'cut' ? say('A') : act(scenario, signal)), 'cut stream'],
    [
      'throws plain errors',
      (scenario, signal) => (scenario.status ? JSON.parse('') : act(scenario, signal)),
      'UNKNOWN',
    ],
  ])('fails one that %s', async (_fault, stream, complaint) => {
    expect((await failuresOf(suiteFor(stream))).join('\n')).toContain(complaint)
  })

  it('fails one that retries by itself', async () => {
    expect((await failuresOf(suiteFor(act, [1, 2]))).join('\n')).toContain('an adapter must not')
  })
})

for (const backend of ['bubblewrap', 'landlock'] as const) {
  describe.runIf(await available(backend))(`the ${backend} back end`, () => {
    for (const { name, run } of sandboxContract({ plugins: [[LocalSandboxProvider, { backend }]] })) it(name, run)
  })
}

it('the sandbox suite fails a back end that confines nothing', async () => {
  class Pretender extends SandboxProvider {
    confine(argv) {
      return { argv: [...argv], enforcement: 'full', denialSignatures: [], runnerFailureRules: [] }
    }
  }
  expect(await failuresOf(sandboxContract({ plugins: [Pretender] }))).toEqual([
    expect.stringContaining('No denial signature matches'),
    expect.stringContaining('"writes" is declared, but a file was written outside'),
  ])
})
