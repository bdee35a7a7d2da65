import { createAssistantMessage, createTextMessage, createToolResultMessage } from '@dsh-keel/dsh-llm'
import { Session } from '@dsh-keel/dsh-session'
import { callTool, reply, say, toolCall } from '@dsh-keel/dsh-testkit'
import { expect } from 'vitest'
import { deferred, tool } from '../../../../test/app.ts'
import { eventually, it, openPage } from '../browser.ts'
import { bash, call, openDsh, openWeb, workspace } from './servers.ts'

it('is used with the keyboard, in a narrow, dark window', async () => {
  let ticks = 0
  const clock = {
    name: 'clock',
    inject: ['systemPrompt', 'tools'],
    apply(ctx) {
      ctx.systemPrompt.section({ name: 'time', order: 1, text: () => `Tick ${++ticks}` })
      ctx.tools.guard(() => 'not now')
    },
  }
  const options = { plugins: [tool('echo', () => 'ok'), clock], model: [callTool('echo'), say('End.')] }
  const { page, send, see } = await openWeb(options, { viewport: { width: 380, height: 700 }, colorScheme: 'dark' })
  await send('Go')
  await see('End.')
  await page.keyboard.press('Alt+2')
  await see('plugin clock changed the prompt section "time"')
  expect(await page.locator('.diff .added').textContent()).toBe('+Tick 2')
  await page.getByRole('tree').press('ArrowUp')
  await see('a guard of clock denied it (not now)')

  const looks = () => [document.documentElement.scrollWidth, getComputedStyle(document.documentElement).backgroundColor]
  expect(await page.evaluate(looks)).toEqual([380, 'rgb(23, 25, 28)'])
})

it('keeps the document small at 10,000 steps', async () => {
  const { page, chat, see, ctx, origin } = await openWeb()
  const session = Session.create('long')
  const append = { surfaceOp: 'append' }
  session.append('turn/start', { turn: 1 })
  for (let step = 1; step <= 10_000; step++) {
    const message = createAssistantMessage({
      content: [{ type: 'text', text: `Reply ${step}.` }],
      source: { provider: 'p', model: 'm' },
    })
    session.append('step/start', { turn: 1, step })
    if (step === 1) session.append('user/message', createTextMessage('Long'), append)
    session.append('assistant/message', { turn: 1, step, message, stream: [] }, append)
    session.append('step/end', { turn: 1, step })
  }
  await ctx.sessionPersistence.create(session.header, session.events)

  const inView = (text) =>
    chat
      .getByText(text)
      .evaluate((node) => node.getBoundingClientRect().top > 0 && node.getBoundingClientRect().bottom < innerHeight)
  await page.goto(`${origin}/#/chat/long`)
  await eventually(() => inView('Reply 10000.')).toBe(true)
  await chat.press('Home')
  await eventually(() => inView('Reply 1.')).toBe(true)
  expect(await page.locator('*').count()).toBeLessThan(3000)

  await page.keyboard.press('Alt+2')
  await see('Step 10000', page.getByRole('tree'))
  await see('9999 messages of 10000')
  expect(await page.locator('*').count()).toBeLessThan(3000)
})

it('says how each command ended, with all its arguments', async () => {
  const script = [
    bash('touch ../home/outside'),
    bash('sleep 600', { timeoutMs: 50 }),
    bash('exit 3', { workdir: 'sub' }),
    bash('git version'),
    bash('echo wider', { sandbox_permissions: 'danger-full-access', justification: 'To test' }),
    { text: 'End.' },
  ]
  const { page, send, see, press, visit } = await openDsh(script, { 'sub/a': '' })
  await send('Go')
  await page.getByLabel('Reason for refusing').fill('Not that one')
  await press('Refuse')
  await see('echo wider', page.locator('.prompt'))
  await press('Refuse')
  await see('End.')
  await visit('Inspector')
  const details = page.getByRole('region', { name: 'Details' })
  for (const [command, ...texts] of [
    ['touch', /^Blocked by the sandbox/],
    ['sleep', /^Timed out after 50ms/, 'timeoutMs: 50'],
    ['exit 3', /^The command failed with exit code 3/, 'workdir: sub'],
    ['git version', /^Failed with \w+\. Refused by you in the page: Not that one\.$/, 'Waited for an answer'],
  ]) {
    await page.getByRole('treeitem', { name: command }).click()
    for (const text of texts) await see(text, details)
  }
  await page.getByRole('treeitem', { name: /echo wider.*refused/ }).click()
  await details.getByRole('row', { name: /^body tool-bash asked/ }).waitFor()
  await page.getByLabel('Show', { exact: true }).selectOption('trouble')
  expect(await page.getByRole('treeitem').count()).toBe(5)
})

it('times a running turn, and does not call a command running whose process crashed', async () => {
  const { serve } = await workspace([bash('echo started; sleep 600')])
  const server = await serve()
  const { page, send, see, visit } = await openPage(server.url)
  await send('Go')
  await see('started', page.getByRole('log'))
  await visit('Inspector')
  await page.getByRole('treeitem', { name: 'sleep' }).click()
  await see('The call is still running.')
  await eventually(() => page.locator('.lane-turn .duration').textContent()).toMatch(/^[1-9].* s$/)

  await page.goto((await server.restart('SIGKILL')).url + new URL(page.url()).hash)
  await see('The log has no result for this call.')
  expect(await page.locator('.icon-spinner').count()).toBe(0)
})

it('shows a step’s retries and its error', async () => {
  const script = [
    { status: 429, message: 'Slow down', headers: { 'retry-after-ms': '1' } },
    { status: 400, message: 'No such thing' },
  ]
  const { page, send, see, visit } = await openDsh(script)
  await send('Go')
  await see('No such thing')
  await visit('Inspector')
  const details = page.getByRole('region', { name: 'Details' })
  await see(/Retry 1 of 5.*RATE_LIMIT.*Slow down/, details)
  await see(/INVALID_REQUEST.*No such thing/, details)
  await see('1 retry', page.getByRole('tree'))
})

it('shows all that a session spent, as the command line counts it, and warns that auto has no sandbox', async () => {
  const replies = [call('subagent_fork', { description: 'Look', prompt: 'Look around' })]
  const script = ({ body }) =>
    JSON.stringify(body).includes('PENDING_ACTION')
      ? { text: '{"risk":"low","decision":"allow"}' }
      : (replies.shift() ?? { text: 'Seen.' })
  const { page, chat, button, send, see, press, visit, dir, shownId } = await openDsh(script)
  await press(/^Permission/)
  await press(/^auto/)
  expect(await button('Permission: auto').getAttribute('class')).toContain('bad')
  await send(`Go. ${'Some words to summarise. '.repeat(400)}`)
  await chat.locator('.turn-end').waitFor()
  await send('/compact')
  await see(/^Summarised/, chat)
  await visit('Inspector')

  const parts = page.getByRole('list', { name: 'Spending by part' }).getByRole('listitem')
  await parts.nth(3).waitFor()
  const rows = await parts.allTextContents()
  expect(rows.map((row) => row.replace(/ [\d.]+k? in.*/, '')).sort()).toEqual([
    'Agent',
    'Auto review',
    'Compaction',
    'Subagent (Look around)',
  ])
  const total = await page.locator('.facts > div', { hasText: 'Cost' }).locator('dd').textContent()
  const sum = rows.reduce((dollars, row) => dollars + Number(row.split('$')[1]), 0)
  expect(Number(total.slice(1))).toBeCloseTo(sum, 3)
  expect((await dir.dsh(['sessions', 'show', shownId()])).stdout).toContain(total)
})

/** A stored session of 300 steps. The call of step 137 takes a minute, and that of step 20 waits an hour for a person. */
async function storeLongSession(ctx) {
  const events = []
  let time = 1_700_000_000_000
  const add = (type, data, rest) => events.push({ type, seq: events.length, time: (time += 5), data, ...rest })
  const append = { surfaceOp: 'append' }
  add('turn/start', { turn: 1 })
  for (let step = 1; step <= 300; step++) {
    const [place, callId, args] = [{ turn: 1, step }, `c${step}`, { path: `file-${step}.txt` }]
    const content = [toolCall('look', args, callId)]
    const message = createAssistantMessage({ content, source: { provider: 'p', model: 'm' } })
    const usage = { inputTokens: step === 211 ? 90_000 : 100, outputTokens: 10 }
    add('step/start', place)
    if (step === 1) add('user/message', createTextMessage('Long'), append)
    add('assistant/message', { ...place, message, usage, stream: [] }, append)
    add('tool/call', { ...place, callId, name: 'look', arguments: JSON.stringify(args) })
    if (step === 20) {
      add('approval/asked', { id: 'a', callId, toolName: 'look' })
      time += 3_600_000
      add('approval/decided', { id: 'a', outcome: 'allowed-once' })
    }
    if (step === 137) time += 60_000
    add('tool/result', { ...place, message: createToolResultMessage({ callId, content: [], isError: false }) }, append)
    add('step/end', place)
  }
  add('turn/end', { turn: 1, reason: { kind: 'completed' } })
  await ctx.sessionPersistence.create(Session.create('long').header, events)
}

it('leads to the slowest of 300 calls by chart, order and search, and leaves out the wait for a person', async () => {
  const { page, see, ctx, origin } = await openWeb()
  await storeLongSession(ctx)
  await page.goto(`${origin}/#/inspector/long`)
  const details = page.getByRole('region', { name: 'Details' })
  const lanes = page.getByRole('treeitem')
  await page.getByTitle(/Calls: 1 min 0 s/).click()
  await see('file-137.txt', details)
  await page.getByTitle(/Uncached: 90k/).click()
  await see('Turn 1, step 211', details)

  await page.getByLabel('Order').selectOption('time')
  await eventually(() => lanes.first().textContent()).toMatch(/^1\.137.*1 min 0 s$/)
  await page.getByLabel('Order').selectOption('tokens')
  await eventually(() => lanes.first().textContent()).toMatch(/^Step 1\.211/)
  await page.getByLabel('Order').selectOption('log')
  await page.getByLabel('Find a call').fill('file-20.txt')
  await eventually(() => lanes.allTextContents()).toEqual([expect.stringMatching(/^1\.20.*10 ms$/)])
  await lanes.click()
  await see('1 h 0 min', details)
})

it('keeps the reader’s place in a live timeline', async () => {
  const more = deferred()
  const steps = (count) => Array.from({ length: count }, (_, n) => callTool('echo', { n }))
  const model = [...steps(30), () => more.promise.then(() => reply([toolCall('echo')])), ...steps(9), say('End.')]
  const { page, send, see, visit } = await openWeb({ plugins: [tool('echo', () => 'ok')], model })
  const tree = page.getByRole('tree')
  await send('Go')
  await see('"n":29')
  await visit('Inspector')
  await tree.getByText('Step 12', { exact: true }).click()
  await see('Turn 1, step 12')
  await tree.evaluate((box) => (box.scrollTop = 100))
  more.resolve()
  await page.locator('.facts > div', { hasText: 'Steps41' }).waitFor()
  expect(await tree.evaluate((box) => box.scrollTop)).toBe(100)
  await see('Turn 1, step 12')
})
