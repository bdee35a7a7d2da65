import { execFileSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { describe, expect, it } from 'vitest'
import { parse } from 'yaml'
import { scratch } from '../../../test/support/index.ts'
import { parseCommandLine } from '../src/args.ts'

async function dumped(
  args: string[],
  env?: Record<string, string>,
  files?: Record<string, string>,
): Promise<Record<string, unknown>> {
  const { stdout, stderr } = await scratch(files).dsh(['--dump-config', ...args], { env })
  expect(stderr).toBe('')
  const rows = parse(stdout, { customTags: [{ tag: 'tag:yaml.org,2002:js', resolve: (text: string) => `js:${text}` }] })
  return Object.fromEntries(rows.map((row: { id: string; config: unknown }) => [row.id, row.config]))
}

describe('the command line', () => {
  it("takes the host's flags from any position before --", () => {
    expect(
      parseCommandLine(['--resume', 'ab', 'sessions', '--patch=a', 'list', '--patch', 'b', '--', '--profile', 'x']),
    ).toEqual({
      flags: { patches: ['a', 'b'] },
      rest: ['--resume', 'ab', 'sessions', 'list', '--', '--profile', 'x'],
      firstWord: 2,
      json: false,
    })
  })

  it('completes commands, actions, flags and values in bash', async () => {
    const { stdout: script } = await scratch().dsh(['completion', 'bash'])
    const dsh = fileURLToPath(new URL('../bin/dsh.cjs', import.meta.url))
    const lines = [
      'sess',
      'sessions ex',
      'sessions export --fo',
      '--permission re',
      '--permission = w',
      '--permission=a',
    ].map((typed) => `COMP_WORDS=(dsh ${typed}); COMP_CWORD=${typed.split(' ').length}; _dsh; echo "\${COMPREPLY[@]}"`)
    const program = [`dsh() { "${process.execPath}" "${dsh}" "$@"; }`, script, ...lines].join('\n')
    const env = { ...process.env, DSH_HOME: scratch().home }
    expect(execFileSync('bash', ['-c', program], { encoding: 'utf8', env })).toBe(
      'sessions\nexport\n--format\nread-only\nworkspace-write\n--permission=auto\n',
    )
  })

  it('ends with an error event under --json, even if it does not parse', async () => {
    const { stdout } = await scratch().dsh(['--json', 'go', '--patch'])
    expect(JSON.parse(stdout)).toEqual({ type: 'error', code: 'USAGE', message: '--patch needs a value.' })
  })

  it.each([
    [['--patch'], '--patch needs a value.'],
    [['--timeout', 'soon', 'go'], '--timeout needs a duration, such as 90s, 10m or 2h (0 for no limit), not "soon".'],
    [['--max-steps', '1.5', 'go'], '--max-steps needs a whole number, such as 200 or 50k (0 for no limit), not "1.5".'],
    [['--permission', 'readonly', 'go'], 'Did you mean "read-only"?'],
    [['--profile', 'hedless', 'go'], 'Did you mean "headless"?'],
    [['sesions', 'list'], 'There is no command "sesions". Did you mean "sessions"?'],
    [['--profile', 'headless', 'Doctor'], 'Did you mean "doctor"? To run it as a task, put -- before it.'],
    [['wbe'], 'Did you mean "web"?'],
    [['sess', 'list'], 'Did you mean "sessions list"?'],
    [['plugins-add', 'x'], 'Did you mean "plugin add"?'],
    [['--config', 'empty.yml', '--network'], '--network sets the row "sandbox-policy", which this tree does not have.'],
  ])('refuses %j', async (args, message) => {
    const { code, stderr } = await scratch({ 'empty.yml': '[]' }).dsh(args)
    expect(stderr).toContain(message)
    expect(code).toBe(1)
  })
})

describe('flags', () => {
  it('become config, above variables, settings and patches', async () => {
    const args =
      '--model anthropic/a/b --base-url http://127.0.0.1:1 --permission read-only --network --max-steps 3 --max-tokens 1.5k --max-cost $0.5 --timeout 2m --patch p.yml'
    const files = {
      'p.yml': '- { id: budget, config: { maxSteps: 9, repeatThreshold: 5 } }',
      '../dsh-home/settings.yaml':
        'agent-default-model: { provider: deepseek-official, model: m, reasoningEffort: max }',
    }
    const rows = await dumped(args.split(' '), { DSH_MAX_STEPS: '8', DSH_PERMISSION_MODE: 'danger-full-access' }, files)
    expect(rows['agent-default-model']).toEqual({
      provider: 'anthropic',
      model: 'a/b',
      preferSessionModel: false,
      pinned: true,
      server: 'http://127.0.0.1:1',
    })
    expect(rows).toMatchObject({
      'llm-anthropic': { baseURL: 'http://127.0.0.1:1' },
      'sandbox-policy': { mode: 'read-only', network: 'on', workspaceRoot: 'js:process.cwd()' },
      permission: { defaultPreset: 'read-only' },
      budget: { maxSteps: 3, maxTokens: 1500, maxCost: 0.5, timeoutMs: 120_000, repeatThreshold: 5 },
    })
  })

  it('need only --base-url for a local server', async () => {
    expect(await dumped(['--base-url', 'http://127.0.0.1:1/v1'])).toMatchObject({
      'agent-default-model': { provider: 'openai', model: 'auto' },
      'llm-openai': { providers: { openai: { baseURL: 'http://127.0.0.1:1/v1' } } },
    })
  })

  it.each([
    ['Qwen/Qwen3-8B', 'openai', 'Qwen/Qwen3-8B'],
    ['vllm/Qwen/Qwen3-8B', 'vllm', 'Qwen/Qwen3-8B'],
    ['acme/m', 'acme', 'm'],
  ])('give --base-url to the provider of %s, and to no other', async (name, provider, model) => {
    const acme = { baseURL: 'http://127.0.0.1:2', maxTokens: 9 }
    const files = { 'p.yml': JSON.stringify([{ id: 'llm-openai', config: { providers: { acme } } }]) }
    const baseURL = 'http://127.0.0.1:1'
    const rows = await dumped(['--patch', 'p.yml', '--base-url', baseURL, '--model', name], {}, files)
    expect(rows['agent-default-model']).toMatchObject({ provider, model })
    expect(rows['llm-openai']).toEqual({
      providers: { acme, [provider]: { ...(provider === 'acme' && acme), baseURL } },
    })
  })

  it('add the runner to a flat wiring whose session is continued', async () => {
    expect(await dumped(['--config', 'c.yml', '--continue'], {}, { 'c.yml': '[]' })).toHaveProperty('headless-runner')
  })

  it('choose the front end', async () => {
    expect(await dumped(['web'])).toHaveProperty('web-app')
    expect(await dumped([])).toHaveProperty('headless-runner')
  })
})
