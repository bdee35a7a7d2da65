import { execFile } from 'node:child_process'
import { copyFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import * as network from '@dsh-keel/dsh-network'
import { probeSandbox, type ProbeResult } from '@dsh-keel/dsh-sandbox-local/probes'
import { expect, it } from 'vitest'
import { available, mountShell, scratch } from '../../bash-sandbox/test/support.ts'

for (const backend of ['bubblewrap', 'landlock'] as const) {
  const usable = await available(backend)
  const unenforced = backend === 'landlock' ? ['protected-paths', 'own-tmp', 'session-loopback', 'processes'] : []
  const broken = (results: ProbeResult[]) => results.filter(({ holds }) => !holds)

  it.runIf(usable)(`${backend} enforces what it declares, and nothing else`, async () => {
    const { ctx } = await mountShell(scratch().workspace, { sandbox: { backend } })
    await ctx.plugin(network, {})
    const { name, enforces } = await ctx.sandbox.describe(ctx.sandboxPolicy.resolve())
    const results = await probeSandbox(ctx.shell)

    expect(name).toBe(backend)
    expect(results.filter(({ guarantee, holds }) => holds !== enforces.includes(guarantee))).toEqual([])
    expect(broken(results).map(({ guarantee }) => guarantee)).toEqual(unenforced)
  })

  // Root and an ordinary user are confined in different ways. Run by an ordinary user, the test above is this one.
  it.runIf(usable && process.getuid?.() === 0)(`${backend} holds for an ordinary user`, async () => {
    const { root, workspace, host } = scratch()
    const node = join(root, 'node')
    // The user may have no way to reach root's own copy of Node.
    copyFileSync(process.execPath, node)
    host('chown -R 12345:12345 ..')
    const script = join(import.meta.dirname, '../../bash-sandbox/test/run-command.ts')
    const options = JSON.stringify({ sandbox: { backend } })
    const argv = ['--conditions=keel-source', '--import=tsx', script, workspace, options, '', '12345']
    const { stdout } = await promisify(execFile)(node, argv, { env: { ...process.env, TMPDIR: root } })
    expect(broken(JSON.parse(stdout))).toMatchObject(unenforced.map((guarantee) => ({ guarantee })))
  })
}
