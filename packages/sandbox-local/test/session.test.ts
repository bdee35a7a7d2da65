import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { createServer, type AddressInfo } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { available, mountShell, scratch, uniqueSleep } from '../../bash-sandbox/test/support.ts'

const until = (check: () => unknown): Promise<unknown> => vi.waitFor(check, { timeout: 30_000 })
const SERVER = `const server = require('http').createServer((_, reply) => reply.end('pong'))
server.listen(+process.argv[2] || 0, () => require('fs').writeFileSync('port', '' + server.address().port))`
const START_SERVER = (port = 0): string =>
  `node server.cjs ${port} & echo $! > pid; until [ -s port ]; do sleep 0.02; done`
const GET = 'curl -sS "http://localhost:$(cat port)"'

for (const backend of ['bubblewrap', 'landlock'] as const) {
  describe.runIf(await available(backend))(backend, () => {
    const sandbox = { backend }

    it('starts commands from one launcher, and keeps a server through a change of policy', async () => {
      const { workspace, write } = scratch()
      write('work/server.cjs', SERVER)
      const secret = write('vault/key', 'secret')
      const { ctx, run } = await mountShell(workspace, { sandbox })
      const parent = (await run(`${START_SERVER()}; echo $PPID`)).stdout.text
      expect((await run(`echo $PPID; cat ${secret}`)).stdout.text).toBe(`${parent}secret`)
      const port = readFileSync(join(workspace, 'port'), 'utf8')
      expect(await (await fetch(`http://127.0.0.1:${port}`)).text()).toBe('pong')

      const sandboxPolicy = { ...ctx.sandboxPolicy.resolve(), hiddenPaths: [secret] }
      const later = `${GET}; cat ${secret} /proc/$(cat pid)/root${secret}; kill $(cat pid)`
      expect(await run(later, { sandboxPolicy })).toMatchObject({ exitCode: 0, stdout: { text: 'pong' } })
      await until(() => expect(fetch(`http://127.0.0.1:${port}`)).rejects.toThrow())
    })

    it("gives a command no hold on the launcher, on another's streams or on its own tag", async () => {
      const { workspace, write } = scratch()
      const { run } = await mountShell(workspace, { sandbox })
      const other = run('until [ -e go ]; do sleep 0.02; done; exit 7')
      const attempts =
        'ls /proc/$$/fd; cat /proc/$PPID/environ || echo 1; : > /proc/$PPID/fd/0 || echo 2; ulimit -x 5 || echo 3'
      expect((await run(attempts)).stdout.text).toBe('0\n1\n2\n1\n2\n3\n')
      write('work/go', '')
      expect((await other).exitCode).toBe(7)
    })

    it('reports a signal, and goes on after a command has killed the launcher', async () => {
      const { run } = await mountShell(scratch().workspace, { sandbox })
      expect(await run('kill -TERM $$')).toMatchObject({ exitCode: null, signal: 'SIGTERM' })
      const sleep = uniqueSleep()
      expect(await run(`kill -KILL $PPID; ${sleep.command}`)).toMatchObject({ signal: 'SIGKILL' })
      expect(sleep.count()).toBe(0)
      expect((await run('echo again')).stdout.text).toBe('again\n')
    })

    it('runs a program with piped streams, which can open a terminal, and ends its tree', async () => {
      const { ctx, run } = await mountShell(scratch().workspace, { sandbox })
      await run('echo shared > "$TMPDIR/note"')
      const code = `import os, pty, sys
print(open(os.environ['TMPDIR'] + '/note').read().strip(), os.isatty(pty.openpty()[1]), flush=True)
sys.stdout.write(sys.stdin.read().upper())`
      const program = ctx.shell.spawn!({ argv: ['python3', '-c', code] })
      expect(String(await once(program.stdout, 'data'))).toContain('shared')
      program.stdout.pause()
      program.stdin.end('x'.repeat(3_000_000))
      expect((await text(program.stdout)).replace(/^.*\n/, '')).toBe('X'.repeat(3_000_000))
      expect((await program.done).exitCode).toBe(0)

      const sleep = uniqueSleep()
      const endless = ctx.shell.spawn!({ argv: ['sh', '-c', `setsid ${sleep.command} & cat`] })
      await until(() => expect(sleep.count()).toBe(1))
      endless.kill()
      await endless.done
      expect(sleep.count()).toBe(0)
    })
  })
}

describe.runIf(await available('bubblewrap'))('a sandbox made of mounts', () => {
  const sandbox = { backend: 'bubblewrap' } as const

  it("opens a server on another port of the host if the user's own has its port", async () => {
    const users = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1')
    onTestFinished(() => void users.close())
    await once(users, 'listening')
    const { port } = users.address() as AddressInfo
    const { workspace, write } = scratch()
    write('work/server.cjs', SERVER)
    const { run } = await mountShell(workspace, { sandbox })
    const { stdout, sandbox: report } = await run(`${START_SERVER(port)}; ${GET}`)
    expect([stdout.text, report?.published]).toEqual(['pong', [{ port, hostPort: expect.any(Number) }]])
    expect(await (await fetch(`http://127.0.0.1:${report?.published?.[0]?.hostPort}`)).text()).toBe('pong')
  })

  it('protects thousands of paths, and one again after the user has replaced it', async () => {
    const { workspace, write, host } = scratch()
    const readOnlyPaths = Array.from({ length: 2100 }, (_, index) =>
      write(`work/deps/${index % 700}/file-${index}`, 'kept'),
    )
    const { run } = await mountShell(workspace, { sandbox, policy: { readOnlyPaths } })
    const attack =
      'echo x > deps/699/file-2099; mv deps/699 moved; cat deps/699/file-2099; touch a && ln a deps/699/a && rm a deps/699/a'
    expect(await run(attack)).toMatchObject({ exitCode: 0, stdout: { text: 'kept' } })
    host('echo new > draft && mv draft deps/699/file-2099')
    for (let round = 0; round < 2; round++) expect((await run(attack)).stdout.text).toBe('new\n')
    expect((await run('grep CapEff /proc/self/status')).stdout.text).toMatch(/\t0+b?\n/)
  })

  it("leaves a stand-in that another run's command still needs", async () => {
    const { workspace, host, write } = scratch()
    host('git init -q && git config core.hooksPath hooks')
    const [first, second] = [await mountShell(workspace, { sandbox }), await mountShell(workspace, { sandbox })]
    const waitFor = (name: string): string => `touch ${name}-waits; until [ -e ${name}-go ]; do sleep 0.02; done`
    const early = first.run(waitFor('first'))
    await until(() => expect(existsSync(join(workspace, 'first-waits'))).toBe(true))
    const late = second.run(`${waitFor('second')}; mkdir -p hooks; touch hooks/pre-commit`)
    await until(() => expect(existsSync(join(workspace, 'second-waits'))).toBe(true))
    write('work/first-go', '')
    await early
    await first.unload()
    write('work/second-go', '')
    expect((await late).exitCode).toBe(1)
    expect(readdirSync(workspace)).not.toContain('hooks')
  })
})

describe.runIf(await available('landlock'))('a sandbox without namespaces', () => {
  it('keeps a server that asks for every address on the loopback', async () => {
    const { run } = await mountShell(scratch().workspace, { sandbox: { backend: 'landlock' } })
    const code = "import socket; s = socket.socket(); s.bind(('', 0)); s.listen(); print(s.getsockname()[0])"
    expect((await run(`python3 -c "${code}"`)).stdout.text).toBe('127.0.0.1\n')
  })
})
