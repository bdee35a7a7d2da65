// Terminals and language servers in the built CLI, with the stock rows.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { install } from '../../../packages/lsp/test/support.ts'
import { project } from './scripted-project.ts'

const send = (text, more) => ['terminal_send', { sessionId: 'terminal-1', text, ...more }]
const resultsOf = (events) => events.filter(({ type }) => type === 'tool_result').map(({ result }) => result)

it("drives a terminal under the project's rules, and replays it", async () => {
  const calls = [
    ['tool_search', { query: 'interactive terminal' }],
    ['terminal_open', {}],
    send('read -p "Name? " name; echo $name > name.txt'),
    send('Ada'),
    send('rm name.txt'),
    ['read', { file_path: 'name.txt' }],
    // The gap after the folder's name differs in the replay's copy.
    send(String.raw`printf '\033[?1049h%s\033[120Gx' "$PWD"; read; printf '\033[?1049l'`),
    send(''),
    // This screen differs in each run.
    send('echo $RANDOM$RANDOM; sleep 600', { timeoutMs: 500 }),
  ]
  const box = project(calls, {
    '.claude/settings.json': JSON.stringify({ permissions: { deny: ['Bash(rm:*)'] } }),
    'patient.yml': '- { id: terminals, config: { idleMs: 60000 } }',
  })
  const events = await box.run(['--patch', 'patient.yml'])
  const results = resultsOf(events)
  expect(results[2]).toMatch(/\nName\?\n\[terminal-1 is waiting for input\]$/)
  expect(results[4]).toContain("denied by the project's rule")
  expect(results[5]).toContain('1: Ada')
  expect(results[6]).toMatch(/ {2}x[^]*full screen/)

  rmSync(join(box.cwd, 'name.txt'))
  const replay = await box.dsh(['replay', events[0].sessionId, '--patch', 'patient.yml'])
  expect(replay.stdout).toContain('agrees (10 steps, 9 calls)')
})

it('wakes the language server for an edit, and replays on a machine without it', async () => {
  const calls = [
    ['write', { file_path: 'a.ts', content: 'export const size: number = "big"\n' }],
    ['lsp', { operation: 'hover', file_path: 'a.ts', line: 1, symbol: 'size' }],
  ]
  const box = project(calls, { 'patient.yml': '- { id: tool-lsp, config: { editWaitMs: 60000 } }' })
  install(box.cwd, 'TypeScript 7')
  const events = await box.run(['--patch', 'patient.yml'])
  expect(resultsOf(events)).toEqual([
    expect.stringContaining("a.ts:1:14: Type 'string' is not assignable to type 'number'."),
    expect.stringContaining('const size: number'),
  ])

  for (const name of ['a.ts', 'node_modules']) rmSync(join(box.cwd, name), { recursive: true })
  expect((await box.dsh(['replay', events[0].sessionId])).stdout).toContain('agrees (3 steps, 2 calls)')
})

it('loads neither service in a run that opens no terminal and has no server', async () => {
  const report = `export const apply = (ctx) => void ctx.on('agent/turn-stopping', () => {
    const rows = ctx.get('keelLaunch').rows().filter(({ id }) => /^(termin.ls|l.p)$/.test(id))
    console.error(rows.map(({ state }) => state).join())
  })`
  const files = { 'report.mjs': report, 'report.yml': '- insert: [{ name: ./report.mjs }]' }
  const box = project([['write', { file_path: 'a.py', content: 'oops(' }]], files)
  const { stderr } = await box.dsh([...box.args, '--patch', 'report.yml', 'go'], { env: { PATH: '/no-such-folder' } })
  expect(stderr).toContain('idle,idle')
})
