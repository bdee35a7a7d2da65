import { chmod, mkdir, mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { Editor } from '../src/input/editor.ts'
import { FileFinder } from '../src/input/files.ts'
import { History } from '../src/input/history.ts'
import { plainText, span } from '../src/text/line.ts'

async function folderWith(files: Record<string, string>): Promise<string> {
  const root = await mkdtemp(join(tmpdir(), 'dsh-input-'))
  onTestFinished(() => rm(root, { recursive: true }))
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(root, path)), { recursive: true })
    await writeFile(join(root, path), content)
  }
  return root
}

describe('the editor', () => {
  function edit(text: string, ...keys: string[]): Editor {
    const editor = new Editor()
    editor.handle({ name: 'paste', text })
    for (const name of keys) editor.handle({ name })
    return editor
  }

  it.each([
    ['a👨‍👩‍👧', ['backspace'], 'a|'],
    ['👍🏽b', ['home', 'delete'], '|b'],
    ['one two', ['alt+b'], 'one |two'],
    ['one a/b', ['ctrl+w'], 'one |'],
    ['one two', ['ctrl+w', 'home', 'ctrl+y'], 'two|one '],
    ['one\ntwo', ['ctrl+u', 'ctrl+u'], 'one|'],
    ['one\ntwo', ['ctrl+u', 'ctrl+_'], 'one\ntwo|'],
    ['中文字\nabcd', ['up'], '中文|字\nabcd'],
    ['one', ['ctrl+j', 'right', 'right'], 'one\n|'],
  ])('turns %j with %j into %j', (text, keys, expected) => {
    const editor = edit(text, ...keys)
    expect(`${editor.beforeCursor}|${editor.text.slice(editor.beforeCursor.length)}`).toBe(expected)
  })

  it('wraps, and puts the cursor after wide characters', () => {
    const { rows, cursor } = edit('hello 世界🎉 ok').render([span('> ')], 13, 5)
    expect(rows.map(plainText)).toEqual(['> hello 世界', '  🎉 ok'])
    expect(cursor).toEqual({ row: 1, column: 7 })
  })

  it('shows a large paste as a label, gives it back whole, and deletes it as one', () => {
    const text = '$& line\n'.repeat(500)
    expect(edit(text).text).toBe('[Paste 1: 500 lines]')
    expect(edit(text).value).toBe(text)
    expect(edit(text, 'backspace').value).toBe('')
  })
})

describe('the history', () => {
  it('survives a restart in a private file, without keys', async () => {
    const path = join(await folderWith({}), 'home', 'history')
    const first = new History(path, 10, expect.unreachable)
    for (const text of ['two\nlines', 'my key is sk-0123456789abcdef0123', 'last', 'last']) first.add(text)
    await first.settled()
    expect((await stat(path)).mode & 0o777).toBe(0o600)

    const second = new History(path, 10, expect.unreachable)
    await second.settled()
    const steps = ([1, 1, 1, -1, -1] as const).map((direction) => second.step(direction, 'draft'))
    expect(steps).toEqual(['last', 'two\nlines', undefined, 'last', 'draft'])
  })

  it('mends a damaged or exposed file, and keeps it short', async () => {
    const path = join(await folderWith({ history: '\ufeff"a"\r\n42\n"b"\n"c"\n"torn' }), 'history')
    await chmod(path, 0o644)
    const history = new History(path, 2, expect.unreachable)
    history.add('d')
    await history.settled()
    expect(await readFile(path, 'utf8')).toBe('"b"\n"c"\n"d"\n')
    expect((await stat(path)).mode & 0o777).toBe(0o600)
  })

  it('warns once if it cannot be saved, and still recalls', async () => {
    const warnings: string[] = []
    const history = new History(await folderWith({}), 10, (message) => warnings.push(message))
    history.add('one')
    await history.settled()
    expect(warnings).toEqual([expect.stringContaining('EISDIR')])
    expect(history.step(1, '')).toBe('one')
  })
})

describe('finding files', () => {
  const files = {
    '.git/HEAD': '',
    '.gitignore': 'dist',
    'dist/parse.js': '',
    'parse/x.ts': '',
    'src/deep/parser.ts': '',
  }

  it('ranks names above folders above scattered letters, and leaves out what is ignored', async () => {
    const finder = new FileFinder(await folderWith({ ...files, 'p/a/r/s/e.md': '' }), '/')
    const found = await finder.search('Parse', 10, new AbortController().signal)
    expect(found).toEqual(['src/deep/parser.ts', 'parse/x.ts', 'p/a/r/s/e.md'])
  })

  it('completes a path that is spelt out, even an ignored one', async () => {
    const finder = new FileFinder(await folderWith(files), '/')
    expect(await finder.complete('', 10)).toEqual(['dist/', 'parse/', 'src/'])
    expect(await finder.complete('dist/p', 10)).toEqual(['dist/parse.js'])
    expect(await finder.complete('missing/', 10)).toEqual([])
  })
})
