import { chmod, lstat, readdir, readFile, rm, symlink, writeFile } from 'node:fs/promises'
import { describe, expect, it } from 'vitest'
import { start } from './support.ts'

const edit = (old_string: string, new_string: string, more: object = {}): object => ({
  file_path: 'f',
  old_string,
  new_string,
  ...more,
})

describe('edit', () => {
  it.each([
    ['keeps a byte order mark', '\ufeffa\nb\n', edit('a', 'x'), '\ufeffx\nb\n'],
    ['keeps the endings of other lines', 'a\r\nb\nc', edit('c', 'x'), 'a\r\nb\nx'],
    ['matches LF against CRLF, and inserts CRLF', 'a\r\nb\r\n', edit('a\nb', 'x\ny\nz'), 'x\r\ny\r\nz\r\n'],
    ['writes replacement patterns literally', 'a', edit('a', "$& $$ $1 $'"), "$& $$ $1 $'"],
    ['replaces every match on request', 'a-a', edit('a', 'aa', { replace_all: true }), 'aa-aa'],
  ])('%s', async (_name, before, args, after) => {
    const app = await start({ files: { f: before } })
    await app.ask('read', { file_path: 'f' })
    expect((await app.ask('edit', args)).code).toBeUndefined()
    expect(await app.read('f')).toBe(after)
  })

  it.each([
    ['curly quotes', 'x\nsay “hi”', edit('say "hi"', 'y'), 'FS_EDIT_NOT_FOUND', 'line 2 differs'],
    ['a no-break space', 'a\u00a0b', edit('a b', 'y'), 'FS_EDIT_NOT_FOUND', 'line 1 differs'],
    ['text that is not there', 'a', edit('b', 'y'), 'FS_EDIT_NOT_FOUND', 'Read the file again'],
    ['two matches', 'a\nb\na', edit('a', 'y'), 'FS_AMBIGUOUS_EDIT', 'lines 1, 3'],
    ['an empty old_string', 'a', edit('', 'y'), 'INVALID_ARGS', 'use write'],
    ['no change', 'a', edit('a', 'a'), 'INVALID_ARGS', 'the same'],
  ])('refuses %s', async (_name, before, args, code, words) => {
    const app = await start({ files: { f: before } })
    await app.ask('read', { file_path: 'f' })
    expect(await app.ask('edit', args)).toMatchObject({ code, text: expect.stringContaining(words) })
    expect(await app.read('f')).toBe(before)
  })

  it.each([
    ['GBK', Buffer.from('7ad6d0cec4', 'hex')],
    ['Latin-1', Buffer.from('z caf\xe9', 'latin1')],
  ])('leaves %s bytes alone outside the match', async (_name, bytes) => {
    const app = await start({ files: { f: bytes }, toolFs: { requireRead: false } })
    await app.ask('edit', edit('z', 'x'))
    expect(await readFile(app.path('f'))).toEqual(Buffer.concat([Buffer.from('x'), bytes.subarray(1)]))
  })

  it('keeps the mode of an executable, and the link to it', async () => {
    const app = await start({ files: { 'run.sh': 'echo a' } })
    await chmod(app.path('run.sh'), 0o775)
    await symlink('run.sh', app.path('f'))
    await app.ask('read', { file_path: 'run.sh' })
    await app.ask('edit', edit('a', 'b'))

    expect(await app.read('run.sh')).toBe('echo b')
    expect((await lstat(app.path('run.sh'))).mode & 0o777).toBe(0o775)
    expect((await lstat(app.path('f'))).isSymbolicLink()).toBe(true)
    expect(await readdir(app.cwd)).toEqual(['f', 'run.sh'])
  })

  it('logs the changed regions for display, within a bound', async () => {
    const lines = Array.from({ length: 20_000 }, (_, i) => `<${i + 1}>`)
    const app = await start({ files: { f: lines.join('\n') } })
    await app.ask('read', { file_path: 'f', limit: 1 })
    await app.ask('edit', edit('<10>', 'ten'))
    const oldText = lines.slice(6, 13).join('\n')
    const diffs = [{ path: 'f', line: 7, oldText, newText: oldText.replace('<10>', 'ten') }]
    expect(app.lastView()).toEqual({ card: 'diff', diffs })

    await app.ask('edit', edit('<', '[', { replace_all: true }))
    const { meta } = app.events('tool/result').at(-1)!.data
    expect(meta).toMatchObject({ truncated: true })
    expect(JSON.stringify(meta).length).toBeLessThan(25_000)
  })
})

describe('write', () => {
  it('creates a file with its folders, then updates it', async () => {
    const app = await start()
    const file_path = '新 folder/sub/f'
    expect((await app.ask('write', { file_path, content: 'one' })).text).toBe(
      `<path>${app.path(file_path)}</path>\n<type>file</type>\n<content>\nCreated file\n</content>`,
    )
    expect(app.lastView()).toEqual({ card: 'diff', diffs: [{ path: file_path, oldText: null, newText: 'one' }] })
    expect((await app.ask('write', { file_path, content: 'two' })).text).toContain('\nUpdated file\n')
    expect(await app.read(file_path)).toBe('two')
  })

  it('refuses a folder, and a path below a file', async () => {
    const app = await start({ files: { 'dir/f': '' } })
    expect((await app.ask('write', { file_path: 'dir', content: '' })).code).toBe('FS_NOT_REGULAR_FILE')
    expect((await app.ask('write', { file_path: 'dir/f/x/y', content: '' })).code).toBe('FS_NOT_DIRECTORY')
  })
})

describe('read before change', () => {
  const changes = [
    ['edit', edit('old', 'new')],
    ['write', { file_path: 'f', content: 'new' }],
  ] as const

  it.each(changes)('%s refuses an unread file, then a stale one', async (tool, args) => {
    const app = await start({ files: { f: 'old' } })
    expect((await app.ask(tool, args)).code).toBe('FS_NOT_OBSERVED')
    await app.ask('read', { file_path: 'f' })
    await writeFile(app.path('f'), 'old, and more')
    expect((await app.ask(tool, args)).code).toBe('FS_STALE_VERSION')
    expect(await app.read('f')).toBe('old, and more')
    await app.ask('read', { file_path: 'f' })
    expect((await app.ask(tool, args)).code).toBeUndefined()
  })

  it('lets a deleted file be written once it has been seen to be gone', async () => {
    const app = await start({ files: { f: 'old' } })
    await app.ask('read', { file_path: 'f' })
    await rm(app.path('f'))
    expect((await app.ask(...changes[1])).code).toBe('FS_STALE_VERSION')
    await app.ask('read', { file_path: 'f' })
    expect((await app.ask(...changes[0])).code).toBe('FS_NOT_FOUND')
    expect((await app.ask(...changes[1])).code).toBeUndefined()
  })

  it("does not count another agent's read", async () => {
    const app = await start({ files: { f: 'old' } })
    await app.ask('read', { file_path: 'f' })
    const { agent } = await app.ctx.agents.create({ meta: { cwd: app.cwd } })
    expect((await app.ask(...changes[0], agent)).code).toBe('FS_NOT_OBSERVED')
  })

  it('counts what a continued session saw, while the text is the same', async () => {
    const app = await start({ files: { f: '\ufeffold\r\n', g: 'old' } })
    await app.ask('read', { file_path: 'f' })
    await app.ask('edit', edit('old', 'older'))
    await app.ask('read', { file_path: 'g' })
    await writeFile(app.path('g'), 'old, and more')

    const seed = JSON.parse(JSON.stringify(app.agent.session.events))
    const { agent } = await app.ctx.agents.create({ meta: { cwd: app.cwd }, seed })
    expect((await app.ask('edit', edit('older', 'new'), agent)).code).toBeUndefined()
    expect((await app.ask('edit', edit('old', 'new', { file_path: 'g' }), agent)).code).toBe('FS_STALE_VERSION')
  })
})

describe('plugins', () => {
  it('hear what the tools observe', async () => {
    const app = await start()
    const heard: unknown[] = []
    app.ctx.on('fs/observed', (target, { kind }, exec) => heard.push([target, kind, Reflect.get(exec!, 'name')]))
    await app.ask('read', { file_path: 'f' })
    await app.ask('write', { file_path: 'f', content: 'a' })
    await app.ask('edit', edit('a', 'b'))

    const target = { targetKey: app.path('f'), displayPath: app.path('f') }
    expect(heard).toEqual([
      [target, 'absent', 'read'],
      [target, 'present', 'write'],
      [target, 'present', 'edit'],
    ])
  })

  it('can lift the rule or refuse a change, ahead of the stock listener', async () => {
    const app = await start({ files: { f: 'old' } })
    app.ctx.on('fs/write-intent', () => undefined, { prepend: true })
    app.ctx.on('fs/edit-intent', () => Promise.reject(new Error('frozen')), { prepend: true })
    await app.ask('write', { file_path: 'f', content: 'new' })
    expect((await app.ask('edit', edit('new', 'newer'))).text).toBe('Error: frozen')
    expect(await app.read('f')).toBe('new')
  })
})
