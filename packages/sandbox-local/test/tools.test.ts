// The sandbox as the model meets it, through the stock tools.
import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { expect, it, onTestFinished } from 'vitest'
import { available } from '../../bash-sandbox/test/support.ts'
import { start } from '../../tool-fs/test/support.ts'

it.runIf(await available('bubblewrap'))('the shell and the file tools share one /tmp', async () => {
  const [made, left] = [`/tmp/keel-test-${randomUUID()}`, `/tmp/keel-test-${randomUUID()}`]
  writeFileSync(left, 'from the user\n')
  onTestFinished(() => rmSync(left))
  const app = await start()
  await app.bash(`echo kept > ${made}`)
  expect((await app.ask('read', { file_path: made })).text).toContain('kept')
  expect((await app.ask('read', { file_path: left })).text).toContain('from the user')
  await app.ask('edit', { file_path: left, old_string: 'user', new_string: 'tool' })
  expect((await app.bash(`cat ${made} ${left}`)).text).toBe('kept\nfrom the tool\n')
  expect([existsSync(made), readFileSync(left, 'utf8')]).toEqual([false, 'from the user\n'])
})

it.runIf(await available('landlock'))('a limit that cannot hold is one question, and the answer lasts', async () => {
  const app = await start({ files: { '.git/HEAD': '', '.git/config': '' }, sandbox: { backend: 'landlock' } })
  const asked: string[] = []
  app.ctx.on('approval/prompt', (request) => {
    asked.push(`${request.title} ${request.reason}`)
    return asked.length === 1 ? request.refuse('not yet') : request.allow('always')
  })
  expect((await app.bash('touch ran')).code).toBe('SANDBOX_UNAVAILABLE')
  expect(existsSync(app.path('ran'))).toBe(false)
  for (const word of ['one', 'two']) expect((await app.bash(`echo ${word}`)).text).toBe(`${word}\n`)
  const { text } = await app.bash(`touch /tmp/keel-test-${randomUUID()}`)
  expect([text.includes('Use $TMPDIR'), text.includes('add_dir')]).toEqual([true, false])
  expect(asked).toEqual(Array(2).fill(expect.stringMatching(/protected-paths.*apt-get install bubblewrap/)))
})
