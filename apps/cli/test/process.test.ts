import { describe, expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'
import { runTask, runWiring, toolPlugin, withModel } from './boot-support.ts'

describe('a run', () => {
  it("survives a tool's unhandled rejection and uncaught exception, and says where they came from", async () => {
    const code =
      "Promise.reject(new Error('lost')); setTimeout(() => { throw new Error('late') }); await new Promise((done) => setTimeout(done, 5)); return 'fine'"
    expect(await runTask({ 'plugin.ts': toolPlugin('leaky', code) }, [], { env: { CALLS: 'leaky' } })).toEqual({
      code: 0,
      stdout: 'fine\n',
      stderr:
        'dsh: error: A promise was rejected and nothing handled it (plugin.ts:7): lost\ndsh: error: An exception was thrown and nothing caught it (plugin.ts:7): late\n',
    })
  })

  it.each([
    [
      'a listener never settles',
      "export const apply = (ctx) => ctx.on('agent/pre-step', () => new Promise(() => {}))",
      'The work is unfinished',
    ],
    [
      'a plugin calls process.exit(0)',
      "export const apply = (ctx) => ctx.on('agent/pre-step', () => process.exit(0))",
      'called process.exit',
    ],
  ])('does not exit 0 when %s', async (_, source, message) => {
    const { code, stderr } = await runTask({ 'plugin.ts': source })
    expect(stderr).toContain(message)
    expect(code).toBe(1)
  })

  it('does not exit 0 when no front end takes the task', async () => {
    const { code, stderr } = await runTask({ 'patch.yml': '- { id: headless-runner, disabled: true }' })
    expect(stderr).toContain('No plugin took the arguments (go)')
    expect(code).toBe(1)
  })

  it("ends although a plugin's exit listener throws", async () => {
    const source = "export const apply = () => void process.on('exit', () => { throw new Error('too late') })"
    const { code, stdout, stderr } = await runTask({ 'plugin.ts': source })
    expect([code, stdout, stderr]).toEqual([0, 'answer from one\n', expect.stringContaining('too late')])
  })

  it('gives a third-party front end its own arguments, and leaves it out of subcommands', async () => {
    const box = scratch({
      'cordis.yml': "[{ name: my-ui }, { name: '@deepseek-ai/dsh-system-prompt' }, { name: '@deepseek-ai/dsh-tools' }]",
      'node_modules/my-ui/package.json': JSON.stringify({ name: 'my-ui', dsh: { roles: { '.': { frontEnd: true } } } }),
      'node_modules/my-ui/index.js':
        "exports.apply = (ctx) => { console.error(ctx.get('cmdlineArgs').get().join()); ctx.get('appExit')(0) }",
    })
    const own = await box.dsh(['--config', 'cordis.yml', 'sesions', '--colour=red'])
    expect(own).toEqual({ code: 0, stdout: '', stderr: 'sesions,--colour=red\n' })
    expect(await box.dsh(['--config', 'cordis.yml', 'tools'])).toEqual({ code: 0, stdout: 'No tools.\n', stderr: '' })
  })

  it('takes its task from stdin', async () => {
    const box = withModel()
    expect(await box.dsh(box.args, { input: 'go' })).toEqual({ code: 0, stdout: 'answer from one\n', stderr: '' })
  })

  it('lets a write that a plugin did not await finish, and is not held by an endless timer', async () => {
    const source = `import { stat } from 'node:fs/promises'
      export function apply(ctx) {
        setInterval(() => {}, 1000)
        ctx.on('agent/disposed', () => void setTimeout(() => stat('.').then(() => console.error('saved')), 100))
      }`
    expect(await runTask({ 'plugin.ts': source })).toEqual({ code: 0, stdout: 'answer from one\n', stderr: 'saved\n' })
  })

  it('unloads dependants first, and waits for asynchronous clean-up', async () => {
    const cleanup = (text: string): string =>
      `ctx.effect(() => async () => { await new Promise((done) => setTimeout(done, 20)); console.log(${text}) })`
    const result = await runWiring({
      'user.mjs': `export const inject = ['db']\nexport function apply(ctx) { ${cleanup("'user saw', ctx.db.open")}; ctx.appExit(7) }`,
      'db.mjs': `export function apply(ctx) { const db = { open: true }; ctx.provide('db', db); ctx.effect(() => () => { db.open = false }); ${cleanup("'db closed'")} }`,
      'cordis.yml': '- name: ./user.mjs\n- name: ./db.mjs',
    })
    expect(result).toEqual({ code: 7, stdout: 'user saw true\ndb closed\n', stderr: '' })
  })
})

describe('a signal', () => {
  it.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGHUP', 129],
  ] as const)('%s closes the turn and exits %i, though a tool ignores it', async (signal, code) => {
    const box = withModel({
      'plugin.ts': toolPlugin(
        'hang',
        "ctx.on('session/event', (_, event) => event.type === 'turn/end' && console.log(event.data.reason.kind)); console.log('started'); await new Promise(() => {})",
      ),
    })
    const run = box.start([...box.args, 'go'], { env: { CALLS: 'hang' } })
    await run.waitFor('started')
    run.child.kill(signal)
    expect(await run.done).toMatchObject({ code, stdout: 'started\naborted\n' })
  })

  it('ends a process whose clean-up hangs, after the other plugins have had theirs', async () => {
    const box = scratch({
      'good.mjs': "export const apply = () => () => console.log('cleaned')",
      'bad.mjs':
        "export const apply = () => { setInterval(() => {}, 1000); console.log('up'); return () => new Promise(() => {}) }",
      'cordis.yml': '- name: ./good.mjs\n- name: ./bad.mjs',
    })
    const run = box.start(['--config', 'cordis.yml'])
    await run.waitFor('up')
    run.child.kill('SIGTERM')
    expect(await run.done).toEqual({
      code: 143,
      stdout: 'up\ncleaned\n',
      stderr: 'dsh: warning: Plugin "./bad.mjs" did not finish unloading in time.\n',
    })
  })
})

describe('output', () => {
  const flood = { 'p.mjs': "export function apply(ctx) { console.log('x'.repeat(5e6)); ctx.appExit(0) }" }

  it('is all written before the exit', async () => {
    const { code, stdout } = await runWiring(flood)
    expect([code, stdout.length]).toEqual([0, 5e6 + 1])
  })

  it('ends quietly when its reader goes away', async () => {
    const run = scratch({ ...flood, 'cordis.yml': '- name: ./p.mjs' }).start(['--config', 'cordis.yml'])
    run.child.stdout.destroy()
    expect(await run.done).toMatchObject({ code: 141, stderr: '' })
  })

  it('holds only events under --json, whenever a plugin prints', async () => {
    const source = "console.log('at import')\nexport function apply() { process.stdout.write('in apply\\n') }"
    const { stdout, stderr } = await runTask({ 'plugin.ts': source }, ['--json'])
    expect(stderr).toBe('at import\nin apply\n')
    expect(
      stdout
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
        .at(-1),
    ).toMatchObject({ type: 'final', text: 'answer from one' })
  })

  it("shows a plugin's warnings harmlessly, and its notes only with --verbose", async () => {
    const files = {
      'p.mjs':
        "export const name = 'noisy'\nexport function apply(ctx) { ctx.logger.info('note'); ctx.logger.warn('a\\x1b[2J %d', 4); ctx.logger.error(new Error('bad')) }",
    }
    expect((await runWiring(files)).stderr).toBe('dsh: warning: [noisy] a\\x1b[2J 4\ndsh: error: [noisy] bad\n')
    expect((await runWiring(files, ['--verbose'])).stderr).toContain('dsh: info: [noisy] note\n')
  })
})

it('names the version that it needs on an old Node', async () => {
  const box = scratch({ 'old.cjs': "Object.defineProperty(process.versions, 'node', { value: '18.20.0' })" })
  expect(await box.dsh(['--version'], { env: { NODE_OPTIONS: '--require ./old.cjs' } })).toEqual({
    code: 1,
    stdout: '',
    stderr: 'dsh: Node 20.19, 22.12 or later is needed; this is Node 18.20.0.\n',
  })
})
