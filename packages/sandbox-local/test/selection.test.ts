import { chmodSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { available, mountShell, scratch } from '../../bash-sandbox/test/support.ts'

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
  it('says once what it does not enforce', async () => {
    const { ctx, run } = await mountShell(scratch().workspace, { sandbox: { backend: 'landlock' } })
    const warnings: string[] = []
    ctx.logger.exporter({ levels: { default: 3 }, export: ({ args }) => void warnings.push(args.join(' ')) })
    await run('true')
    expect((await run('true')).sandbox?.enforcement).toBe('partial')
    expect(warnings).toEqual([expect.stringMatching(/Not enforced by landlock: git hooks.*the network is open/)])
  })

  it('is refused under require: full', async () => {
    const { run } = await mountShell(scratch().workspace, { sandbox: { backend: 'landlock', require: 'full' } })
    await expect(run('true')).rejects.toMatchObject({ code: 'SANDBOX_UNAVAILABLE' })
  })

  it('runs a checked copy of a launcher that lies in the workspace', async () => {
    const checkout = join(import.meta.dirname, '../../..')
    const { ctx, run } = await mountShell(checkout, { sandbox: { backend: 'landlock' } })
    const { argv } = await ctx.sandbox.confine(['true'], ctx.sandboxPolicy.resolve())
    expect(argv.find((word) => word.endsWith('/landlock-run'))).toMatch(/\/launcher-\w+\/landlock-run$/)
    expect((await run('true')).exitCode).toBe(0)
  })
})
