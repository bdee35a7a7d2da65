import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { startStrictServer } from '@dsh-keel/dsh-testkit/strict-server'
import { expect, it, onTestFinished } from 'vitest'
import { scratch } from '../../../test/support/index.ts'

const SDK = new URL('../dist/sdk.mjs', import.meta.url).href

/** Runs a program in a process of its own, which must end by itself, and returns what it printed. */
async function program(box, code: string) {
  box.write({ 'main.mjs': `import { createHost } from '${SDK}'\n${code}` })
  const node = process.env.DSH_TEST_NODE ?? process.execPath
  return promisify(execFile)(node, ['main.mjs'], { cwd: box.cwd, env: box.env, timeout: 50_000 })
}

it('runs two hosts at once, each with its own folder, home, keys and plugins, and leaves the process alone', async () => {
  const server = async (apiKey) => {
    const bash = { name: 'bash', arguments: { command: 'basename $PWD > where.txt', description: 'Note the folder' } }
    const model = await startStrictServer({
      apiKey,
      script: [{ calls: [bash] }, { text: 'Done.' }, { text: 'Again.' }],
    })
    onTestFinished(model.close)
    return model
  }
  const [a, b] = [await server('key-a'), await server('key-b')]
  const plugin = 'export const apply = (_ctx: unknown, { seen }: any) => console.log(seen)'
  const patch = `- insert: [{ name: ./seen.ts, config: { seen: !!js "[process.cwd(), dshHomePath(), process.env.WHO].map((path) => path.split('/').pop()).join()" } }]`
  const box = scratch({ 'a/seen.ts': plugin, 'b/seen.ts': plugin, 'a/p.yml': patch, 'b/p.yml': patch })
  box.write({ 'home-b/.env': 'DEEPSEEK_API_KEY=key-b\n' })
  const { stdout, stderr } = await program(
    box,
    `const state = () => JSON.stringify([process.cwd(), process.env, ['SIGINT', 'SIGTERM', 'beforeExit', 'uncaughtException', 'unhandledRejection'].map((name) => process.listenerCount(name))])
    const before = state()
    async function work(who, env) {
      const options = { cwd: who, home: 'home-' + who, env: { ...process.env, WHO: who, ...env } }
      const host = await createHost({ ...options, patches: ['p.yml'] })
      const chat = await host.open()
      let streamed = ''
      chat.subscribe((event) => event.type === 'text' && (streamed += event.text))
      const { text, reason, usage } = await chat.run('Go')
      console.log(who, reason.kind, text, streamed, usage.outputTokens > 0, state() === before)
      await host.close()
      const next = await createHost(options)
      console.log(who, (await (await next.open({ resume: chat.id })).run('More')).text)
      await next.close()
    }
    await Promise.all([
      work('a', { DEEPSEEK_BASE_URL: '${a.url}', DEEPSEEK_API_KEY: 'key-a' }),
      work('b', { DEEPSEEK_BASE_URL: '${b.url}' }),
    ])`,
  )
  expect(stderr).toBe('')
  expect(stdout.trim().split('\n').sort()).toEqual(
    ['a', 'b'].flatMap((who) => [
      `${who} Again.`,
      `${who} completed Done. Done. true true`,
      `${who},home-${who},${who}`,
    ]),
  )
  expect([box.read('a/where.txt'), box.read('b/where.txt')]).toEqual(['a\n', 'b\n'])
  expect([a, b].map(({ requests }) => requests.map(({ headers }) => headers.authorization).join())).toEqual(
    ['a', 'b'].map((who) => Array(3).fill(`Bearer key-${who}`).join()),
  )
})

it("throws the CLI's message for a failed boot, refuses misspelt options, and heeds its signal", async () => {
  const box = scratch({ 'project/p.yml': '- { id: sandbox-policy, config: { mdoe: read-only } }' })
  const { stdout } = await program(
    box,
    `const say = (error) => console.log(error.message)
    await createHost({ cwd: 'project', patches: ['p.yml'] }).catch(say)
    await createHost({ maxStep: 3 }).catch(say)
    await createHost({ worktree: 'fix' }).catch(say)
    await createHost({ permission: 'readonly', onLog() {} }).catch(say)
    const boot = new AbortController()
    const stuck = () => new Promise(() => boot.abort(new Error('Gave up.')))
    await createHost({ signal: boot.signal, plugins: [{ apply: stuck }] }).catch(say)
    const life = new AbortController()
    const host = await createHost({ signal: life.signal })
    await host.open({ resum: 'x' }).catch(say)
    const chat = await host.open()
    await chat.run('go', { shema: {} }).catch(say)
    await chat.close()
    await chat.run('go').catch(say)
    life.abort()
    await host.open().catch(say)`,
  )
  const cli = await box.dsh(['--patch', 'p.yml', 'go'], { cwd: `${box.cwd}/project` })
  expect(cli.stderr).toContain('p.yml:1: ')
  expect(stdout.trim().split('\n')).toEqual([
    cli.stderr.trim().replace('dsh: ', ''),
    'createHost has no option "maxStep". Did you mean "maxSteps"?',
    'createHost has no option "worktree".',
    'There is no permission preset "readonly". Did you mean "read-only"?',
    'Gave up.',
    'host.open has no option "resum". Did you mean "resume"?',
    'run has no option "shema". Did you mean "schema"?',
    expect.stringMatching(/^Session .* is closed. Resume it first.$/),
    'This host is closed. Create another.',
  ])
})
