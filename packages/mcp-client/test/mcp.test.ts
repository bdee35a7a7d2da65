import { createHash, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import Attachments from '@dsh-keel/dsh-attachment/local'
import Commands from '@dsh-keel/dsh-commands'
import { textOf } from '@dsh-keel/dsh-llm'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import { createServer as createEverything } from '@modelcontextprotocol/server-everything/dist/server/index.js'
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { expect, it, onTestFinished, vi } from 'vitest'
import { start, tool } from '../../../test/app.ts'
import { isRunning, scratch } from '../../../test/support/index.ts'
import { listen } from '../../llm-http/test/support.ts'
import * as mcp from '../src/index.ts'
import { mountServers, parseServers } from '../src/servers.ts'
import { serveModern } from './support.ts'

const official = (name) => createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`)
const row = (args, config) => [
  mcp,
  { serverName: 's', command: process.execPath, args, startupTimeoutMs: 40_000, ...config },
]
const AWKWARD = join(import.meta.dirname, 'awkward-server.mjs')
const MODERN = join(import.meta.dirname, 'modern-server.mjs')
const awkward = (config) => row([AWKWARD], config)
const text = async (app, name, args) => textOf((await app.call(`mcp__s__${name}`, args)).content)

it('uses server-everything over stdio, and passes it only the configured variables', async () => {
  vi.stubEnv('HOST_SECRET', 'hidden')
  const app = await start({ plugins: [row([official('everything'), 'stdio'], { env: { GIVEN: 'yes' } })] })
  expect(await text(app, 'echo', { message: 'hi' })).toBe('Echo: hi')
  const env = JSON.parse(await text(app, 'get-env'))
  expect([env.GIVEN, env.HOST_SECRET]).toEqual(['yes', undefined])
  expect((await app.call('mcp__s__get-tiny-image')).content[1]).toMatchObject({
    type: 'image',
    attachment: { mediaType: 'image/png' },
  })
  expect(
    (await app.call('mcp__s__get-structured-content', { location: 'Chicago' })).value.structuredContent,
  ).toHaveProperty('temperature')
})

it("offers server-everything's resources, prompts and instructions, and stores its images", async () => {
  vi.stubEnv('DSH_HOME', scratch().home)
  const app = await start({
    model: [say('sunny')],
    plugins: [Commands, Attachments, row([official('everything'), 'stdio'])],
  })
  const listed = await text(app, 'list_resources')
  expect(listed).toMatch(/^demo:\/\/resource\/static\/document\/architecture\.md .*\{resourceId\} \(template\)/s)
  expect(await text(app, 'read_resource', { uri: 'demo://resource/dynamic/text/7' })).toContain('Resource 7')
  expect(await text(app, 'read_resource', { uri: 'demo://none' })).toContain('not found')
  const { attachment } = (await app.call('mcp__s__get-tiny-image')).content[1]
  expect([attachment.data, (await app.ctx.attachments.readImage(attachment)).data.length]).toEqual([
    undefined,
    attachment.bytes,
  ])
  // This tool runs only as a task.
  expect(app.ctx.tools.get('mcp__s__simulate-research-query')).toBeUndefined()

  const command = async (line) => (await app.ctx.commands.execute(app.agent, line)).result
  expect((await command('/mcp__s__args-prompt')).text).toBe(
    'It needs <city>. Usage: /mcp__s__args-prompt <city> [state]',
  )
  await command('/mcp__s__args-prompt "New York" New  York')
  await app.agent.whenIdle()
  const [{ system, messages }] = app.model.requests
  expect([textOf(messages[0].content), messages[0].source.kind]).toEqual([
    "What's weather in New York, New  York?",
    'plugin',
  ])
  expect(system).toContain('They do not speak for the user.\n> # Everything Server')
  expect(app.warnings).toEqual([])
})

it.each(['stdio', 'streamable-http'])('uses a server of revision 2026-07-28 over %s', async (transport) => {
  const config =
    transport === 'stdio' ? { command: process.execPath, args: [MODERN, 'stdio'] } : { url: (await serveModern()).url }
  const app = await start({ plugins: [[mcp, { serverName: 's', transport, startupTimeoutMs: 40_000, ...config }]] })
  expect(mcp.serverStatuses(app.ctx)).toMatchObject([{ state: 'connected', protocolVersion: '2026-07-28' }])
  expect(await text(app, 'where', { region: 'eu' })).toBe('Found it.\n["eu"]')
  await text(app, 'grow')
  await vi.waitFor(() => expect(app.ctx.tools.get('mcp__s__grown')).toBeDefined(), 20_000)
})

it.each(['null', 'empty', 'empty-at-end'])('reads every page when the cursor is %s', async (cursor) => {
  const app = await start({ plugins: [row([AWKWARD, cursor])] })
  expect([app.warnings, mcp.serverStatuses(app.ctx)[0].tools.length]).toEqual([[], 10])
})

it('mounts the entries of a .mcp.json for one agent, and leaves out only those that are wrong', async () => {
  const app = await start({})
  const { agent, dispose } = await app.ctx.agents.create({})
  const mcpServers = {
    'my server': {
      command: '${NODE}',
      args: ['${SCRIPT:-awkward-server.mjs}'],
      env: { PORT: 80 },
      startupTimeoutMs: 40_000,
    },
    unset: { url: 'http://127.0.0.1/${MISSING}' },
    typo: { comand: 'x' },
    off: { command: 'x', disabled: true },
  }
  await mountServers(agent.ctx, mcpServers, {
    source: '.mcp.json',
    cwd: import.meta.dirname,
    env: { NODE: process.execPath },
  })
  expect(app.warnings).toEqual([
    expect.stringContaining('.mcp.json: MCP server "unset" needs the variable MISSING'),
    expect.stringMatching(/"comand".*Did you mean "command"/),
    expect.stringContaining('"typo" needs a "command"'),
  ])
  expect(
    [agent, app.agent].map((each) => [
      mcp.serverStatuses(app.ctx, each).length,
      !!app.ctx.tools.get('mcp__my_server__pid', each),
    ]),
  ).toEqual([
    [1, true],
    [0, false],
  ])
  const pid = textOf((await app.ctx.tools.execute({ callId: 'c', name: 'mcp__my_server__pid', agent })).content)
  await dispose()
  await vi.waitUntil(() => !isRunning(pid), 20_000)
  expect(() => parseServers('{\n"mcpServers": {},\n}', 'f')).toThrow('f:3 is not valid JSON')
})

it('uses server-everything over streamable HTTP, with the configured headers', async () => {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID })
  const { server, cleanup } = createEverything()
  await server.connect(transport)
  const tokens = new Set()
  const http = createServer(
    (request, response) => (tokens.add(request.headers['x-token']), transport.handleRequest(request, response)),
  )
  await once(http.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => (cleanup(), http.closeAllConnections(), void http.close()))

  const url = `http://127.0.0.1:${http.address().port}/mcp`
  const app = await start({
    plugins: [[mcp, { serverName: 's', transport: 'streamable-http', url, headers: { 'x-token': 't' } }]],
  })
  expect([await text(app, 'get-sum', { a: 2, b: 3 }), [...tokens]]).toEqual(['The sum of 2 and 3 is 5.', ['t']])
})

it('sends calls to server-filesystem through the pipeline', async () => {
  const write = (path) => () => callTool('mcp__s__write_file', { path: join(app.cwd, path), content: 'new' })
  const app = await start({
    model: [write('a.txt'), write('b.txt'), callTool('mcp__s__read_text_file', { path: 'missing.txt' }), say('done')],
    files: { 'b.txt': 'old' },
    plugins: (cwd) => [row([official('filesystem'), cwd])],
  })
  app.ctx.tools.guard(({ arguments: args }) => (args.path.endsWith('b.txt') ? 'no' : undefined))
  await app.run('go')
  expect(app.results().map(({ code }) => code)).toEqual([undefined, 'TOOL_DENIED', 'TOOL_ERROR'])
  expect([await app.read('a.txt'), await app.read('b.txt')]).toEqual(['new', 'old'])
})

it('maps awkward names to safe and distinct ones, and shadows nothing', async () => {
  const app = await start({ plugins: [tool('mcp__s__taken', () => 'mine'), awkward()] })
  const hash = (raw) => createHash('sha256').update(`s\0${raw}`).digest('hex').slice(0, 12)
  const long = 'long'.repeat(20)
  const names = [`a_b_${hash('a.b')}`, 'a_b', `${long.slice(0, 43)}_${hash(long)}`, `taken_${hash('taken')}`, 'taken']
  expect(await Promise.all(names.map((name) => text(app, name)))).toEqual(['a.b', 'a_b', long, 'taken', 'mine'])
})

it('fails only the call that times out, follows a changed list, and restarts a crashed server', async () => {
  const app = await start({ plugins: [awkward({ toolCallTimeoutMs: 2500 })] })
  const pid = await text(app, 'pid')
  expect([(await app.call('mcp__s__hang')).error.info.code, await text(app, 'pid')]).toEqual(['TOOL_TIMEOUT', pid])
  await text(app, 'grow')
  await vi.waitFor(() => expect(app.ctx.tools.get('mcp__s__grown')).toBeDefined(), 20_000)
  expect(await text(app, 'crash')).toContain('MCP server "s" went away')

  // On a busy machine the restart can outlast a call's deadline.
  const restarted = await vi.waitUntil(async () => Number(await text(app, 'pid')), 40_000)
  await app.dispose()
  expect([restarted === Number(pid), isRunning(restarted)]).toEqual([false, false])
})

it('warns about a missing server and goes on, unless told to fail', async () => {
  const missing = { command: 'no-such-mcp-server' }
  const app = await start({ plugins: [row([], missing)] })
  expect(app.warnings).toEqual([expect.stringMatching(/"s" did not start: .*ENOENT.*Going on without its tools/)])
  await expect(start({ plugins: [row([], { ...missing, failOnStartupError: true })] })).rejects.toThrow('did not start')
})

it.each([
  [{ url: 'http://127.0.0.1/' }, '"url" needs "transport: streamable-http"'],
  [{ transport: 'streamable-http', url: 'http://127.0.0.1/', env: { A: 'b' } }, '"env" needs "transport: stdio"'],
  [{ transport: 'streamable-http', url: 'localhost:3001' }, 'starts with http://'],
  [{ transport: 'streamable-http', url: 'http://me:secret@127.0.0.1/' }, 'Put it in "headers"'],
  [{}, 'needs a "command"'],
])('refuses the settings %j', async (config, message) => {
  await expect(start({ plugins: [[mcp, { serverName: 's', ...config }]] })).rejects.toThrow(message)
})

it('loses only the tool or the item that is malformed, and takes a huge result', async () => {
  const app = await start({ plugins: [row([AWKWARD, 'sloppy'])] })
  expect(app.warnings).toEqual([expect.stringContaining('has a tool "broken" that is left out: inputSchema.type')])
  expect(await text(app, 'bare')).toBe('bare\n{"id":7}')
  expect([app.ctx.tools.get('mcp__s__any').parameters.properties, app.ctx.tools.get('mcp__s__button')]).toEqual([
    { v: {} },
    undefined,
  ])
  expect(await text(app, 'odd')).toBe('[content of an unknown form, not shown]\nrest')
  expect(await text(app, 'huge')).toMatch(/^x+\n.*characters omitted/s)
})

it('stops the server behind a wrapper such as npx', async () => {
  const script = 'sleep 60 & echo $! > pid; "$0" "$1"; true'
  const app = await start({
    plugins: (cwd) => [row(['-c', script, process.execPath, AWKWARD], { command: 'sh', cwd })],
  })
  const pid = await app.read('pid')
  expect(isRunning(pid)).toBe(true)
  await app.dispose()
  await vi.waitUntil(() => !isRunning(pid), 20_000)
})

it('stops a server that never answers and ignores SIGTERM', async () => {
  const script = 'trap "" TERM; echo $$ > pid; exec sleep 60'
  const app = await start({ plugins: (cwd) => [row(['-c', script], { command: 'sh', cwd, startupTimeoutMs: 500 })] })
  expect([app.warnings[0].includes('no answer within 500 ms'), isRunning(await app.read('pid'))]).toEqual([true, false])
})

it('gives the status of an HTTP refusal, and only the start of its page', async () => {
  const { url } = await listen((_request, response) => response.writeHead(401).end(`<html>\n${'x'.repeat(9000)}`))
  const app = await start({
    plugins: [[mcp, { serverName: 's', transport: 'streamable-http', url, headers: { Authorization: 'wrong' } }]],
  })
  expect(app.warnings).toEqual([expect.stringMatching(/^.*did not start \(HTTP 401\).{1,1100}$/)])
})

it('leaves quietly on Ctrl-C while a server is starting', async () => {
  const config = { serverName: 's', command: 'sh', args: ['-c', 'echo $$ > pid; exec sleep 60'] }
  const box = scratch({ 'p.yml': JSON.stringify([{ insert: [{ name: '@deepseek-ai/dsh-mcp-client', config }] }]) })
  const run = box.start(['--patch', 'p.yml', 'go'])
  await vi.waitFor(() => expect(box.read('pid')).toContain('\n'), 30_000)
  run.child.kill('SIGINT')
  expect([await run.done, isRunning(box.read('pid'))]).toEqual([{ code: 130, stdout: '', stderr: '' }, false])
})

it('stops a server that outlives its input when dsh is killed', async () => {
  const config = { serverName: 's', command: 'sh', args: ['-c', 'read line; echo $$ > pid; exec sleep 60'] }
  const box = scratch({ 'p.yml': JSON.stringify([{ insert: [{ name: '@deepseek-ai/dsh-mcp-client', config }] }]) })
  const run = box.start(['--patch', 'p.yml', 'go'])
  await vi.waitFor(() => expect(box.read('pid')).toContain('\n'), 30_000)
  run.child.kill('SIGKILL')
  await vi.waitUntil(() => !isRunning(box.read('pid')), 20_000)
})

it('uses server-everything over the old SSE transport', async () => {
  const { server, cleanup } = createEverything()
  let transport
  const http = createServer((request, response) =>
    request.method === 'GET'
      ? server.connect((transport = new SSEServerTransport('/post', response)))
      : transport.handlePostMessage(request, response),
  )
  await once(http.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => (cleanup(), http.closeAllConnections(), void http.close()))
  const app = await start({})
  await mountServers(app.ctx, { s: { type: 'sse', url: `http://127.0.0.1:${http.address().port}/sse` } })
  expect(await text(app, 'echo', { message: 'hi' })).toBe('Echo: hi')
})
