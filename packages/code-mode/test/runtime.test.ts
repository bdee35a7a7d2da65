import { Context } from '@deepseek-ai/cordis'
import { CodeRuntime } from '@dsh-keel/dsh-code-mode'
import { sleep } from '@dsh-keel/dsh-common'
import { expect, it } from 'vitest'

function run(program, { limits, functions = { echo: async (value) => value }, signal } = {}) {
  return new CodeRuntime(new Context(), limits).run({ program, bindings: [{ global: 'host', functions }], signal })
}

it('runs TypeScript, and passes values both ways unchanged', async () => {
  const program = `
    interface Row { text: string }
    enum Kind { A = 2 }
    const row = (await host.echo({ text: 'a\\0b\\ud800🙂' })) as Row
    console.log('kind', Kind.A, new Set([1]), new Error('e'))
    return { row, counts: new Map<string, number>([['x', 1]]) } // the end`
  expect(await run(program)).toEqual({
    logs: ['kind 2 [1] Error: e'],
    value: { row: { text: 'a\0b\ud800🙂' }, counts: { x: 1 } },
  })
})

it('gives a program nothing of the host', async () => {
  const { value } = await run(`
    const outer = host.echo.constructor('return globalThis')()
    const names = ['process', 'require', 'fetch', 'WebAssembly', 'std', 'os'].filter((name) => name in outer)
    return [outer === globalThis, names, await import('node:fs').then(() => 'loaded', () => 'refused')]`)
  expect(value).toEqual([true, [], 'refused'])
})

it.each([
  ['const a = 1\nconst = 2', {}, 'exception', /SyntaxError.*\(line 2\)/],
  ['\n\nnull.x', {}, 'exception', /TypeError.*\(line 3\)/],
  ['await host.ecko()', {}, 'exception', /host.ecko does not exist. There are: echo/],
  ['const f = () => f() + 1; f()', {}, 'exception', /stack/],
  ['await new Promise(() => {})', {}, 'exception', /nothing will settle/],
  ['Array.prototype.toJSON = () => ["returned", "{"]', {}, 'exception', /not JSON/],
  ['for (;;) {}', { timeoutMs: 100 }, 'timeout', /100 ms/],
  ['host.echo(); /(a+)+$/.test("a".repeat(60) + "b")', { timeoutMs: 100 }, 'timeout', /100 ms/],
  ['const all = []; for (;;) all.push({ n: all.length })', { maxMemoryMb: 16 }, 'memory-limit', /16 MB/],
  ['new Uint8Array(100e6)', { maxMemoryMb: 32 }, 'memory-limit', /32 MB/],
  ['for (;;) try { console.log("") } catch {}', { maxOutputChars: 100 }, 'output-limit', /100 characters/],
  ['return "x".repeat(200)', { maxOutputChars: 100 }, 'output-limit', /100 characters/],
  ['for (;;) host.echo()', { maxCalls: 5 }, 'call-limit', /5 calls/],
])('stops %j', async (program, limits, kind, message) => {
  expect((await run(program, { limits })).error).toEqual({ kind, message: expect.stringMatching(message) })
})

it('does not count the wait for a call, and finishes calls that were not awaited', async () => {
  const functions = { slow: () => sleep(1100) }
  const result = await run('host.slow().then(() => console.log("late")); return 1', {
    limits: { timeoutMs: 1000 },
    functions,
  })
  expect(result).toEqual({ logs: ['late'], value: 1 })
})

it('can be cancelled in a loop', async () => {
  const controller = new AbortController()
  const functions = { ready: async () => controller.abort() }
  const result = await run('console.log("a"); host.ready(); for (;;) {}', { functions, signal: controller.signal })
  expect(result).toMatchObject({ logs: ['a'], error: { kind: 'abort' } })
})
