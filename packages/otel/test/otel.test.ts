import { once } from 'node:events'
import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'
import * as subagent from '@dsh-keel/dsh-subagent'
import { callTool, failWith, reply, say, toolCall } from '@dsh-keel/dsh-testkit'
import { afterEach, expect, it, onTestFinished, vi } from 'vitest'
import { start, tool } from '../../../test/app.ts'
import * as otel from '../src/index.ts'

afterEach(() => vi.unstubAllEnvs())

/** Runs a task while a collector listens on loopback, and returns what that received. */
async function trace(model, env = {}, status = 200) {
  const requests = []
  const server = createServer(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: String(await buffer(request)) })
    response.writeHead(status).end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const all = {
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${server.address().port}`,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    ...env,
  }
  for (const [name, value] of Object.entries(all)) vi.stubEnv(name, value)
  const broken = tool('broken', () => Promise.reject(new Error('secret failure')))
  const app = await start({ model, plugins: [otel, subagent, tool('echo', () => 'secret result'), broken] })
  await app.run('secret task')
  await app.dispose()
  return { requests, warnings: app.warnings, spans: () => requests.flatMap(spansIn) }
}

function spansIn({ body }) {
  return JSON.parse(body).resourceSpans[0].scopeSpans[0].spans.map((span) => ({
    ...span,
    attributes: Object.fromEntries(span.attributes.map(({ key, value }) => [key, Object.values(value)[0]])),
  }))
}

const pathOf = (spans) =>
  function path(span) {
    const parent = spans.find(({ spanId }) => spanId === span.parentSpanId)
    return parent ? `${path(parent)} > ${span.name}` : span.name
  }

it('nests requests, calls and subagents in one trace, under TRACEPARENT', async () => {
  const [traceId, spanId] = ['ab'.repeat(16), 'cd'.repeat(8)]
  const delegate = callTool('subagent', { description: 'look', prompt: 'look', run_in_background: false })
  const { spans } = await trace([delegate, callTool('echo', {}), say('seen'), say('done')], {
    TRACEPARENT: `00-${traceId}-${spanId}-01`,
  })
  const child = 'invoke_agent standard > execute_tool subagent > invoke_agent standard'
  expect(spans().map(pathOf(spans()))).toEqual([
    'invoke_agent standard > chat scripted',
    `${child} > chat scripted`,
    `${child} > execute_tool echo`,
    `${child} > chat scripted`,
    child,
    'invoke_agent standard > execute_tool subagent',
    'invoke_agent standard > chat scripted',
    'invoke_agent standard',
  ])
  expect(new Set(spans().map((span) => span.traceId))).toEqual(new Set([traceId]))
  expect(spans().at(-1).parentSpanId).toBe(spanId)
})

const usage = { inputTokens: 10, cacheReadTokens: 90, outputTokens: 5 }
const mixed = () => [
  reply([toolCall('echo', { text: 'secret argument' }), toolCall('broken', {})], { usage }),
  failWith('AUTH', 'secret refusal'),
]

it('sends counts and error codes, but no content', async () => {
  const { spans, requests } = await trace(mixed())
  expect(requests.map(({ body }) => body).join()).not.toContain('secret')
  expect(spans()[0].attributes).toMatchObject({
    'gen_ai.operation.name': 'chat',
    'gen_ai.usage.input_tokens': 100,
    'gen_ai.usage.cache_read.input_tokens': 90,
    'gen_ai.usage.output_tokens': 5,
  })
  expect(spans().map(({ name, attributes }) => [name, attributes['error.type']])).toEqual([
    ['chat scripted', undefined],
    ['execute_tool echo', undefined],
    ['execute_tool broken', 'TOOL_ERROR'],
    ['chat scripted', 'AUTH'],
    ['invoke_agent standard', 'AUTH'],
  ])
})

it('sends content when asked', async () => {
  const { requests } = await trace(mixed(), { OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: 'true' })
  for (const word of ['task', 'argument', 'result', 'failure', 'refusal']) {
    expect(requests.map(({ body }) => body).join()).toContain(`secret ${word}`)
  }
})

it('speaks protobuf by default, with the given headers', async () => {
  const env = { OTEL_EXPORTER_OTLP_PROTOCOL: '', OTEL_EXPORTER_OTLP_HEADERS: 'authorization=Bearer%20key' }
  expect((await trace([say('done')], env)).requests).toMatchObject([
    {
      url: '/v1/traces',
      headers: { 'content-type': 'application/x-protobuf', authorization: 'Bearer key' },
      body: expect.stringContaining('invoke_agent standard'),
    },
  ])
})

it.each([{ OTEL_EXPORTER_OTLP_ENDPOINT: '' }, { OTEL_SDK_DISABLED: 'true' }, { OTEL_TRACES_EXPORTER: 'none' }])(
  'sends nothing with %o',
  async (env) => expect((await trace([say('done')], env)).requests).toEqual([]),
)

it('warns once when the collector refuses', async () => {
  const { warnings } = await trace([say('done')], {}, 401)
  expect(warnings).toEqual([expect.stringMatching(/Traces could not be sent to 127.0.0.1:\d+: Unauthorized/)])
})

it('names a variable that cannot be used', async () => {
  await expect(trace([], { OTEL_EXPORTER_OTLP_ENDPOINT: 'localhost:4318' })).rejects.toThrow(
    'OTEL_EXPORTER_OTLP_ENDPOINT needs a URL',
  )
})
