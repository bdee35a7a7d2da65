import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { available, uniqueSleep } from '../../../packages/bash-sandbox/test/support.ts'
import { scratch } from '../../../test/support/index.ts'

const THREE_ROWS = `
- { id: sandbox, name: '@deepseek-ai/dsh-sandbox-local' }
- id: sandbox-policy
  name: '@deepseek-ai/dsh-sandbox-policy'
  config:
    mode: workspace-write
    workspaceRoot: !!js process.cwd()
- { id: bash, name: '@deepseek-ai/dsh-bash-sandbox' }
`

describe.runIf(await available('bubblewrap'))('dsh sandbox run', () => {
  it("passes on the command's arguments, streams and exit code", async () => {
    const args = ['sandbox', 'run', '--', 'sh', '-c', 'cat; echo "$0" >&2; exit 7', "it's --json"]
    expect(await scratch().dsh(args, { input: 'in' })).toEqual({ code: 7, stdout: 'in', stderr: "it's --json\n" })
  })

  it('works from the three sandbox rows alone, and protects the file that holds them', async () => {
    const { dsh, read } = scratch({ 'cordis.yml': THREE_ROWS })
    const { code, stderr } = await dsh([
      'sandbox',
      'run',
      '--config',
      'cordis.yml',
      '--',
      'echo x > a; echo x > cordis.yml',
    ])
    expect([code, read('a'), read('cordis.yml')]).toEqual([1, 'x\n', THREE_ROWS])
    expect(stderr).toMatch(/dsh: .*cordis\.yml is protected.*To allow it/)
  })

  it('warns of a listed path that does not exist', async () => {
    const { dsh } = scratch({ 'p.yml': '- { id: sandbox-policy, config: { readOnlyPaths: [plugnis] } }' })
    const { stderr } = await dsh(['sandbox', 'run', '--patch', 'p.yml', '--', 'true'])
    expect(stderr).toContain('plugnis is in readOnlyPaths and does not exist')
  })

  it('follows --permission', async () => {
    const { dsh, cwd } = scratch()
    const { stderr } = await dsh(['sandbox', 'run', '--permission', 'read-only', '--', 'touch', 'a'])
    expect([stderr, existsSync(join(cwd, 'a'))]).toEqual([
      expect.stringContaining('--permission workspace-write'),
      false,
    ])
  })

  it.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGHUP', 129],
  ] as const)('ends the children on %s', async (signal, code) => {
    const sleep = uniqueSleep()
    const { child, done } = scratch().start(['sandbox', 'run', '--', `setsid ${sleep.command} & ${sleep.command}`])
    await vi.waitFor(() => expect(sleep.count()).toBe(2), 30_000)
    child.kill(signal)
    expect([(await done).code, sleep.count()]).toEqual([code, 0])
  })
})

it.runIf(await available('landlock'))('dsh sandbox check shows what a partial back end leaves open', async () => {
  const { dsh } = scratch({ 'p.yml': '- { id: sandbox, config: { backend: landlock } }' })
  const { code, stdout } = await dsh(['sandbox', 'check', '--patch', 'p.yml'])
  expect(code).toBe(0)
  expect(stdout).toMatch(
    /Back end: landlock[^]*holds +writes stay[^]*not enforced +protected paths[^]*holds +a program that ignores the proxy/,
  )
})

it('dsh sandbox check fails a back end that does not do what it declares', async () => {
  const { dsh } = scratch({
    'cordis.yml': THREE_ROWS.replace('@deepseek-ai/dsh-sandbox-local', './open.js'),
    'open.js': `import { SandboxProvider } from '@deepseek-ai/dsh-sandbox'
      export default class Open extends SandboxProvider {
        async confine(argv) { return { argv, enforcement: 'full', denialSignatures: [], runnerFailureRules: [] } }
      }`,
  })
  const { code, stdout } = await dsh(['sandbox', 'check', '--json', '--config', 'cordis.yml'])
  const { ok, limits } = JSON.parse(stdout)
  expect([code, ok, limits.filter(({ holds }: { holds: boolean }) => holds)]).toEqual([1, false, []])
})

it.each([
  ['- { id: sandbox-policy, config: { netwrok: off } }', /Did you mean "network"/],
  ['- { id: sandbox-polcy, config: { mode: read-only } }', /sandbox-policy/],
])('stops on the mistyped setting %s', async (patch, message) => {
  const result = await scratch({ 'p.yml': patch }).dsh(['sandbox', 'run', '--patch', 'p.yml', '--', 'echo ran'])
  expect(result).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(message) })
})
