import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import axe from 'axe-core'
import { expect } from 'vitest'
import { shellModel } from '../../../../packages/batch/test/shell-model.ts'
import { jsonl, resultsIn } from '../../../../packages/batch/test/support.ts'
import { eventually, it, openPage } from '../browser.ts'
import { workspace } from './servers.ts'

const MARKUP = '<b>a/b</b> & #1'
const pricesOf = (output) => JSON.stringify([{ id: 'budget', config: { prices: { m: { input: 0, output } } } }])

it('lists batches, shows a result, and compares two task by task', { timeout: 120_000 }, async () => {
  const same = { id: 'same', cwd: 'app', task: 'Say done' }
  const { dir, env, serve } = await workspace(shellModel, {
    'app/readme': '',
    'cheap.yml': pricesOf(10_000),
    'dear.yml': pricesOf(20_000),
    'old.jsonl': jsonl(
      same,
      { ...same, id: MARKUP, task: '$ echo "<i>new</i>" > 说明.txt', check: 'echo not yet; exit 4' },
      { ...same, id: 'dropped' },
    ),
    'new.jsonl': jsonl(same, { ...same, id: MARKUP }),
  })
  const run = (file, prices) => dir.dsh(['batch', file, '--model', 'm', '--patch', prices], { env })
  await run('old.jsonl', 'cheap.yml')
  await run('new.jsonl', 'dear.yml')
  const { url, api } = await serve()
  const { page, see, press, shownId } = await openPage(url)
  const rowsOf = (name) =>
    eventually(async () => {
      const rows = await page.getByRole('table', { name, exact: true }).locator('tbody tr').allInnerTexts()
      return rows.map((row) => row.replace(/\s+/g, ' ').trim())
    })
  const like = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern))

  await page.getByRole('link', { name: 'Batches 2' }).click()
  await rowsOf('Batches').toEqual(
    like(/^new-results \S+\/m, dear.yml .* 2 \/ 2 \$/, /^old-results \S+\/m, cheap.yml .* 2 \/ 3 \$/),
  )
  await page.getByRole('link', { name: 'old-results', exact: true }).click()
  await rowsOf('Tasks').toEqual(like(`^${MARKUP} check failed`, /^dropped passed \$/, /^same passed \$/))

  await page.getByLabel('Compare with').selectOption({ label: 'new-results' })
  await see('Tasks in both: 2. Passed only in old-results: 0. Passed only in new-results: 1.')
  await rowsOf('Totals of the tasks in both').toEqual(like(/^old-results .* 1 \/ 2 /, /^new-results .* 2 \/ 2 /))
  await rowsOf('Tasks').toEqual(
    like(`^${MARKUP} check failed .* passed`, /^same passed .* passed \$[\d.]+ \+100% /, /^dropped .* no result$/),
  )
  const comparison = page.url()
  await page.reload()
  await press(MARKUP)
  const detail = page.getByRole('group', { name: `old-results: ${MARKUP}` })
  for (const text of ['The check exited with 4.', 'not yet', '<i>new</i>']) await see(text, detail)
  expect(await detail.locator('figcaption span').first().textContent()).toBe('说明.txt')
  await page.evaluate(axe.source)
  expect((await page.evaluate(() => window.axe.run())).violations).toEqual([])
  const { sessionId, diff } = resultsIn(dir, 'old-results').find(({ id }) => id === MARKUP)
  await detail.getByRole('link', { name: 'Open the session' }).click()
  await eventually(shownId).toBe(sessionId)

  const chinese = await openPage(url.replace(/#.*|$/, new URL(comparison).hash), { locale: 'zh-CN' })
  await chinese.see('仅在 new-results 中通过的有 1 个')

  // An output folder often lies in a workspace, where an agent can put a link in a diff's place.
  const [, { id }] = await api('batches')
  rmSync(join(dir.cwd, 'old-results', diff))
  symlinkSync(join(dir.cwd, 'cheap.yml'), join(dir.cwd, 'old-results', diff))
  expect(Object.keys(await api(`batches/${id}/task?id=${encodeURIComponent(MARKUP)}`))).toEqual(['result'])
  rmSync(join(dir.cwd, 'new-results'), { recursive: true })
  await chinese.see('没有这个批次')
})
