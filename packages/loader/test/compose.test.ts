import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'
import { parseYaml } from '../src/config/yaml.ts'
import { canonicalName, compose, describeProblem, dumpRows, type ComposeOptions } from '../src/index.ts'

const BASE = `
- insert:
    - { id: agent-default-model, name: '@deepseek-ai/dsh-agent-default-model', config: { provider: a, model: b } }
    - { id: bash, name: '@deepseek-ai/dsh-bash-sandbox', config: { timeoutMs: 1 } }
    - { id: sandbox-policy, name: '@deepseek-ai/dsh-sandbox-policy' }
    - { id: permission, name: '@deepseek-ai/dsh-permission-presets' }
    - { id: auto-review, name: '@deepseek-ai/dsh-experimental-auto-review' }`

const installation: ComposeOptions['installation'] = {
  build: 'test',
  files: { '@dsh-keel/dsh-mcp-client': '', '@dsh-keel/dsh-auto-review': '' },
  roles: {
    '@dsh-keel/dsh-bash-sandbox': { policy: true },
    '@dsh-keel/dsh-sandbox-policy': { policy: true, additive: ['hiddenPaths'] },
    '@dsh-keel/dsh-approval/permission': { policy: true },
    '@dsh-keel/dsh-approval/rules': { additive: ['rules'], additiveOnly: { rules: { action: 'deny' } } },
    '@dsh-keel/dsh-auto-review': { policy: true, notUpstream: true, single: true },
  },
  bundles: {
    '@dsh-keel/dsh-base': [{ file: '/base.yml', ...parseYaml(BASE, '/base.yml') }],
    '@dsh-keel/dsh-headless': [],
  },
}

it('adds up the lists that a package declares additive, through every patch and the settings', async () => {
  const { config } = await composed({
    'cordis.patch.yml': '- { id: sandbox-policy, config: { hiddenPaths: [a], writableRoots: [w] } }',
    'settings.yaml': 'sandbox-policy: { hiddenPaths: [b] }',
    'p.yml': `
- { id: sandbox-policy, config: { hiddenPaths: [c, a] } }
- { id: sandbox-policy, config: null }
- insert: [{ id: rules, name: '@dsh-keel/dsh-approval/rules', config: { rules: [{ action: deny, tool: a }, { action: allow, tool: b }] } }]
- { id: rules, config: { rules: [{ action: allow, tool: c }] } }
- insert: [{ id: sandbox-policy, name: '@deepseek-ai/dsh-sandbox-policy', config: { mode: read-only, hiddenPaths: [] } }]`,
  })
  expect(config['sandbox-policy']).toEqual({ mode: 'read-only', hiddenPaths: ['c', 'a', 'b'] })
  expect(config.rules).toEqual({
    rules: [
      { action: 'deny', tool: 'a' },
      { action: 'allow', tool: 'c' },
    ],
  })
})

/** Composes the headless profile of a home that holds `files`, with `p.yml` as a patch if it is there. */
async function composed(files: Record<string, string | Uint8Array>, options: Partial<ComposeOptions> = {}) {
  const home = scratch(files).cwd
  const patches = 'p.yml' in files ? [join(home, 'p.yml')] : []
  const { rows, problems } = await compose({ home, installation, base: { profile: 'headless' }, patches, ...options })
  const dump = (await dumpRows(rows)).replaceAll(`${home}/`, '')
  const plain = parseYaml(dump, 'dump').value as { id: string; config?: unknown; disabled?: unknown }[]
  return {
    home,
    dump,
    ids: plain.filter((row) => !row.disabled).map((row) => row.id),
    config: Object.fromEntries(plain.map((row) => [row.id, row.config])),
    problems: problems.map((problem) => `${problem.severity} ${describeProblem(problem).replaceAll(`${home}/`, '')}`),
  }
}

const WITH_BUNDLE = {
  'profiles/headless/package.json': '{"dsh":{"profile":{"bundles":["@deepseek-ai/dsh-base","extra"]}}}',
  'profiles/headless/node_modules/extra/package.json': '{"dsh":{"bundle":{"patch":"./b.yml"}}}',
  'profiles/headless/node_modules/extra/b.yml': '- insert: [{ id: from-bundle, name: extra }]',
}

describe('layers', () => {
  it('apply in order, each replacing a key whole', async () => {
    const { ids, config, dump } = await composed({
      ...WITH_BUNDLE,
      'profiles/headless/cordis.patch.yml':
        '- insert: [{ id: from-profile, name: x }]\n- { id: from-bundle, config: { a: 1 } }',
      'cordis.patch.yml': '- insert: [{ id: from-home, name: x }]\n- { id: from-bundle, config: { b: 2 } }',
      'p.yml': '- id: bash-sandbox\n  config: { cwd: !!js process.cwd() }\n- { id: from-profile, disabled: true }',
    })
    expect(ids.slice(5)).toEqual(['from-bundle', 'from-home'])
    expect(config['from-bundle']).toEqual({ b: 2 })
    expect(dump).toContain(
      "# == @deepseek-ai/dsh-base, patched by p.yml\n- id: bash\n  name: '@deepseek-ai/dsh-bash-sandbox'\n  config:\n    cwd: !!js process.cwd()\n",
    )
  })

  it('start from a stock profile that is created on first use', async () => {
    const { home } = await composed({})
    expect(
      ['package.json', 'cordis.yml', 'cordis.patch.yml'].filter(
        (file) => !existsSync(join(home, 'profiles/headless', file)),
      ),
    ).toEqual([])
  })

  it('insert into a group, and reach the rows inside it', async () => {
    const patch =
      '- insert: [{ id: g, group: true, config: [] }]\n- { id: g, insert: [{ id: in, name: x }] }\n- { id: in, config: .inf }'
    expect((await composed({ 'p.yml': patch })).config.g).toEqual([
      { id: 'in', name: 'x', config: { __jsExpr: 'Infinity' } },
    ])
  })

  it.each(['auto-review', 'my-review'])(
    'let an insert with the id %s replace a row that is optional upstream',
    async (id) => {
      const { ids, problems } = await composed({
        'p.yml': `- insert: [{ id: ${id}, name: '@deepseek-ai/dsh-experimental-auto-review' }]`,
      })
      expect([ids.slice(4), problems]).toEqual([[id], []])
    },
  )
})

describe('a patch', () => {
  const text = '- id: bash\r\n  config: { cwd: 目录 }\r\n'
  it.each([`\ufeff${text}`, Buffer.from(`\ufeff${text}`, 'utf16le')])(
    'may have a byte order mark and CRLF',
    async (content) => {
      expect((await composed({ 'p.yml': content })).config.bash).toEqual({ cwd: '目录' })
    },
  )

  it.each([
    ['# only a comment\n', []],
    ['[]', []],
    ['', ['error p.yml:1: The file is empty. Write [] if it is meant to hold nothing.']],
    ['id: bash', ['error p.yml:1: The file must be a list: start each entry with "- ".']],
    ['- isnert: []', [expect.stringMatching(/^error p.yml:1: .* Did you mean "insert"\?$/)]],
    [
      '- { id: mine, name: ./mine.ts }',
      ['warning p.yml:1: No row has the id "mine". To add a row, put it under `insert`.'],
    ],
    [
      '- { id: agent-default-model, name: other }',
      [expect.stringMatching(/^warning p.yml:1: Row "agent-default-model" loads/)],
    ],
    ['- id: bash\n  disabled: "no"', ['error p.yml:2: `disabled` must be true, false or a !!js expression.']],
    ['- { id: bash-sandbx }', ['error p.yml:1: No row has the id "bash-sandbx". Did you mean "bash-sandbox"?']],
    ['- insert:\n  - id: x', ['error p.yml:2: A row needs `name`: the package or file to load.']],
  ])('%j gives %j', async (patch, problems) => {
    expect((await composed({ 'p.yml': patch })).problems).toEqual(problems)
  })

  it('that repeats an id names both places', async () => {
    const insert = '- insert:\n  - { id: twin, name: x }'
    expect((await composed({ 'cordis.patch.yml': insert, 'p.yml': `\n${insert}` })).problems).toEqual([
      'error p.yml:3: The id "twin" is already used at cordis.patch.yml:2. Rename one of the rows, or change the first with `- id: twin` outside `insert`.',
    ])
  })
})

describe('saved settings', () => {
  const settings =
    'shell: { cwd: saved, timeoutMs: 2 }\npermission: { defaultPreset: danger-full-access }\nagent-default-model: { model: saved, reasoningEffort: max }\nui-theme: { dark: true }'

  it("are merged over the home's config", async () => {
    const { config, problems } = await composed({ 'settings.yaml': settings })
    expect(config['agent-default-model']).toEqual({ provider: 'a', model: 'saved', reasoningEffort: 'max' })
    expect([config.bash, problems]).toEqual([{ cwd: 'saved', timeoutMs: 2 }, []])
  })

  it('give way to a --patch', async () => {
    const patch =
      '- { id: bash, config: { timeoutMs: 3 } }\n- { id: sandbox-policy, config: { mode: read-only } }\n- { id: agent-default-model, config: { provider: c, model: d } }'
    const { config } = await composed({ 'settings.yaml': settings, 'p.yml': patch })
    expect([config.bash, config.permission, config['agent-default-model']]).toEqual([
      { cwd: 'saved', timeoutMs: 3 },
      {},
      { provider: 'c', model: 'd' },
    ])
  })

  it('are not ignored in silence', async () => {
    expect((await composed({ 'settings.yaml': 'llm-pi-ai: {}\npermision: {}' })).problems).toEqual([
      'warning settings.yaml:1: Keel does not use upstream\'s "llm-pi-ai" settings.',
      'error settings.yaml:2: No row has the id "permision", so its settings are not used. Did you mean "permission"?',
    ])
  })
})

describe('a safe start', () => {
  it("skips only third-party rows, and keeps the home's settings and every --patch", async () => {
    const home =
      "- insert: [{ id: own, name: ./x.ts }, { id: mcp, name: '@deepseek-ai/dsh-mcp-client' }]\n- { id: bash, config: { cwd: kept } }"
    const { ids, config } = await composed(
      { ...WITH_BUNDLE, 'cordis.patch.yml': home, 'p.yml': '- insert: [{ id: asked, name: ./y.ts }]' },
      { safe: true },
    )
    expect([ids.slice(5), config.bash]).toEqual([['mcp', 'asked'], { cwd: 'kept' }])
  })

  it('gets past a bundle that is not installed', async () => {
    const files = { 'profiles/headless/package.json': WITH_BUNDLE['profiles/headless/package.json'] }
    expect((await composed(files)).problems).toEqual([expect.stringMatching(/^error .*dsh plugin add extra/)])
    expect((await composed(files, { safe: true })).problems[0]).toMatch(/^warning --safe skipped a part of extra/)
  })
})

it.each([
  ['@deepseek-ai/dsh-tools', '@dsh-keel/dsh-tools'],
  ['@deepseek-ai/dsh-agent-loop', '@dsh-keel/dsh-agent/loop'],
  ['@deepseek-ai/dsh-agent-loop/package.json', '@dsh-keel/dsh-agent/package.json'],
  ['@deepseek-ai/dsh-web', '@dsh-keel/dsh-web-access'],
  ['@deepseek-ai/dsh-subagent', '@dsh-keel/dsh-subagent/runtime'],
])('knows %s as %s', (name, expected) => {
  expect(canonicalName(name)).toBe(expected)
})
