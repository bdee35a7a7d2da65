import { readFileSync, statSync } from 'node:fs'
import { dshHomePath } from '@deepseek-ai/dsh-home-paths'
import * as domains from '@deepseek-ai/dsh-storage-domain'
import { JsonStorageBackend } from '@deepseek-ai/dsh-storage-json'
import { failure } from './support.mjs'

export const inject = ['storage', 'storageDomain']

// The part of a zod schema that hosts call.
const schema = { parse: (value) => value, safeParse: (value) => ({ success: value !== null }) }

export async function probe(ctx, see) {
  const spec = domains.defineDomain({
    name: 'probe',
    version: 1,
    tables: { notes: domains.domainTable(schema) },
    global: { schema, initial: { n: 0 } },
  })
  const changes = []
  ctx.on('domain/changed', (change) => changes.push(change))
  const domain = await ctx.storageDomain.open(spec)
  const notes = domain.table('notes')
  await see('initial global', domain.global.get())
  await see('writes', [
    await notes.put('a', 1),
    await notes.put('b', 2),
    await notes.update('a', (n) => n + 1),
    await notes.delete('b'),
    await notes.delete('b'),
    await domain.global.set({ n: 1 }),
  ])
  await see('reads', [notes.size, [...notes.entries()], [...notes.keys()], notes === domain.table('notes')])
  await see('domain/changed', changes)
  const file = dshHomePath('storages/probe.json')
  await see('file', [readFileSync(file, 'utf8'), statSync(file).mode & 0o777])
  await see('through the hub', () => [
    ctx.storage.domain.get('probe') === domain,
    ctx.storage.form('domain').get('probe') === domain,
    ctx.storage.backend.names(),
  ])
  await see('failures', [
    await failure(() => ctx.storageDomain.open(spec)),
    await failure(() => notes.update('absent', (n) => n)),
    await failure(() => ctx.storage.backend.get('absent')),
    await failure(() => ctx.storage.form('absent')),
  ])
  await domain.close()
  await see('failures after closing', [
    await failure(() => notes.get('a')),
    await failure(() => ctx.storageDomain.open({ ...spec, version: 2 })),
  ])
  await see('descriptorOf', () => domains.descriptorOf(spec))

  const backend = new JsonStorageBackend(dshHomePath('own'))
  ctx.effect(() => ctx.storage.backend.register('own', backend))
  await see('own facility', async () => {
    const facility = new domains.DomainFacility(ctx, { backend: 'own' })
    await (await facility.open(spec)).table('notes').put('a', 1)
    await facility.closeAll()
    return JSON.parse(readFileSync(dshHomePath('own/probe.json'), 'utf8'))
  })
  await see('unit of a back end', async () => {
    const descriptor = { name: 'unit', version: 1, tables: ['rows', 'empty'], hasGlobal: true }
    const unit = await backend.kv.open(descriptor)
    await Promise.all([unit.putRecord('rows', 'a', 1), unit.putRecord('rows', 'b', 2), unit.setGlobal(3)])
    await unit.deleteRecord('rows', 'a')
    const seen = [await unit.loadAll(), (await failure(() => backend.kv.open(descriptor))) !== 'no failure']
    await unit.close()
    return [...seen, await failure(() => unit.putRecord('rows', 'a', 1))]
  })
  await see('back end of a plugin', async () => {
    const calls = []
    const record =
      (name, result) =>
      async (...args) => (calls.push([name, ...args]), result)
    const unit = { loadAll: record('loadAll', { tables: { notes: { a: 1 } }, global: null }) }
    for (const name of ['putRecord', 'deleteRecord', 'setGlobal', 'close']) unit[name] = record(name)
    ctx.effect(() =>
      ctx.storage.backend.register('memory', {
        kv: { open: async (descriptor) => (calls.push(descriptor), unit) },
        async close() {},
      }),
    )
    const opened = await new domains.DomainFacility(ctx, { backend: 'memory' }).open(spec)
    await Promise.all([
      opened.table('notes').put('b', 2),
      opened.table('notes').delete('a'),
      opened.global.set(1),
      opened.close(),
    ])
    return calls
  })
}
