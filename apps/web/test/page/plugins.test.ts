import { expect } from 'vitest'
import { eventually, it, openPage } from '../browser.ts'
import { workspace } from './servers.ts'

const patchOf = (...rows) => JSON.stringify([{ insert: rows }])
const local = (id) => ({ id, name: `./${id}.mjs` })

it('shows a failed MCP server, inner plugin, reload and new row as such', async () => {
  const config = { serverName: 'gone', command: 'no-such-program' }
  const rows = [{ id: 'mcp-gone', name: '@deepseek-ai/dsh-mcp-client', config }, local('outer'), local('edited')]
  const { dir, serve } = await workspace([], {
    'dev.yml': patchOf(...rows),
    'outer.mjs': `export const apply = (ctx) => void ctx.plugin({ name: 'inner', apply() { throw new Error('Inner fault') } })`,
    'edited.mjs': 'export const apply = () => {}',
    'added.mjs': `export const apply = () => { throw new Error('New fault') }`,
  })
  const { page, visit } = await openPage((await serve(['--patch', 'dev.yml', '--watch'])).url)
  const row = (id) => eventually(() => page.getByRole('row', { name: new RegExp(`^${id} `) }).textContent())
  await visit('Plugins')
  await row('mcp-gone').toMatch(/failed.*no-such-program/)
  await row('outer').toMatch(/partly working.*Inner fault/)
  await row('edited').toMatch(/active/)
  dir.write({ 'edited.mjs': `throw new Error('Reload fault')` })
  await row('edited').toMatch(/partly working.*Reload fault/s)
  dir.write({ 'edited.mjs': 'export const apply = () => {}', 'dev.yml': patchOf(...rows, local('added')) })
  await row('added').toMatch(/failed.*New fault/s)
})

it('opens although a row failed at boot, says why, and works once a person agrees', async () => {
  const files = { 'dev.yml': patchOf(local('broken')), 'broken.mjs': `throw new Error('Boot fault')` }
  const { serve, model } = await workspace([{ text: 'Working anyway.' }], files)
  const { page, box, send, see, press, visit } = await openPage((await serve(['--patch', 'dev.yml'])).url)
  await send('Hello')
  await see('Mend them and start again')
  await page.getByRole('link', { name: 'See why' }).click()
  await see('Boot fault')
  expect(model.requests).toEqual([])
  await press('Go on without them')
  await page.getByRole('alert').waitFor({ state: 'detached' })
  await visit('Chat')
  await box.press('Enter')
  await see('Working anyway.')
})
