import { expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'
import { toolPlugin, withModel } from './boot-support.ts'

/** A tool `edit` that makes one change a call, so that each falls inside a step. */
function editor(edits: [file: string, text: string][]): string {
  const code = `const [file, text] = edits.shift(); (await import('node:fs')).writeFileSync(file, text); return '+'`
  return `const edits = ${JSON.stringify(edits)}\n${toolPlugin('change', code)}`
}

const PATCH = '- insert:\n  - { id: mine, name: ./plugin.ts }\n  - { id: editor, name: ./editor.mjs }\n'

it('reloads an edit before the next step, and keeps the old plugin through broken ones', async () => {
  const plugin = `import { word } from './word.ts'\n${toolPlugin('say', 'return word')}`
  const box = withModel({
    'plugin.ts': plugin,
    'word.ts': "export const word = 'old'",
    'patch.yml': PATCH,
    'editor.mjs': editor([
      ['word.ts', "export const word = 'new'"],
      ['word.ts', 'export const word = = 1'],
      ['plugin.ts', "export function apply() { throw new Error('boom') }"],
      ['plugin.ts', toolPlugin('say', "return 'mended'", 'Mended')],
    ]),
  })
  const env = { CALLS: 'say,change,say,change,say,change,say,change,say', OFFERED: 'say' }
  const { code, stdout, stderr } = await box.dsh([...box.args, '--watch', 'go'], { env })
  expect(stdout).toBe(`${'offered A tool\n'.repeat(8)}${'offered Mended\n'.repeat(2)}old + new + new + new + mended\n`)
  expect(stderr).toMatch(
    /^dsh: Reloaded mine\.\n.*word\.ts:1.*\n.*not applied.*\n.*boom\n.*not applied.*\ndsh: Reloaded mine\.\n$/,
  )
  expect(code).toBe(0)
})

it('refuses a change that would restart the loop, and finishes the task', async () => {
  const box = withModel({
    'plugin.ts': toolPlugin('say', "return 'still'"),
    'patch.yml': PATCH,
    'editor.mjs': editor([['patch.yml', `${PATCH}- { id: system-prompt, config: { persona: x } }`]]),
  })
  const { stdout, stderr } = await box.dsh([...box.args, '--watch', 'go'], { env: { CALLS: 'change,say' } })
  expect(stderr).toContain('Row "system-prompt" cannot change under a live session')
  expect(stdout).toBe('+ still\n')
})

it('follows a wiring and a CommonJS plugin while idle', async () => {
  const plugin = (word: string): string =>
    `exports.apply = (ctx, { n }) => { ctx.keelLaunch.ready().then(() => console.log('${word}', n)); return () => console.log('down') }`
  const box = scratch({ 'p.cjs': plugin('up'), 'cordis.yml': '- { name: ./p.cjs, config: { n: 1 } }' })
  const run = box.start(['--config', 'cordis.yml', '--watch'])
  await run.waitFor('up 1')
  box.write({ 'cordis.yml': '- { name: ./p.cjs, config: { n: 2 } }' })
  await run.waitFor('Reloaded')
  box.write({ 'p.cjs': plugin('edited') })
  await run.waitFor('edited 2')
  run.child.kill('SIGINT')
  expect(await run.done).toMatchObject({ code: 130, stdout: 'up 1\ndown\nup 2\ndown\nedited 2\ndown\n' })
})
