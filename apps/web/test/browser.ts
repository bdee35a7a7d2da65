import { afterAll, expect, onTestFinished, test } from 'vitest'
import { launchChromium, requireChromium } from '../../../test/support/chromium.ts'

export const CHROMIUM = requireChromium()
/** A test that needs the browser. */
export const it = test.skipIf(!CHROMIUM)

let browser
const cleanUps = [async () => (await browser)?.close()]
afterAll(() => Promise.all(cleanUps.map((cleanUp) => cleanUp())))

/** Unlike `afterAll`, it can be called during a test. */
export const atEndOfFile = (cleanUp) => void cleanUps.push(cleanUp)

/** Asserts on a value that the page or the server is about to give. */
export const eventually = (read) => expect.poll(read, { timeout: 30_000 })

/** A page with storage of its own. The test fails if it throws, breaks its policy or asks another origin for anything. */
export async function openPage(url, options = {}) {
  browser ??= launchChromium(CHROMIUM)
  const context = await (await browser).newContext(options)
  const faults = []
  context.on('weberror', (error) => faults.push(error.error().message))
  context.on('console', (message) => {
    if (/Content Security Policy|Trusted/.test(message.text())) faults.push(message.text())
  })
  context.on('request', (request) => {
    const { hostname, protocol } = new URL(request.url())
    if (hostname !== '127.0.0.1' && protocol !== 'blob:') faults.push(request.url())
  })
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') {
      for (const page of context.pages()) console.error(`The page showed:\n${await page.innerText('body')}`)
    }
    await context.close()
    expect(faults).toEqual([])
  })

  /** Opens another tab of the same browser. */
  const openTab = async (address) => {
    const page = await context.newPage()
    await page.goto(address)
    return { ...controlsOf(page), openTab }
  }
  return openTab(url)
}

function controlsOf(page) {
  const box = page.locator('#message')
  const button = (name) => page.getByRole('button', { name, exact: typeof name === 'string' })
  // The page may show what a message led to before its reply has come. Until then the text stays, and Enter does nothing.
  const sent = () => page.locator('.composer [aria-busy=true]').waitFor({ state: 'detached' })
  return {
    page,
    box,
    sent,
    button,
    chat: page.getByRole('region', { name: 'Conversation' }),
    async send(text) {
      await sent()
      await box.fill(text)
      await box.press('Enter')
    },
    see: (text, within = page) => within.getByText(text).first().waitFor(),
    press: (name) => button(name).click(),
    visit: (view) => page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name: view }).click(),
    /** The id of the session that is shown. */
    shownId: () => decodeURIComponent(page.url().split('#')[1].split('/')[2]),
    /** The label, or else the text, of the element with the focus. */
    focused: () =>
      page.evaluate(() => {
        const { ariaLabel, localName, textContent } = document.activeElement
        return ariaLabel ?? (['body', 'main'].includes(localName) ? localName : textContent)
      }),
  }
}
