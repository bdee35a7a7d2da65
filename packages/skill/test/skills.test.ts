import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Commands from '@dsh-keel/dsh-commands'
import { encodeText } from '@dsh-keel/dsh-common'
import * as compaction from '@dsh-keel/dsh-compaction'
import { textOf } from '@dsh-keel/dsh-llm'
import SandboxPolicy from '@dsh-keel/dsh-sandbox-policy'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import { afterEach, expect, it, vi } from 'vitest'
import { start, tool } from '../../../test/app.ts'
import * as filesystem from '../src/filesystem.ts'
import Skills from '../src/index.ts'
import * as instructions from '../src/instructions.ts'
import * as skillTool from '../src/tool.ts'

afterEach(() => vi.unstubAllEnvs())

const file = (name, extra = '') =>
  `---\nname: ${name}\ndescription: About ${name}\n${extra}---\nDo ${name} {{ msg }}.\n`
const sent = (app, matches) => app.model.requests.at(-1).messages.filter(({ source }) => matches(source))

async function withSkills(files, model = () => say('ok')) {
  const plugins = (cwd) => {
    vi.stubEnv('HOME', join(cwd, 'home'))
    vi.stubEnv('DSH_HOME', '')
    return [
      [SandboxPolicy, { mode: 'workspace-write' }],
      Commands,
      compaction,
      Skills,
      filesystem,
      skillTool,
      instructions,
    ]
  }
  const app = await start({ files: { '.git/HEAD': '', ...files }, model, plugins })
  return { app, list: () => app.ctx.skills.list({ cwd: app.cwd }) }
}

it('finds skills by rank, and warns once about each broken one', async () => {
  const { app, list } = await withSkills({
    '.dsh/skills/a/SKILL.md': `\ufeff${file('a').replaceAll('\n', '\r\n')}`,
    '.agents/skills/a.md': file('a'),
    'home/.dsh/skills/b.md': file('b'),
    'home/.agents/skills/c/SKILL.md': file('c'),
    '.dsh/skills/tab.md': '---\nname: x\n\tdescription: y\n---\n',
    '.dsh/skills/camel.md': file('camel', 'userInvocable: false\n'),
  })
  app.ctx.skills.register({ name: 'b', description: 'Registered', content: '' })
  expect((await list()).map(({ name, source }) => `${name} ${source}`)).toEqual([
    'a project-dsh',
    'b runtime',
    'c user-agents',
  ])
  await app.run('go')
  expect(app.warnings).toEqual([
    expect.stringMatching(/camel.md .*use user-invocable$/),
    expect.stringMatching(/tab.md .*line \d/),
  ])
})

it('shows the catalog once, and loads a skill for the model or for a /name from the user', async () => {
  const files = {
    '.dsh/skills/a/SKILL.md': file('a'),
    '.dsh/skills/mine.md': file('mine', 'disable-model-invocation: yes\n'),
  }
  const { app } = await withSkills(files, [
    callTool('skill', { name: 'a' }),
    callTool('skill', { name: 'mine' }),
    say('done'),
  ])
  await app.run('use /mine, not /usr/a')
  expect(sent(app, ({ kind }) => kind.startsWith('skill')).map(({ source }) => source)).toEqual([
    { kind: 'skill-catalog', form: 'catalog', entries: [{ name: 'a', description: 'About a' }] },
    { kind: 'skill-invocation', name: 'mine', form: 'instructions' },
  ])
  expect(app.results()[0].text).toMatch(
    /^<skill_content name="a">.*skills\/a\n.*<skill_instructions>\nDo a \{\{ msg \}\}\.\n/s,
  )
  expect(app.results()[1].code).toBe('UNKNOWN_SKILL')
})

it('notices a skill that is added later', async () => {
  const { app, list } = await withSkills({})
  expect(await list()).toEqual([])
  mkdirSync(join(app.cwd, '.dsh/skills'), { recursive: true })
  writeFileSync(join(app.cwd, '.dsh/skills/new.md'), file('new'))
  await vi.waitFor(async () => expect(await list()).toHaveLength(1), 20_000)
})

it("caches a provider's list until it invalidates, skips one that fails, and lets an agent's own skill win", async () => {
  const { app } = await withSkills({})
  let [control, listed] = [undefined, 0]
  const candidate = { name: 'x', description: 'd', source: 's', provider: 'p', rank: 1, locator: 0 }
  const provider = {
    name: 'p',
    list: async () => (listed++, [candidate]),
    get: async () => ({ ...candidate, content: 'shared' }),
  }
  const remove = app.ctx.skills.registerProvider((given) => ((control = given), provider))
  await app.ctx.skills.list()
  await app.ctx.skills.list()
  control.invalidate()
  await app.ctx.skills.list()
  expect(listed).toBe(2)

  app.ctx.skills.registerProvider(() => ({ name: 'bad', list: () => Promise.reject(new Error('down')) }))
  app.agent.ctx.get('skills').register({ name: 'x', description: 'd', content: 'own' })
  expect([
    (await app.ctx.skills.get('x')).content,
    (await app.ctx.skills.get('x', { scope: app.agent })).content,
  ]).toEqual(['shared', 'own'])
  remove()
  expect([control.signal.aborted, await app.ctx.skills.list()]).toEqual([true, []])
  expect(() => app.ctx.skills.register({ name: 'Bad Name', description: 'd' })).toThrow('kebab-case')
})

it('sends AGENTS.md from the home and from the repository root down', async () => {
  const { app } = await withSkills({
    'home/.dsh/AGENTS.md': 'home',
    'AGENTS.md': 'root',
    'a/b/AGENTS.md': 'leaf {{ x }}',
    'other/AGENTS.md': 'no',
  })
  const { agent } = await app.ctx.agents.create({ meta: { cwd: join(app.cwd, 'a/b') } })
  agent.followup({ content: [{ type: 'text', text: 'go' }] })
  await agent.whenIdle()
  const files = [...textOf(app.model.requests[0].messages[0].content).matchAll(/file="(.*)">\n(.*)/g)].map((match) =>
    match.slice(1),
  )
  expect(files).toEqual([
    ['~/.dsh/AGENTS.md', 'home'],
    ['../../AGENTS.md', 'root'],
    ['AGENTS.md', 'leaf {{ x }}'],
  ])
})

it('sends instructions and the catalog again only after a change or a compaction', async () => {
  const { app } = await withSkills({ 'AGENTS.md': 'one', '.dsh/skills/a.md': file('a') })
  const counts = () => [
    sent(app, ({ plugin }) => plugin === 'agent-instructions').length,
    sent(app, ({ kind }) => kind === 'skill-catalog').length,
  ]
  await app.run('a')
  await app.run('b')
  expect(counts()).toEqual([1, 1])
  writeFileSync(join(app.cwd, 'AGENTS.md'), 'two')
  await app.run('c')
  expect(counts()).toEqual([2, 1])
  await app.ctx.commands.execute(app.agent, '/compact')
  await app.run('d')
  expect(counts()).toEqual([1, 1])
})

it('does not follow a link from the repository into a credential store', async () => {
  const { app } = await withSkills({ 'home/.ssh/id': 'PRIVATE KEY' })
  symlinkSync(join(app.cwd, 'home/.ssh/id'), join(app.cwd, 'AGENTS.md'))
  await app.run('go')
  expect([JSON.stringify(app.model.requests).includes('PRIVATE KEY'), app.warnings]).toEqual([
    false,
    [expect.stringContaining('the sandbox hides')],
  ])
})

it('loads skills as they are written for other harnesses', async () => {
  const { app, list } = await withSkills({
    '.claude/skills/review/SKILL.md': '---\ndescription: Review a change: style, tests\nargument-hint: [a] [b]\n---\nx',
    '.claude/skills/long.md': `---\nname: long\ndescription: ${'x'.repeat(1024)}\n---\nx`,
    '.claude/skills/README.md': '# Our skills',
  })
  await app.run('go')
  expect(await list()).toMatchObject([
    { name: 'long' },
    { name: 'review', description: 'Review a change: style, tests' },
  ])
  expect(sent(app, ({ kind }) => kind === 'skill-catalog')[0].source.entries[0].description).toBe('x'.repeat(1024))
  expect(app.warnings).toEqual([])
})

it('fills in the arguments of a command once', async () => {
  const { app } = await withSkills({ '.claude/commands/git/fix_issue.md': 'Fix $0 ($1, $2) for $25: $ARGUMENTS' })
  await app.run('/git:fix_issue 12 "a $0 $&"')
  const [message] = sent(app, ({ kind }) => kind === 'skill-invocation')
  expect(textOf(message.content)).toContain('\nFix 12 (a $0 $&, $2) for $25: 12 "a $0 $&"\n')
  expect(sent(app, ({ kind }) => kind === 'skill-catalog')).toEqual([])
})

it("reads CLAUDE.md with its imports, and a subfolder's instructions once a tool works there", async () => {
  const { app } = await withSkills(
    {
      'CLAUDE.md': 'See @docs/style.md, @types/node, `@docs/no.md` and @/etc/passwd',
      'docs/style.md': 'tabs @../CLAUDE.md',
      'docs/no.md': 'no',
      'web/AGENTS.md': 'web rules',
      'web/CLAUDE.md': 'no',
    },
    [callTool('look', { file_path: 'web/src/a.ts' }), callTool('look', { path: 'web' }), say('done'), say('again')],
  )
  await app.ctx.plugin(tool('look', () => 'ok'))
  await app.run('go')
  await app.run('more')
  const files = (request) =>
    request.messages.flatMap(({ content }) => [...textOf(content).matchAll(/file="(.*)"/g)].map((match) => match[1]))
  expect(files(app.model.requests[0])).toEqual(['CLAUDE.md', 'docs/style.md'])
  for (const request of app.model.requests.slice(1)) {
    expect(files(request)).toEqual(['CLAUDE.md', 'docs/style.md', 'web/AGENTS.md'])
  }
  expect(app.warnings).toEqual(['/etc/passwd is left out: it is imported from outside the project'])
})

it('decodes instructions in GBK, and names a file whose encoding is in doubt', async () => {
  const { app } = await withSkills({})
  writeFileSync(join(app.cwd, 'AGENTS.md'), encodeText('请使用中文回答，提交前运行测试。', 'GBK'))
  await app.run('go')
  expect([JSON.stringify(app.model.requests).includes('请使用中文回答'), app.warnings]).toEqual([true, []])
  writeFileSync(join(app.cwd, 'AGENTS.md'), encodeText('Use the folder 客户', 'GBK'))
  await app.run('go')
  expect(app.warnings).toEqual([expect.stringMatching(/AGENTS.md is not valid UTF-8/)])
})
