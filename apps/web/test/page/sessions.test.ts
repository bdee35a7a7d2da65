import { appendFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { say } from '@dsh-keel/dsh-testkit'
import { expect } from 'vitest'
import { deferred } from '../../../../test/app.ts'
import { eventually, it, openPage } from '../browser.ts'
import { call, openDsh, openWeb, silence, workspace } from './servers.ts'

it('asks before an edit, shows its diff, and resumes the session after a restart', async () => {
  const script = [
    call('read', { file_path: 'a.txt' }),
    call('edit', { file_path: 'a.txt', old_string: 'old', new_string: 'new' }),
    { text: 'Edited **a.txt**.' },
    { text: 'Still here.' },
  ]
  const patch = '- id: tool-rules\n  config: { rules: [{ action: ask, tool: edit }] }\n'
  const { dir, model, serve } = await workspace(script, { 'a.txt': 'old\n', 'ask.yml': patch })
  const first = await serve(['--patch', 'ask.yml'])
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

  await page.goto((await serve(['--continue'])).url)
  await see('Edited a.txt.')
  await send('Are you there?')
  await see('Still here.')
  expect(JSON.stringify(model.requests.at(-1))).toContain('Update a.txt')
  expect(model.violations()).toEqual([])
})

it('follows a run of the command line live, and takes over when it is killed', async () => {
  const gate = deferred()
  const read = { text: 'Looking.', calls: [{ name: 'glob', arguments: { pattern: '*' } }] }
  const replies = [gate.promise.then(() => read), silence, { text: 'Carried on.' }]
  const { dir, env, model, serve } = await workspace(() => replies.shift())
  const { page, chat, box, send, see } = await openPage((await serve()).url)
  const run = dir.start(['--profile', 'headless', 'A long job'], { env })

  await page.getByRole('link', { name: /A long job/ }).click()
  await see(`Process ${run.child.pid} is writing`)
  expect(await box.count()).toBe(0)
  gate.resolve()
  await see('Looking.', chat)
  await eventually(() => replies.length).toBe(1)
  run.child.kill('SIGKILL')
  await see('ended before it finished')
  await send('Go on')
  await see('Carried on.')
  expect(model.violations()).toEqual([])
})

it('searches, forks, exports and deletes', async () => {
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
  await eventually(() => links.allTextContents()).toEqual([expect.stringMatching(/^Other.*Pears\.$/)])
  await page.getByRole('searchbox').press('Escape')

  await page.getByLabel('Edit this message in a fork').last().click()
  await see('Forked here')
  expect([await chat.locator('.reply').allTextContents(), await box.inputValue()]).toEqual([['Plums.'], 'Another'])
  await eventually(() => links.count()).toBe(3)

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
  await eventually(() => links.count()).toBe(2)
})

it('says what is wrong: a damaged log, a missing session, no token', async () => {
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

it('says where a fork works whose folder is gone, and tells apart forks and folders of one name', async () => {
  const { dir, env, serve } = await workspace(() => ({ text: 'Done.' }))
  for (const cwd of ['a/app', 'b/app']) {
    mkdirSync(join(dir.cwd, cwd), { recursive: true })
    await dir.dsh(['Same task'], { env, cwd })
  }
  rmSync(join(dir.cwd, 'a'), { recursive: true })
  const { page, see, press, shownId } = await openPage((await serve()).url)
  const links = page.locator('.session-list > a')
  await links.filter({ hasText: 'a/app' }).click()
  await see('no longer exists')
  await press('Session actions')
  await press('Fork')
  await see(`was gone, so this fork works in ${dir.cwd}.`)
  await eventually(() => links.locator('small').allTextContents()).toEqual([
    expect.stringContaining(`fork ${shownId().slice(8, 16)} · work`),
    expect.stringMatching(/ · b\/app$/),
    expect.stringMatching(/ · a\/app$/),
  ])
})

it('renames a session, finds it by title and id but not by a plugin’s context, and names it before deleting', async () => {
  const { page, send, see, press, shownId, lastRequest, dir } = await openDsh([{ text: 'Done.' }], {
    'AGENTS.md': 'Mind the wombats.',
  })
  await send('A dull first line')
  await see('Done.')
  rmSync(join(dir.cwd, 'AGENTS.md'))
  await press('Session actions')
  await press('Rename…')
  await page.keyboard.type('Release notes')
  await page.keyboard.press('Enter')
  await page.getByRole('heading', { name: 'Release notes' }).waitFor()

  const search = page.getByRole('searchbox')
  expect(lastRequest()).toContain('wombats')
  for (const query of ['release notes', shownId().slice(8, 16)]) {
    await search.fill('wombats')
    await see('No session holds “wombats”')
    await search.fill(query)
    await page.getByRole('link', { name: /^Release notes/ }).waitFor()
  }
  await press('Session actions')
  await press('Delete…')
  expect(await page.getByRole('dialog').textContent()).toContain(`Release notes${shownId()}`)
})

it('titles a session that begins with /goal by its objective', async () => {
  const { page, send } = await openDsh([silence])
  await send('/goal Make the tests pass')
  await page.getByRole('heading', { name: 'Make the tests pass' }).waitFor()
  await page.getByRole('link', { name: /^Make the tests pass/ }).waitFor()
})

it('takes the Live badge off a search result when the run ends', async () => {
  const end = deferred()
  const { page, dir, env } = await openDsh([end.promise])
  const run = dir.start(['A job elsewhere'], { env })
  const link = page.getByRole('link', { name: /A job elsewhere/ })
  await link.waitFor()
  await page.getByRole('searchbox').fill('elsewhere')
  await link.locator('.excerpt').waitFor()
  await link.getByText('Live').waitFor()
  end.resolve({ text: 'Done.' })
  await run.done
  await link.getByText('Live').waitFor({ state: 'detached' })
})

it('deletes a session that cannot be read', async () => {
  const { page, see, press, api, idle, ctx } = await openWeb({ model: [say('ok')] })
  const { id } = await api('sessions', { text: 'Ruined' })
  const { header } = await idle(id)
  await api(`sessions/${id}/release`, {})
  writeFileSync(ctx.sessionPersistence.locate(header).path, 'not a log\n')
  await page.getByRole('link', { name: /Unreadable/ }).click()
  await press('Delete…')
  await see(id, page.getByRole('dialog'))
  await press('Delete')
  await see('No sessions yet.')
})

it('titles a subagent by its task, and links it both ways with the call that started it', async () => {
  const tasks = ['Count the pears', `Count the plums ${'and other things '.repeat(12)}`]
  const calls = tasks.map((prompt) => ({ name: 'subagent', arguments: { description: 'Count', prompt } }))
  const script = [{ calls }, ...Array.from({ length: 8 }, () => ({ text: 'Counted.' }))]
  const { page, chat, send, see, focused } = await openDsh(script, {}, { viewport: { width: 1280, height: 720 } })
  await send(`Delegate ${'a very long title '.repeat(20)}`)
  await chat.locator('.turn-end').waitFor()
  const rows = await chat.locator('.call').evaluateAll((all) => all.map(({ id }) => id))
  await chat.getByRole('link', { name: /^Subagent: Count the plums/ }).click()
  await see('This is a subagent’s session')
  expect(await page.locator('h1').textContent()).toMatch(/^Count the plums/)

  const back = page.locator('.origin a')
  expect((await back.boundingBox()).width).toBeGreaterThan(200)
  await back.click()
  await page.locator(`#${rows[1]} > button[aria-expanded=true]`).waitFor()
  await eventually(focused).toContain('subagent')
})
