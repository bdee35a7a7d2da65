import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import CommandRuntime from '@dsh-keel/dsh-commands'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import { describe, expect, it, onTestFinished } from 'vitest'
import { start, tool } from '../../../test/app.ts'
import { prefixOf } from '../src/grants/prefix.ts'
import { SavedGrants } from '../src/grants/saved.ts'
import { escalated, listener, recordingBash, rows, subagentOf } from './support.ts'

const askAlways = listener('tools/pre-execute', () => ({ kind: 'ask', reason: 'house rule' }))

function newHome() {
  const home = mkdtempSync(join(tmpdir(), 'keel-grants-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  return home
}

/** The person gives `answers` in order, and then refuses. */
async function boot({ home = newHome(), answers = [], model = [], plugins = [] } = {}) {
  const asked = []
  const person = listener('approval/prompt', (request) => {
    const choice = answers[asked.push(request) - 1]
    return choice ? request.allow(choice) : request.refuse()
  })
  const launch = { places: { cwd: home, home, userHome: home, env: {} } }
  const app = await start({
    plugins: [...rows({ launch }), CommandRuntime, recordingBash([]), person, ...plugins],
    model,
  })
  const subject = app.ctx.sandboxPolicy.resolve({ session: app.agent.session })
  const command = async (line) => (await app.ctx.commands.execute(app.agent, line)).result.text
  return { app, asked, subject, command, home, allowed: () => app.results().map(({ code }) => code === undefined) }
}

it("shares a project's saved grants with its worktrees, and with no other folder", async () => {
  const saved = new SavedGrants(newHome(), expect.unreachable)
  await saved.save('/app', { kind: 'host', value: 'a.test' })
  await saved.save('/app/.dsh/worktrees/fix', { kind: 'host', value: 'b.test' })
  const folders = ['/app', '/app/.dsh/worktrees/other', '/app/src', '/lib/.dsh/worktrees/fix']
  expect(folders.map((folder) => saved.list(folder).length)).toEqual([2, 2, 0, 0])
})

describe('a wider answer', () => {
  it('covers the plain commands with that prefix and that access, in the workspace', async () => {
    const calls = [
      escalated('npm test -- a', 'network'),
      escalated('npm  test b', 'network'),
      escalated('npm test; rm x', 'network'),
      escalated('npm testx', 'network'),
      escalated('npm test'),
      { ...escalated('npm test', 'network'), workdir: '..' },
    ]
    const model = [...calls.map((args) => callTool('bash', args)), say('done')]
    const { app, asked, allowed } = await boot({ answers: ['always'], model })
    await app.run('go')
    expect(allowed()).toEqual([true, true, false, false, false, false])
    expect(asked[0].choices).toEqual([
      { id: 'once', label: 'Allow once' },
      { id: 'session', label: 'Allow this exact command for this session' },
      { id: 'session-wider', label: 'Allow commands that start with npm test for this session' },
      { id: 'always', label: 'Always allow commands that start with npm test in this project' },
    ])
  })

  it('covers one MCP tool, or the files of one folder', async () => {
    const calls = [
      ['mcp__db__query', { sql: 'a' }],
      ['mcp__db__query', { sql: 'b' }],
      ['write', { file_path: 'src/a' }],
      ['write', { file_path: 'src/deep/b' }],
      ['write', { file_path: 'src/../c' }],
      ['mcp__db__drop', {}],
    ]
    const { app, allowed, subject } = await boot({
      answers: ['session-wider', 'always'],
      model: [...calls.map((call) => callTool(...call)), say('done')],
      plugins: [askAlways, ...['mcp__db__query', 'mcp__db__drop', 'write'].map((name) => tool(name, () => 'ran'))],
    })
    await app.run('go')
    expect(allowed()).toEqual([true, true, true, true, false, false])
    expect(app.ctx.keelGrants.values(subject, 'folder')).toEqual([])
  })

  it.each([
    ['pytest -q tests/a.py', 'pytest'],
    ['npm run build --watch', 'npm run build'],
    ['python3 -m pytest -x', 'python3 -m pytest'],
    ['./gradlew test', './gradlew test'],
    ['git -c a=b push', undefined],
    ['uv run python x.py', undefined],
    ['/bin/rm x', undefined],
    ['A=1 make', undefined],
    ['make && make install', undefined],
  ])('for %s is %s', (command, prefix) => {
    expect(prefixOf(command)).toBe(prefix)
  })
})

it.each(['session', 'session-wider', 'always'])(
  'full access given for %s ends with a switch to read-only',
  async (choice) => {
    const turn = [callTool('bash', escalated('make')), say('done')]
    const { app, allowed } = await boot({ answers: [choice], model: [...turn, ...turn, ...turn, ...turn] })
    for (const preset of ['workspace-write', 'workspace-write', 'read-only', 'workspace-write']) {
      app.ctx.permissionPresets.set(app.agent.session, preset)
      await app.run('go')
    }
    expect(allowed()).toEqual([true, true, false, choice === 'always'])
  },
)

describe('grants', () => {
  const host = (value) => ({ kind: 'host', value })

  it('are asked for one at a time, so that one answer settles the rest, and subagents share them', async () => {
    const asks = tool('ask', async () => {
      const ask = () => app.ctx.keelGrants.ask({ subject, grants: [host('a.test')] })
      return JSON.stringify(await Promise.all([ask(), ask()]))
    })
    const { app, asked, subject } = await boot({
      answers: ['session'],
      model: [callTool('ask', {}), say('done')],
      plugins: [asks],
    })
    await app.run('go')
    expect(asked.map(({ title }) => title)).toEqual(['Allow connections to a.test?'])
    expect(JSON.parse(app.results()[0].text)).toEqual(Array(2).fill({ allowed: true, scope: 'session' }))
    const child = { sessionId: (await subagentOf(app, app.agent)).id, workspaceRoot: '/a/copy' }
    expect(app.ctx.keelGrants.values(child, 'host')).toEqual(['a.test'])
    expect(app.ctx.keelGrants.values({ workspaceRoot: app.cwd }, 'host')).toEqual([])
  })

  it('are saved for one project, by two hosts at once, and /permissions revokes them for both', async () => {
    const first = await boot()
    const second = await boot({ home: first.home })
    const project = { workspaceRoot: first.subject.workspaceRoot }
    const [one, two] = [first.app.ctx.keelGrants, second.app.ctx.keelGrants]
    await Promise.all([one.add(project, host('b.test'), 'project'), two.add(project, host('c.test'), 'project')])
    await one.add(first.subject, { kind: 'port', value: '5432' }, 'session')
    expect(two.values(second.subject, 'host')).toEqual([])
    expect((await first.command('/permissions')).split('\n').slice(0, -1)).toEqual([
      'Always in this project:',
      '  1  host b.test',
      '  2  host c.test',
      'For this session:',
      '  3  port 5432',
    ])

    await two.add(project, host('a.test'), 'project')
    expect(await first.command('/permissions revoke 1 9')).toContain('no grant "9"')
    await first.command('/permissions revoke 1 3')
    expect([two.values(project, 'host').sort(), one.values(first.subject, 'port')]).toEqual([['a.test', 'c.test'], []])
  })

  it('warn of a damaged file, and go on without it', async () => {
    const { app, subject, home } = await boot()
    await app.ctx.keelGrants.add(subject, host('a.test'), 'project')
    const [folder] = readdirSync(join(home, 'grants'))
    writeFileSync(join(home, 'grants', folder, 'broken.json'), '{"version": 1, "kind": "ho')
    for (const _ of [1, 2]) expect(app.ctx.keelGrants.values(subject, 'host')).toEqual(['a.test'])
    expect(app.warnings).toEqual([expect.stringContaining('broken.json')])
  })
})
