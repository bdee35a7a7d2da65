import { writeFile } from 'node:fs/promises'
import { textOf } from '@dsh-keel/dsh-llm'
import { expect, it } from 'vitest'
import { start, type CodingApp } from '../../tool-fs/test/support.ts'
import * as toolJobs from '../src/jobs.ts'
import { expectGone, sleeper } from './sleeper.ts'

const BACKGROUND = { run_in_background: true }
const UNTIL_GO = 'until [ -e go ]; do sleep 0.02; done'
const job_id = 'bash-1'

function notices(app: CodingApp): string[] {
  const messages = [...app.agent.session.deriveMessages(), ...app.agent.inbox.nextStep]
  return messages.filter(({ source }) => 'form' in source && source.form === 'notice').map((m) => textOf(m.content))
}

it('gives each piece of output once, with the status', async () => {
  const app = await start()
  expect(await app.bash(`${UNTIL_GO}\necho hi; exit 4`, BACKGROUND)).toEqual({ text: 'started background job bash-1' })
  expect((await app.ask('job_list', {})).text).toBe(`bash-1 [bash] running — ${UNTIL_GO} echo hi; exit 4`)
  expect((await app.ask('job_output', { job_id, wait: true, timeout_ms: 1 })).text).toBe(
    '(no new output)\n[status: running]',
  )

  const [waited] = await Promise.all([app.call('job_output', { job_id, wait: true }), writeFile(app.path('go'), '')])
  expect(textOf(waited.content)).toBe('hi\n[status: completed, exit code: 4]')
  expect((await app.ask('job_output', { job_id })).text).toBe('(no new output)\n[status: completed, exit code: 4]')
  expect(await app.ask('job_kill', { job_id })).toEqual({ text: expect.stringContaining('had already finished') })
  expect(notices(app)).toEqual([])
})

it('tells the model at its next step that a job has ended, without waking it', async () => {
  const app = await start()
  await app.bash(UNTIL_GO, BACKGROUND)
  await writeFile(app.path('go'), '')
  await expect.poll(() => notices(app), { timeout: 30_000 }).toHaveLength(1)
  expect(app.agent.status).toBe('idle')

  await app.run('and now?')
  expect(JSON.stringify(app.model.requests.at(-1)!.messages)).toContain('has ended [status: completed, exit code: 0]')
})

it('reports a denial, and a flood, in the output', async () => {
  const app = await start()
  await app.bash('seq 1000000; touch ../home/f', BACKGROUND)
  const { text } = await app.ask('job_output', { job_id, wait: true })
  expect(text.length).toBeLessThan(100_000)
  expect(text).toMatch(/^\[output truncated; full output: .*\[sandbox: file access denied.*exit code: 1\]$/s)
})

it('is not made for a command that cannot start', async () => {
  const app = await start()
  expect((await app.bash('true', { ...BACKGROUND, workdir: 'missing' })).text).toContain('missing does not exist')
  expect((await app.ask('job_list', {})).text).toBe('(no background jobs)')
})

it('outlives a cancelled wait, and ends with its children when killed', async () => {
  const app = await start({ jobs: { maxRunningJobs: 1 } })
  const { command, marker, running } = sleeper()
  await app.bash(command, { ...BACKGROUND, timeoutMs: 1 })
  const stop = app.ctx.on('tools/execute', (_exec, next) => {
    setImmediate(() => app.agent.cancel({ kind: 'user' }))
    return next()
  })
  expect((await app.ask('job_output', { job_id, wait: true })).code).toBe('ABORTED')
  stop()
  await running()
  expect((await app.bash('true', BACKGROUND)).code).toBe('TOO_MANY_JOBS')

  await app.ask('job_kill', { job_id, reason: 'enough' })
  await expectGone(marker)
  expect((await app.ask('job_output', { job_id, wait: true })).text).toContain('[status: killed')
  expect(notices(app)).toEqual([])
})

it('belongs to its agent, and ends with it', async () => {
  const app = await start()
  const { command, marker, running } = sleeper()
  const other = await app.ctx.agents.create({ meta: { cwd: app.cwd } })
  await app.ask('bash', { command, description: 'Sleep', ...BACKGROUND }, other.agent)
  await running()

  expect((await app.ask('job_list', {})).text).toBe('(no background jobs)')
  expect((await app.ask('job_kill', { job_id })).code).toBe('UNKNOWN_JOB')
  await other.dispose()
  await expectGone(marker)
})

it('ends when the plugin unloads, after which none can start', async () => {
  const app = await start()
  const { command, marker, running } = sleeper()
  await app.bash(command, BACKGROUND)
  await running()
  app.ctx.registry.delete(toolJobs)
  await expectGone(marker)
  expect((await app.bash('true', BACKGROUND)).code).toBe('JOBS_UNAVAILABLE')
})

it("lets a later command reach the job's server", async () => {
  const app = await start()
  const node = `'${process.execPath}' -e`
  const serve = `const s = http.createServer((_, r) => r.end('served')).listen(0, '127.0.0.1', () => fs.writeFileSync('go', '' + s.address().port))`
  await app.bash(`${node} "${serve}"`, BACKGROUND)
  const get = `http.get('http://127.0.0.1:$(cat go)', (r) => r.pipe(process.stdout))`
  expect(await app.bash(`until [ -s go ]; do sleep 0.02; done; ${node} "${get}"`)).toEqual({ text: 'served' })
})
