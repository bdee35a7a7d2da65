import * as toolRules from '@dsh-keel/dsh-approval/rules'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import { describe, expect, it } from 'vitest'
import { deferred, start, tool } from '../../../test/app.ts'
import { escalated, listener, recordingBash, rows } from './support.ts'

const RULES = [
  { action: 'deny', tool: 'bash', args: { command: 'rm *' }, reason: 'move it to trash/' },
  { action: 'allow', tool: 'bash', args: { command: 'npm ci' }, escalate: 'network' },
  { action: 'allow', tool: 'bash', args: { command: ['git status', 'ls *'] } },
  { action: 'ask', tool: 'b*' },
]

async function run(calls, ...plugins) {
  const ran = []
  const model = [
    ...calls.map((call) => callTool('bash', typeof call === 'string' ? { command: call } : call)),
    say('ok'),
  ]
  const app = await start({
    plugins: [...rows(), recordingBash(ran), [toolRules, { rules: RULES }], ...plugins],
    model,
  })
  await app.run('go')
  return { app, ran }
}

describe('rules', () => {
  it('decide by the first match, and log it', async () => {
    const { app, ran } = await run(['git status', 'git status; rm x', 'git status; touch x'])
    expect(ran).toEqual(['git status'])
    expect(app.events('approval/rule').map(({ data, ignorable }) => [data.rule, data.action, ignorable])).toEqual([
      [3, 'allow', true],
      [1, 'deny', true],
      [4, 'ask', true],
    ])
    expect(app.results()[1]).toMatchObject({ code: 'TOOL_DENIED', text: expect.stringContaining('move it to trash/') })
  })

  it('let a person approve an ask, and not a deny', async () => {
    const { ran } = await run(
      ['touch x', 'rm x'],
      listener('approval/request', () => 'allowed-once'),
    )
    expect(ran).toEqual(['touch x'])
  })

  it.each([
    ['skips', () => ({ kind: 'allow' })],
    ['overrules', (_exec, next) => next().then(() => ({ kind: 'allow' }))],
  ])('hold when a listener %s them', async (_name, callback) => {
    const { ran } = await run(['rm x', 'touch x', 'ls'], listener('tools/pre-execute', callback, { prepend: true }))
    expect(ran).toEqual(['ls'])
  })

  it.each([
    ['tools/pre-execute', ['make x']],
    // By this stage it is too late to ask.
    ['tools/execute', []],
  ])('judge the arguments that a %s listener puts in place', async (event, approved) => {
    const replacements = { 'ls a': 'rm x', 'ls b': 'make x', 'touch x': 'ls c' }
    const rewrite = (exec, next) => ((exec.arguments = { command: replacements[exec.arguments.command] }), next())
    const answer = ({ arguments: { command } }) => (command === 'make x' ? 'allowed-once' : 'rejected')
    const { app, ran } = await run(
      Object.keys(replacements),
      listener(event, rewrite),
      listener('approval/request', answer),
    )
    expect(ran).toEqual(approved)
    expect(app.results()[0].text).toContain('move it to trash/')
    expect(app.events('approval/rule').map(({ data }) => data.rule)).toEqual([3, 1, 3, 4, 4])
  })

  it("leave another plugin's denial in force", async () => {
    const { ran } = await run(
      ['ls'],
      listener('tools/pre-execute', () => ({ kind: 'deny', reason: 'no' })),
    )
    expect(ran).toEqual([])
  })

  it('grant only the escalation that an allow names', async () => {
    const { app, ran } = await run([escalated('npm ci', 'network'), escalated('npm ci'), escalated('ls', 'network')])
    expect(ran).toEqual(['npm ci'])
    expect(app.events('approval/answered').map(({ data }) => data.by)).toEqual(['tool-rules'])
  })

  it('apply without an agent, and end with their plugin', async () => {
    const app = await start({ plugins: [tool('bash', () => 'ran')] })
    const fiber = await app.use(toolRules, { rules: RULES })
    const call = (command) => app.ctx.tools.execute({ callId: 'c', name: 'bash', arguments: { command } })
    const fails = async () => (await Promise.all(['ls', 'rm x', 'touch x'].map(call))).map(({ isError }) => isError)
    expect(await fails()).toEqual([false, true, true])
    await fiber.dispose()
    expect(await fails()).toEqual([false, false, false])
  })

  it('allow a list only if every item fits, and deny it if one does', async () => {
    const rules = [
      { action: 'allow', tool: 'pack', args: { inputFiles: 'src/**' } },
      { action: 'deny', tool: 'pack', args: { inputFiles: '.env' } },
    ]
    const app = await start({ plugins: [tool('pack', () => 'ran'), [toolRules, { rules }]] })
    expect((await app.call('pack', { inputFiles: ['src/a', 'src/.env'] })).isError).toBe(false)
    expect((await app.call('pack', { inputFiles: ['src/a', 'src/../.env'] })).isError).toBe(true)
  })
})

describe('a mistake in the rules', () => {
  it.each([
    [{ rule: [] }, 'Did you mean "rules"?'],
    [{ rules: ['deny bash'] }, 'Rule 1 must be a mapping'],
    [
      { rules: [RULES[0], { action: 'deny', tool: 'bash', arg: {} }] },
      'Rule 2 has no setting "arg". Did you mean "args"?',
    ],
    [{ rules: [{ action: 'alow', tool: 'bash' }] }, 'Did you mean "allow"?'],
    [{ rules: [{ action: 'deny' }] }, 'needs a tool'],
    [{ rules: [{ action: 'allow', tool: 'bash', args: null }] }, 'args must map'],
    [{ rules: [{ action: 'allow', tool: 'bash', args: { command: null } }] }, 'args.command must be a pattern'],
    [{ rules: [{ action: 'allow', tool: 'bash', args: { command: 'git * | head' } }] }, 'mixes *'],
    [{ rules: [{ action: 'ask', tool: 'bash', escalate: 'network' }] }, 'only an allow'],
  ])('stops the load: %j', async (config, message) => {
    await expect(start({ plugins: [[toolRules, config]] })).rejects.toThrow(message)
  })

  it.each([
    [{ tool: 'Bash' }, 'Did you mean "bash"?'],
    [{ tool: 'bash', args: { comand: 'rm *' } }, 'Did you mean "command"?'],
  ])('ends the run once the tools are known: %j', async (rule, message) => {
    const [ready, exited] = [deferred(), deferred()]
    const host = (ctx) => {
      ctx.provide('keelLaunch', { ready: () => ready.promise })
      ctx.provide('appExit', exited.resolve)
    }
    const bash = tool('bash', () => '', { parameters: { command: { type: 'string' } } })
    const app = await start({ plugins: [host, [toolRules, { rules: [{ action: 'deny', ...rule }] }], bash] })
    ready.resolve()
    expect([await exited.promise, app.warnings]).toEqual([1, [expect.stringContaining(message)]])
  })
})
