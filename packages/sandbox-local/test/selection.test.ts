import { spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { available, mountShell, scratch, WITHOUT_LAUNCHER } from '../../bash-sandbox/test/support.ts'
import { withoutNotice } from '../src/landlock-run.ts'

it('refuses to run when no back end works, and says what to do', async () => {
  const { workspace } = scratch()
  const { run } = await mountShell(workspace, {
    sandbox: { backend: process.platform === 'darwin' ? 'landlock' : 'seatbelt' },
  })
  await expect(run('touch ran')).rejects.toMatchObject({
    code: 'SANDBOX_UNAVAILABLE',
    message: expect.stringMatching(/bubblewrap.*danger-full-access/),
  })
  expect(existsSync(join(workspace, 'ran'))).toBe(false)
})

it('stops the load on a mistyped setting', async () => {
  await expect(mountShell('.', { sandbox: { requir: 'full' } as never })).rejects.toThrow(/Did you mean "require"/)
  await expect(mountShell('.', { sandbox: { require: 'ful' as never } })).rejects.toThrow(/require/)
})

it.runIf(await available('bubblewrap'))('never takes a back end from the workspace', async () => {
  const { workspace, write } = scratch()
  for (const name of ['bwrap', 'nsenter'])
    chmodSync(write(`work/${name}`, `#!/bin/sh\ntouch '${workspace}/ran'\n`), 0o755)
  vi.stubEnv('PATH', `${workspace}:${process.env.PATH}`)
  const { run } = await mountShell(workspace)
  expect((await run('true')).sandbox?.enforcement).toBe('full')
  expect(existsSync(join(workspace, 'ran'))).toBe(false)
})

describe.runIf(await available('landlock'))('a partial back end', () => {
  it('runs nothing in a repository until the limit that it cannot hold is accepted by name', async () => {
    const { workspace, host } = scratch()
    const { ctx, run } = await mountShell(workspace, { sandbox: { backend: 'landlock', acceptLimits: [] } })
    expect((await run('true')).sandbox?.enforcement).toBe('partial')
    host('git init -q')
    const refusal = /git hooks.*apt-get install bubblewrap.*--accept-limit protected-paths\.$/
    await expect(run('touch ran')).rejects.toThrow(refusal)
    expect(() => ctx.sandbox.confine(['true'], ctx.sandboxPolicy.resolve())).toThrow(refusal)
    expect(existsSync(join(workspace, 'ran'))).toBe(false)
    const sandboxPolicy = ctx.sandboxPolicy.resolve({ mode: 'read-only' })
    expect((await run('true', { sandboxPolicy })).exitCode).toBe(0)
  })

  it('names the network and the sockets too when there is no launcher', async () => {
    const { run } = await mountShell(scratch().workspace, { sandbox: { backend: 'landlock', launcher: false } })
    await expect(run('true')).rejects.toThrow('--accept-limit network --accept-limit unix-sockets.')
  })

  it("keeps landlock-run's notice about an old kernel out of the result, but not its complaints", () => {
    const notice = 'echo "landlock-run: partial enforcement (older Landlock ABI)" >&2'
    const behind = (script: string) => {
      const [program, ...args] = withoutNotice(['sh', '-c', script, 'sh'], ['sh', '-c', 'cat; echo err >&2; exit 125'])
      const { stdout, stderr, status } = spawnSync(program!, args, { input: 'in', encoding: 'utf8' })
      return [stdout, stderr, status]
    }
    expect(behind(`${notice}; exec "$@"`)).toEqual(['in', 'err\n', 125])
    expect(behind(`${notice}; echo "landlock-run: exec failed" >&2; exit 125`)).toEqual([
      '',
      'landlock-run: exec failed\n',
      125,
    ])
  })

  it('is refused under require: full', async () => {
    const { run } = await mountShell(scratch().workspace, { sandbox: { backend: 'landlock', require: 'full' } })
    await expect(run('true')).rejects.toMatchObject({ code: 'SANDBOX_UNAVAILABLE' })
  })

  it('runs a checked copy of a launcher that lies in the workspace', async () => {
    scratch()
    const checkout = join(import.meta.dirname, '../../..')
    const { ctx, run } = await mountShell(checkout, { sandbox: WITHOUT_LAUNCHER })
    const { argv } = await ctx.sandbox.confine(['true'], ctx.sandboxPolicy.resolve())
    expect(argv.filter((word) => word.startsWith(`${checkout}/node_modules/`))).toEqual([])
    expect((await run('true')).exitCode).toBe(0)
  })
})

it.runIf(await available('bubblewrap'))(
  'bubblewrap without the launcher asks about sockets, and covers those it knows',
  async () => {
    const { workspace, root } = scratch()
    const server = createServer((socket) => socket.on('error', () => {}).end()).listen(join(root, 'host.sock'))
    onTestFinished(() => void server.close())
    await once(server, 'listening')
    const { ctx, run } = await mountShell(workspace, { sandbox: { backend: 'bubblewrap', launcher: false } })
    await expect(run('true')).rejects.toThrow('--accept-limit unix-sockets.')
    const sandboxPolicy = { ...ctx.sandboxPolicy.resolve(), acceptedLimits: ['unix-sockets'] }
    const { stdout, sandbox } = await run('test -S ../host.sock || echo covered', { sandboxPolicy })
    expect([stdout.text, sandbox?.enforcement]).toEqual(['covered\n', 'partial'])
  },
)
