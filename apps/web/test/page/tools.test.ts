import { expect } from 'vitest'
import { install } from '../../../../packages/lsp/test/support.ts'
import { site } from '../../../../packages/network/test/servers.ts'
import { deferred } from '../../../../test/app.ts'
import { eventually, it, openPage } from '../browser.ts'
import { bash, call, openDsh, workspace } from './servers.ts'

const runCode = (code) => call('run_code', { code, description: 'Look through them' })

it('lets a person watch a terminal as the agent types, also between turns, and stop it', async () => {
  const typing = deferred()
  const script = [
    call('terminal_open', {
      command: 'read -p "Name? " name; until [ -e go ]; do sleep .05; done; echo "Hi $name"; cat',
    }),
    typing.promise,
    { text: 'Typed.' },
    { text: 'Noted.' },
  ]
  const { page, chat, send, see, press, dir, lastRequest } = await openDsh(script)
  const screen = () => eventually(() => page.getByRole('log', { name: /^Output of terminal/ }).textContent())
  await send('Go')
  const chip = page.getByRole('button', { name: /^terminal-\d+ read/ })
  await chip.click()
  const [sessionId] = (await chip.textContent()).split(' ')
  await screen().toBe('Name?')
  typing.resolve(call('terminal_send', { sessionId, text: 'Ada', timeoutMs: 1 }))
  await see('Typed.')
  await page.reload()
  await screen().toBe('Name? Ada')
  dir.write({ go: '' })
  await screen().toBe('Name? Ada\nHi Ada')

  await press(`Stop ${sessionId}`)
  await see(`Stopped ${sessionId}`, chat)
  await see('stopped', page.locator('.job-status'))
  await screen().toContain('Hi Ada')
  await chip.click()
  await chip.waitFor({ state: 'detached' })
  await send('Go on')
  await see('Noted.')
  expect(lastRequest()).toContain(`The user stopped ${sessionId}`)
})

it('shows a background command’s output in colour, and leaves all of it for the agent', async () => {
  const reading = deferred()
  const command = String.raw`printf '\033[32mListening\033[0m\n'; sleep 600`
  const script = [bash(command, { run_in_background: true }), reading.promise, { text: 'Read.' }]
  const { page, box, send, see, api, shownId, model } = await openDsh(script)
  await send('Go')
  await page.getByRole('region', { name: 'Background jobs' }).getByRole('button').click()
  await see('Listening', page.locator('.job-screen .ink-green'))
  await box.press('Escape')
  await page.locator('.job-screen').waitFor({ state: 'detached' })
  const { activity, jobs } = (await api(`sessions/${shownId()}`)).state
  expect(activity).toBe('running')
  reading.resolve(call('job_output', { job_id: jobs[0].id }))
  await see('Read.')
  expect(model.requests.at(-1).body.messages.at(-1).content).toContain('Listening')
})

it('puts a program’s calls under it, folds the many that only read, and counts no time twice', async () => {
  const files = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`many/${n}.txt`, 'text']))
  const program = `
    for (let n = 0; n <= 40; n++) await tools.read({ file_path: 'many/' + n + '.txt' }).catch(() => {})
    await tools.bash({ command: 'git version --build-options', description: 'Ask' })
    return 'Read them'`
  const calls = [...runCode(program).calls, ...call('glob', { pattern: 'none' }).calls]
  const { page, chat, send, see, press, visit, focused, api, shownId } = await openDsh(
    [{ calls }, { text: 'End.' }],
    files,
  )
  const titles = (selector) => eventually(() => chat.locator(`${selector} > .call .call-title`).allTextContents())
  await send('Go')
  await press('Allow once')
  await see('End.')
  await titles('.block').toEqual(['Look through them', 'none'])
  await titles('.inner-calls').toEqual(['many/40.txt', 'git version --build-options'])
  await press('Show all 42 calls 1 failed')
  await titles('.inner-calls').toHaveLength(42)
  await press(/run_code/)
  await see('return', chat.locator('.code .ink-magenta'))

  const rows = (await api(`sessions/${shownId()}`)).rows.filter(({ kind }) => kind === 'call')
  expect(rows[0].waitedMs).toBe(rows.at(-1).waitedMs)
  await visit('Inspector')
  const fact = (label) => page.locator('.facts > div', { hasText: label }).locator('dd').textContent()
  const lanes = page.locator('.lane-call')
  await lanes.first().click()
  expect(await fact('Of that, waiting')).toBe(await fact('Waited for an answer'))
  expect(await lanes.last().textContent()).toMatch(/^glob/)
  await page.getByRole('treeitem', { name: 'many/7.txt', level: 4 }).click()
  await page.getByRole('link', { name: 'Show in the conversation' }).click()
  await eventually(focused).toContain('many/7.txt')
})

it('asks about a fetch, and does not call an HTTP error or a failed terminal a success', async () => {
  const { url } = await site((request, response) =>
    response.writeHead(request.url === '/gone' ? 404 : 200, { 'content-type': 'text/html' }).end('<h1>A page</h1>'),
  )
  const script = [
    call('web_fetch', { url }),
    call('web_fetch', { url: `${url}/gone` }),
    call('terminal_open', { command: 'exit 4' }),
    { text: 'End.' },
  ]
  const { page, chat, send, see, press, visit } = await openDsh(script)
  await send('Go')
  await press('Allow for this session')
  await see('End.')
  expect(await chat.locator('.call .tag').allTextContents()).toEqual(['HTTP 404', 'exit 4'])
  await chat.getByRole('button', { name: /^done web_fetch/ }).click()
  await see('# A page', chat)
  await visit('Inspector')
  await page.getByRole('treeitem', { name: 'gone' }).click()
  await see('The server answered with HTTP 404.')
  await page.getByRole('treeitem', { name: 'terminal_open' }).click()
  await see('The command failed with exit code 4.')
})

it('shows the errors that a language server finds in a change, and its answer to a question', async () => {
  const script = [
    call('write', { file_path: 'a.ts', content: 'export const size: number = "big"\n' }),
    call('lsp', { operation: 'hover', file_path: 'a.ts', line: 1, symbol: 'size' }),
    { text: 'End.' },
  ]
  const { dir, serve } = await workspace(script, { 'patient.yml': '- { id: tool-lsp, config: { editWaitMs: 60000 } }' })
  install(dir.cwd, 'TypeScript 7')
  const { chat, send, see, press } = await openPage((await serve(['--patch', 'patient.yml'])).url)
  await send('Go')
  await see("Type 'string' is not assignable to type 'number'", chat.locator('.diagnostics'))
  await see('End.')
  await press(/lsp hover size at a\.ts:1/)
  await see('const size: number', chat.locator('.output'))
})
