import { callTool, failWith, say } from '@dsh-keel/dsh-testkit'
import { expect } from 'vitest'
import { png } from '../../../../packages/attachment/test/support.ts'
import { transcript } from '../../../../test/app.ts'
import { eventually, it } from '../browser.ts'
import { pausedReply } from '../support.ts'
import { openDsh, openWeb } from './servers.ts'

it('sends pasted, dropped and picked images, and shows them with those that the agent reads', async () => {
  const script = [{ calls: [{ name: 'read', arguments: { file_path: 'chart.png' } }] }, { text: 'I see them.' }]
  const files = { 'chart.png': png(300, 100, [0, 160, 0, 255]) }
  const { page, chat, send, see, press, model } = await openDsh(script, files)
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
  const [picker] = await Promise.all([page.waitForEvent('filechooser'), press('Attach images')])
  await picker.setFiles({ name: 'picked.png', mimeType: 'image/png', buffer: Buffer.from(png(60, 60)) })
  await send('Compare these')
  await see('I see them.')
  const widths = () =>
    chat.getByRole('img', { name: /png$/ }).evaluateAll((all) => all.map((image) => image.naturalWidth))
  await eventually(widths).toEqual([200, 90, 60, 300])
  expect([JSON.stringify(model.requests.at(-1)).match(/data:image\/png/g).length, model.violations()]).toEqual([4, []])
})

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
  const { chat, box, send, sent, see, model } = await openWeb({ model: [pausedReply('So far'), say('Again.')] })
  await send('Start')
  await see('So far', chat)
  await send('Not yet seen')
  await see('Queued')
  await sent()
  await box.press('Escape')
  await see('Cancelled', chat)
  await eventually(() => box.inputValue()).toBe('Not yet seen')

  await box.press('Enter')
  await see('Again.')
  expect(transcript(model.requests[1])).toEqual(['user: Start', 'assistant: So far', 'user: Not yet seen'])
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
  expect(await page.locator('.call-note').allTextContents()).toEqual(['You answered: Red, Blue', 'You answered: 龙骨'])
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
  await eventually(() => box.inputValue()).toBe('')
  await send('Again')
  await see('AUTH: Bad key.')
  expect(model.requests.map((request) => request.model)).toEqual(['large', 'small'])
})
