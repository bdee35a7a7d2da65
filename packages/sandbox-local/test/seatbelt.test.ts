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

it('denies by default, and allows nothing that leads out', () => {
  const lines = seatbeltProfile(layout, false).split('\n')
  const allowed = lines.filter((line) => line.includes('(allow ')).join('\n')
  expect(lines.slice(0, 2)).toEqual(['(version 1)', '(deny default)'])
  expect(allowed).not.toMatch(/default|file-mount|mach-priv|user-preference-write|appleevent|lsopen|job-creation/)
  expect(allowed).not.toMatch(/\((?:allow )(?:mach-lookup|system-socket|network\*)\)/)
  expect(lines.slice(-2)).toEqual([
    '(deny file-ioctl (ioctl-command TIOCSTI))',
    '(deny system-fcntl (fcntl-command 80 110))',
  ])
})

it('orders the rules so that the deepest path decides, and escapes paths', () => {
  const lines = seatbeltProfile(layout, false).split('\n')
  expect(lines.slice(lines.indexOf('(allow file-read*)') + 1, -2)).toEqual([
    expect.stringContaining('^/dev/(null|'),
    '(deny file-read-data file-write* (subpath "/t/dsh"))',
    '(deny file-read-data file-write* (subpath "/u/.ssh"))',
    '(allow file-read-data file-write* (subpath "/u/a \\"b\\""))',
    '(allow file-read-data file-write* (subpath "/t/dsh/1"))',
    '(allow file-read-data (subpath "/u/a \\"b\\"/.git/hooks")) (deny file-write* (subpath "/u/a \\"b\\"/.git/hooks"))',
    '(deny file-write-unlink (literal "/u/a \\"b\\""))',
    '(deny file-write-unlink (literal "/t/dsh/1"))',
    '(deny file-write-unlink (literal "/u/a \\"b\\"/.git"))',
  ])
})

it("opens only the session's sockets and the proxy's port, unless the network is on", () => {
  const networkRules = (profile: string) => profile.split('\n').filter((line) => line.startsWith('(allow network'))
  expect(networkRules(seatbeltProfile(layout, false, [4100]))).toEqual([
    '(allow network* (subpath "/t/dsh/1"))',
    '(allow network-outbound (remote tcp "localhost:4100"))',
  ])
  expect(networkRules(seatbeltProfile(layout, true))).toEqual(['(allow network*)'])
})
