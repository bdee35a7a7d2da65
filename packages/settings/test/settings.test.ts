import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { installSettingsSection } from '@dsh-keel/dsh-settings'
import FileSettings from '@dsh-keel/dsh-settings/file'
import { expect, it, onTestFinished } from 'vitest'
import { scratch } from '../../../test/support/index.ts'

const schema = Schema.object({
  size: Schema.number().default(1),
  token: Schema.string().role('secret').default('from-the-environment'),
  accounts: Schema.array(Schema.union([Schema.object({ name: Schema.string(), key: Schema.string().role('secret') })])),
})

async function open(text, home = scratch({ 'settings.yaml': text }).cwd) {
  const ctx = new Context()
  ctx.provide('keelLaunch', { places: { home } })
  const row = await ctx.plugin(FileSettings)
  onTestFinished(() => row.dispose())
  const file = join(home, 'settings.yaml')
  return { ctx, row, home, file, settings: ctx.settings, read: () => readFileSync(file, 'utf8') }
}

it.each([
  ['LF', (text) => text],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
])('keeps comments, expressions and other keys in a file with %s', async (_name, save) => {
  const text = (size) =>
    save(`# mine\nother:\n  root: !!js process.cwd()\nmine:\n  # big\n  size: ${size} # why\n  extra: x\n`)
  const { settings, read } = await open(text(2))
  const mine = settings.register('mine', schema, { base: { size: 9 } })
  const seen = []
  mine.watch((next, previous) => seen.push([previous.size, next.size]))
  await mine.update({ size: 3 })
  expect(read()).toBe(text(3))
  await expect(mine.update({ size: 'big' })).rejects.toThrow('expected number')
  await expect(settings.update('mine', { size: 4 }, 0)).rejects.toMatchObject({ code: 'SETTINGS_CONFLICT', actual: 1 })
  expect(read()).toBe(text(3))
  await settings.mutate('mine', [{ op: 'unset', path: ['size'] }], 1)
  expect(seen).toEqual([
    [2, 3],
    [3, 9],
  ])
})

it('never describes a secret, and keeps it through an edit of its neighbour', async () => {
  const { settings } = await open('mine: { accounts: [{ name: a, key: hunter2 }] }')
  const mine = settings.register('mine', schema)
  const [described] = settings.describe({ redactSecrets: true })
  expect(JSON.stringify(described)).not.toMatch(/hunter2|from-the-environment/)
  expect(described.secrets).toContainEqual({ path: ['accounts', '0', 'key'], set: true })
  await settings.mutate('mine', [{ op: 'set', path: ['accounts', '0', 'name'], value: 'b' }])
  expect(mine.get().accounts).toEqual([{ name: 'b', key: 'hunter2' }])
})

it("loses no write of another host, takes in an editor's, and leaves a broken file alone", async () => {
  const first = await open('')
  const second = await open('', first.home)
  const [a, b] = [first, second].map(({ settings }) => settings.register('mine', schema))
  await Promise.all([a.update({ size: 5 }), b.update({ token: 't' })])
  expect(first.read().split('\n').sort()).toEqual(['', '  size: 5', '  token: t', 'mine:'])

  const edited = new Promise((resolve) => a.watch(({ size }) => size === 7 && resolve()))
  writeFileSync(first.file, 'mine: { size: 7 }')
  await edited
  writeFileSync(first.file, 'mine: { token: "hunter2')
  await expect(a.update({ size: 8 })).rejects.toThrow(
    /settings\.yaml:1 is not valid YAML \(\w+\), so it was left alone\.$/,
  )
})

it('refuses an edit that an anchor would carry into another section', async () => {
  const { settings, read } = await open('mine: &both { size: 2 }\nother: *both\n')
  await expect(settings.register('mine', schema).update({ size: 3 })).rejects.toThrow('anchor')
  expect(read()).toContain('size: 2')
})

it("gives a plugin its row's config back when the service goes", async () => {
  const { ctx, row } = await open('mine: { size: 2 }')
  const sizes = []
  let current
  const hooks = { setSource: (get) => (current = get), onChange: () => sizes.push(current().size) }
  await ctx.plugin((own) => installSettingsSection(own, 'mine', schema, { size: 9 }, hooks))
  await expect.poll(() => sizes).toEqual([2])
  await row.dispose()
  await expect.poll(() => sizes).toEqual([2, 9])
})

it('gets and sets from the command line, for a plugin and for a stock row', async () => {
  const box = scratch({
    '../dsh-home/cordis.patch.yml': '- insert: [{ id: weather, name: ./weather.mjs }]',
    '../dsh-home/weather.mjs': `import Schema from '@deepseek-ai/schemastery'
      export const inject = ['settings']
      export const Config = Schema.object({ port: Schema.number() })
      export function apply(ctx) {
        ctx.settings.register('weather', Schema.object({ zip: Schema.string(), token: Schema.string().role('secret') }))
        ctx.settings.register('radar', Schema.object({ zoom: Schema.number() }))
      }`,
    '../dsh-home/settings.yaml': '# mine\nradar: { zoom: near }\nweather: { token: hunter2 }\n',
  })
  const settings = (...words) => box.dsh(['settings', ...words])
  expect((await settings('get', 'radar')).stderr).toContain('The settings of "radar" are not valid')
  expect(await settings('unset', 'radar.zoom')).toMatchObject({ code: 0, stdout: 'Removed radar.zoom.\n' })
  expect(await settings('set', 'weather.zip', '01234')).toMatchObject({ code: 0, stderr: '' })
  expect(await settings('get', 'weather')).toMatchObject({
    stdout: 'zip    01234\ntoken  (a secret, set)\n',
    stderr: '',
  })
  expect((await settings('set', 'weather.zipp', '1')).stderr).toContain('Did you mean "zip"?')
  expect((await settings('set', 'compaction-basic.retainRatio', '0.9')).stderr).toContain('must be below')
  expect(await settings('get', 'compaction-basic.retainRatio')).toMatchObject({ code: 0, stdout: '0.16\n' })
})

it("refuses to save a row's config in a plugin's store, where no start would find it", async () => {
  const box = scratch({
    'p.yml': '- { id: settings, disabled: true }\n- insert: [{ name: ./store.mjs }]',
    'store.mjs': `import { SettingsProvider } from '@deepseek-ai/dsh-settings'
      export default class extends SettingsProvider { writable = true; async load() { return {} } async persist() {} }`,
  })
  const { code, stderr } = await box.dsh([
    'settings',
    'set',
    'agent-loop.maxParallelToolCalls',
    '3',
    '--patch',
    'p.yml',
  ])
  expect([code, stderr]).toEqual([1, expect.stringContaining('Set it in a patch')])
})
