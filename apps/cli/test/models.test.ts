import { statSync } from 'node:fs'
import { join } from 'node:path'
import { startStrictServer } from '@dsh-keel/dsh-testkit/strict-server'
import { expect, it, onTestFinished } from 'vitest'
import { scratch } from '../../../test/support/index.ts'

const KEY = 'sk-right-0123456789'

async function setUp(options = {}) {
  const server = await startStrictServer({ apiKey: KEY, ...options })
  onTestFinished(server.close)
  const files = scratch()
  const env = { ANTHROPIC_BASE_URL: server.url }
  return { server, files, dsh: (args, input = '') => files.dsh(args, { env, input }) }
}

it('takes a new user from a key to a priced answer, and back', async () => {
  const { server, files, dsh } = await setUp()
  const keys = join(files.dshHome, '.credentials.yaml')
  expect((await dsh(['--profile', 'headless', 'hi'])).stderr).toMatch(/No API key for DeepSeek.*dsh login.*--base-url/)

  const saved = await dsh(['login', 'anthropic'], `\uFEFFANTHROPIC_API_KEY="${KEY}"\r\n`)
  expect([saved.code, saved.stdout, statSync(keys).mode & 0o777]).toEqual([
    0,
    expect.stringContaining('Anthropic accepted the key'),
    0o600,
  ])
  const refused = await dsh(['login', 'anthropic'], 'sk-wrong-0123456789')
  expect([refused.code, refused.stderr.includes('sk-wrong'), files.read(keys)]).toEqual([
    1,
    false,
    `ANTHROPIC_API_KEY: ${KEY}\n`,
  ])

  expect((await dsh(['models', '--default', 'anthropic/claude-opsu-5-5'])).stderr).toContain(
    'Did you mean "anthropic/claude-opus-5-5"?',
  )
  await dsh(['models', '--default', 'anthropic/claude-opus-5-5'])
  const run = await dsh(['--profile', 'headless', '--json', '--max-cost', '5', 'hi'])
  const result = run.stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .at(-1).spend
  const { inputTokens, outputTokens } = result.usage
  expect([run.code, server.requests[0].body.model]).toEqual([0, 'claude-opus-5-5'])
  expect(result.cost).toBeCloseTo((inputTokens * 4 + outputTokens * 20) / 1e6, 9)

  expect((await dsh(['logout'])).stdout).toContain('Removed ANTHROPIC_API_KEY')
  expect(files.read(keys)).not.toContain(KEY)
})

it("lists the catalogue, under the provider's answer and the user's prices", async () => {
  const models = [
    { id: 'claude-opus-5-5', max_input_tokens: 5000 },
    { id: 'claude-new', max_tokens: 7000 },
  ]
  const { files, dsh } = await setUp({ models })
  expect((await dsh(['models', 'anthropic'])).stdout).toMatch(
    /^anthropic\/claude-opus-5-5 +1M +128K +\$4 +\$20 +yes +low medium/m,
  )

  files.write({
    '../dsh-home/.env': `ANTHROPIC_API_KEY=${KEY}`,
    '../dsh-home/settings.yaml': 'budget: { prices: { claude-new: { input: 1, output: 2 } } }',
  })
  expect((await dsh(['models', '--refresh'])).code).toBe(0)
  const listed = JSON.parse((await dsh(['models', 'anthropic', '--json'])).stdout)
  expect(models.map(({ id }) => listed.find((model) => model.id === id))).toMatchObject([
    { contextWindow: 5000, maxOutputTokens: 128_000, price: { input: 4 } },
    { contextWindow: null, maxOutputTokens: 7000, price: { input: 1 } },
  ])
})

it('gives --base-url to the provider that login or models names', async () => {
  const { dsh } = await setUp({ apiKey: 'sk-of-the-usual-address', models: [{ id: 'claude-usual' }] })
  const gateway = await startStrictServer({ apiKey: KEY, models: [{ id: 'claude-gateway' }] })
  onTestFinished(gateway.close)
  const url = ['--base-url', gateway.url]

  expect((await dsh(['login', 'anthropic', ...url], KEY)).stdout).toContain('Anthropic accepted the key')
  const refresh = ['models', 'anthropic', '--refresh', ...url]
  expect((await dsh(refresh)).stdout).toContain('anthropic/claude-gateway')
  expect((await dsh([...refresh, '--model', 'openai/x'])).stderr).toContain('address of openai here, not of anthropic')
})

it('names the model that may have been meant', async () => {
  const { dsh } = await setUp({ apiKey: undefined, script: () => ({ status: 404, message: 'No such model.' }) })
  const errorOf = async (model) => (await dsh(['--model', model, 'hi'])).stderr
  expect(await errorOf('anthropic/claude-opus-55')).toContain('Did you mean "claude-opus-5-5"?')
  expect(await errorOf('claude-opus-5-5')).toContain('Did you mean "anthropic/claude-opus-5-5"?')
})

it("knows the prices of Qwen's own models", async () => {
  const listed = JSON.parse((await scratch().dsh(['models', 'qwen', '--json'])).stdout)
  expect(listed.find(({ id }) => id === 'qwen3.8-max').price).toMatchObject({ input: 2, output: 6, cacheRead: 0.25 })
})
