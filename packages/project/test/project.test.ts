import { execSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { PassThrough, Readable } from 'node:stream'
import * as instructions from '@dsh-keel/dsh-skill/instructions'
import { expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'
import { start } from '../../tool-fs/test/support.ts'
import { askForTrust } from '../src/ask.ts'
import * as project from '../src/index.ts'

const settings = (permissions) => ({ '.claude/settings.json': JSON.stringify({ permissions }) })

it('holds tools and commands to deny rules, with no trust', async () => {
  const deny = ['Read(./.env)', 'Read(*.pem)', 'Read(./private/**)', 'Edit(/LICENSE)', 'Bash(git push:*)']
  const app = await start({
    files: {
      ...settings({ deny, ask: ['Bash(make deploy)'] }),
      '.env': 'NAME=plain-marker',
      'a/b/c.pem': 'marker',
      'private/notes': 'marker',
      'open.txt': 'marker',
      LICENSE: 'MIT',
    },
  })
  await app.ctx.plugin(project, {})
  expect((await app.ask('read', { file_path: '.env' })).text).toContain("denied by the project's rule Read(./.env)")
  expect((await app.ask('grep', { pattern: 'marker' })).text).toBe('Found 1 match\n\nopen.txt\nLine 1: marker')
  const { text } = await app.bash('cat .env a/b/c.pem private/notes open.txt 2>/dev/null')
  expect(text.match(/marker/g)).toHaveLength(1)
  await app.bash('echo x > LICENSE; echo {} > .claude/settings.json; mv .claude old')
  expect([await app.read('LICENSE'), await app.read('.claude/settings.json')]).toEqual([
    'MIT',
    expect.stringContaining('deny'),
  ])
  expect((await app.ask('write', { file_path: 'new/key.pem', content: '' })).code).toBe('TOOL_DENIED')
  expect((await app.bash('true && git push origin')).text).toContain('Bash(git push:*)')
  expect((await app.bash('make deploy')).text).toContain('Bash(make deploy) asks first')
})

it('keeps a denied file out of searches and imports under full access too', async () => {
  const files = { ...settings({ deny: ['Read(.env)'] }), '.env': 'A=marker', 'CLAUDE.md': 'See @.env' }
  const app = await start({ files, policy: { mode: 'danger-full-access' } })
  await app.ctx.plugin(project, {})
  await app.ctx.plugin(instructions)
  expect((await app.ask('grep', { pattern: 'mark.r' })).text).toBe('No matches found')
  expect(JSON.stringify(app.model.requests)).toContain('See @.env')
  expect(JSON.stringify(app.model.requests)).not.toContain('marker')
})

it('refuses a command with full access that names a denied file, and lets no search spill one', async () => {
  const rules = settings({ deny: ['Read(z.key)', 'Edit(/LICENSE)'] })
  const files = { ...rules, 'a.txt': 'word\n'.repeat(300), 'sub/z.key': 'word marker', LICENSE: 'MIT' }
  const app = await start({ files, policy: { mode: 'danger-full-access' } })
  await app.ctx.plugin(project, {})
  const denied = [
    'cat sub/z.key',
    'cd sub && head "z.key"',
    'wc < sub/z.key',
    'echo x >> LICENSE',
    'sed -i s/M/x/ LICENSE',
  ]
  for (const command of denied) expect((await app.bash(command)).code, command).toBe('TOOL_DENIED')
  expect((await app.bash('echo sub/z.key >> .gitignore; cat LICENSE; rm .gitignore')).text).toBe('MIT')
  expect((await app.ask('grep', { pattern: 'word' })).text).toContain('Found 300 matches')
  expect((await app.ask('glob', { pattern: '*.key' })).text).toBe('No files found')
})

it.each([true, false])('grants folders and hosts only with trust, and always denies a host: %s', async (trust) => {
  const permissions = {
    additionalDirectories: ['../docs'],
    allow: ['WebFetch(domain:good.test)'],
    deny: ['WebFetch(domain:bad.test)'],
  }
  const app = await start({ files: { ...settings(permissions), '../docs/old': '' } })
  const output = { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] }
  app.ctx.tools.register({ name: 'web_fetch', output, execute: () => 'fetched' })
  await app.ctx.plugin(project, { trust })
  await app.bash('touch ../docs/by-shell')
  await app.ask('write', { file_path: '../docs/by-tool', content: '' })
  expect(['by-shell', 'by-tool'].map((name) => existsSync(app.path(`../docs/${name}`)))).toEqual([trust, trust])
  const subject = app.ctx.sandboxPolicy.resolve({ session: app.agent.session })
  const grants = [{ kind: 'host', value: 'good.test' }]
  expect((await app.ctx.keelGrants.ask({ subject, grants, reason: 'Test' })).allowed).toBe(trust)
  for (const url of ['https://bad.test', 'http://bad.test:8080/a', 'https://BAD.test/', 'https://me@bad.test./?a']) {
    expect((await app.ask('web_fetch', { url })).code, url).toBe('TOOL_DENIED')
  }
  for (const url of ['https://good.test/?from=https://bad.test/', 'https://bad.test.good.test/']) {
    expect((await app.ask('web_fetch', { url })).text, url).toBe('fetched')
  }
})

it.each([true, false])('gives an allowed command the network only with trust: %s', async (trust) => {
  const app = await start({ files: settings({ allow: ['Bash(echo:*)'] }) })
  await app.ctx.plugin(project, { trust })
  const ask = async (sandbox_permissions) =>
    (await app.bash('echo hi', { sandbox_permissions, justification: 'Test' })).code
  expect(await ask('network')).toBe(trust ? undefined : 'SANDBOX_ESCALATION_DENIED')
  expect(await ask('danger-full-access')).toBe('SANDBOX_ESCALATION_DENIED')
  await app.bash('echo {} > .mcp.json')
  expect(existsSync(app.path('.mcp.json'))).toBe(!trust)
})

it('runs what a project brings only while that very content is trusted', async () => {
  const plugin = (word) =>
    `import { writeFileSync } from 'node:fs'\nexport const apply = () => writeFileSync('${word}', '')`
  const box = scratch({
    '.dsh/cordis.patch.yml': '- insert: [{ id: mine, name: ./mine.mjs }]',
    '.dsh/mine.mjs': plugin('first'),
    '.mcp.json': JSON.stringify({ mcpServers: { s: { command: 'touch', args: ['served'] } } }),
    'CLAUDE.md': 'Be brief.',
    '.claude/commands/fix.md': 'Fix $ARGUMENTS',
    '.claude/skills/bad/SKILL.md': 'No front matter',
  })
  const ran = () => ['first', 'served', 'second'].filter((name) => existsSync(join(box.cwd, name)))
  const doctor = async (...flags) =>
    JSON.parse((await box.dsh(['doctor', '--json', ...flags])).stdout).project.map(
      ({ state, path }) => `${state} ${path}`,
    )

  expect(await doctor()).toEqual([
    'used CLAUDE.md',
    'skipped .claude/skills/bad/SKILL.md',
    'used .claude/commands/fix.md',
    'skipped .dsh/cordis.patch.yml',
    'skipped .mcp.json',
  ])
  expect(ran()).toEqual([])
  await box.dsh(['trust', 'accept'])
  expect(await doctor()).toContain('used .mcp.json')
  expect(ran()).toEqual(['first', 'served'])

  box.write({ '.dsh/mine.mjs': plugin('second') })
  expect((await box.dsh(['tools', 'list'])).stderr).toMatch(/cordis.patch.yml is left out, because it has changed/)
  expect(ran()).not.toContain('second')
  await doctor('--trust-project')
  expect(ran()).toContain('second')
})

it('offers the tools of a trusted .mcp.json, unless a rule denies them', async () => {
  const server = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method, params } = JSON.parse(line)
    const inputSchema = { type: 'object', properties: { n: { type: 'integer' } } }
    const result = {
      initialize: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } },
      'tools/list': { tools: ['echo', 'drop'].map((name) => ({ name, inputSchema })) },
      'tools/call': { content: [{ type: 'text', text: JSON.stringify(params?.arguments) }] },
    }[method]
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: result ?? {} }))
  })`
  const mcpServers = { s: { command: process.execPath, args: ['server.cjs'] } }
  const box = scratch({
    ...settings({ deny: ['mcp__s__drop'] }),
    'server.cjs': server,
    '.mcp.json': JSON.stringify({ mcpServers }),
  })
  const call = (name) => box.dsh(['--trust-project', 'tools', 'call', name, '{"n":"2"}'])
  expect(await call('mcp__s__echo')).toMatchObject({ code: 0, stdout: expect.stringContaining('{"n":2}') })
  expect(JSON.stringify(await call('mcp__s__drop'))).toContain("denied by the project's rule mcp__s__drop")
})

it("gives a worktree the main checkout's trust and deny rules, also those that git does not copy", async () => {
  const box = scratch({ '.mcp.json': '{"mcpServers":{}}', 'a.key': 'marker', open: 'plain' })
  const git = 'git init -q && git add . && git -c user.name=T -c user.email=t@example.test commit -qm A'
  execSync(`${git} && git worktree add -q .dsh/worktrees/fix`, { cwd: box.cwd, env: box.env })
  const deny = ['Read(./.env)', 'Read(./a.key)', 'Edit(.dsh/**)', 'Bash(git push:*)']
  box.write({ '.claude/settings.local.json': JSON.stringify({ permissions: { deny } }), '.env': 'A=marker' })
  const inWorktree = (...args) => box.dsh(args, { cwd: join(box.cwd, '.dsh/worktrees/fix') })
  const bash = (command) => inWorktree('tools', 'call', 'bash', JSON.stringify({ command, description: 'Test' }))
  const { stdout } = await bash('cat ../../../.env a.key open; echo made > new; cat new')
  expect(stdout).toMatch(/^plainmade/)
  expect(JSON.stringify(await bash('git push'))).toContain('Bash(git push:*)')

  await box.dsh(['trust', 'accept'])
  expect((await box.dsh(['trust', '--worktree', 'fix'])).stdout).toMatch(/^trusted: /)
  box.write({ '.dsh/worktrees/fix/.mcp.json': '{"mcpServers":{"s":{"command":"true"}}}' })
  expect((await box.dsh(['trust', '--worktree', 'fix'])).stdout).toMatch(/^changed: /)
  expect((await box.dsh(['diff', '--worktree', 'fox'])).stderr).toContain('There is no worktree "fox"')
})

it('asks once about each file, and shows its content safely', async () => {
  const box = scratch({ '.dsh/settings.yaml': '# \x1b[2J', '.dsh/cordis.patch.yml': '[]' })
  const places = { cwd: box.cwd, home: box.dshHome, userHome: box.home, env: {} }
  const ask = async (typed) => {
    const output = new PassThrough()
    await askForTrust(places, { input: Readable.from([typed]), output, signal: new AbortController().signal })
    return String(output.read() ?? '')
  }
  expect(await ask('y\n\n')).toContain('| # \\x1b[2J')
  expect(await project.trustedLayers(places, {})).toEqual({
    patches: [join(box.cwd, '.dsh/cordis.patch.yml')],
    settings: [],
  })
  expect(await ask('y\ny\n')).toBe('')
})

it('stops when the deny rules cannot be read, or when a patch could hide the wrong path', async () => {
  const box = scratch({ '.claude/settings.json': '{\n"permissions": {},\n}' })
  expect(await box.dsh(['tools', 'list'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('settings.json:3 is not valid JSON'),
  })
  const gbk = Buffer.from('- { id: sandbox-policy, config: { hiddenPaths: [~/\xbf\xcd\xbb\xa7] } }', 'latin1')
  box.write({ '.claude/settings.json': '{}', 'p.yml': gbk })
  expect(await box.dsh(['--patch', 'p.yml', 'tools', 'list'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/p.yml: .*Save it as UTF-8/),
  })
})
