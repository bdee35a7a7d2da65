import { appendFileSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { createAssistantMessage, createTextMessage } from '@dsh-keel/dsh-llm'
import { Session } from '@dsh-keel/dsh-session'
import { callTool, failWith, reply, say, toolCall } from '@dsh-keel/dsh-testkit'
import { startStrictServer } from '@dsh-keel/dsh-testkit/strict-server'
import { describe, expect, it, onTestFinished } from 'vitest'
import { deferred, tool, transcript } from '../../../test/app.ts'
import { scratch } from '../../../test/support/index.ts'
import { png } from '../../../packages/attachment/test/support.ts'
import { CHROMIUM, openPage } from './browser.ts'
import { pausedReply, startWeb } from './support.ts'

// One file, so that only one browser runs at a time.

const ADDRESS = /http:\/\/127\.0\.0\.1:\d+\/\S+(?=\n)/
const PATIENTLY = { timeout: 30_000 }

async function openWeb(options, pageOptions) {
  const web = await startWeb(options)
  return { ...web, ...(await openPage(web.url, pageOptions)) }
}

/** The real `dsh`, with the stock profile, on a scripted DeepSeek server. */
async function workspace(script, files) {
  const model = await startStrictServer({ script })
  onTestFinished(model.close)
  const dir = scratch(files)
  const env = { DEEPSEEK_BASE_URL: model.url, DEEPSEEK_API_KEY: 'key' }
  const serve = async (...args) => {
    const dsh = dir.start(['web', '--no-open', '--port', '0', ...args], { env })
    return { ...dsh, url: (await dsh.waitFor(ADDRESS))[0] }
  }
  return { dir, env, model, serve }
}

describe.skipIf(!CHROMIUM)('the page of dsh web', () => {
  it('sends pasted and dropped images, and shows them with those that the agent reads', async () => {
    const script = [{ calls: [{ name: 'read', arguments: { file_path: 'chart.png' } }] }, { text: 'I see them.' }]
    const { model, serve } = await workspace(script, { 'chart.png': png(300, 100, [0, 160, 0, 255]) })
    const { page, chat, send, see } = await openPage((await serve()).url)
    const give = (type, name, bytes) =>
      page.getByRole('textbox', { name: 'Message' }).evaluate(
        (box, [kind, file, data]) => {
          const transfer = new DataTransfer()
          transfer.items.add(new File([new Uint8Array(data)], file))
          box.dispatchEvent(
            kind === 'paste'
              ? new ClipboardEvent(kind, { clipboardData: transfer, bubbles: true })
              : new DragEvent(kind, { dataTransfer: transfer, bubbles: true }),
          )
        },
        [type, name, [...bytes]],
      )
    await give('drop', 'notes.txt', Buffer.from('text'))
    await see('notes.txt is not a PNG')
    await give('paste', 'pasted.png', png(200, 120))
    await page.getByRole('img', { name: 'pasted.png' }).waitFor()
    await page.reload()
    await give('drop', 'dropped.png', png(90, 120, [0, 0, 200, 255]))
    await send('Compare these')
    await see('I see them.')
    const widths = () =>
      chat.getByRole('img', { name: /png$/ }).evaluateAll((all) => all.map((image) => image.naturalWidth))
    await expect.poll(widths, PATIENTLY).toEqual([200, 90, 300])
    expect([JSON.stringify(model.requests.at(-1)).match(/data:image\/png/g).length, model.violations()]).toEqual([
      3,
      [],
    ])
  })

  it('asks before an edit, shows its diff, and resumes the session after a restart', async () => {
    const calls = (name, args) => ({ calls: [{ name, arguments: args }] })
    const script = [
      calls('read', { file_path: 'a.txt' }),
      calls('edit', { file_path: 'a.txt', old_string: 'old', new_string: 'new' }),
      { text: 'Edited **a.txt**.' },
      { text: 'Still here.' },
    ]
    const patch = '- id: tool-rules\n  config: { rules: [{ action: ask, tool: edit }] }\n'
    const { dir, model, serve } = await workspace(script, { 'a.txt': 'old\n', 'ask.yml': patch })
    const first = await serve('--patch', 'ask.yml')
    const { page, chat, send, see, press } = await openPage(first.url)
    await send('Update a.txt')

    const approval = page.getByRole('region', { name: 'Approval' })
    await approval.waitFor()
    await page.reload()
    expect(await approval.locator('.added').textContent()).toBe('+new')
    expect(dir.read('a.txt')).toBe('old\n')
    await press('Allow once')
    await see('Edited a.txt.')
    expect([dir.read('a.txt'), await chat.locator('.diff .added').textContent()]).toEqual(['new\n', '1+new'])

    await page.getByRole('link', { name: 'Plugins' }).click()
    expect(await page.getByRole('row', { name: /^web-app/ }).textContent()).toMatch(/active.*web\.yml:\d/)
    await page.goBack()
    await see('Edited a.txt.')
    first.child.kill('SIGINT')
    expect(await first.done).toMatchObject({ code: 130, stdout: `${first.url}\n`, stderr: '' })
    await see('is lost')

    await page.goto((await serve('--continue')).url)
    await see('Edited a.txt.')
    await send('Are you there?')
    await see('Still here.')
    expect(JSON.stringify(model.requests.at(-1))).toContain('Update a.txt')
    expect(model.violations()).toEqual([])
  })

  it('follows a run of the command line live, and takes over when it is killed', async () => {
    const gate = deferred()
    const read = { text: 'Looking.', calls: [{ name: 'glob', arguments: { pattern: '*' } }] }
    const replies = [gate.promise.then(() => read), new Promise(() => {}), { text: 'Carried on.' }]
    const { dir, env, model, serve } = await workspace(() => replies.shift())
    const { page, chat, box, send, see } = await openPage((await serve()).url)
    const run = dir.start(['--profile', 'headless', 'A long job'], { env })

    await page.getByRole('link', { name: /A long job/ }).click()
    await see(`Process ${run.child.pid} is writing`)
    expect(await box.count()).toBe(0)
    gate.resolve()
    await see('Looking.', chat)
    await expect.poll(() => replies.length, PATIENTLY).toBe(1)
    run.child.kill('SIGKILL')
    await see('ended before it finished')
    await send('Go on')
    await see('Carried on.')
    expect(model.violations()).toEqual([])
  })
})

describe.skipIf(!CHROMIUM)('the chat', () => {
  it('streams an answer through a reload, and is steered meanwhile', async () => {
    const answer = pausedReply('First half', ' and second half.')
    const { page, chat, box, send, see, model } = await openWeb({ model: [answer, say('Steered.')] })
    await send('Hello')
    await see('First half', chat)
    expect(page.url()).not.toContain('token')

    await box.fill('Shorter, please')
    await page.reload()
    await see('First half', chat)
    await box.press('Enter')
    await see('Queued')
    answer.finish()
    await see('Steered.')
    expect(await chat.locator('.user-message, .reply').allTextContents()).toEqual([
      'Hello',
      'First half and second half.',
      'Shorter, please',
      'Steered.',
    ])
    expect(model.requests).toHaveLength(2)
  })

  it('cancels with Esc, keeps the text so far and hands back what was queued', async () => {
    const { chat, box, send, see, model } = await openWeb({ model: [pausedReply('So far'), say('Again.')] })
    await send('Start')
    await see('So far', chat)
    await send('Not yet seen')
    await see('Queued')
    await box.press('Escape')
    await see('Cancelled', chat)
    await expect.poll(() => box.inputValue(), PATIENTLY).toBe('Not yet seen')

    await box.press('Enter')
    await see('Again.')
    expect(transcript(model.requests[1])).toEqual(['user: Start', 'assistant: So far', 'user: Not yet seen'])
  })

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
    await expect.poll(() => box.inputValue(), PATIENTLY).toBe('')
    await idle(id)
    expect([await chat.locator('.user-message').allTextContents(), model.requests.length]).toEqual([
      ['First', 'Second'],
      2,
    ])
  })

  it('shows markup as text, and loads no image', async () => {
    const fetched = []
    const other = createServer((request, response) => response.end(String(fetched.push(request.url))))
    await new Promise((resolve) => other.listen(0, '127.0.0.1', resolve))
    onTestFinished(() => void other.close())
    const image = `http://127.0.0.1:${other.address().port}/pixel.png`
    const markup = `<img src="${image}"><script>document.title = 'ran'</script>`
    const text = `${markup}\n\nInline <b id="bold">b</b> ![alt](${image}) [run](javascript:void(0)) [file](data:text/html,x)\n\nEnd`
    const model = [reply([{ type: 'reasoning', text: markup }, toolCall('echo', { markup })]), say(text)]
    const { page, chat, send, see, press } = await openWeb({ plugins: [tool('echo', () => text)], model })
    await send(markup)
    await see(/^End$/, chat)
    await press(/^Thought/)
    await press(/echo/)
    await chat.locator('.output').waitFor()

    expect(await chat.locator('.reply').textContent()).toBe(
      `${markup}Inline <b id="bold">b</b> [image: alt] run fileEnd`,
    )
    expect(await chat.locator('.reply a').evaluateAll((links) => links.map(({ href }) => href))).toEqual([image])
    const planted = page.locator('body :is(script, #bold, img:not([src="/icon.svg"]))')
    expect(await planted.count()).toBe(0)
    await page.getByRole('link', { name: 'Inspector' }).click()
    await see('2 messages added')
    expect([await planted.count(), fetched]).toEqual([0, []])
  })

  it('renders Markdown, and is not stalled by text that only looks like it', async () => {
    const text = '# Plan\n\n- [x] a &amp; `b &amp;`\n\n| n |\n|--:|\n| 1 |\n\n```js\n<x>\n```'
    const { chat, send, see } = await openWeb({ model: [say(text), say(`${'[a]('.repeat(5000)}\n\nEnd`)] })
    await send('Go')
    await chat.locator('.turn-end').waitFor()
    expect(await chat.locator('.reply :is(h2, li, td.right, pre)').allTextContents()).toEqual([
      'Plan',
      '☑ a & b &amp;',
      '1',
      '<x>',
    ])
    await send('More')
    await see(/^End$/, chat)
  })

  it('puts the model’s questions to the user', async () => {
    const options = [{ label: 'Red' }, { label: 'Blue' }]
    const questions = [
      { id: 'colour', question: 'Which?', options, multi_select: true },
      { id: 'name', question: 'Name?' },
    ]
    const { page, send, see, press, model } = await openWeb({
      model: [callTool('ask_user_question', { questions }), say('Thanks.')],
    })
    await send('Ask me')
    await page.getByLabel('Red').check()
    await page.getByLabel('Blue').check()
    await page.getByLabel('Your own answer to: Name?').fill('龙骨')
    await press('Answer')
    await see('Thanks.')
    expect(JSON.parse(transcript(model.requests[1]).at(-1).split('->')[1]).answers).toEqual([
      { id: 'colour', selected: ['Red', 'Blue'] },
      { id: 'name', selected: [], custom: '龙骨' },
    ])
  })

  it('changes the model and the permission, by picker and by command', async () => {
    const { page, box, send, see, press, model } = await openWeb({ model: [say('One.'), failWith('AUTH', 'Bad key.')] })
    await press('Model: scripted/scripted')
    await page.getByLabel('Model name').fill('scripted/large')
    await page.keyboard.press('Enter')
    await send('Hi')
    await see('One.')
    await press('Permission: workspace-write')
    await press(/^read-only/)
    await see('Permission: read-only')

    await box.fill('/mo')
    await page.getByRole('option', { name: /model/ }).waitFor()
    await box.press('Tab')
    await box.pressSequentially('small')
    await box.press('Enter')
    await page.getByRole('button', { name: 'Model: scripted/small' }).waitFor()
    await expect.poll(() => box.inputValue(), PATIENTLY).toBe('')
    await send('Again')
    await see('AUTH: Bad key.')
    expect(model.requests.map((request) => request.model)).toEqual(['large', 'small'])
  })
})

describe.skipIf(!CHROMIUM)('sessions in the page', () => {
  it('are searched, forked, exported and deleted', async () => {
    const { page, chat, box, send, see, press, api, idle } = await openWeb({
      model: [say('Pears.'), say('Plums.'), say('Quinces.')],
    })
    await idle((await api('sessions', { text: 'Other' })).id)
    await send('Name a fruit')
    await see('Plums.')
    await send('Another')
    await see('Quinces.')

    const links = page.locator('.session-list > a')
    await page.keyboard.press('Control+k')
    await page.getByRole('searchbox').fill('pears')
    await expect.poll(() => links.allTextContents(), PATIENTLY).toEqual([expect.stringMatching(/^Other.*Pears\.$/)])
    await page.getByRole('searchbox').press('Escape')

    await page.getByLabel('Edit this message in a fork').last().click()
    await see('Forked here')
    expect([await chat.locator('.reply').allTextContents(), await box.inputValue()]).toEqual([['Plums.'], 'Another'])
    await expect.poll(() => links.count(), PATIENTLY).toBe(3)

    for (const [name, content] of [
      ['Export as Markdown', '**Assistant**\n\nPlums.'],
      ['Export the log', '"type":"session/end-seed"'],
    ]) {
      await press('Session actions')
      const [download] = await Promise.all([page.waitForEvent('download'), press(name)])
      expect(readFileSync(await download.path(), 'utf8')).toContain(content)
    }
    await press('Session actions')
    await press('Delete…')
    await press('Delete')
    await expect.poll(() => links.count(), PATIENTLY).toBe(2)
  })

  it('say what is wrong: a damaged log, a missing session, no token', async () => {
    const { page, see, api, idle, ctx, origin } = await openWeb({ model: [say('ok')] })
    const { id } = await api('sessions', { text: 'Damaged' })
    const { header } = await idle(id)
    await api(`sessions/${id}/release`, {})
    appendFileSync(
      ctx.sessionPersistence.locate(header).path,
      'not json\n{"type":"turn/start","seq":999,"time":1,"data":{"turn":2}}\n',
    )
    await page.getByRole('link', { name: /Damaged/ }).click()
    await see('dsh sessions repair')
    await page.goto(`${origin}/#/chat/none`)
    await see('No such session')
    await page.evaluate(() => localStorage.clear())
    await page.goto(`${origin}/?token=wrong`)
    await see('This page needs its token')
  })

  it('are inspected with the keyboard, in a narrow, dark window', async () => {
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

    const looks = () => [
      document.documentElement.scrollWidth,
      getComputedStyle(document.documentElement).backgroundColor,
    ]
    expect(await page.evaluate(looks)).toEqual([380, 'rgb(23, 25, 28)'])
  })

  it('keep the document small at 10,000 steps', async () => {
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
    await expect.poll(() => inView('Reply 10000.'), PATIENTLY).toBe(true)
    await chat.press('Home')
    await expect.poll(() => inView('Reply 1.'), PATIENTLY).toBe(true)
    expect(await page.locator('*').count()).toBeLessThan(3000)

    await page.keyboard.press('Alt+2')
    await see('Step 10000', page.getByRole('tree'))
    await see('9999 messages of 10000')
    expect(await page.locator('*').count()).toBeLessThan(3000)
  })
})
