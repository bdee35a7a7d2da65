import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import SessionStore from '@dsh-keel/dsh-session'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { available, mountShell, scratch, uniqueSleep, type ShellOptions } from './support.ts'

const until = (check: () => void): Promise<void> => vi.waitFor(check, { timeout: 30_000 })

const setups: [name: string, usable: boolean, options: ShellOptions][] = [
  ['bubblewrap', await available('bubblewrap'), { sandbox: { backend: 'bubblewrap' } }],
  ['landlock', await available('landlock'), { sandbox: { backend: 'landlock' } }],
  ['full access', process.platform === 'linux', { policy: { mode: 'danger-full-access' } }],
]

for (const [name, usable, options] of setups) {
  describe.runIf(usable)(name, () => {
    it('reports both streams and the exit code, and feeds stdin only when given', async () => {
      const { run } = await mountShell(scratch().workspace, options)
      expect(await run('cat; echo out > /dev/stdout; echo err > /dev/stderr; exit 3')).toMatchObject({
        exitCode: 3,
        timedOut: false,
        stdout: { text: 'out\n', truncated: false },
        stderr: { text: 'err\n' },
      })
      expect((await run('cat', { stdin: '你好' })).stdout.text).toBe('你好')
    })

    it('waits for the shell and not its pipes, and leaves the rest running', async () => {
      const { run } = await mountShell(scratch().workspace, options)
      const sleep = uniqueSleep()
      expect(await run(`${sleep.command} & echo hi`)).toMatchObject({ timedOut: false, stdout: { text: 'hi\n' } })
      await until(() => expect(sleep.count()).toBe(1))
    })

    it('lets a command stop what the last one left', async () => {
      const { run } = await mountShell(scratch().workspace, options)
      const sleep = uniqueSleep()
      const { stdout } = await run(`${sleep.command} & echo $!`)
      await until(() => expect(sleep.count()).toBe(1))
      expect((await run(`kill ${stdout.text}`)).exitCode).toBe(0)
      await until(() => expect(sleep.count()).toBe(0))
    })

    it('passes any text, folder and variable to a later command as it does to the first', async () => {
      const { workspace, write } = scratch()
      write("work/it's 中 $HOME/.keep", '')
      const { run } = await mountShell(`${workspace}/it's 中 $HOME`, options)
      const text = '\'"; }\n$(exit 9) \\ \u0081 😀'
      for (const odd of [{}, {}, { 'not-a-name': '' }, {}]) {
        const result = await run('printf %s "$TEXT|${PWD##*/}|$(cat)"', { env: { TEXT: text, ...odd } })
        expect(result.stdout.text).toBe(`${text}|it's 中 $HOME|`)
      }
    })

    it('keeps a server started with & alive for the next commands, though it goes on printing', async () => {
      const { workspace, write } = scratch()
      const { run } = await mountShell(workspace, options)
      write(
        'work/server.cjs',
        `const server = require('http').createServer((_, reply) => { console.log('hit'); reply.end('pong') })
         server.listen(0, '127.0.0.1', () => require('fs').writeFileSync('port', '' + server.address().port))`,
      )
      await run('node server.cjs &')
      const get = 'until [ -s port ]; do sleep 0.05; done; curl -sS "http://127.0.0.1:$(cat port)"'
      expect([(await run(get)).stdout.text, (await run(get)).stdout.text]).toEqual(['pong', 'pong'])
    })

    it('returns partial output on a time-out', async () => {
      const { run } = await mountShell(scratch().workspace, options)
      const sleep = uniqueSleep()
      const result = await run(`echo part; ${sleep.command}`, { timeoutMs: 2000 })
      expect(result).toMatchObject({ timedOut: true, aborted: false, stdout: { text: 'part\n' } })
      expect(sleep.count()).toBe(0)
    })

    it('ends the whole tree on a cancel, and leaves other commands alone', async () => {
      const { run } = await mountShell(scratch().workspace, options)
      const [sleep, other] = [uniqueSleep(), uniqueSleep()]
      await run(`${other.command} &`)
      const controller = new AbortController()
      const daemon = `(${name !== 'full access' ? 'env -i ' : ''}setsid ${sleep.command} &)`
      const running = run(`${daemon}; setsid ${sleep.command} & trap '' TERM; ${sleep.command}`, {
        signal: controller.signal,
      })
      await until(() => expect(sleep.count()).toBe(3))
      controller.abort()
      expect(await running).toMatchObject({ aborted: true, timedOut: false })
      expect([sleep.count(), other.count()]).toEqual([0, 1])
    })

    it('ends what a session left when it closes, and the rest on unload', async () => {
      const { ctx, run, unload } = await mountShell(scratch().workspace, options)
      await ctx.plugin(SessionStore)
      const session = ctx.sessions.create()
      const [own, other] = [uniqueSleep(), uniqueSleep()]
      await run(`setsid ${own.command} &`, { sandboxPolicy: ctx.sandboxPolicy.resolve({ session }) })
      const job = await ctx.shell.start(ctx.shell.resolve({ command: `setsid ${other.command} & ${other.command}` }))
      await until(() => expect([own.count(), other.count()]).toEqual([1, 2]))

      await ctx.sessions.close(session)
      await until(() => expect([own.count(), other.count()]).toEqual([0, 2]))
      await unload()
      await job.done
      expect([job.status, other.count()]).toEqual(['killed', 0])
    })

    it('takes its commands along when the harness is killed', async () => {
      const sleep = uniqueSleep()
      const daemon = `(${name !== 'full access' ? 'env -i ' : ''}setsid ${sleep.command} &)`
      const argv = [JSON.stringify(options), `${daemon}; ${sleep.command}`]
      const script = join(import.meta.dirname, 'run-command.ts')
      const harness = spawn(process.execPath, [
        '--conditions=keel-source',
        '--import=tsx',
        script,
        scratch().workspace,
        ...argv,
      ])
      onTestFinished(() => void harness.kill('SIGKILL'))
      await until(() => expect(sleep.count()).toBe(2))
      harness.kill('SIGKILL')
      await once(harness, 'exit')
      await until(() => expect(sleep.count()).toBe(0))
    })

    it('keeps both ends of a large output, and spills all of it where the next command can read it', async () => {
      const { run } = await mountShell(scratch().workspace, { ...options, bash: { maxOutputBytes: 1000 } })
      const { stdout } = await run('echo first; yes 😀 | head -n 2000000; echo last')
      expect(stdout.head).toMatch(/^first\n(😀\n?)+$/u)
      expect(stdout.text).toMatch(/^(😀?\n)+last\n$/u)
      expect(Buffer.byteLength(stdout.head! + stdout.text) + stdout.omittedBytes!).toBe(10_000_011)
      expect(Buffer.byteLength(stdout.text)).toBeLessThanOrEqual(1000)
      expect((await run(`wc -c < ${stdout.spillPath}`)).stdout.text).toBe('10000011\n')
    })
  })
}

it.runIf(await available('bubblewrap'))('undoes what a command planted, even if this process is killed', async () => {
  const { workspace, write, host } = scratch()
  write('work/real.js', '')
  host('ln -s real.js link.js')
  const options = JSON.stringify({ policy: { readOnlyPaths: ['my plugin.ts', 'link.js'] } })
  const command = 'ln -sf other.js link.js; while :; do echo planted > "my plugin.ts"; sleep 0.01; done'
  const argv = [join(import.meta.dirname, 'run-command.ts'), workspace, options, command]
  const harness = spawn(process.execPath, ['--conditions=keel-source', '--import=tsx', ...argv])
  onTestFinished(() => void harness.kill('SIGKILL'))
  await until(() => expect(host('ls')).toContain('my plugin.ts'))
  harness.kill('SIGKILL')
  await until(() =>
    expect(host('ls | tr -d 0-9 | LC_ALL=C sort; readlink link.js || :')).toBe(
      'link.js\nlink.js.refused-\nmy plugin.ts.refused-\nreal.js\nreal.js\n',
    ),
  )
})

describe('any mode', () => {
  const policy = { mode: 'danger-full-access' } as const

  it('hands over background output once, in whole characters', async () => {
    const { workspace, write } = scratch()
    const { ctx } = await mountShell(workspace, { policy })
    const command = String.raw`printf 'a\xe4\xbd'; until [ -e go ]; do sleep 0.02; done; printf '\xa0' >&2`
    const job = await ctx.shell.start(ctx.shell.resolve({ command }))
    await until(() => expect(job.readOutput().delta).toBe('a'))
    write('work/go', '')
    await job.done
    expect([job.status, job.exitCode, job.kill()]).toEqual(['completed', 0, false])
    expect([job.readOutput(), job.readOutput().delta]).toEqual([{ delta: '你', lossy: false }, ''])
  })

  it('stops a spill file at its limit and says so', async () => {
    const { run } = await mountShell(scratch().workspace, { policy, bash: { maxOutputBytes: 10, maxSpillBytes: 100 } })
    const { stdout } = await run('seq 1000')
    expect(stdout.text).toBe('\n999\n1000\n')
    expect(readFileSync(stdout.spillPath!, 'utf8')).toMatch(/^1\n2\n[\d\n]{97}\[.*first 100 bytes were saved\]\n$/)
  })

  it('does not start a command that is already cancelled', async () => {
    const { run } = await mountShell(scratch().workspace, { policy })
    expect(await run('echo ran', { signal: AbortSignal.abort() })).toMatchObject({
      aborted: true,
      stdout: { text: '' },
    })
  })

  it('explains a request that cannot run', async () => {
    const { run } = await mountShell(scratch().workspace, { policy })
    await expect(run('true', { workdir: 'nowhere' })).rejects.toThrow(/nowhere does not exist/)
    await expect(run('echo \0')).rejects.toThrow(/NUL/)
    await expect(run(`: ${'x'.repeat(3_000_000)}`)).rejects.toThrow(/too long/)
    await expect(async () => run('true', { timeoutMs: -1 })).rejects.toThrow(/timeoutMs must be/)
  })

  it('passes on only the variables that a list names', async () => {
    const { workspace } = scratch()
    const variables = {
      GH_PAT: 'a',
      DATABASE_URL: 'b',
      HTTPS_PROXY: 'http://me:c@proxy.invalid',
      MY_FLAG: 'd',
      LC_TIME: 'C',
    }
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value)
    const { run } = await mountShell(workspace, { policy: { ...policy, allowEnv: ['MY_*'] } })
    const { stdout } = await run('echo "$GH_PAT|$DATABASE_URL|$HTTPS_PROXY|$MY_FLAG|$LC_TIME|$GIVEN"', {
      env: { GIVEN: 'e' },
    })
    expect(stdout.text).toBe('|||d|C|e\n')
  })
})

it.runIf(await available('bubblewrap'))(
  "a time-out counts the command's time, and not the time that dsh is busy",
  async () => {
    const { run } = await mountShell(scratch().workspace)
    const timeoutMs = 2000
    // This is what setting up many other sessions does: before the command has started, and again as it ends.
    const stayBusy = () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, timeoutMs + 100)
    const result = run('echo ok', { timeoutMs, onOutput: stayBusy })
    stayBusy()
    expect(await result).toMatchObject({ exitCode: 0, timedOut: false, stdout: { text: 'ok\n' } })
  },
)
