import type { SandboxLayout } from '@dsh-keel/dsh-sandbox'
import { expect, it } from 'vitest'
import { seatbeltProfile } from '../src/seatbelt.ts'

const layout: SandboxLayout = {
  tempDir: '/t/dsh/1',
  writable: ['/u/a "b"', '/t/dsh/1'],
  readOnly: [{ path: '/u/a "b"/.git/hooks' }],
  hidden: ['/u/.ssh', '/t/dsh'],
  substitutes: new Map(),
  binds: [],
  links: new Map(),
}

it('orders the rules so that the deepest path decides, and escapes paths', () => {
  expect(seatbeltProfile(layout, false).split('\n').slice(5)).toEqual([
    '(deny file-write*)',
    expect.stringContaining('^/dev/(null|'),
    '(deny file-read-data file-write* (subpath "/t/dsh"))',
    '(deny file-read-data file-write* (subpath "/u/.ssh"))',
    '(allow file-read-data file-write* (subpath "/u/a \\"b\\""))',
    '(allow file-read-data file-write* (subpath "/t/dsh/1"))',
    '(deny file-write* (subpath "/u/a \\"b\\"/.git/hooks"))',
    '(deny file-write-unlink (literal "/u/a \\"b\\""))',
    '(deny file-write-unlink (literal "/u/a \\"b\\"/.git"))',
    '(deny file-write-unlink (literal "/t/dsh/1"))',
    '(deny network*)',
    '(allow network* (subpath "/t/dsh/1"))',
  ])
})

it('has no network rule when the network is on', () => {
  expect(seatbeltProfile(layout, true)).not.toContain('network')
})
