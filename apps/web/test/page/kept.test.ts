import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { say } from '@dsh-keel/dsh-testkit'
import { expect } from 'vitest'
import { eventually, it, openPage } from '../browser.ts'
import { ask, bash, call, openDsh, openWeb, silence, workspace } from './servers.ts'

/** The next request to this path arrives, and its answer does not. */
const loseReply = (page, path) => page.route(path, (route) => route.fetch().then(() => route.abort()), { times: 1 })

it('loses nothing, and says nothing twice, when connections drop', async () => {
  const { page, chat, box, send, see, api, idle, model } = await openWeb({ model: [say('One.'), say('Two.')] })
  await send('First')
  await see('One.')
  const [{ id }] = (await api('sessions')).sessions
  // The message arrives but its answer does not, and then the stream cannot be opened.
  await page.route('**/messages', (route) => route.fetch().then(() => route.abort()), { times: 1 })
  await send('Second')
  await see('does not answer')
  await idle(id)
  await page.route('**/stream*', (route) => route.abort())
  await page.reload()
  await see('is lost')
  await page.unroute('**/stream*')

  await see('Two.')
  await box.press('Enter')
  await eventually(() => box.inputValue()).toBe('')
  await idle(id)
  expect([await chat.locator('.user-message').allTextContents(), model.requests.length]).toEqual([
    ['First', 'Second'],
    2,
  ])
})

it('keeps the model and the permission of a new session through a reload', async () => {
  const script = [call('write', { file_path: 'denied.txt', content: 'x' }), { text: 'I could not.' }]
  const { page, box, button, see, press, dir, model } = await openDsh(script)
  await press(/^Permission/)
  await press(/^read-only/)
  await press(/^Model/)
  await page.getByLabel('Model name').fill('deepseek-v4-pro')
  await page.keyboard.press('Enter')
  await box.fill('Write a file')
  await page.reload()
  await button('Permission: read-only').waitFor()
  await box.press('Enter')
  await see('I could not.')
  expect([existsSync(join(dir.cwd, 'denied.txt')), model.requests.at(-1).body.model]).toEqual([
    false,
    'deepseek-v4-pro',
  ])
})

it('keeps the model that was chosen under --base-url alone, through an unlock and a restart', async () => {
  const { model, serve } = await workspace(({ number }) => ({ text: `Reply ${number}.` }))
  const server = await serve(['--base-url', model.url], { env: {} })
  const { page, button, send, see, press, shownId } = await openPage(server.url)
  await press('Model: openai/auto')
  await page.getByLabel('Model name').fill('chosen')
  await page.keyboard.press('Enter')
  await send('One')
  await see('Reply 1.')
  await send('/effort low')
  await see('chosen · low')
  const id = shownId()
  await press('Session actions')
  await press('Stop and unlock')
  await eventually(async () => (await server.api(`sessions/${id}`)).state.held).toBe(false)
  await send('Two')
  await see('Reply 2.')

  await page.goto(`${(await server.restart()).url}#/chat/${id}`)
  await see('chosen · low', button('Model: openai/chosen'))
  await send('Three')
  await see('Reply 3.')
  expect(model.requests.map(({ body }) => body.model)).toEqual(['chosen', 'chosen', 'chosen'])
})

it('keeps the draft of each tab apart, and finds it again on another port', async () => {
  const { serve } = await workspace([])
  const server = await serve()
  const a = await openPage(server.url)
  await a.box.fill('Typed in A')
  const b = await a.openTab(server.origin)
  await b.box.fill('Typed in B')
  await b.box.fill('')
  await a.page.reload()
  expect(await a.box.inputValue()).toBe('Typed in A')

  await eventually(async () => (await server.api('drafts/new')).length).toBe(1)
  const other = await serve()
  await server.stop()
  await a.page.goto(other.url)
  await eventually(() => a.box.inputValue()).toBe('Typed in A')
})

it('keeps a fork at the first message, and its text, when the server is killed', async () => {
  const { serve, lastRequest } = await workspace([{ text: 'First answer.' }, { text: 'Second answer.' }])
  const server = await serve()
  const { page, box, send, see, shownId } = await openPage(server.url)
  await send('Original words')
  await see('First answer.')
  const original = shownId()
  await page.getByLabel('Edit this message in a fork').click()
  // The list may show the fork before it is saved. The page goes to it only afterwards.
  await page.waitForURL((url) => !url.hash.includes(original))
  const id = shownId()

  await page.goto(`${(await server.restart('SIGKILL')).url}#/chat/${id}`)
  await see('Fork of')
  expect(await box.inputValue()).toBe('Original words')
  await send('Better words')
  await see('Second answer.')
  expect(lastRequest()).not.toContain('Original words')
})

it('keeps what is typed and chosen after /new when the server is killed, and what was typed for a deleted session', async () => {
  const { serve } = await workspace([{ text: 'Done.' }])
  let server = await serve()
  const { page, box, button, send, see, press, shownId } = await openPage(server.url)
  await send('One')
  await page.locator('.turn-end').waitFor()
  await send('/new')
  await see('What shall we work on?')
  await press(/^Permission/)
  await press(/^read-only/)
  await button('Permission: read-only').waitFor()
  await box.fill('A long thought')
  await page.getByRole('link', { name: /^Untitled session/ }).waitFor()
  const id = shownId()

  server = await server.restart('SIGKILL')
  await page.goto(`${server.url}#/chat/${id}`)
  await button('Permission: read-only').waitFor()
  expect(await box.inputValue()).toBe('A long thought')
  await server.api(`sessions/${id}`, undefined, 'DELETE')
  await page.getByRole('link', { name: 'Start a new session with what you typed' }).click()
  await eventually(() => box.inputValue()).toBe('A long thought')
})

it('keeps an answer and a refusal’s reason through a reload, the inspector and Esc', async () => {
  const script = [ask('Which name?'), bash('git version'), { text: 'Understood.' }]
  const { page, send, see, press, visit, lastRequest } = await openDsh(script)
  await send('Go')
  for (const [label, text, action] of [
    ['Your own answer to: Which name?', 'Keelson', 'Answer'],
    ['Reason for refusing', 'Not today', 'Refuse'],
  ]) {
    const field = page.getByLabel(label)
    await field.fill(text)
    await field.press('Escape')
    await page.keyboard.press('Escape')
    await visit('Inspector')
    await visit('Chat')
    await page.reload()
    expect(await field.inputValue()).toBe(text)
    await press(action)
  }
  await see('Understood.')
  expect(lastRequest()).toMatch(/Keelson.*Not today/)
})

it('moves a half-typed answer to the message box when its turn is cancelled, and not one that was sent', async () => {
  const { page, box, send, press } = await openDsh([ask('First?'), ask('Second?')])
  await send('Go')
  await page.getByLabel('Your own answer to: First?').fill('Sent words')
  await press('Answer')
  await page.getByLabel('Your own answer to: Second?').fill('Unsent words')
  await press('Cancel')
  await eventually(() => box.inputValue()).toBe('Unsent words')
})

it('lets a queued message be edited or removed after a cancel whose reply is lost, and after a stop', async () => {
  const script = [silence, silence, { text: 'Done.' }]
  const { page, box, chat, send, sent, see, press, lastRequest, requestCount } = await openDsh(script)
  const queued = page.locator('.queued')
  await send('Start')
  await see('Working…')
  await send('Queued first')
  await queued.waitFor()
  await sent()
  await loseReply(page, '**/cancel')
  await press('Cancel')
  await see('Cancelled', chat)
  await page.route('**/queue/*', (route) => route.abort(), { times: 1 })
  await Promise.all([
    page.waitForEvent('requestfailed', (request) => request.method() === 'DELETE'),
    press('Take back'),
  ])
  await press('Take back')
  await queued.waitFor({ state: 'detached' })
  expect(await box.inputValue()).toBe('Queued first')

  await send('Start again')
  await eventually(requestCount).toBe(2)
  await send('Queued second')
  await queued.waitFor()
  await sent()
  await press('Session actions')
  await press('Stop and unlock')
  await see('Goes with your next message')
  await press('Remove')
  await queued.waitFor({ state: 'detached' })
  await send('Finish')
  await see('Done.')
  expect(lastRequest()).not.toContain('Queued')
})

it('says a message once that is sent again after a lost reply and a restart', async () => {
  const { model, serve } = await workspace(({ number }) => ({ text: `Reply ${number}.` }))
  let server = await serve()
  const { page, box, chat, send, see } = await openPage(server.url)
  for (const [place, path] of ['**/api/sessions', '**/messages'].entries()) {
    await loseReply(page, path)
    await send(`Message ${place + 1}`)
    await see('does not answer')
    await server.idle((await server.api('sessions')).sessions[0].id)
    server = await server.restart()
    await page.goto(server.url + new URL(page.url()).hash)
    await box.press('Enter')
    await eventually(() => box.inputValue()).toBe('')
    await see(`Reply ${place + 1}.`, chat)
  }
  expect([await chat.locator('.user-message').allTextContents(), model.requests.length]).toEqual([
    ['Message 1', 'Message 2'],
    2,
  ])
})

it('works in six tabs whose sessions all wait', async () => {
  const script = ({ body }) => (body.messages.at(-1).role === 'tool' ? { text: 'Thanks.' } : ask('Go on?'))
  const { page, api, origin, openTab, button } = await openDsh(script)
  await button(/^Model/).waitFor()
  await page.close()
  const tabs = []
  for (let count = 0; count < 6; count++) {
    tabs.push(await openTab(`${origin}/#/chat/${(await api('sessions', { text: `Task ${count}` })).id}`))
    await tabs.at(-1).see('Go on?')
  }
  for (const { send, see } of tabs.toReversed()) {
    await send('Yes')
    await see('Thanks.')
  }
})

it('stays signed in when an old address is opened', async () => {
  const { origin, openTab, send, see, button } = await openDsh([{ text: 'Still signed in.' }])
  await button(/^Model/).waitFor()
  const old = await openTab(`${origin}/?token=of-an-earlier-run`)
  await old.button(/^Model/).waitFor()
  await send('Hello')
  await see('Still signed in.')
})
