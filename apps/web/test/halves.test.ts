import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { startStrictServer } from '@dsh-keel/dsh-testkit/strict-server'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { launchChromium } from '../../../test/support/chromium.ts'
import { scratch } from '../../../test/support/index.ts'
import { CHROMIUM, eventually } from './browser.ts'
import { client, startWeb } from './support.ts'

/** The manual's example, which is its first three blocks of code. */
const MANUAL = readFileSync(join(import.meta.dirname, '../../../docs/browser-halves.md'), 'utf8')
const [manifest, hostHalf, browserHalf] = [...MANUAL.matchAll(/```js(?:on)?\n(.*?)```/gs)].map(([, code]) => code)
const EXAMPLE = { 'uptime/package.json': manifest, 'uptime/index.js': hostHalf, 'uptime/client.js': browserHalf }

const loading = (id, body) => `__ModuleLoader__.load({ id: '${id}', factory(require) { ${body} } })`
const filling = (id, slot, view) =>
  loading(id, `return { inject: ['slots'], apply: (ctx) => void ctx.slots.register({ name: '${slot}' }, ${view}) }`)

/** By package: its browser half, what the Plugins screen says of it, and whether `dsh doctor` can tell too. */
const BROKEN = {
  garbled: ['this is no script', 'threw: Unexpected identifier'],
  unbuilt: [undefined, 'does not exist. Build the package first.', true],
  throws: [loading('throws', 'return { apply() { throw new Error("no start") } }'), 'did not start: no start'],
  crashes: [filling('crashes', 'shell.overlay', '() => { throw new Error("no view") }'), 'failed: no view'],
  misplaced: [filling('misplaced', 'conversation.chat.node', '() => null'), 'the slot "conversation.chat.node"', true],
  needy: [loading('needy', 'require("@deepseek-ai/dsh-client-x")'), 'the module "@deepseek-ai/dsh-client-x"', true],
  waits: [loading('waits', 'return { inject: ["nothing"], apply() {} }'), 'the service "nothing"'],
  hangs: [loading('hangs', 'return { apply: () => new Promise(() => {}) }')],
}

describe.skipIf(!CHROMIUM)('browser halves', () => {
  const cleanUps = []
  let browser, dir, web

  beforeAll(async () => {
    const replies = [{ calls: [{ name: 'note', arguments: { text: 'milk' } }] }, { text: 'Done.' }]
    const model = await startStrictServer({ script: () => replies.shift() })
    const rows = [...Object.keys(BROKEN), 'uptime'].map((id) => ({ id, name: `./${id}` }))
    const files = Object.entries(BROKEN).flatMap(([name, [source]]) => [
      [
        `${name}/package.json`,
        JSON.stringify({ name, exports: { '.': './index.mjs', './client': './client.js' }, dsh: { client: {} } }),
      ],
      [`${name}/index.mjs`, 'export function apply() {}'],
      ...(source ? [[`${name}/client.js`, source]] : []),
    ])
    const insert = [...rows, { id: 'notes', name: join(import.meta.dirname, 'notes-plugin') }]
    dir = scratch({ ...Object.fromEntries(files), ...EXAMPLE, 'patch.yml': JSON.stringify([{ insert }]) }, (each) =>
      cleanUps.push(each),
    )
    const env = { DEEPSEEK_BASE_URL: model.url, DEEPSEEK_API_KEY: 'key' }
    const dsh = dir.start(['web', '--no-open', '--port', '0', '--patch', 'patch.yml'], { env })
    browser = await launchChromium(CHROMIUM)
    cleanUps.push(model.close, () => browser.close())
    web = client((await dsh.waitFor(/http:\S+(?=\n)/))[0])
  }, 120_000)
  afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())))

  async function open(url = web.url, options = {}) {
    const context = await browser.newContext(options)
    onTestFinished(() => context.close())
    const page = await context.newPage()
    const requests = []
    page.on('request', (request) => requests.push(new URL(request.url()).pathname))
    const served = []
    page.on('response', (response) => response.ok() && served.push(new URL(response.url()).pathname))
    await page.goto(url)
    return {
      page,
      requests,
      served,
      see: (text) => page.getByText(text).first().waitFor(),
      press: (name) => page.getByRole('button', { name, exact: true }).click(),
      visit: (name) => page.getByRole('link', { name, exact: true }).click(),
    }
  }

  it('reach their host half in every way, while others are broken', async () => {
    const { page, press, see, served } = await open()
    await eventually(() => served).toContain('/notes/background')
    await press('Uptime')
    await see(/Up for \d+ s/)
    await eventually(() => page.innerText('#reached')).toBe(
      'BY REMOTE, by channel, by events, by picture, by route, by route in a frame, by tap',
    )
  })

  it('are served only with a token, and their token opens nothing of the page’s', async () => {
    const { token } = await web.api('halves')
    const status = async (path) =>
      (await web.raw(path, { headers: { 'keel-token': token, authorization: `Bearer ${token}` } })).status
    expect((await web.raw('/plugins/@test/notes/client.js', { headers: {} })).status).toBe(401)
    expect([
      await status('/plugins/@test/notes/client.js'),
      await status('/notes/text'),
      await status('/api/sessions'),
    ]).toEqual([200, 200, 401])
    expect((await web.raw('/', { headers: {} })).text).not.toContain(token)
  })

  it('take part in a session', async () => {
    const otherTab = await open()
    await otherTab.see('0 finished')
    const { page, see, press, visit } = await open()
    await page.fill('#message', 'abc')
    await press('3 typed, 0 said')
    await see('Card: noted milk')
    await see(/0 typed, [23] said/)
    await see('Echo: Done.')
    await otherTab.see('1 finished')
    await press('Pin')
    await page.getByRole('dialog', { name: 'Pinned' }).locator('strong', { hasText: 'by command' }).waitFor()
    await page.keyboard.press('Escape')
    await visit('Board')
    await see(`Board of ${(await web.api('sessions')).sessions[0].id}`)
  })

  it('add to the settings, and follow a change made elsewhere', async () => {
    const { page, see, press, visit } = await open()
    await visit('Settings')
    await press('Notes')
    await press('Count 0')
    await see('Count 2')
    await press('Plugin settings')
    await press('Colour red')
    await page.getByRole('menuitem', { name: 'Blue' }).click()
    await see('Colour blue')
    await web.api('settings/notes', { operations: [{ op: 'set', path: ['colour'], value: 'green' }] })
    await see('Colour green')
  })

  it('keep a store across a reload', async () => {
    const { page, see } = await open()
    await see('Visit 1, React 18')
    await page.reload()
    await see('Visit 2, React 18')
  })

  it('speak the page’s language, and can colour the page', async () => {
    const { page, press } = await open(web.url, { locale: 'zh-CN' })
    await press('你好 notes')
    expect(await page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor)).toBe('rgb(1, 2, 3)')
  })

  it('that are broken are partly working, with the reason', async () => {
    const { page, visit } = await open()
    await visit('Plugins')
    const rowOf = (id) =>
      page
        .getByRole('row')
        .filter({ has: page.getByRole('cell', { name: id, exact: true }) })
        .first()
        .innerText()
    const { rows } = JSON.parse((await dir.dsh(['doctor', '--json', '--patch', 'patch.yml'])).stdout)
    for (const [id, [, reason, isInDoctor]] of Object.entries(BROKEN).filter(([, each]) => each[1])) {
      await eventually(() => rowOf(id)).toContain(reason)
      expect(await rowOf(id)).toContain('partly working')
      if (isInDoctor)
        expect(rows.find((row) => row.id === id)).toMatchObject({
          state: 'partial',
          error: expect.stringContaining(reason),
        })
    }
    expect(await rowOf('notes')).toContain('active')
  })

  it('cost a page that has none nothing', async () => {
    const { page, requests, see, visit } = await open((await startWeb()).url)
    await visit('Settings')
    await see('Providers')
    expect(requests.filter((path) => /halves|runtime/.test(path))).toEqual([])
    expect(await page.locator('.slot').count()).toBe(0)
  })
})
