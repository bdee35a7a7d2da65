import { expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'

// The way from a new plugin to its tarball is followed in test/docs.test.ts.

it('refuses a bad name, and a folder that holds something', async () => {
  const box = scratch({ 'taken/notes.txt': 'mine' })
  for (const [name, reason] of [
    ["it's", 'cannot be'],
    ['Upper', 'cannot be'],
    ['taken', 'already exists'],
  ]) {
    expect(await box.dsh(['plugin', 'new', name])).toMatchObject({ code: 1, stderr: expect.stringContaining(reason) })
  }
  expect((await box.dsh(['plugin', 'nwe'])).stderr).toContain('Did you mean "new"?')
})

it('makes a scoped plugin that runs although a stock row has its name', async () => {
  const box = scratch()
  await box.dsh(['plugin', 'new', '@scope/tools'])
  expect(await box.dsh(['--patch', 'tools/demo.patch.yml', 'hi'])).toEqual({
    code: 0,
    stdout: 'Hello, world!\n',
    stderr: '',
  })
})

it('exits 1 when a test fails, or there is none', async () => {
  const box = scratch()
  expect((await box.dsh(['plugin', 'test'])).code).toBe(1)
  await box.dsh(['plugin', 'new', 'p'])
  box.write({ 'p/src/index.ts': box.read('p/src/index.ts').replace('}!`', '}?`') })
  expect(await box.dsh(['plugin', 'test', 'p'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Hi, world?'),
  })
})

it("builds plain JavaScript, and keeps away from another package's lib", async () => {
  const box = scratch({ 'other/package.json': '{}', 'other/src/a.ts': '', 'other/lib/kept.js': 'kept' })
  await box.dsh(['plugin', 'new', 'p'])
  box.write({ 'p/src/index.ts': `export { n } from './deep/n.ts'`, 'p/src/deep/n.ts': 'export const n: number = 1' })
  expect((await box.dsh(['plugin', 'build', 'p'])).code).toBe(0)
  expect([box.read('p/lib/index.js'), box.read('p/lib/deep/n.js')]).toEqual([
    `export { n } from './deep/n.js'`,
    'export const n = 1',
  ])
  expect([(await box.dsh(['plugin', 'build', 'other'])).code, box.read('other/lib/kept.js')]).toEqual([1, 'kept'])
})
