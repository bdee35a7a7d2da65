import { afterAll, expect, onTestFinished } from 'vitest'
import { launchChromium, requireChromium } from '../../../test/support/chromium.ts'

export const CHROMIUM = requireChromium()

let browser
afterAll(async () => (await browser)?.close())

/** A page with storage of its own. The test fails if it throws, breaks its policy or asks another origin for anything. */
export async function openPage(url, options = {}) {
  browser ??= launchChromium(CHROMIUM)
  const context = await (await browser).newContext(options)
  const page = await context.newPage()
  const faults = []
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()))
  page.on(
    'request',
    (request) =>
      new URL(request.url()).hostname !== '127.0.0.1' &&
      !request.url().startsWith('blob:') &&
      faults.push(request.url()),
  )
  onTestFinished(async () => {
    await context.close()
    expect(faults).toEqual([])
  })
  await page.goto(url)

  const box = page.getByRole('textbox', { name: 'Message' })
  const chat = page.getByRole('region', { name: 'Conversation' })
  return {
    page,
    box,
    chat,
    async send(text) {
      await box.fill(text)
      await box.press('Enter')
    },
    see: (text, within = page) => within.getByText(text).first().waitFor(),
    press: (name) => page.getByRole('button', { name, exact: typeof name === 'string' }).click(),
  }
}
