import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { startStrictServer } from '@dsh-keel/dsh-testkit/strict-server'
import axe from 'axe-core'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'
import { CHROMIUM, openPage } from './browser.ts'
import { client } from './support.ts'

const PLUGIN = `
import Schema from '@deepseek-ai/schemastery'
export const inject = ['settings']
const account = Schema.object({ name: Schema.string(), pass: Schema.string().role('secret') })
export function apply(ctx) {
  ctx.settings.register('weather', Schema.object({
    city: Schema.string().default('Oslo').description('Where you are'),
    days: Schema.natural().max(9).default(3),
    loud: Schema.boolean(),
    unit: Schema.union(['C', 'F']),
    tags: Schema.array(Schema.string()),
    extra: Schema.any(),
    pin: Schema.string().role('secret').default('hush-default'),
    apiKey: Schema.string(),
    accounts: Schema.array(account),
    servers: Schema.dict(account),
    login: Schema.union([Schema.object({ port: Schema.natural(), pass: Schema.string().role('secret') })]),
  }))
}`
const SAVED = `# My settings
weather:
  city: Bergen # home
  pin: hush-pin
  apiKey: hush-unmarked
  accounts: [{ name: a, pass: hush-list }]
  servers: { main: { pass: hush-map } }
  login: { pass: hush-union }
`

const cleanUps = []
let dir, web
const fileOf = (name) => readFileSync(join(dir.dshHome, name), 'utf8')

beforeAll(async () => {
  const model = await startStrictServer({ script: () => ({ text: 'Hello' }) })
  cleanUps.push(model.close)
  const files = { 'plugin.mjs': PLUGIN, 'patch.yml': '- insert: [{ id: weather, name: ./plugin.mjs }]' }
  dir = scratch(files, (each) => cleanUps.push(each))
  dir.write({ [join(dir.dshHome, 'settings.yaml')]: SAVED })
  const dsh = dir.start(['web', '--no-open', '--port', '0', '--patch', 'patch.yml'], {
    env: { DEEPSEEK_BASE_URL: model.url },
  })
  web = client((await dsh.waitFor(/http:\S+(?=\n)/))[0])
}, 120_000)
afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())))

it('sends no secret with the forms, or in a complaint', async () => {
  expect((await web.raw('/api/settings')).text).not.toContain('hush')
  expect(await web.api('settings/weather', { operations: [] })).toEqual({ revision: 0 })
  const refusal = await web.api('settings/weather', {
    operations: [{ op: 'set', path: ['login', 'port'], value: 'x' }],
  })
  expect(refusal).toMatchObject({ status: 400, message: expect.stringContaining('•••') })
  expect(refusal.message).not.toContain('hush')
})

describe.skipIf(!CHROMIUM)('the Settings screen', () => {
  async function openForm() {
    const opened = await openPage(`${web.url}#/settings`)
    await opened.press('Plugin settings')
    await opened.page.getByText('weather', { exact: true }).click()
    return { ...opened, field: (name) => opened.page.getByLabel(name, { exact: true }) }
  }

  it('saves only what was changed, and keeps comments and secrets', async () => {
    const { field, press, see } = await openForm()
    await field('city').fill('Tromsø')
    await field('days').fill('5')
    await field('loud').check()
    await field('unit').selectOption('F')
    await field('tags').fill('rain\n\n wind ')
    await field('pin').fill('typed by mistake')
    await field('pin').fill('')
    await field('apiKey').fill('new-key')
    await field('Add an entry named').fill('spare')
    await field('extra').fill('{ broken')
    await press('Save')
    await see('extra is not valid JSON')
    expect(fileOf('settings.yaml')).toBe(SAVED)

    await field('extra').fill('{ "a": 1 }')
    await press('Save')
    await see('Saved.')
    const { user } = await web.api('halves/settings/weather')
    expect(user).toMatchObject({
      city: 'Tromsø',
      days: 5,
      loud: true,
      unit: 'F',
      tags: ['rain', 'wind'],
      extra: { a: 1 },
      servers: { spare: {} },
    })
    for (const kept of ['# My settings', '# home', 'hush-pin', 'hush-list', 'hush-map', 'apiKey: new-key'])
      expect(fileOf('settings.yaml')).toContain(kept)

    await press('Reset city')
    await press('Save')
    await expect.poll(() => field('city').inputValue(), { timeout: 30_000 }).toBe('Oslo')
  })

  it('does not overwrite a change from elsewhere unasked, and keeps what was typed', async () => {
    const { field, press, see } = await openForm()
    await field('days').fill('7')
    await web.api('settings/weather', { operations: [{ op: 'set', path: ['days'], value: 1 }] })
    await press('Save')
    await see('changed elsewhere')
    expect(fileOf('settings.yaml')).toContain('days: 1')
    await press('Save')
    await see('Saved.')
    expect(fileOf('settings.yaml')).toContain('days: 7')
  })

  it('takes a key and a default model, with which a new session then works', async () => {
    const { page, see, press, send } = await openPage(`${web.url}#/settings`)
    const defaults = page.getByRole('form', { name: 'Default model' })
    await page.locator('summary', { hasText: 'deepseek-official' }).click()
    await page.getByLabel('DEEPSEEK_API_KEY').fill(' sk-hush-typed ')
    await page.keyboard.press('Enter')
    await see('Key saved')
    await defaults.getByLabel('Model name').fill('deepseek-v4-pro')
    await defaults.getByRole('button').click()
    await see('Saved.', defaults)
    expect(fileOf('.credentials.yaml')).toContain('sk-hush-typed')
    expect((await web.raw('/api/settings')).text).not.toContain('hush')

    await page.getByRole('link', { name: 'Chat' }).click()
    await send('Hi')
    await see('Hello')
    await see('deepseek-v4-pro')
    await page.getByRole('link', { name: 'Settings' }).click()
    await page.locator('summary', { hasText: 'deepseek-official' }).click()
    await press('Remove the key')
    await expect.poll(() => fileOf('.credentials.yaml'), { timeout: 30_000 }).not.toContain('sk-hush')
  })

  it.each([
    ['en-US', 'light', 'Settings'],
    ['zh-CN', 'dark', '设置'],
  ])('passes axe in %s, with the %s theme', { timeout: 180_000 }, async (locale, colorScheme, name) => {
    const { page } = await openPage(web.url, { locale, colorScheme })
    await page.getByRole('link', { name }).click()
    await page.locator('.setting-group').first().waitFor()
    await page.evaluate(axe.source)
    for (const section of await page.locator('.settings > nav button').all()) {
      await section.click()
      for (const summary of (await page.locator('.settings summary').all()).slice(0, 3)) await summary.click()
      await page.locator('.setting-group form').first().waitFor()
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }))
      expect(
        violations.flatMap(({ nodes }) => nodes.map(({ html, failureSummary }) => `${html} ${failureSummary}`)),
      ).toEqual([])
    }
  })
})
