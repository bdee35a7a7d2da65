import { execFile } from 'node:child_process'
import { copyFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { SANDBOX_GUARANTEES } from '@dsh-keel/dsh-sandbox'
import { probeSandbox } from '@dsh-keel/dsh-sandbox-local/probes'
import { expect, it } from 'vitest'
import { available, mountShell, scratch } from '../../bash-sandbox/test/support.ts'

for (const backend of ['bubblewrap', 'landlock'] as const) {
  it.runIf(await available(backend))(`${backend} enforces what it declares, and nothing else`, async () => {
    const { ctx } = await mountShell(scratch().workspace, { sandbox: { backend } })
    const { name, enforces } = await ctx.sandbox.describe(ctx.sandboxPolicy.resolve())
    const results = await probeSandbox(ctx.shell)

    expect(name).toBe(backend)
    expect(results.filter(({ guarantee, holds }) => holds !== enforces.includes(guarantee))).toEqual([])
    if (backend === 'bubblewrap') expect(enforces).toHaveLength(results.length)
  })
}

// Root and an ordinary user enter the namespaces in different ways. Run by an ordinary user, the test above is this one.
it.runIf(process.getuid?.() === 0 && (await available('bubblewrap')))(
  'bubblewrap holds for an ordinary user',
  async () => {
    const { root, workspace, host } = scratch()
    const node = join(root, 'node')
    // The user may have no way to reach root's own copy of Node.
    copyFileSync(process.execPath, node)
    host('chown -R 12345:12345 ..')
    const script = join(import.meta.dirname, '../../bash-sandbox/test/run-command.ts')
    const argv = [
      '--conditions=keel-source',
      '--import=tsx',
      script,
      workspace,
      '{"sandbox":{"backend":"bubblewrap"}}',
      '',
      '12345',
    ]
    const { stdout } = await promisify(execFile)(node, argv, { env: { ...process.env, TMPDIR: root } })
    expect(JSON.parse(stdout)).toEqual(
      Object.keys(SANDBOX_GUARANTEES).map((guarantee) => ({ guarantee, holds: true, failures: [] })),
    )
  },
)
