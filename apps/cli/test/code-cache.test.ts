import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it } from 'vitest'
import { DSH_BIN, scratch } from '../../../test/support/index.ts'

const HELLO = { code: 0, stdout: 'hello\n', stderr: '' }

/** A copy of the installation that has never run, and a wiring that needs both parsers. */
function installed() {
  const box = scratch({
    'cordis.yml': '- name: ./p.ts',
    'p.ts': "export const apply = (): void => console.log('hello')",
  })
  const [built, copy] = [dirname(dirname(DSH_BIN)), join(box.root, 'install')]
  const filter = (path) => path !== join(built, 'dist/cache')
  for (const name of ['bin', 'dist', 'package.json'])
    cpSync(join(built, name), join(copy, name), { recursive: true, filter })
  const run = () => box.dsh(['--config', 'cordis.yml'], { bin: join(copy, 'bin/dsh.cjs') })
  return { box, run, shared: join(copy, 'dist/cache'), own: join(box.dshHome, 'cache') }
}

const entriesIn = (dir) =>
  (existsSync(dir) ? readdirSync(dir) : []).filter((name) => name.startsWith('v8-')).map((name) => join(dir, name))
const versionsIn = (dir) => entriesIn(dir).map((path) => statSync(path).mtimeMs)

it('compiles once for every home, and again only if the entries are damaged', async () => {
  const { box, run, shared, own } = installed()
  expect(await run()).toEqual(HELLO)
  const first = versionsIn(shared)
  expect([first.length > 0, entriesIn(own)]).toEqual([true, []])

  rmSync(box.dshHome, { recursive: true })
  expect(await run()).toEqual(HELLO)
  expect(versionsIn(shared)).toEqual(first)

  const damaged = entriesIn(shared).map((path) => [path, readFileSync(path).fill(88, 70)])
  box.write(Object.fromEntries(damaged))
  rmSync(box.dshHome, { recursive: true })
  expect(await run()).toEqual(HELLO)
  expect(damaged.filter(([path, bytes]) => readFileSync(path).equals(bytes))).toEqual([])
})

it('keeps the code in the home if the installation cannot be written, and runs if neither can', async () => {
  const { box, run, shared, own } = installed()
  box.write({ [shared]: 'a file where the folder should be' })
  expect(await run()).toEqual(HELLO)
  const first = versionsIn(own)
  expect(await run()).toEqual(HELLO)
  expect([first.length > 0, versionsIn(own)]).toEqual([true, first])

  rmSync(own, { recursive: true })
  box.write({ [own]: 'and another' })
  expect(await run()).toEqual(HELLO)
})

it('adds the code of the first run that starts a program', async () => {
  const { box, run, shared } = installed()
  await run()
  const before = versionsIn(shared)
  box.write({
    'p.ts': `import { outputOfSync } from '@dsh-keel/dsh-subprocess/process'
      export const apply = (): void => console.log(outputOfSync(['echo', 'hello'], {}).trim())`,
  })
  expect(await run()).toEqual(HELLO)
  const after = versionsIn(shared)
  expect(after).not.toEqual(before)
  await run()
  expect(versionsIn(shared)).toEqual(after)
})
