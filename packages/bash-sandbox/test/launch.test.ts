import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { available, mountShell, scratch } from './support.ts'

for (const backend of ['bubblewrap', 'landlock'] as const) {
  describe.runIf(await available(backend))(backend, () => {
    it('holds a command back while an attached reader is slow, and loses nothing', async () => {
      const { workspace } = scratch()
      const { run } = await mountShell(workspace, { sandbox: { backend } })
      let bytes = 0
      let release!: () => void
      const released = new Promise<void>((resolve) => (release = resolve))
      const running = run('head -c 8000000 /dev/zero; touch finished', {
        stdin: '',
        attach: (_stream, chunk) => ((bytes += chunk.length), released),
      })
      await vi.waitFor(() => expect(bytes).toBeGreaterThan(0), 30_000)
      const first = bytes
      await run('head -c 8000000 /dev/zero')
      expect([bytes, existsSync(join(workspace, 'finished'))]).toEqual([first, false])
      release()
      await running
      expect(bytes).toBe(8_000_000)
    })
  })
}

describe.runIf(await available('landlock'))('a path that vanishes during the launch', () => {
  it('costs another launch, however often, and the command runs once', async () => {
    const { workspace, write } = scratch()
    write('home/.ssh/id', 'x')
    const doomed = Array.from({ length: 15 }, (_, index) => write(`home/file-${index}`, ''))
    const { ctx, run } = await mountShell(workspace, { sandbox: { backend: 'landlock' } })
    const { confine } = Object.getPrototypeOf(ctx.sandbox)
    const spy = vi.spyOn(Object.getPrototypeOf(ctx.sandbox), 'confine').mockImplementation(function (
      this: unknown,
      ...args
    ) {
      const confined = confine.apply(this, args)
      if (doomed.length > 0) rmSync(doomed.pop()!)
      return confined
    })
    let shown = ''
    const attach = (_stream: string, chunk: Uint8Array): void => void (shown += chunk)
    const { exitCode } = await run('echo once >> log; cat log', { stdin: '', attach }).finally(() => spy.mockRestore())
    expect([exitCode, shown, doomed]).toEqual([0, 'once\n', []])
  })
})
