import { readdir } from 'node:fs/promises'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { textOf } from '@dsh-keel/dsh-llm'
import { setSandboxMode } from '@dsh-keel/dsh-sandbox-policy'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { start } from '../../tool-fs/test/support.ts'
import { expectGone, sleeper } from './sleeper.ts'

describe('results', () => {
  it.each([
    ['echo a', 'a\n'],
    ['true', '(no output)'],
    ['exit 2', '(no output)\n[exit code: 2]'],
    ['echo e >&2', '[stderr]\ne\n'],
    ['printf a; echo e >&2; exit 3', 'a\n[stderr]\ne\n[exit code: 3]'],
    ['cat', '(no output)'],
    ['sleep 600 & echo hi', 'hi\n'],
  ])('of `%s`', async (command, text) => {
    const app = await start()
    expect(await app.bash(command)).toEqual({ text })
  })

  it('give a front end the output and the ending', async () => {
    const app = await start()
    await app.bash('echo a; exit 3')
    expect(app.lastView()).toEqual({ card: 'terminal', output: 'a', exitCode: 3 })
  })

  it('keep both ends and the markers of 50 MB, and read gets the rest', async () => {
    const app = await start()
    const flood = `echo first; yes ${'x'.repeat(99)} | head -n 250000; echo last`
    const { text } = await app.bash(`${flood}; (${flood}) >&2; exit 7`)

    expect(text.length).toBeLessThan(100_000)
    expect(text).toMatch(/^first\n.*\nlast\n\[stderr\]\nfirst\n.*\nlast\n\[exit code: 7\]$/s)
    const file_path = /full output: (\S+) \]/.exec(text)![1]
    expect((await app.ask('read', { file_path, offset: 250_002 })).text).toContain('250002: last')
  })

  it('keep their markers when both streams only just fit in memory', async () => {
    const app = await start()
    const { text } = await app.bash('seq 12000; seq 12000 >&2; exit 7')
    expect(text).toMatch(/^1\n.*\n12000\n\[stderr\]\n1\n.*\n12000\n\[exit code: 7\]$/s)
    expect((await app.ask('read', { file_path: /\/\S+\.txt/.exec(text)![0], offset: 6000 })).text).toContain(
      '6000: 6000',
    )
  })

  it.each([
    [{ command: ' ' }, 'command is empty'],
    [{ command: 'a\0' }, 'NUL'],
    [{ timeoutMs: 0 }, 'timeoutMs'],
    [{ workdir: 'missing' }, 'missing'],
    [{ sandbox_permissions: 'network' }, 'justification'],
  ])('explain %j', async (args, words) => {
    const app = await start()
    expect(await app.bash('true', args)).toEqual({ code: expect.any(String), text: expect.stringContaining(words) })
  })
})

describe('a command', () => {
  it("starts in the session's folder, or in workdir", async () => {
    const app = await start({ files: { '子 dir/f': '' } })
    expect((await app.bash('pwd', { workdir: '子 dir' })).text).toBe(`${app.path('子 dir')}\n`)
    expect((await app.bash('pwd')).text).toBe(`${app.cwd}\n`)
  })

  it('that times out gives what it printed, and leaves no process', async () => {
    const app = await start()
    const { command, marker } = sleeper()
    await app.bash('true')
    const answer = await app.bash(`echo part; ${command}`, { timeoutMs: 2000 })
    expect(answer).toEqual({
      text: expect.stringMatching(/^part\n\[timed out after 2000ms\]\n\[killed by signal: SIG\w+\]$/),
    })
    await expectGone(marker)
  })

  it('ends with its children when the turn is cancelled', async () => {
    const app = await start()
    const { command, marker, running } = sleeper()
    const answer = app.bash(command)
    await running()
    app.agent.cancel({ kind: 'user' })
    expect((await answer).code).toBe('ABORTED')
    await expectGone(marker)
  })
})

describe('the sandbox', () => {
  it('passes no secret from the environment, whatever it is called', async () => {
    const app = await start({ policy: { allowEnv: ['WANTED'] } })
    vi.stubEnv('GH_PAT', 'scratch-pat')
    vi.stubEnv('DATABASE_URL', 'postgres://me:scratch-password@db')
    vi.stubEnv('WANTED', 'yes')
    const { text } = await app.bash('env')
    expect(text).toContain('WANTED=yes')
    expect(text).not.toContain('scratch-')
  })

  it("keeps a session's temp files for its later calls, and from other sessions", async () => {
    const app = await start()
    const file_path = (await app.bash('echo kept > "$TMPDIR/f"; printf %s "$TMPDIR/f"')).text
    expect((await app.bash('cat "$TMPDIR/f"')).text).toBe('kept\n')
    expect((await app.ask('read', { file_path })).text).toContain('1: kept')
    expect((await app.ask('grep', { pattern: 'kept', path: file_path })).text).toContain('Line 1: kept')

    const { agent } = await app.ctx.agents.create({ meta: { cwd: app.cwd } })
    expect((await app.ask('read', { file_path }, agent)).code).toBe('FS_SANDBOX_DENIED')
  })

  it('opens the network for one approved call, and nothing else', async () => {
    const server = createServer((_request, response) => response.end('hello'))
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
    onTestFinished(() => void server.close())
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
    const get = `'${process.execPath}' -e "http.get('${url}', (response) => response.pipe(process.stdout))"`
    const app = await start()
    app.ctx.on('approval/request', () => 'allowed-once')

    const granted = await app.bash(`${get}; touch ../home/f`, {
      sandbox_permissions: 'network',
      justification: 'Fetch.',
    })
    expect(granted.text).toMatch(/^hello\n/)
    expect(await readdir(app.home)).not.toContain('f')
    expect((await app.bash(get)).text).toMatch(
      /network access denied.*sandbox_permissions "network".*\[exit code: 1\]$/s,
    )
  })

  it('offers a withheld variable that a failed command names, and passes it once allowed', async () => {
    const app = await start({ files: { 'migrate.sh': 'echo DEBUG start; echo "${DATABASE_URL:?}"' } })
    vi.stubEnv('DATABASE_URL', 'postgres://db')
    vi.stubEnv('DEBUG', '1')
    expect((await app.bash('sh migrate.sh')).text).toContain('pass_env ["DATABASE_URL"]')
    const asking = { pass_env: ['DATABASE_URL'], justification: 'To migrate.' }
    expect((await app.bash('sh migrate.sh', asking)).text).toContain('add DATABASE_URL to allowEnv')

    const answers = ['once', 'session']
    app.ctx.on('approval/request', (request) => request.allow(answers.shift()!))
    const worked = []
    for (const more of [asking, {}, asking, {}])
      worked.push((await app.bash('sh migrate.sh', more)).text.includes('postgres://db'))
    expect(worked).toEqual([true, false, true, true])
  })

  it("says that a registry's login was withheld", async () => {
    const app = await start({ files: { '../home/.npmrc': '//registry.invalid/:_authToken=scratch\n' } })
    const failing = (code: string) => app.bash(`echo npm error code ${code} >&2; false`)
    expect((await failing('E401')).text).toMatch(/\.npmrc without tokens.*readablePaths/)
    expect((await failing('E404')).text).not.toContain('readablePaths')
  })

  it('offers the folder that a failed command needs, and opens that folder alone', async () => {
    const app = await start({ files: { '../home/lib/old': '' } })
    const lib = join(app.home, 'lib')
    expect((await app.bash(`touch ${lib}/new`)).text).toContain(`add_dir "${lib}"`)
    const titles = []
    app.ctx.on('approval/request', (request) => (titles.push(request.title), request.allow('always')))
    await app.bash(`touch ${lib}/new ${app.home}/beside`, { add_dir: '~/lib', justification: 'It is needed.' })
    await app.bash(`touch ${lib}/later`)
    expect([titles, await readdir(lib)]).toEqual([[`Allow changes in ${lib}?`], ['later', 'new', 'old']])
    expect(await readdir(app.home)).not.toContain('beside')
  })

  it('runs a call that asks for the level it has, and denies a wider one at once with nobody to ask', async () => {
    const app = await start()
    expect(await app.bash('echo ran', { sandbox_permissions: 'workspace-write' })).toEqual({ text: 'ran\n' })
    const answer = await app.bash('touch f', { sandbox_permissions: 'danger-full-access', justification: 'Why not.' })
    expect(answer).toMatchObject({ code: 'SANDBOX_ESCALATION_DENIED', text: expect.stringContaining('nobody') })
    expect(await readdir(app.cwd)).toEqual([])
  })

  it('is described to the model when it changes, and the system prompt stays the same', async () => {
    const app = await start()
    await app.bash('true')
    setSandboxMode(app.agent.session, 'read-only')
    await app.bash('true')

    const { requests } = app.model
    const told = requests.at(-1)!.messages.flatMap(({ content }) => /Sandbox: [\w-]+/.exec(textOf(content)) ?? [])
    expect(told).toEqual(['Sandbox: workspace-write', 'Sandbox: read-only'])
    expect(new Set(requests.map(({ system, tools }) => JSON.stringify([system, tools]))).size).toBe(1)
  })
})
