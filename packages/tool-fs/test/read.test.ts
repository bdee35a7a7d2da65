import { execFileSync } from 'node:child_process'
import { appendFile } from 'node:fs/promises'
import { describe, expect, it } from 'vitest'
import { start } from './support.ts'

describe('read', () => {
  it('numbers the lines, and pages through them', async () => {
    const app = await start({ files: { 'a.txt': '\ufeffone\r\ntwo\nthree\n', empty: '' } })
    const page = (path: string, content: string): string =>
      `<path>${app.cwd}/${path}</path>\n<type>file</type>\n<content>\n${content}\n</content>`

    expect((await app.ask('read', { file_path: 'a.txt' })).text).toBe(
      page('a.txt', '1: one\n2: two\n3: three\n\n(End of file - total 3 lines)'),
    )
    expect((await app.ask('read', { file_path: 'a.txt', offset: 2, limit: 1 })).text).toBe(
      page('a.txt', '2: two\n\n(Showing lines 2-2 of 3. Use offset=3 to continue.)'),
    )
    expect(app.lastView()).toMatchObject({ card: 'read', lines: [{ number: 2, text: 'two' }], totalLines: 3 })
    expect((await app.ask('read', { file_path: 'empty' })).text).toBe(page('empty', '(End of file - total 0 lines)'))
  })

  it('stops at 2000 lines or 50 KiB, whichever comes first', async () => {
    const app = await start({ files: { short: 'x\n'.repeat(3000), wide: `${'中'.repeat(1000)}\n`.repeat(100) } })
    expect((await app.ask('read', { file_path: 'short', limit: 9999 })).text).toContain('lines 1-2000 of 3000')
    expect((await app.ask('read', { file_path: 'wide' })).text).toContain('lines 1-17 of 100. Use offset=18')
  })

  it('cuts a long line between code points', async () => {
    const app = await start({ files: { emoji: `a${'😀'.repeat(3000)}` } })
    const { text } = await app.ask('read', { file_path: 'emoji' })
    expect(text).toContain(`\n1: a${'😀'.repeat(999)}... (line truncated to 2000 chars)\n`)
  })

  it('reads past a line that is larger than any file it would load whole', async () => {
    const app = await start({ files: { huge: Buffer.alloc(65 * 1024 * 1024, 'x') } })
    await appendFile(app.path('huge'), '\nend\n')
    expect((await app.ask('read', { file_path: 'huge' })).text).toContain('2000 chars)\n2: end\n')
    expect((await app.ask('edit', { file_path: 'huge', old_string: 'end', new_string: '' })).code).toBe('FS_TOO_LARGE')
  })

  it.each([
    [{ file_path: 'missing' }, 'FS_NOT_FOUND', 'does not exist'],
    [{ file_path: 'a/below' }, 'FS_NOT_FOUND', 'does not exist'],
    [{ file_path: '.' }, 'FS_NOT_REGULAR_FILE', 'a folder'],
    [{ file_path: 'fifo' }, 'FS_NOT_REGULAR_FILE', 'a pipe'],
    [{ file_path: 'binary' }, 'FS_NOT_TEXT', 'binary'],
    [{ file_path: 'loop' }, 'FS_IO_ERROR', 'links'],
    [{ file_path: 'a', offset: 2 }, 'FS_NOT_FOUND', 'which has 1 line'],
    [{ file_path: 'a', offset: 0 }, 'INVALID_ARGS', 'offset'],
    [{ file_path: 'a', limit: 1.5 }, 'INVALID_ARGS', 'limit'],
    [{ file_path: ' ' }, 'INVALID_ARGS', 'empty'],
    [{ file_path: 'a\0b' }, 'INVALID_ARGS', 'NUL'],
  ])('explains why it cannot read %j', async (args, code, words) => {
    const app = await start({ files: { a: 'a\n', binary: Uint8Array.of(1, 0, 2) } })
    execFileSync('sh', ['-c', 'mkfifo fifo && ln -s loop loop'], { cwd: app.cwd })
    expect(await app.ask('read', args)).toMatchObject({ code, text: expect.stringContaining(words) })
  })
})
