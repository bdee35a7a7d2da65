// Files and names as people and their editors save them.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { encodeText, newProcessTag } from '@dsh-keel/dsh-common'
import { expect, it } from 'vitest'
import { cleanUpInterruptedChanges } from '../src/interrupted.ts'
import { start } from './support.ts'

it('reads and edits a C file with one Latin-1 letter, and names a character that it cannot hold', async () => {
  const app = await start()
  const source = (value) => Buffer.from(`/* café */\nint main(void) { return ${value}; }\n`, 'latin1')
  writeFileSync(app.path('a.c'), source(0))
  expect((await app.ask('read', { file_path: 'a.c' })).text).toMatch(/1: \/\* café[^]*which is a guess/)
  await app.ask('edit', { file_path: 'a.c', old_string: 'return 0', new_string: 'return 1' })
  const refused = await app.ask('edit', { file_path: 'a.c', old_string: 'café', new_string: 'a → b' })
  expect(refused).toEqual({ code: 'FS_NOT_TEXT', text: expect.stringContaining('cannot hold "→" (U+2192)') })
  expect(readFileSync(app.path('a.c'))).toEqual(source(1))
  await app.ask('edit', { file_path: 'a.c', old_string: 'café', new_string: 'café à la crème' })
  expect(readFileSync(app.path('a.c'), 'latin1')).toContain('/* café à la crème */')
})

it('reads a long file whose first byte outside UTF-8 comes late', async () => {
  const app = await start()
  writeFileSync(app.path('a.c'), Buffer.from(`${'int x;\n'.repeat(50_000)}/* café */\n`, 'latin1'))
  const { text } = await app.ask('read', { file_path: 'a.c', offset: '50000', limit: '2' })
  expect(text).toContain('50000: int x;\n50001: /* café */\n\n(End of file - total 50001 lines)')
})

it.each(['UTF-8', 'UTF-16LE'])('keeps the mark and CRLF of a %s script that is written anew', async (encoding) => {
  const app = await start()
  writeFileSync(app.path('a.ps1'), encodeText('\ufeffecho é\r\n', encoding))
  expect((await app.ask('read', { file_path: 'a.ps1' })).text).toContain('1: echo é\n')
  await app.ask('write', { file_path: 'a.ps1', content: 'echo é\necho 2\n' })
  expect(readFileSync(app.path('a.ps1'))).toEqual(encodeText('\ufeffecho é\r\necho 2\r\n', encoding))
})

it('adds no letter to a file whose encoding is a guess, unless the file has it', async () => {
  const app = await start()
  writeFileSync(app.path('a.c'), encodeText('// όνομα\nint x;', 'Windows-1253'))
  await app.ask('read', { file_path: 'a.c' })
  const edit = (new_string) => app.ask('edit', { file_path: 'a.c', old_string: 'int x', new_string })
  expect((await edit('int é')).text).toMatch(/a\.c" .*"é" \(U\+00E9\)\. Nothing was changed/)
  await edit('int y')
  expect(readFileSync(app.path('a.c'))).toEqual(encodeText('// όνομα\nint y;', 'Windows-1253'))
})

it('searches files in other encodings, and names those that it is unsure of', async () => {
  const app = await start({ files: { 'b.txt': '运行测试\n' } })
  writeFileSync(app.path('a.md'), encodeText('# 规则\r\n请使用中文回答，提交前运行测试。\r\n', 'GBK'))
  writeFileSync(app.path('c.c'), Buffer.from('int x;\n/* café noir */', 'latin1'))
  const grep = async (pattern) => (await app.ask('grep', { pattern })).text
  expect(await grep('运行测试')).toMatch(
    /^Found 2 matches\n\na.md\nLine 2: 请使用中文回答，提交前运行测试。\n\nb.txt\nLine 1: 运行测试\n\n.*uncertain encoding: c.c\)$/,
  )
  for (const pattern of ['noir', 'caf. noir'])
    expect(await grep(pattern)).toBe('Found 1 match\n\nc.c\nLine 2: /* café noir */')
})

it('reads, searches, edits and writes a file whose lines end in CR', async () => {
  const app = await start({ files: { 'a.csv': 'one\rtwo\rthree\r', log: '1%\r2%\ndone\n' } })
  expect((await app.ask('read', { file_path: 'a.csv' })).text).toContain('1: one\n2: two\n3: three\n\n')
  expect((await app.ask('read', { file_path: 'log' })).text).toContain('2: done')
  expect((await app.ask('grep', { pattern: '^two$' })).text).toBe('Found 1 match\n\na.csv\nLine 2: two')
  await app.ask('edit', { file_path: 'a.csv', old_string: 'one\ntwo', new_string: 'one\n1.5\ntwo' })
  expect(await app.read('a.csv')).toBe('one\r1.5\rtwo\rthree\r')
  await app.ask('write', { file_path: 'a.csv', content: 'a\nb\n' })
  expect(await app.read('a.csv')).toBe('a\rb\r')
})

it('finds the one name that looks the same, before guards judge the call', async () => {
  const [composed, decomposed] = ['caf\u00e9', 'cafe\u0301']
  const app = await start({
    files: {
      [`${decomposed}/1\u202fPM.txt`]: 'found',
      [`both/${composed}`]: 'composed',
      [`both/${decomposed}`]: 'decomposed',
      secret: 'kept',
    },
  })
  const read = async (file_path) => (await app.ask('read', { file_path })).text
  expect(await read(`${composed}/1 PM.txt`)).toContain('1: found')
  expect(await read(`both/${composed}`)).toContain('1: composed')
  expect(await read(`both/${decomposed}`)).toContain('1: decomposed')
  expect(await read(`both/${composed}\u200b`)).toContain('several names look like it')
  await app.ask('write', { file_path: `${composed}/new.txt`, content: '' })
  expect(readdirSync(app.path(decomposed))).toContain('new.txt')

  app.ctx.tools.guard((exec) => (exec.arguments.file_path === 'secret' ? 'not that one' : undefined))
  expect(await read('sec\u200bret')).toBe('Error: not that one')
})

it('deletes the temporary file of a write whose process was killed, and not that of a live one', async () => {
  const app = await start()
  await app.ask('write', { file_path: 'src/a.txt', content: '' })
  const [dead, live] = [newProcessTag().replace(/^\d+/, `${2 ** 30}`), newProcessTag()]
  const drafts = [dead, live].map((tag) => app.path(`src/.dsh-${tag}.tmp`))
  for (const draft of drafts) writeFileSync(draft, 'half')
  await cleanUpInterruptedChanges(app.ctx, app.agent)
  expect(drafts.map((draft) => existsSync(draft))).toEqual([false, true])
})
