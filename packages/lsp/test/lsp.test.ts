// Missing, dead and slow servers, the sandbox, and bad input.
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { textOf } from '@dsh-keel/dsh-llm'
import { expect, it, onTestFinished, vi } from 'vitest'
import { findServer, STOCK_SERVERS } from '../src/catalog.ts'
import { install, start } from './support.ts'

const server = {
  command: process.execPath,
  args: [join(import.meta.dirname, 'server.cjs')],
  extensionToLanguage: { '.toy': 'toy' },
}
const toy = ({ config = {}, ...options } = {}) =>
  start({ files: { 'a.toy': 'one\nBAD old\n' }, config: { servers: { toy: server }, ...config }, ...options })

it('reports only new errors from a server that sends them unasked', async () => {
  const app = await toy()
  expect(await app.edit('a.toy', 'one', 'ODD\none')).toBe('')
  expect(await app.edit('a.toy', 'BAD old', 'BAD old\nBAD old\nBAD new')).toBe(
    '[diagnostics: the change to a.toy introduced 2 errors]\na.toy:4:1: BAD old\na.toy:5:1: BAD new',
  )
  const { text } = await app.ask('write', { file_path: 'b.toy', content: 'BAD\n'.repeat(25) })
  expect(text).toMatch(/introduced 25 errors\](\nb.toy:\d+:1: BAD){10}\n\[and 15 more\]$/)
})

it.each(['CRASH', 'GARBLE'])('makes the edit when the server meets %s, and starts a new one', async (word) => {
  const app = await toy()
  expect(await app.edit('a.toy', 'one', `${word} BAD`)).toBe('')
  expect(await app.read('a.toy')).toContain(word)
  expect(await app.edit('a.toy', `${word} BAD`, 'BAD now')).toContain('a.toy:1:1: BAD now')
})

it('says why a server ended, and stops starting it for edits', async () => {
  const app = await toy({
    config: { servers: { toy: { ...server, args: ['-e', 'console.error("no licence"); process.exit(3)'] } } },
  })
  const spawn = vi.spyOn(Object.getPrototypeOf(app.ctx.shell), 'spawn')
  onTestFinished(() => spawn.mockRestore())
  expect(await app.lsp('hover', 'a.toy', 1, 1)).toMatch(/is not running. It ended with exit code 3. no licence/)
  for (let turn = 0; turn < 5; turn++) expect(await app.edit('a.toy', 'old', 'old.')).toBe('')
  expect(spawn).toHaveBeenCalledTimes(3)
})

it('does not wait for a slow server, and tells the model later of what is still wrong', async () => {
  const app = await toy({ toolConfig: { editWaitMs: 1 } })
  const inject = vi.spyOn(app.agent, 'inject')
  expect(await app.edit('a.toy', 'one', 'SLOW\nBAD fixed\nBAD kept')).toBe('')
  expect(await app.edit('a.toy', 'BAD fixed\n', '')).toBe('')
  writeFileSync(app.path('go'), '')
  await expect.poll(() => inject.mock.calls.length, { timeout: 30_000 }).toBe(1)
  expect(textOf(inject.mock.calls[0][0].content)).toBe(
    '[diagnostics: the change to a.toy introduced 1 error]\na.toy:2:1: BAD kept',
  )
})

it('gives up on a server that never answers', async () => {
  const app = await toy({ config: { timeoutMs: 300 } })
  expect(await app.lsp('goToDefinition', 'a.toy', 1, 1)).toContain('did not answer within 300 ms')
})

it('keeps a server read-only and off the proxy even under full access, and restarts it after an install', async () => {
  const app = await toy({ policy: { mode: 'danger-full-access' } })
  const first = await app.lsp('hover', 'a.toy', 1, 1)
  expect(first).toMatch(/^process \d+\n\nproxy ""$/)
  expect(existsSync(app.path('by-server'))).toBe(false)
  expect(await app.lsp('hover', 'a.toy', 1, 1)).toBe(first)
  await app.bash('mkdir -p node_modules/new')
  expect(await app.lsp('hover', 'a.toy', 1, 1)).not.toBe(first)
})

it('starts nothing without a server, and explains bad input', async () => {
  vi.stubEnv('PATH', '/no-such-folder')
  const files = {
    'a.py': 'price = total$(1)\n',
    'a.txt': 'x',
    'big.py': 'x'.repeat(5_000_000),
    '../home/.ssh/key.py': 'secret = 1',
  }
  const app = await start({ files })
  const spawn = vi.spyOn(Object.getPrototypeOf(app.ctx.shell), 'spawn')
  onTestFinished(() => spawn.mockRestore())
  expect(await app.edit('a.py', '1', '2')).toBe('')
  for (const [file, line, at, words] of [
    ['a.py', 1, 'total$', 'none of: basedpyright-langserver, pyright-langserver'],
    ['a.txt', 1, 1, 'no language server for ".txt" files'],
    ['a.py', 9, 1, 'line must be from 1 to 2'],
    ['a.py', 1, 0, 'character must be from 1 to 18'],
    ['a.py', 1, 'rice', '"rice" is not on line 1, which is: price'],
    ['a.py', 1, undefined, 'give symbol or character'],
    ['big.py', 1, 1, 'larger than the 4 MiB'],
    ['missing.py', 1, 1, 'missing.py'],
    ['~/.ssh/key.py', 1, 'other', 'denied'],
  ])
    expect(await app.lsp('hover', file, line, at)).toContain(words)
  expect(spawn).not.toHaveBeenCalled()
})

it("prefers the project's server, and takes no older tsc for one", async () => {
  const app = await start()
  install(app.path('old'), 'typescript-language-server')
  install(app.path('new'), 'TypeScript 7')
  const idFor = (file) => findServer(STOCK_SERVERS, app.path(file), app.cwd, app.path('new/node_modules/.bin'))?.id
  expect(['old/src/a.ts', 'new/a.tsx', 'a.js', 'a.py'].map(idFor)).toEqual([
    'typescript-language-server',
    'tsc',
    'tsc',
    undefined,
  ])
})

it("lets a plugin's provider answer", async () => {
  const app = await toy()
  const query = async ({ languageId, position }) => ({
    kind: 'hover',
    hover: { contents: `${languageId} ${position.line}:${position.character}` },
  })
  const provider = { id: 'mine', extensionToLanguage: { '.toy': 'own' }, query }
  const off = app.ctx.lsp.registerProvider(provider)
  expect(() => app.ctx.lsp.registerProvider({ ...provider, id: 'rival' })).toThrow('"mine"')
  expect(await app.lsp('hover', 'a.toy', 2, 'old')).toBe('own 1:4')
  off()
  expect(await app.lsp('hover', 'a.toy', 2, 'old')).toContain('process')
})
