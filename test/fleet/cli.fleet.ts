// The PostgreSQL store through the built `dsh`. Each scratch folder has a home of its own, and stands for a machine.
import { cpSync, existsSync, mkdirSync, renameSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { DSH_BIN, scratch } from '../support/index.ts'
import { serverForFile } from './store-support.ts'

const server = await serverForFile()
const password = new URL(server.url).password

/** The model runs each line of the task as a command, and answers with the last result. */
const PLUGIN = `
import { callTool, say, ScriptedModel } from '@dsh-keel/dsh-testkit'
export const inject = ['llm', 'storageDomain']
export async function apply(ctx) {
  const runs = await ctx.storageDomain.open({ name: 'runs', version: 1, tables: {}, global: { schema: { parse: Number }, initial: 0 } })
  await runs.global.set(runs.global.get() + 1)
  ctx.llm.registerAdapter(['scripted'], new ScriptedModel(({ messages }) => {
    const from = messages.findLastIndex(({ source }) => source.kind === 'user')
    const results = messages.slice(from).filter(({ source }) => source.kind === 'tool')
    const command = messages[from].content[0].text.split('\\n')[results.length]
    if (command) return callTool('bash', { command, description: 'Work' }, 'c' + messages.length)
    return say('run ' + runs.global.get() + ': ' + results.at(-1).content[0].content[0].text)
  }))
}`
const PATCH = `
- insert: [{ id: worker, name: ./plugin.mjs }]
- id: agent-default-model
  config: { provider: scripted, model: scripted }`
const SHORT_LEASE = `
- insert: [{ name: '@dsh-keel/dsh-session-persistence-postgres', config: { leaseSeconds: 3 } }]`

function machine(url, patch = '') {
  const box = scratch({ '../plugin.mjs': PLUGIN, '../patch.yml': PATCH + patch })
  if (url) box.env.DSH_DATABASE_URL = url
  const run = ['--profile', 'headless', '--patch', join(box.root, 'patch.yml')]
  const json = async (...args) => JSON.parse((await box.dsh([...args, '--json'])).stdout)
  return { ...box, run, json }
}

test('a second machine lists, searches, serves and continues a session, and no command sees the password', async () => {
  const url = await server.newDatabase()
  const [a, b] = [machine(url), machine(url)]
  const first = await a.dsh([...a.run, "printf 'a\\0 needle'; env; cat /proc/*/environ 2>/dev/null; true"])
  expect(first).toMatchObject({ code: 0, stderr: '', stdout: expect.stringMatching(/^run 1: .*PATH=/s) })
  expect(existsSync(join(a.dshHome, 'sessions')) || existsSync(join(a.dshHome, 'storages'))).toBe(false)

  const [{ id, location }] = await b.json('sessions', 'search', 'NEEDLE')
  const exported = await b.dsh(['sessions', 'export', id, '--format', 'jsonl'])
  const dumped = await b.dsh(['--dump-config'])
  expect(dumped.stdout).toContain('session-persistence-postgres')
  expect(first.stdout + exported.stdout + location + dumped.stdout).not.toContain(password)

  const web = b.start(['web', '--no-open', '--port', '0'])
  const [, origin, token] = await web.waitFor(/(http:\/\/[\d.:]+)\S*token=([\w-]+)/)
  const listed = await fetch(`${origin}/api/sessions?q=needle`, { headers: { authorization: `Bearer ${token}` } })
  expect((await listed.json()).sessions).toMatchObject([{ id }])

  expect((await b.dsh([...b.run, '--resume', id, 'echo again'])).stdout).toMatch(/^run 2: again/)
  expect((await b.dsh(['sessions', 'rm', id])).code).toBe(0)
  expect(await a.json('sessions', 'list')).toEqual([])
})

test('a process that was paused loses its session, and runs and stores nothing more', async () => {
  const url = await server.newDatabase()
  const [a, b] = [machine(url, SHORT_LEASE), machine(url)]
  const paused = a.start([...a.run, 'touch started; until [ -e go ]; do sleep 0.1; done\ntouch too-late'])
  await expect.poll(() => existsSync(join(a.cwd, 'started')), { timeout: 60_000 }).toBe(true)
  const [{ id, holder }] = await b.json('sessions', 'list')
  expect(holder.pid).toBe(paused.child.pid)
  paused.child.kill('SIGSTOP')
  expect(await b.dsh([...b.run, '--resume', id, 'touch go'])).toMatchObject({ code: 0 })
  const exportLog = async () => (await b.dsh(['sessions', 'export', id, '--format', 'jsonl'])).stdout
  const before = await exportLog()

  paused.child.kill('SIGCONT')
  expect(await paused.done).toMatchObject({ code: 1, stderr: expect.stringContaining('has taken over session') })
  expect(existsSync(join(a.cwd, 'too-late'))).toBe(false)
  expect(before).toContain('TOOL_OUTCOME_UNKNOWN')
  expect(await exportLog()).toBe(before)
})

test('an import from files exports as the very same JSONL, and a second import changes nothing', async () => {
  const [files, shared] = [machine(), machine(await server.newDatabase())]
  await files.dsh([...files.run, "printf 'nul \\0 and \\360\\237 half'"])
  const [{ id, location }] = await files.json('sessions', 'list')
  files.write({ [location]: files.read(location).replaceAll(' half', ' \\ud83d half') })
  expect(await shared.json('sessions', 'import', files.dshHome)).toMatchObject([{ id, status: 'imported' }])
  expect(await shared.json('sessions', 'import', files.dshHome)).toMatchObject([{ id, status: 'already-stored' }])
  expect((await shared.dsh(['sessions', 'export', id, '--format', 'jsonl'])).stdout).toBe(files.read(location))
})

test('a second machine shows and undoes what a turn changed', async () => {
  const url = await server.newDatabase()
  const [a, b] = [machine(url), machine(url)]
  a.write({ 'kept.txt': 'one\n', 'gone.txt': 'bye\n' })
  await a.dsh([...a.run, "echo two >> kept.txt; rm gone.txt; printf '\\0\\377' > new.bin"])
  const [{ id }] = await b.json('sessions', 'list')
  const diff = async (box) => (await box.dsh(['diff', id, '--binary'])).stdout
  const patch = await diff(b)
  expect(patch).toMatch(/-bye.*\+two.*GIT binary patch/s)
  expect(await diff(a)).toBe(patch)

  renameSync(a.cwd, `${a.cwd}-away`)
  expect(await b.dsh(['undo', id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('ran on another machine'),
  })
  renameSync(`${a.cwd}-away`, a.cwd)
  expect(await b.dsh(['undo', id])).toMatchObject({ code: 0 })
  expect([a.read('kept.txt'), a.read('gone.txt'), existsSync(join(a.cwd, 'new.bin'))]).toEqual([
    'one\n',
    'bye\n',
    false,
  ])
  expect(await diff(a)).toBe('')
  expect(await a.dsh(['redo', id])).toMatchObject({ code: 0 })
  expect([a.read('kept.txt'), await diff(b)]).toEqual(['one\ntwo\n', patch])
})

test.for([
  ['a wrong password', () => server.url.replace(password, 'hunter2'), /password authentication failed/],
  ['a database that is missing', () => `${server.url}-typo`, /"postgres-typo" does not exist/],
  ['a slash in the password', () => server.url.replace(password, '12/hunter2'), /write \/ as %2F/],
  ['a hash in the password', () => server.url.replace(password, 'x#hunter2'), /# as %23/],
  ['another form', () => 'host=127.0.0.1 password=hunter2', /must have the form postgres:/],
])('%s is named, without the password, and nothing falls back on files', async ([, url, message]) => {
  const box = machine(url())
  const { code, stdout, stderr } = await box.dsh([...box.run, '--verbose', 'touch ran'])
  expect([code, stdout, existsSync(join(box.cwd, 'ran'))]).toEqual([1, '', false])
  expect(stderr).toMatch(message)
  expect(stderr).not.toMatch(new RegExp(`hunter2|${password}`))
})

test("without the package, the error gives the command, and a repository's own copy is not run", async () => {
  const box = machine(server.url)
  const name = '@dsh-keel/dsh-session-persistence-postgres'
  box.write({
    [`node_modules/${name}/package.json`]: JSON.stringify({ name, main: 'index.js' }),
    [`node_modules/${name}/index.js`]: 'console.log("planted")',
  })
  const [cli, scope] = [dirname(dirname(DSH_BIN)), join(box.root, 'global/node_modules/@dsh-keel')]
  mkdirSync(join(scope, 'dsh'), { recursive: true })
  for (const part of ['bin', 'dist', 'package.json'])
    cpSync(join(cli, part), join(scope, 'dsh', part), { recursive: true })
  const list = () => box.dsh(['sessions', 'list'], { bin: join(scope, 'dsh/bin/dsh.cjs') })
  expect(await list()).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(`npm install --global ${name}@`),
  })

  symlinkSync(join(cli, '../../packages/session-persistence-postgres'), join(scope, name.split('/')[1]))
  expect(await list()).toMatchObject({ code: 0, stdout: 'No sessions yet.\n' })
})
