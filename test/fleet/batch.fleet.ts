import { execFileSync } from 'node:child_process'
import { chmodSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { startPostgres, type PostgresServer } from '@dsh-keel/dsh-session-persistence-postgres/server'
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest'
import {
  changedIn,
  commitAll,
  git,
  jsonl,
  resultsIn,
  serveModel,
  statusesIn,
} from '../../packages/batch/test/support.ts'
import { startTemporal, type TemporalServer } from '../../packages/temporal/src/server.ts'
import { scratch, type RunningDsh } from '../support/index.ts'
import { startTlsGate } from './tls-gate.ts'

vi.setConfig({ testTimeout: 240_000, hookTimeout: 120_000 })
const EVENTUALLY = { timeout: 120_000, interval: 100 }

let postgres: PostgresServer
let temporal: TemporalServer
const temporalDir = mkdtempSync(join(tmpdir(), 'dsh-temporal-'))
beforeAll(
  async () =>
    void ([postgres, temporal] = await Promise.all([
      startPostgres({ settings: ['fsync=off'] }),
      startTemporal(temporalDir, process.env),
    ])),
)
afterAll(async () => {
  await Promise.all([postgres?.stop(), temporal?.kill()])
  rmSync(temporalDir, { recursive: true, force: true })
})

/** A project, a folder outside it for side effects, and a queue that no other test uses. */
async function fleet(queue: string) {
  const box = scratch({ 'app/readme': 'hello\n' })
  commitAll(join(box.cwd, 'app'))
  const outside = join(box.root, 'outside')
  box.write({ [`${outside}/log`]: '' })
  box.env.DSH_DATABASE_URL = postgres.url
  box.env.TEMPORAL_ADDRESS = temporal.address
  const model = await serveModel()
  const worker = async (...flags: string[]): Promise<RunningDsh> => {
    const started = box.start(['worker', '--queue', queue, '--add-dir', outside, ...model.flags, ...flags])
    await started.waitFor('Taking up to')
    return started
  }
  const batch = (...flags: string[]): RunningDsh =>
    box.start(['batch', 'tasks.jsonl', '--temporal', box.env.TEMPORAL_ADDRESS!, '--queue', queue, ...flags])
  const logged = (text: string): Promise<void> =>
    vi.waitFor(() => expect(box.read(`${outside}/log`)).toBe(text), EVENTUALLY)
  return { box, outside, model, worker, batch, logged }
}

const askTemporal = (...args: string[]): string =>
  execFileSync('temporal', [...args, '--address', temporal.address, '--output', 'json'], { encoding: 'utf8' })

it('hands a task on from a killed worker and from a paused one, with its files, and runs no call twice', async () => {
  const { box, outside, worker, batch, logged } = await fleet('takeover')
  const task = [
    `$ echo private-words > kept; echo 1 >> ${outside}/log`,
    `$ echo 2 >> ${outside}/log; sleep 600`,
    `$ echo 3 >> ${outside}/log; until [ -e ${outside}/go ]; do sleep 0.1; done; echo late > late; echo late >> ${outside}/log`,
    `$ touch ${outside}/go; until grep -q late ${outside}/log; do sleep 0.1; done; echo 4 >> ${outside}/log`,
    '$ cat kept; ls',
  ].join('\n')
  box.write({ 'tasks.jsonl': jsonl({ id: 'moved', cwd: 'app', task, check: 'test -s kept && touch by-check' }) })
  const killed = await worker()
  const lost = batch('--takeover', '8s')
  await logged('1\n2\n')
  for (const { child } of [killed, lost]) child.kill('SIGKILL')
  const paused = await worker()
  await logged('1\n2\n3\n')
  paused.child.kill('SIGSTOP')
  const following = batch()
  await worker()
  const { code, stderr } = await following.done
  expect(code, stderr).toBe(0)
  const [result] = resultsIn(box)
  expect(result!.text).toBe('Done. private-words\nkept\nreadme')
  expect(changedIn(box, 'moved')).toEqual(['kept'])

  const exportLog = async (): Promise<string> =>
    (await box.dsh(['sessions', 'export', result!.sessionId!, '--format', 'jsonl'])).stdout
  const before = await exportLog()
  expect(before.match(/"code":"TOOL_OUTCOME_UNKNOWN"/g)).toHaveLength(2)
  paused.child.kill('SIGCONT')
  await paused.waitFor(/Gave up task/)
  expect(await exportLog()).toBe(before)
  await logged('1\n2\n3\nlate\n4\n')

  const workflows: { execution: { workflowId: string } }[] = JSON.parse(
    askTemporal('workflow', 'list', '--query', 'TaskQueue="takeover"'),
  )
  expect(workflows).toHaveLength(3)
  for (const { execution } of workflows) {
    const history = askTemporal('workflow', 'show', '--workflow-id', execution.workflowId)
    const payloads = [...history.matchAll(/"data": *"([^"]*)"/g)]
      .map(([, data]) => Buffer.from(data!, 'base64').toString())
      .join()
    expect(payloads).toContain('takeoverMs')
    expect(history + payloads).not.toMatch(new RegExp(`private-words|moved|${new URL(postgres.url).password}`))
  }
})

it('brings the submodules of a folder to a worker, and their changes back', async () => {
  const { box, worker, batch } = await fleet('submodules')
  const app = join(box.cwd, 'app')
  box.write({ 'lib/code': 'old\n' })
  commitAll(join(box.cwd, 'lib'))
  for (const path of ['lib', 'unused'])
    git(app, '-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', '../lib', path)
  const commit = commitAll(app)
  git(app, 'submodule', '-q', 'deinit', 'unused')
  box.write({ 'tasks.jsonl': jsonl({ id: 'a', cwd: 'app', task: '$ echo new >> lib/code' }) })
  await worker()
  const { stderr } = await batch().done
  expect(resultsIn(box), stderr).toMatchObject([{ status: 'passed', commit }])
  git(app, 'apply', '../tasks-results/diffs/a.diff')
  expect(box.read('app/lib/code')).toBe('old\nnew\n')
})

it('works over TLS with a key, ends the running command at Ctrl-C, goes on, and keeps to one budget', async () => {
  const { box, outside, model, worker, batch, logged } = await fleet('secure')
  const gate = await startTlsGate(temporal.address, 'right-key', box.root)
  const tls = { TEMPORAL_TLS_SERVER_CA_CERT_PATH: gate.certificate, TEMPORAL_TLS_SERVER_NAME: 'localhost' }
  Object.assign(box.env, { ...tls, TEMPORAL_ADDRESS: gate.address, TEMPORAL_API_KEY: 'wrong-key' })
  const task = `$ echo saved > file; flock ${outside}/lock sh -c 'echo began >> ${outside}/log; sleep 600'\n$ cat file`
  box.write({ 'tasks.jsonl': jsonl({ id: 'slow', repo: `file://${box.cwd}/app`, ref: 'main', task }) })
  expect(await batch().done).toMatchObject({ code: 1, stderr: expect.stringContaining('wrong key') })

  box.env.TEMPORAL_API_KEY = 'right-key'
  const only = await worker('--jobs', '1')
  const first = batch()
  await logged('began\n')
  first.child.kill('SIGINT')
  expect((await first.done).code).toBe(130)
  await vi.waitFor(() => execFileSync('flock', ['--nonblock', `${outside}/lock`, 'true']), EVENTUALLY)
  expect((await batch().done).code).toBe(0)
  expect(resultsIn(box)[0]!.text).toBe('Done. saved')
  await logged('began\n')

  box.write({ 'tasks.jsonl': jsonl(...['a', 'b', 'c'].map((id) => ({ id, cwd: 'app', task: 'Say done' }))) })
  const asked = model.requests.length
  expect((await batch('-o', 'limited', '--max-tokens', '10').done).code).toBe(3)
  expect(model.requests.length - asked).toBe(1)
  expect((await batch('-o', 'limited').done).code).toBe(0)
  expect(statusesIn(box, 'limited')).toEqual(['a passed', 'b passed', 'c passed'])
  expect(model.requests.length - asked).toBe(3)

  only.child.kill('SIGTERM')
  await only.done
  expect(readdirSync(join(box.home, 'dsh-work'))).toEqual([])
})

it.each(['SIGINT', 'SIGKILL'] as const)('starts a fleet with --local, whose servers end at %s', async (signal) => {
  const box = scratch({ 'tasks.jsonl': jsonl({ id: 'a', task: '$ echo hi > hi' }) })
  // Under root, PostgreSQL runs as a user who cannot enter the scratch folder.
  box.env.TMPDIR = mkdtempSync(join(tmpdir(), 'dsh-local-'))
  chmodSync(box.env.TMPDIR, 0o711)
  onTestFinished(() => rmSync(box.env.TMPDIR!, { recursive: true, force: true, maxRetries: 5 }))
  const local = box.start(['worker', '--local', '--temporal', '127.0.0.1:0', ...(await serveModel()).flags])
  const [, file, address] = await local.waitFor(/\. (\S+)\n *dsh batch FILE --temporal (\S+)/)
  const env = { DSH_DATABASE_URL: /=(.*)/.exec(box.read(file!))![1] }
  const run = await box.dsh(['batch', 'tasks.jsonl', '--temporal', address!], { env })
  expect(run.code, run.stderr).toBe(0)
  expect(existsSync(join(box.cwd, 'tasks-results/diffs/a.diff'))).toBe(true)
  local.child.kill(signal)
  await local.done
  for (const server of [`http://${address}`, env.DSH_DATABASE_URL!.replace(/^postgres:.*@/, 'http://')]) {
    await vi.waitFor(() => expect(fetch(server)).rejects.toMatchObject({ cause: { code: 'ECONNREFUSED' } }), EVENTUALLY)
  }
})
