import { expect } from 'vitest'
import { deferred } from '../../../../test/app.ts'
import { eventually, it } from '../browser.ts'
import { ask, bash, openDsh, silence } from './servers.ts'

const NARROW = { viewport: { width: 420, height: 700 } }

it('closes the innermost thing with Esc, and cancels the turn last', async () => {
  const { page, box, chat, button, send, see, press, focused, api, shownId } = await openDsh([silence], {}, NARROW)
  const closes = async (locator) => {
    await locator.waitFor()
    await page.keyboard.press('Escape')
    await locator.waitFor({ state: 'hidden' })
  }
  await send('Start')
  await see('Working…')
  await box.fill('/mo')
  await closes(page.getByRole('listbox'))
  await page.keyboard.press('Escape')
  expect([await focused(), await box.inputValue()]).toEqual(['main', '/mo'])

  await press('Sessions')
  await eventually(focused).toBe('Search sessions')
  await closes(page.getByRole('searchbox'))
  await press('Session actions')
  await eventually(focused).toBe('Fork')
  await page.keyboard.press('ArrowDown')
  expect(await focused()).toBe('Rename…')
  await closes(page.locator('#session-menu'))
  await button(/^Permission/).dblclick()
  await closes(page.getByRole('dialog'))
  await eventually(focused).toBe('Permission: workspace-write')
  expect((await api(`sessions/${shownId()}`)).state.activity).toBe('running')

  await page.keyboard.press('Escape')
  await see('Cancelled', chat)
})

it('does not answer the next prompt with the second half of a double click', async () => {
  const script = [ask('First?'), ask('Second?'), bash('git version 1'), bash('git version 2'), { text: 'End.' }]
  const { page, button, send, see, press, requestCount } = await openDsh(script)
  await send('Go')
  for (const [name, next, count] of [
    ['Answer', 'Second?', 2],
    ['Refuse', 'git version 2', 4],
  ]) {
    await press(name)
    await see(next, page.locator('.prompt'))
    const posts = []
    page.on('request', (request) => request.url().includes('/prompts/') && posts.push(request))
    await button(name).hover()
    await page.mouse.down({ clickCount: 2 })
    await page.mouse.up({ clickCount: 2 })
    // A request that the click had made would be seen before this one is answered.
    await page.evaluate(() => fetch('/icon.svg').then(() => {}))
    expect([posts, requestCount()]).toEqual([[], count])
    await press(name)
  }
  await see('End.')
})

it('goes to the next open question with Enter, and takes an answer from the message box', async () => {
  const { page, send, see, focused, lastRequest } = await openDsh([ask('One?', 'Two?', 'Three?'), { text: 'Noted.' }])
  await send('Go')
  await page.getByLabel('Your own answer to: One?').fill('alpha')
  await page.keyboard.press('Enter')
  expect(await focused()).toBe('Your own answer to: Two?')
  await see('Answer only 1 of 3')
  await send('beta')
  await eventually(() => page.getByLabel('Your own answer to: Two?').inputValue()).toBe('beta')
  await send('gamma')
  await see('Noted.')
  expect(lastRequest()).toMatch(/q0.*alpha.*q1.*beta.*q2.*gamma/)
})

it('keeps the focus in a useful place after an approval, a dialog and the end of a run', async () => {
  const end = deferred()
  const { page, send, see, press, focused } = await openDsh([bash('git version'), end.promise])
  await send('Go')
  await press('Allow once')
  await eventually(focused).toBe('Message')
  await press('Session actions')
  await press('Delete…')
  await press('Keep it')
  await eventually(focused).toBe('Session actions')

  await page.keyboard.press('Control+k')
  end.resolve({ text: 'Finished.' })
  await page.locator('.turn-end').waitFor()
  await see('Finished.')
  expect(await focused()).toBe('Search sessions')
})

it('leaves room for the conversation beside a question and a long draft in a low window', async () => {
  const script = [{ text: 'Read me.', ...ask('One?', 'Two?', 'Three?', 'Four?') }]
  const { page, box, chat, button, send, see } = await openDsh(script, {}, { viewport: { width: 1280, height: 620 } })
  await send('Go')
  await see('Four?', page.locator('.prompt'))
  await box.fill('A line\n'.repeat(40))
  expect((await chat.boundingBox()).height).toBeGreaterThan(170)
  for (const name of ['Answer', 'Send']) {
    const { y, height } = await button(name).boundingBox()
    expect(y + height).toBeLessThanOrEqual(620)
  }
})
