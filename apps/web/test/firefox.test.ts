import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { launch } from 'puppeteer-core'
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest'
import { requireProgram } from '../../../test/support/programs.ts'
import { eventually } from './browser.ts'
import { ask, bash, call, workspace } from './page/servers.ts'
import { pausedReply, startWeb } from './support.ts'

// Playwright drives only its own build of Firefox, so these use Puppeteer, which speaks WebDriver BiDi to any.
const FIREFOX = requireProgram('firefox-esr', 'firefox')

let browser

async function openTab(url) {
  const page = await browser.newPage()
  const faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  onTestFinished(async () => {
    await page.close()
    expect(faults).toEqual([])
  })
  await page.setViewport({ width: 1280, height: 620 })
  await page.goto(url)
  const textsOf = (selector) => page.$$eval(selector, (all) => all.map((each) => each.value ?? each.textContent))
  const type = async (selector, text) => (await page.waitForSelector(selector)).type(text)
  return {
    page,
    type,
    textsOf,
    see: (text, selector = 'body') => eventually(async () => (await textsOf(selector)).join('\n')).toContain(text),
    press: (text) => page.locator(`::-p-xpath(//*[self::button or self::a][starts-with(., "${text}")])`).click(),
    async send(text) {
      await type('#message', text)
      await page.keyboard.press('Enter')
      // The text stays in the box until the server has answered.
      await eventually(() => textsOf('#message')).toEqual([''])
    },
    focusedId: () => page.evaluate(() => document.activeElement.id),
  }
}

describe.skipIf(!FIREFOX)('the page in Firefox', { timeout: 120_000 }, () => {
  beforeAll(async () => {
    // Without names to look up, the browser itself stays off the network.
    const extraPrefsFirefox = { 'network.dns.disabled': true }
    browser = await launch({ browser: 'firefox', executablePath: FIREFOX, extraPrefsFirefox, timeout: 0 })
  }, 120_000)
  afterAll(() => browser?.close())

  it('streams through a reload, closes the innermost thing with Esc, and then cancels', async () => {
    const { url } = await startWeb({ model: [pausedReply('So **far**')] })
    const { page, type, send, see, textsOf, focusedId } = await openTab(url)
    await send('Start')
    await see('So far', '.reply')
    await page.reload()
    await see('So far', '.reply')
    await send('Not yet seen')
    await see('Not yet seen', '.queued')
    await type('#message', '/mo')
    await see('/model', '[role=option]')
    await page.keyboard.press('Escape')
    await eventually(() => textsOf('[role=option]')).toEqual([])
    await page.click('#session-actions')
    await eventually(() => textsOf('.menu :focus')).toHaveLength(1)
    await page.keyboard.press('Escape')
    await eventually(focusedId).toBe('session-actions')
    await see('Working…')

    await page.keyboard.press('Escape')
    await see('Cancelled', '.turn-end')
    await see('Not yet seen\n/mo', '#message')
  })

  it('keeps a choice and each tab’s draft through a reload', async () => {
    const { dir, serve } = await workspace([call('write', { file_path: 'a.txt', content: 'x' }), { text: 'Denied.' }])
    const { url, origin } = await serve()
    const a = await openTab(url)
    await a.press('workspace-write')
    await a.press('read-only')
    await a.type('#message', 'Write it')
    const b = await openTab(origin)
    await b.type('#message', 'x')
    await b.page.keyboard.press('Backspace')
    await a.page.bringToFront()
    await a.page.reload()
    await a.see('Write it', '#message')
    await a.send('')
    await a.see('Denied.')
    expect(existsSync(join(dir.cwd, 'a.txt'))).toBe(false)
  })

  it('shows the end of a terminal that is watched', async () => {
    const { serve } = await workspace([call('terminal_open', { command: 'seq 100; cat' }), { text: 'Opened.' }])
    const { page, send, see, press } = await openTab((await serve()).url)
    await send('Go')
    await press('terminal-1')
    await see('99\n100', '.job-screen')
    const showsEnd = (box) => box.firstChild.getBoundingClientRect().bottom <= box.getBoundingClientRect().bottom
    expect(await page.$eval('.job-screen', showsEnd)).toBe(true)
    expect(await page.$eval('.job-screen', (box) => box.scrollHeight > box.clientHeight)).toBe(true)
  })

  it('takes answers and an approval, reverts a file and inspects a call', async () => {
    const script = [ask('One?', 'Two?'), bash('echo new > a.txt'), { text: '| a |\n|--|\n| b &mdash; c |' }]
    const patch = '- id: tool-rules\n  config: { rules: [{ action: ask, tool: bash }] }\n'
    const { dir, serve, lastRequest } = await workspace(script, { 'a.txt': 'old\n', 'ask.yml': patch })
    const { page, type, send, see, press, focusedId } = await openTab((await serve(['--patch', 'ask.yml'])).url)
    await send('Go')
    await type('fieldset input', 'alpha')
    await page.reload()
    await see('alpha', 'fieldset input')
    await send('beta')
    await press('Allow once')
    await see('b — c', 'td')
    await see('Fork from here')
    expect([await focusedId(), lastRequest()]).toEqual(['message', expect.stringMatching(/alpha.*beta/)])

    await press('Changes')
    await see('+new', '.diff .added')
    await press('Revert')
    await see('Undid what turn 1 changed in a.txt.')
    expect(dir.read('a.txt')).toBe('old\n')
    await press('Inspector')
    await page.locator('.lane-call ~ .lane-call').click()
    await see('Allowed once by you in the page', '.detail')
  })
})
