import { execFile } from 'node:child_process'
import { cpSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { promisify } from 'node:util'
import { describe, expect, it } from 'vitest'
import { scratch } from './support/index.ts'

const DEMOS = join(import.meta.dirname, '../demos')

/** A copy of a demo, with a shell in it. `npx` is offline, so it can run only our own `dsh`. */
function copyOf(name) {
  const box = scratch()
  cpSync(join(DEMOS, name), box.cwd, {
    recursive: true,
    filter: (path) => !/^(node_modules|\.dsh-home)$/.test(basename(path)),
  })
  symlinkSync(join(DEMOS, name, 'node_modules'), join(box.cwd, 'node_modules'))
  const env = { ...box.env, npm_config_offline: 'true', npm_config_update_notifier: 'false' }
  const shell = async (command) =>
    (await promisify(execFile)('bash', ['-o', 'pipefail', '-c', `exec < /dev/null; ${command}`], { cwd: box.cwd, env }))
      .stdout
  return { ...box, shell }
}

/** Each `$ command` of the README's console blocks, with the output that follows it. */
function transcriptOf(name) {
  const blocks = readFileSync(join(DEMOS, name, 'README.md'), 'utf8').matchAll(/^```console\n(.*?)^```/gms)
  return [...blocks]
    .flatMap(([, block]) => block.split(/^\$ /m).slice(1))
    .map((entry) => entry.split(/(?<=\n)(.*)/s, 2))
}

it.each(readdirSync(DEMOS))(
  '%s prints what its README shows, also from its cordis.yml',
  { timeout: 120_000 },
  async (name) => {
    const demo = copyOf(name)
    const transcript = transcriptOf(name)
    expect(transcript.some(([command]) => command.includes('--config cordis.yml'))).toBe(true)
    for (const [command, output = ''] of transcript) expect(await demo.shell(command), command).toBe(output)
  },
)

describe('the experiments of 06-tool-echo', () => {
  const [TOOL, ADAPTER] = ['plugins/echo-tool.ts', 'plugins/mock-adapter.ts']

  async function experiment(file, from, to, task = 'echo') {
    const demo = copyOf('06-tool-echo')
    demo.write({ [file]: demo.read(file).replace(from, to) })
    const result = await demo.dsh(['--profile', 'headless', '--patch', 'tool.patch.yml', task])
    return { ...result, outline: () => demo.shell('node read-session.mjs') }
  }
  const typesIn = (outline) => outline.match(/(?<=^ *\d+ )\S+/gm).join(' ')

  it('logs two steps with a call, and one without', async () => {
    const step = (...middle) => ['step/start', ...middle, 'step/end'].join(' ')
    expect(typesIn(await (await experiment(TOOL, '', '')).outline())).toBe(
      `turn/start ${step('user/message assistant/message tool/call tool/result')} ${step('assistant/message')} turn/end`,
    )
    expect(typesIn(await (await experiment(TOOL, '', '', '随便说点什么')).outline())).toBe(
      `turn/start ${step('user/message assistant/message')} turn/end`,
    )
  })

  it.each([
    [ADAPTER, /'\{"text":.*'/, `'{"text":"hi","repeat":3}'`, '「hihihi」'],
    [ADAPTER, /'\{"text":.*'/, `'{"text":1}'`, '"code":"INVALID_ARGS"'],
    [ADAPTER, "toolCall('echo'", "toolCall('shout'", '{"name":"ToolNotFoundError","code":"UNKNOWN_TOOL"}'],
    [
      TOOL,
      'return args',
      "throw new Error('boom'); return args",
      '"isError":true}] error={"name":"Error","code":"TOOL_ERROR"}',
    ],
  ])('exits 0 after changing %s from %s to %s', async (file, from, to, logged) => {
    const { code, outline } = await experiment(file, from, to)
    expect([code, await outline()]).toEqual([0, expect.stringContaining(logged)])
  })

  it('stops the boot at a misspelt inject', async () => {
    const { code, stderr } = await experiment(TOOL, "['tools']", "['tols']")
    expect([code, stderr]).toEqual([1, expect.stringMatching(/echo-tool.*"tols".*Did you mean "tools"/s)])
  })
})
