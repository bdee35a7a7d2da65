import { probeSandbox } from '@dsh-keel/dsh-sandbox/probes'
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
