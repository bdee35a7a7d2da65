// The web tools and code mode in the built CLI, with the stock rows.
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { estimateTokens } from '@dsh-keel/dsh-llm'
import { expect, it } from 'vitest'
import { site } from '../../../packages/network/test/servers.ts'
import { project } from './scripted-project.ts'

const runCode = (code) => ['run_code', { code, description: 'Test' }]

it('keeps the stock prompt under 3,500 tokens, and changes the start of the request once to load tools', async () => {
  const search = (query) => ['tool_search', { query }]
  const box = project([search('web_fetch'), search('run_code'), runCode('return 1'), search('terminal web')])
  await box.run([], { env: { BRAVE_API_KEY: 'made-up' } })
  const requests = box.requests()
  expect(estimateTokens(JSON.stringify(requests[0]))).toBeLessThan(3500)
  expect(requests[0].tools.find(({ name }) => name === 'tool_search').description).toMatch(
    /lsp, run_code.*terminal_open.*web_fetch, web_search/,
  )

  const breaksCache = (request, before) =>
    JSON.stringify({ ...request, messages: request.messages.slice(0, before.messages.length) }) !==
    JSON.stringify(before)
  expect(requests.slice(1).map((request, index) => breaksCache(request, requests[index]))).toEqual([
    true,
    false,
    false,
    false,
  ])
})

it("confines, reports and replays a program's calls, with pages from the record", async () => {
  const server = await site((_request, response) =>
    response.writeHead(200, { 'content-type': 'text/html' }).end('<b>hi</b>'),
  )
  const program = `
    const page = await tools.web_fetch({ url: '${server.url}' })
    await tools.write({ file_path: 'page.md', content: page.body.content })
    const shell = await tools.bash({ command: 'cat page.md .env; printenv BRAVE_API_KEY', description: 'Look' })
    return ['**hi**', 'made-up', 'PLAIN=1'].map((text) => JSON.stringify(shell).includes(text))`
  const box = project([runCode(program)], { '.env': 'PLAIN=1\nBRAVE_API_KEY=made-up-in-file\n' })
  const options = { env: { BRAVE_API_KEY: 'made-up' } }
  const events = await box.run(['--allow-host', `localhost:${server.port}`], options)
  const calls = events.filter(({ type }) => type === 'tool_call')
  expect(calls.map(({ tool, parentCallId }) => [tool, parentCallId])).toEqual([
    ['run_code', undefined],
    ...['web_fetch', 'write', 'bash'].map((tool) => [tool, calls[0].callId]),
  ])
  expect(events.findLast(({ type }) => type === 'tool_result').result).toBe('[true,false,true]')

  rmSync(join(box.cwd, 'page.md'))
  const replay = (...more) => box.dsh(['replay', events[0].sessionId, ...more], options)
  expect((await replay()).stdout).toContain('agrees (2 steps, 4 calls)')
  expect(server.requests).toHaveLength(1)
  box.write({ 'deny.yml': '- { id: tool-rules, config: { rules: [{ tool: bash, action: deny }] } }' })
  expect((await replay('--policy-only', '--patch', 'deny.yml')).stdout).toMatch(/bash.*denied/s)
})

it('gives a program more paths and matches than a model gets', async () => {
  const files = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`notes/${n}.txt`, 'needle']))
  const program = `return [(await tools.glob({ pattern: '*.txt' })).paths.length, (await tools.grep({ pattern: 'needle', path: 'notes' })).matches.length]`
  const events = await project([runCode(program)], files).run([], { env: { DSH_TOOLS_MODE: 'code' } })
  expect(events.findLast(({ type }) => type === 'tool_result').result).toBe('[300,300]')
})

it('does not run a program again after a crash', async () => {
  const kill =
    "export const apply = (ctx) => void ctx.on('tools/post-execute', () => process.kill(process.pid, 'SIGKILL'))"
  const program = "for (const n of [1, 2]) await tools.bash({ command: `echo x >> ran-${n}`, description: 'Count' })"
  const box = project([runCode(program)], { 'kill.mjs': kill, 'kill.yml': '- insert: [{ name: ./kill.mjs }]' })
  const crashed = await box.dsh([...box.args, '--patch', 'kill.yml', 'go'])
  expect(crashed.code).toBeNull()
  await box.run(['--continue'])
  expect([box.read('ran-1'), existsSync(join(box.cwd, 'ran-2'))]).toEqual(['x\n', false])
  expect(JSON.stringify(box.requests().at(-1))).toMatch(/These may have run: bash .*ran-1/)
})
