import { writeFile } from 'node:fs/promises'
import { storeCredential } from '@dsh-keel/dsh-credentials'
import { describe, expect, it, vi } from 'vitest'
import { KEY, PROTOCOLS, start } from './support.ts'

const respond = (status: number, body: unknown, headers = {}) => ({
  raw: (response) => response.writeHead(status, headers).end(typeof body === 'string' ? body : JSON.stringify(body)),
})
const failureFor = async (reply: object) => (await start('openai', { script: () => reply })).failure()

describe('a response', () => {
  it.each([
    [400, { message: 'bad' }, 'INVALID_REQUEST'],
    [422, { message: 'bad' }, 'INVALID_REQUEST'],
    [413, { message: 'too many bytes' }, 'INVALID_REQUEST'],
    [401, { message: 'who' }, 'AUTH'],
    [402, { message: 'Insufficient Balance' }, 'QUOTA'],
    [429, { message: 'pay', code: 'insufficient_quota' }, 'QUOTA'],
    [429, { message: 'slow' }, 'RATE_LIMIT'],
    [408, { message: 'late' }, 'TIMEOUT'],
    [409, { message: 'busy' }, 'SERVER'],
    [400, { message: 'Content Exists Risk' }, 'CONTENT_FILTER'],
    [400, { message: 'long', code: 'context_length_exceeded' }, 'CONTEXT_WINDOW_EXCEEDED'],
    [400, { message: 'Your input exceeds the context window' }, 'CONTEXT_WINDOW_EXCEEDED'],
    [500, { message: 'long', type: 'exceed_context_size_error' }, 'CONTEXT_WINDOW_EXCEEDED'],
  ])('%i with %j is %s', async (status, error, code) => {
    const failure = await failureFor(respond(status, { error }, { 'x-request-id': 'r1' }))
    expect(failure).toEqual({ code, status, requestId: 'r1', message: expect.stringContaining(error.message) })
  })

  it.each([
    [503, { 'x-should-retry': 'false' }, { code: 'PROVIDER_ERROR' }],
    [400, { 'x-should-retry': 'true' }, { code: 'SERVER' }],
    [429, { 'retry-after-ms': '250', 'retry-after': '9' }, { providerRetryAfterMs: 250 }],
    [429, { 'retry-after': '30.5' }, { providerRetryAfterMs: 30_500 }],
    [429, { 'retry-after': 'Thu, 01 Jan 2015 00:00:00 GMT' }, { providerRetryAfterMs: 0 }],
    [308, { location: '/moved' }, { message: expect.stringContaining('leads to /moved') }],
  ])('%i with the headers %j gives %j', async (status, headers, expected) => {
    expect(await failureFor(respond(status, '', headers))).toMatchObject(expected)
  })

  it.each([502, 200])('%i in HTML is reduced to its title', async (status) => {
    const failure = await failureFor(respond(status, '<html><title>Bad Gateway</title><p>more</p></html>'))
    expect(failure).toMatchObject({ code: 'SERVER', message: expect.stringMatching(/: Bad Gateway$/) })
  })
})

it.each([
  [[{ error: { code: 429, message: 'You exceeded your current quota.', details: [{ retryDelay: '26s' }] } }], 26_000],
  [{ error: { code: 'insufficient_quota', message: 'See /model-studio/error-code#token-limit' } }, 15_000],
])('waits out the limit for a minute that %j reports', async (body, providerRetryAfterMs) => {
  const { failure } = await start('openai', { script: [respond(429, body)] })
  expect(await failure()).toMatchObject({ code: 'RATE_LIMIT', providerRetryAfterMs })
})

describe.each(PROTOCOLS.filter((protocol) => protocol !== 'responses'))('the key for %s', (protocol) => {
  const variable = `${protocol.toUpperCase()}_API_KEY`

  it('is asked for in one line before any request, and found once it is stored', async () => {
    const { server, failure } = await start(protocol, { config: { apiKeyEnv: 'MY_KEY' }, apiKey: 'sk-stored' })
    expect(await failure()).toEqual({
      code: 'MISSING_CREDENTIAL',
      message: expect.stringMatching(/^.*MY_KEY.*npm start.*$/),
    })
    expect(server.requests).toEqual([])
    await storeCredential('MY_KEY', 'sk-stored')
    expect(await failure()).toBeUndefined()
  })

  it('stays out of the log when the server echoes it, and is read again after a refusal', async () => {
    const { app } = await start(protocol, { apiKey: 'sk-right' })
    await app.run('go')
    const log = JSON.stringify(app.agent.session.events)
    expect(log).toContain(`Invalid API key: [redacted] (Check ${variable} in the environment.)`)
    expect(log).not.toContain(KEY)
    vi.stubEnv(variable, 'sk-right')
    expect((await app.run('go')).text).toBe('ok')
  })

  it('goes to a URL from ./.env only if it comes from there too', async () => {
    const { server, failure } = await start(protocol, { config: { baseURL: undefined } })
    vi.stubEnv(`${protocol.toUpperCase()}_BASE_URL`, undefined)
    await writeFile('.env', `${protocol.toUpperCase()}_BASE_URL=${server.url}\n${variable}=sk-project\n`)
    expect((await failure()).code).toBe('UNTRUSTED_BASE_URL')
    expect(server.requests).toEqual([])

    vi.stubEnv(variable, undefined)
    expect(await failure()).toBeUndefined()
    expect(JSON.stringify(server.requests[0].headers)).toContain('sk-project')
  })
})

it('refuses a damaged key without quoting it', async () => {
  const { failure } = await start('deepseek')
  vi.stubEnv('DEEPSEEK_API_KEY', '“sk-pasted”')
  expect(await failure()).toEqual({ code: 'INVALID_CREDENTIAL', message: expect.not.stringContaining('sk-pasted') })
})

it('refuses a key given as apiKeyEnv without quoting it', async () => {
  const { failure } = await start('deepseek', { config: { apiKeyEnv: KEY } })
  expect(await failure()).toEqual({ code: 'INVALID_CONFIG', message: expect.not.stringContaining(KEY) })
})

it('tells front ends which providers cannot work without a key', async () => {
  const { app } = await start('anthropic', { config: { apiKeyEnv: 'MY_KEY' } })
  const needed = app.ctx.llm.listProviders().flatMap(({ id, apiKeyEnv }) => (apiKeyEnv ? [[id, apiKeyEnv]] : []))
  expect(Object.fromEntries(needed)).toEqual({
    'deepseek-official': 'DEEPSEEK_API_KEY',
    azure: 'AZURE_OPENAI_API_KEY',
    anthropic: 'MY_KEY',
  })
})

it.each([
  ['deepseek', 'deepseek-flash'],
  ['openai', 'gpt-6.1-sol'],
  ['anthropic', 'claude-opus-5-5'],
])("warns of a temperature that %s ignores, but not of a reviewer's", async (protocol, model) => {
  const { app, ask } = await start(protocol)
  await ask({ model, temperature: 0 })
  expect(app.warnings).toEqual([])
  await ask({ model, temperature: 0.7 })
  expect(app.warnings).toEqual([expect.stringContaining('temperature')])
})
