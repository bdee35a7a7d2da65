import { cpSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { isRunning, scratch } from '../../../test/support/index.ts'

const ROOT = join(import.meta.dirname, '../../..')

async function check(files, ...args) {
  const box = scratch(typeof files === 'string' ? { 'p.ts': files } : files)
  const { code, stdout, stderr } = await box.dsh(['plugin', 'check', '--json', ...(args.length ? args : ['p.ts'])])
  expect(stdout, stderr).not.toBe('')
  const { findings, notes } = JSON.parse(stdout)
  const lines = (list) => list.map(({ kind, source = '-', message }) => `${kind} ${source} ${message}`)
  return { box, code, findings: lines(findings), notes: lines(notes) }
}
const like = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern))
const RAW_TOOL = `const tool = (name, parameters) => ({ name, description: 'A tool.', parameters, execute: async () => '',
  output: { schema: { type: 'string' }, render: () => [] } })`

it('finds each kind of leak once, at its line, and ends the leaked process', async () => {
  const { code, findings, box } = await check(`import { spawn } from 'node:child_process'
    import { EventEmitter } from 'node:events'; import { appendFileSync, watch } from 'node:fs'
    import { createServer } from 'node:http'; import { setTimeout as wait } from 'node:timers/promises'
    const bus = new EventEmitter(); setInterval(() => {}, 7000)
    export const inject = ['tools']
    export async function apply(ctx) {
      setInterval(() => {}, 1000).unref()
      await wait(1)
      void wait(60_000)
      process.once('SIGUSR2', () => {})
      bus.on('tick', () => {})
      ctx.root.on('tools/result', () => {})
      appendFileSync('pids', spawn('sleep', ['60']).pid + ' ')
      createServer().listen(0, '127.0.0.1')
      watch('.', () => {})
    }`)
  expect(code).toBe(1)
  expect(findings.toSorted()).toEqual(
    like(
      /^handle p.ts:14 A listening server/,
      /^handle p.ts:15 A file watcher/,
      /^listener p.ts:10 .*"SIGUSR2" on process/,
      /^listener p.ts:11 .*"tick" on a shared emitter/,
      /^listener p.ts:12 .*tools\/result.* root context/,
      /^process p.ts:13 .*`sleep 60`/,
      /^timer p.ts:4 .*starts on import/,
      /^timer p.ts:7 A setInterval timer of 1000 ms/,
      /^timer p.ts:9 A setTimeout/,
    ),
  )
  await expect
    .poll(() => box.read('pids').trim().split(' ').map(isRunning), { timeout: 30_000 })
    .toEqual([false, false])
})

it('is quiet about a plugin that cleans up, and leaves no session', async () => {
  const { code, findings, notes, box } = await check({
    'node_modules/library/index.js': `process.on('exit', () => {}); setInterval(() => {}, 9000).unref()
      exports.cache = () => setTimeout(() => {}, 9000).unref()`,
    'p.ts': `import { spawn } from 'node:child_process'; import { EventEmitter, once } from 'node:events'
      import { watch } from 'node:fs'; import { createServer } from 'node:http'; import { cache } from 'library'
      ${RAW_TOOL}
      export const inject = ['timer', 'tools', 'storageDomain', 'sessionPersistence', 'shell']
      export async function apply(ctx) {
        ctx.interval(() => {}, 1000); ctx.timeout(() => {}, 9000); ctx.debounce(() => {}, 9000)()
        ctx.effect(() => { const timer = setInterval(() => {}, 5); return () => clearInterval(timer) })
        ctx.effect(() => { const on = () => {}; process.on('SIGUSR2', on); return () => process.off('SIGUSR2', on) })
        ctx.effect(() => { const watcher = watch('.', () => {}); return () => watcher.close() })
        ctx.effect(() => {
          const child = spawn('sleep', ['60']).on('exit', () => {})
          return () => { child.kill(); setTimeout(() => child.kill('SIGKILL'), 5000).unref() }
        })
        const server = createServer((_, response) => response.end()).listen(0, '127.0.0.1')
        ctx.effect(() => () => server.close().closeAllConnections())
        await once(server, 'listening')
        await fetch('http://127.0.0.1:' + server.address().port, { signal: AbortSignal.timeout(9000) })
        await ctx.shell.run(ctx.shell.resolve({ command: 'true' })).catch(() => {})
        new EventEmitter().on('private', () => {}); cache()
        ctx.on('job/started', () => ctx.emit('job/stopped')); ctx.on('job/stopped', () => ctx.emit('job/started'))
        ctx.on('tools/audited', () => {}); ctx.on('agent/created', ({ agent }) => {
          agent.ctx.on('tools/result', () => ctx.emit('tools/audited'))
          agent.session.append('mine/opened', {})
        })
        ctx.on('neighbour/news', () => {})
        ctx.tools.register(tool('rich', { type: 'object', 'x-order': 1, required: ['type'], $defs: { id: { type: ['string', 'null'] } },
          properties: { type: { $ref: '#/$defs/id' }, list: { type: 'array', items: { anyOf: [{ const: 1 }, true] } } } }))
      }`,
  })
  expect({ code, findings }).toEqual({ code: 0, findings: [] })
  expect(notes).toEqual(like(/"neighbour\/news"/))
  expect(readdirSync(box.dshHome)).not.toContain('sessions')
})

it('finds misspelt events, also those of one agent', async () => {
  const { findings } = await check(`export function apply(ctx) {
    ctx.on('tools/pre-exec', (_, next) => next())
    ctx.on('agent/created', ({ agent }) => void agent.ctx.on('agents/prestep', (_, next) => next()))
    ctx.on('turn/end', () => ctx.emit('job/started'))
    ctx.on('job/stared', () => {})
    ctx.on('dispose', () => {})
    ctx.on('tools/before-call', () => {})
  }`)
  expect(findings.toSorted()).toEqual(
    like(
      /p.ts:2 .*"tools\/pre-execute"/,
      /p.ts:3 .*"agent\/pre-step"/,
      /p.ts:4 .*session\/event/,
      /p.ts:5 .*"job\/started"/,
      /p.ts:6 .*ctx.effect/,
      /p.ts:7 .*tools\/post-execute/,
    ),
  )
})

it('finds bad schemas', async () => {
  const { findings } = await check(`${RAW_TOOL}
    export const inject = ['tools']
    export function apply(ctx) {
      ctx.tools.register(tool('a', { text: { type: 'string' } }))
      ctx.tools.register(tool('b', { type: 'object', required: ['pth'], properties: {
        path: { type: 'strng', required: true, descripton: 'x', pattern: '(' }, mode: 'string' } }))
    }`)
  expect(findings).toEqual(
    like(
      /"a".*Wrap the definition in defineTool/,
      /required names "pth".*"path"/,
      /path.type.*"string"/,
      /path.required must be a list/,
      /descripton.*"description"/,
      /pattern is broken/,
      /mode must be a schema/,
    ),
  )
})

it.each([
  ['a syntax error', 'export const = 1', /^load .*Syntax error at p.ts:1/],
  ['a misspelt inject', `export const inject = ['tols']; export function apply() {}`, /^load p.ts:1 .*"tools"/],
  [
    'state kept across mounts',
    `let on; export function apply() { if (on) throw new Error('twice'); on = 1 }`,
    /^remount .*twice/,
  ],
  [
    'a failing clean-up',
    `export const apply = (ctx) => ctx.effect(() => () => { throw new Error('boom') })`,
    /^unload p.ts:1 .*boom/,
  ],
  ['a stray rejection', `export function apply() { Promise.reject(new Error('lost')) }`, /^error p.ts:1 .*lost/],
  ['an early exit', `export function apply() { process.exit(0) }`, /^error p.ts:1 .*process.exit/],
  [
    'a prompt that cannot be assembled',
    `export const inject = ['systemPrompt']; export const apply = (ctx) => ctx.systemPrompt.section({ name: 's', order: 1, text: '{{cdw}}' })`,
    /^error .*"cwd"/,
  ],
])('reports %s', async (_fault, source, finding) => {
  const { code, findings } = await check(source)
  expect([code, findings]).toEqual([1, expect.arrayContaining(like(finding))])
})

it('takes the config from --with, a patch or the bundle', async () => {
  const files = {
    'p/index.js': `import Schema from '@deepseek-ai/schemastery'
      export const Config = Schema.object({ ms: Schema.number().required() })
      export function apply(_, { ms }) { setInterval(() => {}, ms) }`,
    'p/package.json': JSON.stringify({ name: 'p', main: 'index.js', dsh: { bundle: { patch: 'bundle.yml' } } }),
    'p/bundle.yml': '- insert: [{ id: p, name: p, config: { ms: 3000 } }]',
    'mine.yml': '- insert: [{ id: p, name: ./p/index.js, config: { ms: 2000 } }]',
  }
  expect((await check(files, 'p/index.js')).findings).toEqual(like(/invalid "ms".*--with/))
  expect((await check(files, 'p/index.js', '--with', '{"ms":1000}')).findings).toEqual(like(/1000 ms/))
  expect((await check(files, 'p/index.js', '--patch', 'mine.yml')).findings).toEqual(like(/2000 ms/))
  expect((await check(files, 'p')).findings).toEqual(like(/3000 ms/))
})

it('lets a bundle find its own package from baseUrl, as it could once installed', async () => {
  const own = "process.getBuiltinModule('node:module').createRequire(baseUrl).resolve('@me/p/data.json')"
  const files = {
    'p/index.js': `import { readFileSync } from 'node:fs'
      export const apply = (_, { file }) => void setInterval(() => {}, JSON.parse(readFileSync(file)))`,
    'p/data.json': '4000',
    'p/package.json': JSON.stringify({ name: '@me/p', main: 'index.js', dsh: { bundle: { patch: 'bundle.yml' } } }),
    'p/bundle.yml': `- insert: [{ id: p, name: '@me/p', config: { file: !!js "${own}" } }]`,
  }
  expect((await check(files, 'p')).findings).toEqual(like(/4000 ms/))
})

describe('the plugins of the demos', () => {
  it.each(readdirSync(join(ROOT, 'demos')))('%s has no findings', async (demo) => {
    const box = scratch()
    cpSync(join(ROOT, 'demos', demo), box.cwd, {
      recursive: true,
      filter: (path) => !/node_modules|\.dsh-home/.test(path),
    })
    const plugins = readdirSync(box.cwd, { recursive: true }).filter((file) => /\.ts$|mock-model\.mjs$/.test(file))
    const { code, stdout } = await box.dsh(['plugin', 'check', ...plugins])
    expect([code, stdout]).toEqual([0, 'Mounted, unmounted and remounted: no findings.\n'])
  })
})
