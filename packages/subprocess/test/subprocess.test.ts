import { once } from 'node:events'
import { readFileSync, rmSync } from 'node:fs'
import { Context } from '@deepseek-ai/cordis'
import { expect, it, onTestFinished, vi } from 'vitest'
import { expectGone, sleeper } from '../../tool-bash/test/sleeper.ts'
import SubprocessRuntime, { type SpawnSpec } from '../src/index.ts'

async function start() {
  const ctx = new Context()
  const fiber = await ctx.plugin(SubprocessRuntime)
  onTestFinished(() => (vi.unstubAllEnvs(), fiber.dispose()))
  const sh = (script: string, stdio?: Partial<SpawnSpec['stdio']>, more?: Partial<SpawnSpec>) =>
    ctx.subprocess.spawn({
      argv: ['bash', '-c', script],
      cwd: '/',
      stdio: { stdin: 'ignore', stdout: { maxBytes: 100 }, stderr: { maxBytes: 100 }, ...stdio },
      ...more,
    })
  return { ctx, fiber, sh }
}

it('feeds stdin, withholds secrets, and keeps the end of a long stream with a file of all of it', async () => {
  const { sh } = await start()
  vi.stubEnv('MY_token', 'secret')
  const stdio = { stdin: { data: 'é ' }, stderr: { maxBytes: 6, spill: { maxBytes: 1e6 } } }
  const child = sh('cat; echo "[$MY_token] $GIVEN_KEY"; seq 10000 >&2; exit 3', stdio, { env: { GIVEN_KEY: 'yes' } })
  expect(await child.done).toEqual({ exitCode: 3, signal: null })
  expect(child.collected.stdout!.readFrom(0)).toEqual({ text: 'é [] yes\n', nextOffset: 10, lossy: false })
  expect(child.collected.stdout!.readFrom(6).text).toBe('yes\n')
  const { spillPath, ...errors } = child.collected.stderr!.readFrom(0)
  expect(errors).toEqual({ text: '10000\n', nextOffset: 48_894, lossy: true })
  expect(readFileSync(spillPath!)).toHaveLength(48_894)
  rmSync(spillPath!)
})

it('ends the whole tree on an abort, and what is left over when it unloads', async () => {
  const { sh, fiber } = await start()
  const [first, second, abort] = [sleeper(), sleeper(), new AbortController()]
  const aborted = sh(`trap '' TERM; ${first.command}`, {}, { signal: abort.signal, graceMs: 10 })
  const parent = sh(`(${second.command}) &`)
  await Promise.all([first.running(), second.running(), parent.done])
  abort.abort()
  expect(await aborted.waitForExit()).toBe(true)
  await expectGone(first.marker)
  expect(await parent.waitForExit(AbortSignal.timeout(1))).toBe(false)
  await fiber.dispose()
  await expectGone(second.marker)
})

it('says that a program is missing', async () => {
  const { ctx, sh } = await start()
  await expect(sh('', {}, { argv: ['no-such-program'] }).done).rejects.toMatchObject({ code: 'ENOENT' })
  await expect(ctx.subprocess.resolveExecutable('sh', { PATH: '.' })).rejects.toThrow('neither a program on the PATH')
  expect(await ctx.subprocess.resolveExecutable('sh', { PATH: '/bin' })).toBe('/bin/sh')
})

it('runs a program in a terminal of the given size', async () => {
  const { ctx } = await start()
  const argv = ['sh', '-c', 'stty size; exec cat']
  const terminal = await ctx.subprocess.spawnTerminal({ argv, cwd: '/', rows: 11, cols: 47 })
  expect(String(await once(terminal.output, 'data'))).toContain('11 47')
  await expect.poll(() => terminal.inspectForeground(), { timeout: 30_000 }).toMatchObject({ commands: ['cat'] })
  expect(await terminal.signalForeground('SIGINT')).toBe(terminal.pid)
  expect(await terminal.done).toEqual({ exitCode: null, signal: 'SIGINT' })
})
