import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { deferred } from '../../../../test/app.ts'
import { eventually, it, openPage } from '../browser.ts'
import { bash, call, openDsh, workspace } from './servers.ts'

it('shows every line that a replace_all edit would change, and then who decided', async () => {
  const edit = { file_path: 'guarded.txt', old_string: 'cat', new_string: 'dog', replace_all: true }
  const script = [call('read', { file_path: 'guarded.txt' }), call('edit', edit), { text: 'Edited.' }]
  const { page, chat, send, see, press } = await openDsh(script, { 'guarded.txt': 'cat 1\nbird\ncat 2\ncat 3\n' })
  await send('Go')
  const added = page.getByRole('region', { name: 'Approval' }).locator('.added')
  await eventually(() => added.allTextContents()).toEqual(['1+dog 1', '3+dog 2', '4+dog 3'])
  await press('Allow once')
  await see('Allowed once by you in the page', chat)
  await eventually(() => chat.locator('.diff .added').count()).toBe(3)
})

it('saves a wider answer for the project, which /permissions lists and revokes', async () => {
  const version = (flag) => bash(`git version ${flag}`)
  const script = [version('--build-options'), version(''), { text: 'One.' }, version(''), { text: 'Two.' }]
  const { page, chat, send, see, press } = await openDsh(script)
  await send('Go')
  await press(/^Always allow .*git version.* in this project$/)
  await see('Allowed by a saved answer of this project', chat)
  await chat.locator('.turn-end').waitFor()
  await send('/permissions')
  await see(/Always in this project:\s+1 .*git version/, chat)
  await send('/permissions revoke 1')
  await see(/^Revoked/, chat)
  await send('Again')
  await page.getByRole('region', { name: 'Approval' }).waitFor()
})

it('reviews changes, reverts one file, undoes and redoes a turn, and names a conflict', async () => {
  const script = [
    bash('echo new > r/a.txt; echo new > r/b.txt; echo made > r/c.txt'),
    { text: 'Changed.' },
    { text: 'Noted.' },
  ]
  const { page, send, see, press, visit, dir, lastRequest } = await openDsh(script, {
    'r/a.txt': 'old\n',
    'r/b.txt': 'old\n',
  })
  const texts = () =>
    ['a', 'b', 'c'].map((name) => existsSync(join(dir.cwd, `r/${name}.txt`)) && dir.read(`r/${name}.txt`))
  const listed = () => eventually(() => page.locator('.changed-file code').allTextContents())
  await send('Go')
  await page.getByRole('link', { name: 'Review this turn' }).click()
  await listed().toEqual(['r/a.txt', 'r/b.txt', 'r/c.txt'])
  await see('made', page.locator('.diff .added'))

  await press('Revert r/a.txt')
  await listed().toEqual(['r/b.txt', 'r/c.txt'])
  expect(texts()).toEqual(['old\n', 'new\n', 'made\n'])
  await press('Redo')
  await listed().toEqual(['r/a.txt', 'r/b.txt', 'r/c.txt'])

  dir.write({ 'r/b.txt': 'mine\n' })
  await press('Undo this turn')
  await see(/These were left alone:\s+r\/b\.txt/)
  expect(texts()).toEqual(['old\n', 'mine\n', false])
  await visit('Chat')
  await send('Go on')
  await see('Noted.')
  expect(lastRequest().split('Changed.')[1]).toContain('c.txt')
})

it('names the changes that a diff cannot show, and undoes one turn for a double click or a held key', async () => {
  const files = { 'u/crlf': 'a\n', 'u/end': 'a\n', 'u/mode': 'a\n' }
  const commands = [
    'echo 1 > u/one',
    'echo 2 > u/two',
    String.raw`printf 'a\r\n' > u/crlf; printf a > u/end; chmod +x u/mode`,
  ]
  const script = [...commands.flatMap((command) => [bash(command), { text: 'Changed.' }]), { text: 'Nothing.' }]
  const { page, chat, button, send, see, visit } = await openDsh(script, files)
  for (let turn = 0; turn < 4; turn++) {
    await send('Go')
    await chat.locator('.turn-end').nth(turn).waitFor()
  }
  await visit('Changes')
  await eventually(() => page.locator('.changed-file .hint').allTextContents()).toEqual([
    'Its line endings changed.',
    'It no longer ends in a line break.',
    'Its text is the same. Only its mode or its encoding changed.',
  ])

  const undos = []
  page.on('request', (request) => request.url().endsWith('/undo') && undos.push(request))
  await button('Undo the last changes').click()
  await see('Undid what turn 3 changed in u/crlf, u/end, u/mode.')
  await page.mouse.down({ clickCount: 2 })
  await page.mouse.up({ clickCount: 2 })
  await page.evaluate(() => fetch('/icon.svg').then(() => {}))
  expect(undos).toHaveLength(1)
  await page.keyboard.down('Enter')
  await see('Undid what turn 2 changed in u/two.')
  await page.keyboard.down('Enter')
  await page.evaluate(() => fetch('/icon.svg').then(() => {}))
  expect(undos).toHaveLength(2)
})

it('rewinds the conversation and the files by menu, and ends the jobs that it said it would', async () => {
  const script = [
    { text: 'First.' },
    bash('sleep 600', { run_in_background: true }),
    bash('echo new > rewound.txt'),
    { text: 'Second.' },
  ]
  const { chat, box, send, see, press, dir, api, shownId } = await openDsh(script, { 'rewound.txt': 'old\n' })
  await send('One')
  await chat.locator('.turn-end').waitFor()
  await send('Two')
  await chat.locator('.turn-end').nth(1).waitFor()
  const old = shownId()
  await send('/undo')
  await see('Undid the changes of turn 2', chat)
  await send('/redo')
  await eventually(() => chat.locator('.command-run p').count()).toBe(2)
  expect(dir.read('rewound.txt')).toBe('new\n')

  await send('/rewind')
  await press(/^Two/)
  await press(/^The conversation and the files.*ends sleep 600/)
  await see('Rewound to before turn 2')
  await see('First.', chat)
  expect([dir.read('rewound.txt'), await box.inputValue(), await chat.locator('.reply').count()]).toEqual([
    'old\n',
    'Two',
    1,
  ])
  expect((await api(`sessions/${old}`)).state.held).toBe(false)
})

it('shows a running command’s latest lines in colour, and keeps them when it is cancelled', async () => {
  const script = [bash(String.raw`printf '\033[31mred\033[0m\n10%%\r90%%'; sleep 600`)]
  const { page, chat, send, see, press } = await openDsh(script)
  await send('Go')
  const output = page.getByRole('log', { name: 'Latest output' })
  await eventually(() => output.textContent()).toBe('red\n90%')
  expect(await output.locator('.ink-red').textContent()).toBe('red')
  await press('Cancel')
  await see('Cancelled', chat.locator('.turn-end'))
  await eventually(() => chat.locator('.output').textContent()).toContain('red\n90%')
})

it('plans without writing, takes a refusal from the message box, and then an edited plan', async () => {
  const write = call('write', { file_path: 'planned.txt', content: 'x' })
  const plan = (text) => call('exit_plan_mode', { plan: text })
  const script = [write, plan('# Plan A'), plan('# Plan B'), write, { text: 'Built.' }]
  const { page, button, send, see, press, dir, lastRequest } = await openDsh(script)
  await press('Plan mode')
  await send('Go')
  await page.getByRole('heading', { name: 'Plan A' }).waitFor()
  await send('Think again')
  await page.getByRole('heading', { name: 'Plan B' }).waitFor()
  expect(existsSync(join(dir.cwd, 'planned.txt'))).toBe(false)
  await press('Edit')
  await page.keyboard.type('Only mine. ')
  await page.getByLabel('What should change?').fill('And be brief.')
  await page.reload()
  await press('Accept')
  await see('Built.')
  expect(lastRequest()).toMatch(/Think again.*Only mine\..*And be brief\./)
  expect(await page.locator('.call-note').allTextContents()).toEqual([
    'You asked for another plan: Think again',
    'You accepted the plan',
  ])
  await press(/exit_plan_mode.*Plan A.*refused/)
  await page.getByRole('heading', { name: 'Plan A' }).waitFor()
  expect([dir.read('planned.txt'), await button('Plan mode').getAttribute('aria-pressed')]).toEqual(['x', 'false'])
})

it('starts new sessions in plan mode under --plan', async () => {
  const { serve, lastRequest } = await workspace([{ text: 'Planning.' }])
  const { button, send, see } = await openPage((await serve(['--plan'])).url)
  await eventually(() => button('Plan mode').getAttribute('aria-pressed')).toBe('true')
  await send('Go')
  await see('Planning.')
  expect(lastRequest()).toMatch(/plan mode is on/i)
})

it('notifies when a session that is not shown waits and when it finishes', async () => {
  const [asking, ending] = [deferred(), deferred()]
  const { page, send, see, press, api } = await openDsh([asking.promise, ending.promise])
  // A headless browser has no desktop, so its notifications are recorded.
  await page.evaluate(() => {
    window.shown = []
    window.Notification = class extends EventTarget {
      static permission = 'granted'
      static requestPermission = async () => 'granted'
      constructor(title, { body }) {
        super()
        window.shown.push(`${title}: ${body}`)
      }
    }
  })
  const shown = () => eventually(() => page.evaluate(() => window.shown))
  await press(/^Notify me/)
  await send('A long job')
  await see('Working', page.locator('.session-list'))
  await page.getByRole('link', { name: 'New session' }).click()
  asking.resolve(bash('git version'))
  await shown().toEqual(['The agent needs you: A long job'])

  const [{ id }] = (await api('sessions')).sessions
  ending.resolve({ text: 'Done.' })
  await api(`prompts/${(await api(`sessions/${id}`)).state.prompts[0].id}`, { decision: 'once' })
  await shown().toEqual(['The agent needs you: A long job', 'The agent has finished: A long job'])
})

it('highlights code and diffs with a library that it loads on first use', async () => {
  const script = [
    { text: 'Plain.' },
    call('read', { file_path: 'shown.py' }),
    call('edit', { file_path: 'shown.py', old_string: 'pass', new_string: 'def f(): pass' }),
    { text: '```js\nconst a = 1\n```' },
  ]
  // The edit's diff begins in the middle of this string.
  const { page, chat, send } = await openDsh(script, { 'shown.py': '"""\na\nb\nc\n"""\npass\n' })
  const loaded = () => page.evaluate(() => performance.getEntries().some(({ name }) => name.includes('highlight')))
  await send('One')
  await chat.locator('.turn-end').waitFor()
  expect(await loaded()).toBe(false)
  await send('Two')
  await chat.locator('.code-block [class^=ink-]', { hasText: 'const' }).waitFor()
  await chat.locator('.diff .ink-magenta', { hasText: 'def' }).waitFor()
  expect(await loaded()).toBe(true)
})

it('highlights a change deep in a large file, and shows a very long diff on request', async () => {
  const source = Array.from({ length: 4000 }, (_, n) => `def step_${n}():\n    return ${n}\n\n`).join('')
  const script = [bash(`sed -i 's/return 3500$/return None/' large.py; seq 1500 > long.txt`), { text: 'Changed.' }]
  const { page, chat, send, press, visit } = await openDsh(script, { 'large.py': source })
  await send('Go')
  await chat.locator('.turn-end').waitFor()
  await send('/diff')
  await chat.locator('.command-run .ink-green', { hasText: 'return None' }).waitFor()
  await visit('Changes')
  await page.locator('.added .ink-yellow', { hasText: 'None' }).waitFor()
  const added = page.locator('.diff', { hasText: 'long.txt' }).locator('.added')
  await eventually(() => added.count()).toBe(1000)
  await press('Show all 1500 lines')
  await eventually(() => added.count()).toBe(1500)
})

it('keeps a finished to-do list readable', async () => {
  const todos = ['Read it', 'Fix it'].map((content) => ({ content, status: 'completed' }))
  const { page, send, see, press } = await openDsh([call('todo_write', { todos }), { text: 'All done.' }])
  await send('Go')
  await see('All done.')
  await press(/^2 of 2 done/)
  expect(await page.locator('.todos p').allTextContents()).toEqual(['Read it', 'Fix it'])
})
