import { once } from 'node:events'
import { mkdir, mkdtemp, rm } from 'node:fs/promises'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createAssistantMessage, createTextMessage, createToolResultMessage } from '@dsh-keel/dsh-llm'
import * as anthropic from '@dsh-keel/dsh-llm-anthropic'
import * as deepseek from '@dsh-keel/dsh-llm-deepseek'
import * as openai from '@dsh-keel/dsh-llm-openai'
import { mount } from '@dsh-keel/dsh-testkit'
import { startStrictServer, type Protocol, type StrictServerOptions } from '@dsh-keel/dsh-testkit/strict-server'
import { defineTool } from '@dsh-keel/dsh-tools'
import { onTestFinished, vi } from 'vitest'

export const KEY = 'sk-test-0123456789'
export const PROTOCOLS = ['deepseek', 'openai', 'responses', 'anthropic'] as const
export const MODELS = {
  deepseek: { provider: 'deepseek-official', model: 'deepseek-flash' },
  openai: { provider: 'openai', model: 'test-model' },
  responses: { provider: 'openai', model: 'gpt-6.1-sol' },
  anthropic: { provider: 'anthropic', model: 'claude-opus-5-5' },
}

interface Options extends StrictServerOptions {
  /** For all three rows. A function gets the server's URL. */
  config?: object | ((url: string) => object)
  select?: { provider?: string; model?: string; reasoningEffort?: string }
}

/** The three adapters and an agent with an `echo` tool, cut off from this machine's keys, files and proxies. */
export async function start(protocol: Protocol, { config, select, ...serverOptions }: Options = {}) {
  const server = await startStrictServer(serverOptions)
  const cwd = await mkdtemp(join(tmpdir(), 'dsh-provider-'))
  const home = join(cwd, 'home')
  await mkdir(home)
  const previousCwd = process.cwd()
  process.chdir(cwd)
  for (const name in process.env) if (/_(?:API_KEY|BASE_URL|PROXY)$/i.test(name)) vi.stubEnv(name, undefined)
  vi.stubEnv('DSH_HOME', home)
  vi.stubEnv('AZURE_OPENAI_API_KEY', KEY)
  for (const name of ['deepseek', 'openai', 'anthropic']) {
    vi.stubEnv(`${name.toUpperCase()}_API_KEY`, KEY)
    vi.stubEnv(`${name.toUpperCase()}_BASE_URL`, server.url)
  }

  const ran: unknown[] = []
  const echo = defineTool({
    name: 'echo',
    description: 'Repeats its arguments.',
    parameters: {},
    output: { schema: { type: 'string' }, render: (_args, value) => [text(value)] },
    execute: async (args) => (ran.push(args), JSON.stringify(args)),
  })
  const own = typeof config === 'function' ? config(server.url) : config
  const selection = { ...MODELS[protocol], ...select }
  // The default URLs of the other built-in providers are real servers, which no test may reach.
  const others = { openai: openai.BUILT_IN_PROVIDERS.slice(1), anthropic: ['minimax'] }
  const row = (name: string) => {
    const tuned = name === (protocol === 'responses' ? 'openai' : protocol) && {
      retryPolicy: { backoff: { initialDelayMs: 0 } },
      ...structuredClone(own),
    }
    const settings = { baseURL: server.url, ...tuned }
    const local = Object.fromEntries(
      (others[name] ?? []).map((other) => [other, { baseURL: settings.baseURL ?? server.url }]),
    )
    return name in others ? { ...settings, providers: { ...local, ...settings.providers } } : settings
  }
  const app = await mount({
    cwd,
    config: { 'agent-default-model': selection },
    plugins: [
      ...Object.entries({ deepseek, openai, anthropic }).map(([name, plugin]) => [plugin, row(name)]),
      { name: 'echo', inject: ['tools'], apply: (ctx) => void ctx.tools.register(echo) },
    ],
  })
  onTestFinished(async () => {
    await app.dispose()
    await server.close()
    vi.unstubAllEnvs()
    process.chdir(previousCwd)
    await rm(cwd, { recursive: true })
  })

  /** One attempt, with no agent. */
  const ask = (request: object = {}) => app.ctx.llm.attempt({ ...selection, messages: [user('hi')], ...request })
  const failure = async (request?: object) => (await ask(request)).finish.failure
  return { app, server, home, ran, ask, failure, sent: () => server.requests.at(-1)!.body }
}

/** A loopback server of the test's own. Resolves to it and its URL. */
export async function listen(handler, server = createServer(handler)) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return { server, url: `http://127.0.0.1:${server.address().port}` }
}

export const text = (value: string) => ({ type: 'text', text: value })
export const user = createTextMessage
export const assistant = (content, source = { provider: 'other', model: 'other' }) =>
  createAssistantMessage({ content, source })
export const result = (callId, content, isError = false) => createToolResultMessage({ callId, content, isError })
export const image = { type: 'image', attachment: { mediaType: 'image/png', data: 'AAAA', name: 'a.png' } }
export const tool = (name, parameters = { type: 'object' }) => ({ name, description: '', parameters })

/** A chat-completions event. */
export const delta = (fields: object, finish: string | null = null) => ({
  choices: [{ delta: fields, finish_reason: finish }],
})
export const sse = (...events: object[]) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')
