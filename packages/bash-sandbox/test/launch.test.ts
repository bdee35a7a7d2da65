import { execFileSync } from 'node:child_process'
import { existsSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { available, mountShell, scratch, WITHOUT_LAUNCHER } from './support.ts'

for (const backend of ['bubblewrap', 'landlock'] as const) {
  describe.runIf(await available(backend))(backend, () => {
    it('names the limit when the working folder is hidden', async () => {
      const { workspace, home, write } = scratch()
      write('home/.ssh/deep/id', 'x')
      const { run } = await mountShell(workspace, { sandbox: { backend } })
      const { sandbox } = await run('cat id', { workdir: join(home, '.ssh/deep') })
      expect([sandbox?.denial?.limit, sandbox?.runnerFailed]).toEqual(['hidden', undefined])
    })

    it('gives a command its variables as they are, and no ignored or blocked signal', async () => {
      const { run } = await mountShell(scratch().workspace, { sandbox: { backend } })
      const command = 'printf "[%s]" "$TEXT" "${EMPTY-unset}"; grep -E "^Sig(Ign|Blk)" /proc/self/status | cut -f2'
      const { stdout } = await run(command, { env: { TEXT: 'a=b\n中', EMPTY: '' } })
      expect(stdout.text).toMatch(/^\[a=b\n中\]\[\]0+\n0+\n$/)
    })

    it('keeps a descriptor that this process inherited from a program that a plugin confines', async () => {
      const { ctx } = await mountShell(scratch().workspace, { sandbox: { backend } })
      const { argv } = await ctx.sandbox.confine(['ls', '/proc/self/fd'], ctx.sandboxPolicy.resolve())
      const listed = execFileSync('bash', ['-c', 'exec "$@" 200</dev/null', 'bash', ...argv], { encoding: 'utf8' })
      expect(listed).toMatch(/^0\n1\n2\n(?:\d\n)+$/)
    })

    it('recovers from a command that locks its temp folder', async () => {
      const { run } = await mountShell(scratch().workspace, { sandbox: { backend } })
      const tempDir = (await run('echo "$TMPDIR"; chmod 500 "$TMPDIR"')).stdout.text.trim()
      for (const word of ['a', 'b']) expect((await run(`echo ${word}`)).stdout.text).toBe(`${word}\n`)
      expect(statSync(tempDir).mode & 0o777).toBe(0o700)
    })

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
    const { ctx, run } = await mountShell(workspace, { sandbox: WITHOUT_LAUNCHER })
    const { enter } = Object.getPrototypeOf(ctx.sandbox)
    const spy = vi.spyOn(Object.getPrototypeOf(ctx.sandbox), 'enter').mockImplementation(function (
      this: unknown,
      ...args
    ) {
      const entry = enter.apply(this, args)
      const wrap = (...wrapArgs: unknown[]) => {
        const confined = entry.wrap(...wrapArgs)
        if (doomed.length > 0) rmSync(doomed.pop()!)
        return confined
      }
      return { ...entry, wrap }
    })
    let shown = ''
    const attach = (_stream: string, chunk: Uint8Array): void => void (shown += chunk)
    const { exitCode } = await run('echo once >> log; cat log', { stdin: '', attach }).finally(() => spy.mockRestore())
    expect([exitCode, shown, doomed]).toEqual([0, 'once\n', []])
  })
})
