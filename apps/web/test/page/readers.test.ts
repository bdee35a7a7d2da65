import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import axe from 'axe-core'
import { expect } from 'vitest'
import { deferred } from '../../../../test/app.ts'
import { CHINESE } from '../../page/zh.ts'
import { it } from '../browser.ts'
import { ask, bash, call, openDsh } from './servers.ts'

const ROOT = join(import.meta.dirname, '../../../..')
const RICH_TEXT =
  '## Result\n\n| a | b |\n|--|--|\n| 1 | 2 |\n\n```js\nconst a = "b" // c\n```\n\nSee [the docs](https://example.com) for more.'

it('has Chinese for every text, with the same values', () => {
  const texts = ['apps/web/page', 'packages/session-view/src'].flatMap((dir) =>
    readdirSync(join(ROOT, dir), { recursive: true })
      .filter((name) => /\.tsx?$/.test(name))
      .flatMap((name) => [...readFileSync(join(ROOT, dir, name), 'utf8').matchAll(/\btx?\(\s*(['"])(.+?)\1\s*[,)]/g)])
      .map((match) => match[2]),
  )
  const valuesOf = (text) => [...new Set(text.match(/(?<=\{)\w+/g))].sort()
  expect(texts.length).toBeGreaterThan(200)
  expect(texts.filter((text) => !Object.hasOwn(CHINESE, text))).toEqual([])
  expect(Object.keys(CHINESE).filter((text) => `${valuesOf(text)}` !== `${valuesOf(CHINESE[text])}`)).toEqual([])
})

it('is in Chinese for a browser that prefers it', async () => {
  const { page, box, send, see, press } = await openDsh(
    [bash('git version'), { text: '好了。' }],
    {},
    { locale: 'zh-CN' },
  )
  await box.fill('/')
  const descriptions = page.getByRole('option').locator('.truncate')
  await descriptions.first().waitFor()
  expect((await descriptions.allTextContents()).filter((text) => !/\p{Script=Han}/u.test(text))).toEqual([])

  await send('你好')
  const choices = page.locator('.prompt button')
  await choices.first().waitFor()
  expect((await choices.allTextContents()).join(' ')).not.toMatch(/allow|refuse|session|project|command/i)
  await see('规则 2 要求先询问')
  await press('允许一次')
  await see('好了。')
  await page.getByRole('link', { name: CHINESE.Inspector }).click()
  await see(CHINESE['What changed'])
  expect(await page.locator('html').getAttribute('lang')).toBe('zh-CN')
})

it('passes axe in each view, in both themes', { timeout: 180_000 }, async () => {
  const firstReply = deferred()
  const script = [
    firstReply.promise,
    { reasoning: 'Thinking it over', ...call('write', { file_path: 'axe.js', content: 'const a = "b" // c\n' }) },
    bash(String.raw`for n in 1 2 3 4 5 6; do printf "\033[3%smcolour\033[0m\n" $n; done; exit 1`),
    call('terminal_open', { command: 'echo Ready; cat' }),
    call('run_code', {
      code: 'for (let n = 0; n < 6; n++) await tools.read({ file_path: "none" }).catch(() => {})',
      description: 'Read',
    }),
    bash('git version'),
    ask('Which?'),
    { text: RICH_TEXT },
  ]
  const { page, box, chat, send, see, press, visit, button } = await openDsh(script)
  const found = []
  await page.evaluate(axe.source)
  const check = async (view) => {
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme })
      const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }))
      for (const { id, nodes } of violations) {
        found.push(
          ...nodes.map(({ html, failureSummary }) => `${view}, ${colorScheme}: ${id}: ${html} ${failureSummary}`),
        )
      }
    }
  }
  await box.fill('/')
  await page.getByRole('listbox').waitFor()
  await check('commands')
  await send('Go')
  await page.locator('.activity.running').waitFor()
  await check('working')
  firstReply.resolve(call('todo_write', { todos: [{ content: 'Check it', status: 'in_progress' }] }))
  await button('Allow once').waitFor()
  await press(/^terminal-/)
  await see('Ready', page.locator('.job-screen'))
  await check('approval and terminal')
  await press('Allow once')
  await button('Skip').waitFor()
  await check('question')
  await press('Skip')
  await chat.locator('.turn-end').waitFor()
  await press(/exit 1/)
  await press('Session actions')
  await check('chat and menu')
  await page.keyboard.press('Escape')
  await press(/^Permission/)
  await check('dialog')
  await page.keyboard.press('Escape')
  await visit('Changes')
  await page.locator('.diff').waitFor()
  await check('changes')
  await visit('Inspector')
  await see('messages added')
  await check('step')
  await page.getByRole('treeitem', { name: 'git version' }).click()
  await see('Decisions')
  await check('call')
  await visit('Plugins')
  await page.getByRole('table').waitFor()
  await check('plugins')
  expect(found).toEqual([])
})
