import { chmodSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { expect, it, onTestFinished, vi } from 'vitest'
import { boundText, clip, decodeText, headOf, nearestName, printable, sessionTempDir, tailOf } from '../src/index.ts'

it('never cuts inside a code point', () => {
  const text = fc.string({ unit: fc.constantFrom('a', '😀', '中') })
  const check = (value, max) => {
    for (const cut of [headOf(value, max), tailOf(value, max), clip(value, max)]) {
      expect(cut.isWellFormed() && cut.length <= max).toBe(true)
    }
  }
  fc.assert(fc.property(text, fc.integer({ min: 1, max: 12 }), check), { seed: 1 })
})

it('spells out what a terminal would act on', () => {
  expect(printable('a\x1b[2J\rb\u202e\x9b\r\n\tc')).toBe('a\\x1b[2J\\x0db\\u202e\\x9b\n\tc')
})

it('decodes UTF-8 and UTF-16 files alike', () => {
  const utf16 = Buffer.from('\ufeff密钥', 'utf16le')
  const files = [Buffer.from('密钥'), Buffer.from('\ufeff密钥'), utf16, Buffer.from(utf16).swap16()]
  expect(files.map(decodeText)).toEqual(['密钥', '密钥', '密钥', '密钥'])
})

it.each([
  ['tols', 'tools'],
  ['toosl', 'tools'],
  ['sandbox-polcy', 'sandbox-policy'],
  ['systemprompt', 'systemPrompt'],
  ['database', undefined],
])('suggests for %s: %s', (name, nearest) => {
  expect(nearestName(name, ['llm', 'tools', 'sandbox', 'sandbox-policy', 'systemPrompt'])).toBe(nearest)
})

it('closes a temp folder that others could only read, and refuses one that they could write', () => {
  const folder = mkdtempSync(join(tmpdir(), 'keel-temp-'))
  vi.stubEnv('TMPDIR', folder)
  onTestFinished(() => (vi.unstubAllEnvs(), rmSync(folder, { recursive: true })))
  const root = dirname(sessionTempDir('a'))
  chmodSync(root, 0o755)
  sessionTempDir('a')
  expect(statSync(root).mode & 0o777).toBe(0o700)
  chmodSync(root, 0o775)
  expect(() => sessionTempDir('a')).toThrow('not a private folder')
})

it('spills oversized text to a private file', async () => {
  const id = `spill-${process.pid}`
  const text = `start${'x'.repeat(5000)}end`
  const bounded = await boundText(text, 1000, id)
  const path = /is in (\S+)/.exec(bounded)[1]
  expect(bounded).toMatch(/^startx{195}\n\n\[4608 characters omitted\..*\]\n\nx{197}end$/)
  expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual([text, 0o600])
  rmSync(sessionTempDir(id), { recursive: true })
})
