import { mkdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { z } from 'zod'
import { start } from '../../../test/app.ts'
import { scratch } from '../../../test/support/index.ts'
import * as domain from '../src/domain.ts'
import Storage from '../src/index.ts'
import * as json from '../src/json.ts'

const spec = domain.defineDomain({
  name: 'notes',
  version: 1,
  tables: { counts: domain.domainTable(z.number()) },
  global: { schema: z.string(), initial: 'fresh' },
})
const unit = { name: 'notes', version: 1 }

async function withStorage(file) {
  const files = file === undefined ? {} : { 'notes.json': typeof file === 'string' ? file : JSON.stringify(file) }
  const app = await start({ files, plugins: (root) => [Storage, [json, { root }], [domain, { backend: 'json' }]] })
  return { app, open: () => app.ctx.storageDomain.open(spec) }
}

it('writes through in order, announces each change, and reads it back', async () => {
  const { app, open } = await withStorage()
  const changes = []
  app.ctx.on('domain/changed', ({ table, key, operation, value }) => changes.push([table, key, operation, value]))
  const notes = await open()
  const counts = notes.table('counts')
  expect(notes.global.get()).toBe('fresh')

  const writes = [
    counts.put('a', 1),
    counts.update('a', (n) => n + 1),
    counts.put('__proto__', 5),
    counts.delete('nope'),
    notes.global.set('used'),
  ]
  expect(counts.get('a')).toBeUndefined()
  await notes.close()
  expect(await Promise.all(writes)).toEqual([undefined, 2, undefined, false, undefined])
  expect(changes).toEqual([
    ['counts', 'a', 'put', 1],
    ['counts', 'a', 'put', 2],
    ['counts', '__proto__', 'put', 5],
    ['', '', 'put', 'used'],
  ])
  expect(JSON.stringify(JSON.parse(await app.read('notes.json')))).toBe(
    '{"unit":{"name":"notes","version":1},"global":"used","tables":{"counts":{"a":2,"__proto__":5}}}',
  )
  expect(statSync(join(app.cwd, 'notes.json')).mode & 0o777).toBe(0o600)
  expect([...(await open()).table('counts').entries()]).toEqual([
    ['a', 2],
    ['__proto__', 5],
  ])
})

it('keeps what another writer has stored since the domain was opened', async () => {
  const { app, open } = await withStorage({ unit, tables: { counts: { old: 0 } } })
  const mine = (await open()).table('counts')
  const theirs = await new json.JsonStorageBackend(app.cwd).kv.open(domain.descriptorOf(spec))
  await theirs.putRecord('counts', 'theirs', 1)
  await theirs.deleteRecord('counts', 'old')
  await mine.put('mine', 2)
  expect(JSON.parse(await app.read('notes.json')).tables).toEqual({ counts: { theirs: 1, mine: 2 } })
})

it.each([
  ['{"unit":', 'malformed-medium'],
  [{ unit: { ...unit, version: 2 } }, 'version-mismatch'],
  [{ unit, tables: { counts: { a: 'text' } } }, 'invalid-record'],
])('refuses the file %j and leaves it alone', async (file, code) => {
  const { app, open } = await withStorage(file)
  const before = await app.read('notes.json')
  await expect(open()).rejects.toMatchObject({ code })
  expect([await app.read('notes.json'), app.ctx.storageDomain.get('notes')]).toEqual([before, undefined])
})

it('refuses a second open, a missing key, and use after closing', async () => {
  const { open } = await withStorage()
  const notes = await open()
  await expect(open()).rejects.toMatchObject({ code: 'already-open' })
  await expect(notes.table('counts').update('a', (n) => n)).rejects.toMatchObject({ code: 'missing-key' })
  await notes.close()
  await expect(notes.table('counts').put('a', 1)).rejects.toMatchObject({ code: 'closed' })
})

it('shows nothing of a failed write, and keeps tables that it does not know', async () => {
  const { app, open } = await withStorage({ unit, tables: { older: { k: 1 } } })
  const counts = (await open()).table('counts')
  const path = join(app.cwd, 'notes.json')
  rmSync(path)
  mkdirSync(path)
  await expect(counts.put('lost', 1)).rejects.toThrow()
  rmSync(path, { recursive: true })
  await counts.put('kept', 1)
  expect(JSON.parse(await app.read('notes.json')).tables).toEqual({ counts: { kept: 1 }, older: { k: 1 } })
})

it('opens a file that release 0.1.0-rc.8 wrote, and writes the same format', async () => {
  const released = readFileSync(new URL('fixtures/notes-0.1.0-rc.8.json.txt', import.meta.url), 'utf8')
  const { app, open } = await withStorage(released)
  const notes = await open()
  expect([...notes.table('counts').entries()].join(' ')).toBe('a,1 客户,2.5 __proto__,3')
  await notes.global.set(notes.global.get())
  expect(await app.read('notes.json')).toBe(released)
})

it('loses no write and no update when two headless runs share a domain', async () => {
  const box = scratch({
    'p.yml': '- insert: [{ id: writer, name: ./writer.mjs }]',
    'writer.mjs': `
      import { existsSync, writeFileSync } from 'node:fs'
      import { setTimeout } from 'node:timers/promises'
      export const inject = ['storageDomain']
      export async function apply(ctx) {
        const notes = await ctx.storageDomain.open({ name: 'notes', version: 1, tables: { counts: {} } })
        const [counts, me] = [notes.table('counts'), process.env.WRITER]
        if (me === 'a') await counts.put('total', 0)
        writeFileSync(me, '')
        while (!existsSync('a') || !existsSync('b')) await setTimeout(5)
        for (let key = 0; key < 25; key++) {
          await counts.put(me + key, key)
          await counts.update('total', (total) => total + 1)
        }
      }`,
  })
  const run = (WRITER) => box.dsh(['--patch', 'p.yml', 'tools', 'list'], { env: { WRITER } })
  expect(await Promise.all([run('a'), run('b')])).toMatchObject([{ code: 0 }, { code: 0 }])
  const { counts } = JSON.parse(box.read(join(box.dshHome, 'storages/notes.json'))).tables
  expect([Object.keys(counts).length, counts.total]).toEqual([51, 50])
})
