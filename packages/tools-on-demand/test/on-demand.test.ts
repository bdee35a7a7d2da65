import { runTask } from '@dsh-keel/dsh-agent'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import { expect, it } from 'vitest'
import { start, tool, transcript } from '../../../test/app.ts'
import * as onDemand from '../src/index.ts'

const listed = (app) => app.model.requests.map(({ tools }) => tools.map(({ name }) => name).join(' '))
const rare = (name, description = name, mark = true) =>
  tool(name, (args) => `${name} ran with ${JSON.stringify(args)}`, { description, onDemand: mark })
const many = Array.from({ length: 200 }, (_, n) =>
  rare(`mcp__big__thing${n}`, `Does thing ${n}. ${'More words. '.repeat(20)}`, 'when-many'),
)

it('adds nothing while no tool is on demand, or few are marked when-many', async () => {
  const app = await start({ model: [say('ok')], plugins: [onDemand, tool('plain', () => ''), many[0]] })
  await app.run('go')
  expect([listed(app), app.ctx.tools.get('tool_search')]).toEqual([['mcp__big__thing0 plain'], undefined])
})

it('loads a small set whole, with its prompt sections, and keeps it in a fork', async () => {
  const app = await start({
    model: [callTool('tool_search', { query: 'fetching pages' }), callTool('web'), say('ok'), say('again')],
    plugins: [
      [onDemand, { onDemand: ['ls*'], always: ['kept'] }],
      rare('web', 'Fetch a page'),
      rare('kept'),
      tool('lsp', () => ''),
    ],
  })
  app.ctx.systemPrompt.section({ name: 'web', order: 100, tool: 'web', text: 'About the web.' })
  await app.run('go')
  await runTask((await app.ctx.agents.create({ seed: app.agent.session.events })).agent, 'more')
  expect(listed(app)).toEqual(['kept tool_search', 'kept lsp web', 'kept lsp web', 'kept lsp web'])
  expect(app.model.requests[0].tools[1].description).toContain('Not loaded yet: lsp, web.')
  expect(app.model.requests.map(({ system }) => system.includes('About the web.'))).toEqual([false, true, true, true])
  expect(app.results().map(({ text }) => text)).toEqual(['web is loaded: call it directly.', 'web ran with {}'])
})

it('changes the list once among hundreds of tools, and runs later ones under their own names', async () => {
  const indirect = (name) => callTool('tool_call', { name, arguments: { id: 7 } })
  const app = await start({
    model: [
      callTool('tool_search', { query: 'mcp__big__thing3' }),
      callTool('tool_search', { query: 'close issues' }),
      indirect('mcp__big__closeIssue'),
      indirect('mcp__big__thing9'),
      callTool('tool_search', { query: 'zebra' }),
      say('ok'),
    ],
    plugins: [onDemand, ...many, rare('mcp__big__closeIssue', 'Ends a ticket', 'when-many')],
  })
  app.ctx.tools.guard(({ name }) => (name === 'mcp__big__thing9' ? 'not that one' : undefined))
  await app.run('go')

  const [first, ...later] = app.model.requests
  expect(JSON.stringify(first.tools).length).toBeLessThan(700)
  expect([listed(app)[1], new Set(later.map(({ tools }) => JSON.stringify(tools))).size]).toEqual([
    'mcp__big__thing3 tool_call tool_search',
    1,
  ])
  expect(app.results().slice(1)).toMatchObject([
    { text: expect.stringMatching(/^Call this through tool_call: .*closeIssue.*"parameters"/) },
    { text: 'mcp__big__closeIssue ran with {"id":7}' },
    { code: 'TOOL_DENIED' },
    { text: expect.stringContaining('No tool matches. There are: mcp__big__* (201: ') },
  ])
  expect(app.events('tool/call')[2].data.name).toBe('mcp__big__closeIssue')
  expect(transcript(later.at(-1)).join('\n')).toContain(
    '=tool_call({"name":"mcp__big__closeIssue","arguments":{"id":7}})',
  )
})

it('gives an agent that may not search all the tools that it may use', async () => {
  const app = await start({ model: [say('ok')], plugins: [onDemand, rare('web'), rare('lsp')] })
  app.agent.ctx.tools.restrict({ allow: ['web'] })
  await app.run('go')
  expect(listed(app)).toEqual(['web'])
})
