import { describe, expect, it } from 'vitest'
import { runTask, runWiring, withModel } from './boot-support.ts'

const failure = (stderr: string): object => ({ code: 1, stdout: '', stderr: `dsh: ${stderr}\n` })

describe('a mistake in a patch', () => {
  it.each([
    [
      '- id: sandbox-polcy\n  config: { mode: read-only }',
      'patch.yml:1: No row has the id "sandbox-polcy". Did you mean "sandbox-policy"?',
    ],
    [
      '- id: sandbox-policy\n  confg: { mode: read-only }',
      'patch.yml:2: A row has no key "confg". Did you mean "config"?',
    ],
    [
      '- id: sandbox-policy\n  config:\n    mdoe: read-only',
      'patch.yml:3: Row "sandbox-policy" has no config key "mdoe". Did you mean "mode"?',
    ],
    [
      '- id: tools\n\tconfig: {}',
      'patch.yml:2: Invalid YAML: Tabs are not allowed as indentation. Indent with spaces.',
    ],
    [
      '- id: budget\n  config:\n    maxSteps: many',
      'patch.yml:3: Row "budget" has an invalid "maxSteps": expected number but got many.',
    ],
    [
      '- id: budget\n  config:\n    maxSteps: !!js nope()',
      'patch.yml:3: The expression `nope()` failed: nope is not defined',
    ],
    [
      '- id: budget\n  disabled: !!js a ? b : c',
      'patch.yml:2: Invalid YAML: Nested mappings are not allowed in compact mappings. Put an expression that holds ": " in quotes.',
    ],
  ])('stops the run: %j', async (patch, message) => {
    expect(await runTask({ 'patch.yml': patch })).toEqual(failure(message))
  })

  it('is reported on every run, when the run can go on', async () => {
    const box = withModel({
      'patch.yml':
        '- id: tool-ralph\n  disabled: true\n- id: budget\n  config:\n    prices:\n      a/b: { input: 1, output: 1, cacheRed: 1 }',
    })
    const stderr = [
      'dsh: warning: patch.yml:1: Keel has no counterpart of upstream\'s row "tool-ralph", so this entry is skipped.\n',
      'dsh: warning: patch.yml:6: Row "budget" has no config key "prices.a/b.cacheRed". Did you mean "cacheRead"?\n',
    ].join('')
    for (const _ of ['cold', 'cached'])
      expect(await box.dsh([...box.args, 'go'])).toEqual({ code: 0, stdout: 'answer from one\n', stderr })
  })

  it('is placed in the patch when a stock plugin refuses it', async () => {
    const { code, stderr } = await runTask({
      'patch.yml': '- id: tool-rules\n  config: { rules: [{ tool: bash, action: nonsense }] }',
    })
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^dsh: patch.yml:2: .*tool-rules/)])
  })

  it('ends the events of --json with an error', async () => {
    const { code, stdout } = await runTask({}, ['--json', '--patch', 'absent.yml'])
    expect([code, JSON.parse(stdout)]).toEqual([
      1,
      { type: 'error', code: 'BOOT_FAILED', message: 'absent.yml: There is no such file.' },
    ])
  })
})

describe('a plugin that cannot start', () => {
  const subject = 'Plugin "mine" (./plugin.ts)'
  it.each([
    [
      "\nexport const inject = ['tols']\nexport function apply() {}",
      `plugin.ts:2: ${subject} is PENDING: it waits for the service "tols". Did you mean "tools"?`,
    ],
    [
      "export const inject = ['budget']\nexport function apply() {}",
      `plugin.ts:1: ${subject} is PENDING: it waits for the service "budget". Did you mean "keelBudget"?`,
    ],
    [
      "export const inject = ['workflowEngine']\nexport function apply() {}",
      `plugin.ts:1: ${subject} is PENDING: it waits for the service "workflowEngine". Upstream has that service and Keel does not, so this plugin cannot run here.`,
    ],
    [
      "export function apply() {\n  throw new Error('boom')\n}",
      `patch.yml:2: ${subject} failed to load at plugin.ts:2: boom`,
    ],
    [
      'export function apply(ctx) { ctx.tools }',
      `patch.yml:2: ${subject} failed to load at plugin.ts:1: cannot get property "tools" without inject. Add 'tools' to the plugin's \`inject\` list.`,
    ],
    [
      'export const aply = () => {}',
      `patch.yml:2: ${subject} failed to load: The module is not a plugin: it must export \`apply\`, or a function or class as its default. It exports "aply".`,
    ],
    [
      "import '@deepseek-ai/dsh-workflow'",
      `patch.yml:2: ${subject} failed to load: Keel does not provide @deepseek-ai/dsh-workflow, and no package of that name is installed near the plugin.`,
    ],
    [
      "import '@deepseek-ai/dsh-tols'",
      `patch.yml:2: ${subject} failed to load: Keel does not provide @deepseek-ai/dsh-tols, and no package of that name is installed near the plugin. Did you mean "@deepseek-ai/dsh-tools"?`,
    ],
    [
      "import { defineTol } from '@deepseek-ai/dsh-tools'\ndefineTol()",
      `patch.yml:2: ${subject} failed to load: It imports "defineTol" from @deepseek-ai/dsh-tools, and Keel's version of that module has no such export. Did you mean "defineTool"?`,
    ],
    [
      'export function apply() {\n  const = 1\n}',
      `patch.yml:2: ${subject} failed to load: Syntax error at plugin.ts:2: Unexpected token`,
    ],
    [
      'export const a = 1\nlet a',
      `patch.yml:2: ${subject} failed to load: Syntax error at plugin.ts:2: Identifier 'a' has already been declared`,
    ],
  ])('is named with the cause: %j', async (source, message) => {
    expect(await runTask({ 'plugin.ts': source })).toEqual(failure(message))
  })

  it('is told which row provides the service that it waits for', async () => {
    const { stderr } = await runTask(
      {
        'plugin.ts': "export const inject = ['storage']\nexport function apply() {}",
        'wiring.yml': '[]',
      },
      ['--config', 'wiring.yml'],
    )
    expect(stderr).toContain(
      `it waits for the service "storage". Add a row that provides it: { name: '@deepseek-ai/dsh-storage' }.`,
    )
  })

  it.each([
    ['apply waits for nothing that can happen', 'export const apply = () => new Promise(() => {})', undefined],
    ['its import does', 'await new Promise(() => {})', undefined],
    ['the deadline passes', 'export const apply = () => new Promise(() => setInterval(() => {}, 1000))', '4000'],
  ])('is named when %s', async (_, source, deadline) => {
    const { code, stderr } = await runWiring({ 'slow.mjs': source }, [], { env: { DSH_BOOT_TIMEOUT_MS: deadline } })
    expect(stderr).toMatch(/^dsh: cordis.yml:1: Plugin .\/slow.mjs never finished loading\..*\n$/)
    expect(code).toBe(1)
  })

  it('blames the disabled row, not each row that waits in turn', async () => {
    const { code, stderr } = await runTask({ 'patch.yml': '- id: system-prompt\n  disabled: true' })
    expect(code).toBe(1)
    expect(stderr).toMatch(
      /^dsh: .* waits for the service "systemPrompt"\. Row "system-prompt" provides it, but is disabled at patch.yml:2\.\n$/,
    )
  })

  it.each([
    ['some-plugin', 'The package some-plugin is not installed. Run `dsh plugin add some-plugin`.'],
    ['p.ts', '"p.ts" is read as a package. For the file, write "./p.ts".'],
    ['./q.ts', 'There is no file q.ts.'],
  ])('says why the row %s was not found', async (name, message) => {
    expect(await runWiring({ 'p.ts': '', 'cordis.yml': `- name: ${name}` })).toEqual(
      failure(`cordis.yml:1: Plugin ${name} failed to load: ${message}`),
    )
  })

  it('shows the stack only with --verbose', async () => {
    const { stderr } = await runWiring({ 'p.ts': "export function apply() { throw new Error('boom') }" }, ['--verbose'])
    expect(stderr).toMatch(/Error: boom\n\s+at .*p\.ts:1:/)
  })
})

describe('--safe', () => {
  it('is suggested by a broken row of the home, skips it by name, and keeps patches and settings', async () => {
    const box = withModel({
      '../dsh-home/bad.mjs': "throw new Error('broken')",
      '../dsh-home/cordis.patch.yml':
        '- insert: [{ id: bad, name: ./bad.mjs }]\n- id: budget\n  config: { maxSteps: 1 }',
    })
    const broken = await box.dsh([...box.args, 'go'])
    expect(broken.code).toBe(1)
    expect(broken.stderr).toContain('add --safe')

    const safe = await box.dsh([...box.args, '--safe', 'go'], { env: { CALLS: 'a,b' } })
    expect(safe.stderr).toContain(`--safe skipped bad (${box.dshHome}/cordis.patch.yml:1).`)
    expect(safe.code).toBe(3)
  })
})
