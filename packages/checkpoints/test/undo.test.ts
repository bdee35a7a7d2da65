import { randomBytes } from 'node:crypto'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { expect, it, vi } from 'vitest'
import { transcript } from '../../../test/app.ts'
import { lines, treeOf, workspace } from './support.ts'

const GIT = 'git -c user.name=t -c user.email=t@localhost'
const named = (w, paths) =>
  Object.fromEntries(paths.map(({ file, reason, kind }) => [relative(w.cwd, file), reason ?? kind]))

it('takes back and returns every kind of change, byte for byte, outside a repository', async () => {
  const w = await workspace({
    '.gitattributes': '* text=auto eol=lf ident\n',
    'crlf.txt': 'a\r\n$Id$\r\n',
    'gone/deep/file': 'x',
    'to-folder': 'was a file',
    'to-file/inner': 'was in a folder',
    'run.sh': 'true',
    'new\nline *[?] é': 'odd name',
    binary: new Uint8Array([0, 255, 13, 10]),
    secret: 'token',
  })
  w.sh('chmod 600 secret; mkdir empty; ln -s run.sh link')
  const before = w.tree()
  await w.turn(`echo more >> crlf.txt; rm -r gone to-folder to-file secret new*; chmod +x run.sh; echo 1 >> binary
    mkdir -p to-folder made/here; echo a > to-folder/a; echo b > to-file; echo c > made/here/c; echo d > empty/d
    ln -sf binary link`)
  const after = w.tree()

  expect(await w.undo()).toMatchObject({ turn: 1, conflicts: [], unsaved: [] })
  expect(w.tree()).toEqual(before)
  expect(await w.undo()).toBeUndefined()
  expect(await w.redo()).toMatchObject({ direction: 'redo', conflicts: [] })
  expect(w.tree()).toEqual(after)
  expect(await w.redo()).toBeUndefined()
})

it("keeps the user's later edits, names a conflict, and never touches their repository", async () => {
  const w = await workspace({ merged: lines(20), clash: lines(3), mine: 'mine\n' })
  w.sh(
    `git init -q; git add -A; ${GIT} commit -qm one; echo stashed >> mine; ${GIT} stash -q; echo staged >> mine; git add mine`,
  )
  await w.turn("sed -i 's/^line 1$/agent/' merged clash; echo new > created; echo new > adopted")
  w.sh("sed -i 's/^line 18$/user/' merged; sed -i 's/agent/user/' clash; echo user >> adopted; echo later > later")
  const edited = w.tree()

  const result = await w.undo()
  expect(named(w, result.files)).toEqual({ created: 'deleted', merged: 'changed' })
  expect(Object.keys(named(w, result.conflicts))).toEqual(['adopted', 'clash'])
  // The tree includes .git.
  expect(w.tree()).toEqual({ ...edited, created: undefined, merged: `644 ${lines(20).replace('line 18', 'user')}` })
  await w.redo()
  expect(w.tree()).toEqual(edited)
})

it('leaves what the user did while the model was thinking, even in the same file', async () => {
  const w = await workspace({ shared: lines(30) })
  const paused = () => expect(readdirSync(join(w.dshHome, 'checkpoints/running'))).toEqual([])
  await w.turn("sed -i 's/^line 1$/first/' shared", {
    whileThinking: async () => {
      await vi.waitFor(paused, 30_000)
      w.sh("sed -i 's/^line 15$/user/' shared; echo mine > notes")
    },
    work: () => w.sh("sed -i 's/^line 28$/second/' shared"),
  })
  const [{ patch }] = await (await (await w.history()).diff()).patches()
  expect(patch.toString().match(/^[-+]\w.*/gm)).toEqual(['-line 1', '+first', '-line 28', '+second'])
  await w.undo()
  expect(w.tree()).toEqual({ shared: `644 ${lines(30).replace('line 15', 'user')}`, notes: '644 mine\n' })
})

it('names what was ignored or too large, and never takes such a file for a new one', async () => {
  const w = await workspace(
    {
      '.gitignore': '.env\nbuild/\nquiet/\n*.log\n',
      '.env': 'KEY',
      'build/out': '1',
      'quiet/a': '1',
      'old.log': '1',
      big: 'x'.repeat(2000),
      grows: 'x',
      a: '1',
    },
    { maxFileBytes: 1000 },
  )
  await w.turn('echo 2 > a')
  await w.turn('echo 2 >> build/out; rm old.log; echo small > big; seq 1000 > grows; echo quiet/ > .gitignore')
  const result = await w.undo()
  expect(named(w, result.files)).toEqual({ '.gitignore': 'changed' })
  expect(named(w, result.unsaved)).toEqual({
    build: 'ignored',
    'old.log': 'ignored, and deleted',
    big: 'too large',
    grows: 'too large',
  })
  expect([w.read('.env'), w.read('big'), w.read('build/out')]).toEqual(['KEY', 'small\n', '12\n'])

  // A turn that changed only what is not saved is still the last turn, so the one before it stays.
  await w.turn('echo NEW > .env')
  expect(await w.undo()).toMatchObject({ turn: 3, files: [], unsaved: [{ file: join(w.cwd, '.env') }] })
  expect(await w.undo()).toMatchObject({ turn: 1 })
})

it('saves nested repositories and tracked files that match an ignore rule, and follows the rules of the folders above', async () => {
  const w = await workspace(
    {
      '.gitignore': 'dist/\n/app/cache\n',
      'app/dist/kept': '1',
      'app/dist/other': '1',
      'app/cache/x': '1',
      'app/lib/a': '1',
    },
    { subfolder: 'app' },
  )
  w.sh(`git init -q ..; git add -f dist/kept; cd lib; git init -q; git add a; ${GIT} commit -qm one`)
  const repository = treeOf(join(w.cwd, '../.git'))
  await w.turn('true')
  expect(treeOf(join(w.cwd, '../.git'))).toEqual(repository)
  await w.turn(`for f in dist/kept dist/other cache/x lib/a lib/b; do echo 2 > $f; done; ${GIT} commit -qm two`)
  const result = await w.undo()
  expect(named(w, result.files)).toEqual({ 'dist/kept': 'changed', 'lib/a': 'changed', 'lib/b': 'deleted' })
  expect(named(w, result.unsaved)).toEqual({
    'dist/other': 'ignored',
    cache: 'ignored',
    '../.git': 'commits and branches stay as they are',
  })
})

it('does not write through a link that has taken the place of a folder', async () => {
  const w = await workspace({ 'src/a': 'mine' })
  await w.turn('rm src/a')
  w.sh('rmdir src; ln -s ../home src')
  expect(named(w, (await w.undo()).conflicts)).toEqual({ 'src/a': 'src is no longer a folder' })
  expect(readdirSync(w.home)).toEqual([])
})

it('reverts one file over several turns, goes back turn by turn, and tells the model', async () => {
  const w = await workspace({ a: '0\n', b: '0\n' })
  for (const n of [1, 2, 3]) await w.turn(`echo ${n} > a; echo ${n} > b`)
  await (await w.history()).revert(join(w.cwd, 'a'))
  const diff = await (await w.history()).diff()
  expect(named(w, diff.files)).toEqual({ b: 'changed' })
  expect(await diff.texts(join(w.cwd, 'b'))).toMatchObject({ oldText: '0\n', newText: '3\n' })
  await w.undo()
  await w.undo()
  expect([w.read('a'), w.read('b')]).toEqual(['0\n', '1\n'])
  await w.redo()
  expect([w.read('a'), w.read('b')]).toEqual(['0\n', '2\n'])
  await expect(w.undo(9)).rejects.toThrow("There is no turn 9. The session's last turn is 3.")

  await w.turn()
  await w.turn()
  const notices = transcript(w.app.model.requests.at(-1)).filter((line) => line.includes('The user has undone'))
  expect(notices).toHaveLength(1)
  expect(notices[0]).toMatch(/undone your changes of turn 3[^]*brought back your changes of turn 2/)
})

it('does nothing at all in a turn without a call that can write', async () => {
  const w = await workspace({ a: '1' })
  await w.turn()
  expect(readdirSync(w.dshHome)).toEqual([])
})

it('forgets the oldest turns to stay within its size, and can still undo the latest', async () => {
  const w = await workspace({}, { maxBytes: 500_000 })
  const versions = Array.from({ length: 10 }, () => randomBytes(100_000))
  for (const data of versions) await w.turn(() => w.write({ data }))
  expect(await w.undo()).toMatchObject({ turn: 10, conflicts: [] })
  expect(readFileSync(join(w.cwd, 'data')).equals(versions[8])).toBe(true)
  await w.app.dispose()
  expect(Number.parseInt(w.sh(`find ${w.dshHome} -type f -exec cat {} + | wc -c`))).toBeLessThan(500_000)
  expect(w.app.warnings).toEqual([])
})

it("forgets no turn to make room for a replay's store, and deletes one that was left long ago", async () => {
  const w = await workspace({}, { maxBytes: 500_000 })
  const replays = join(w.dshHome, 'checkpoints/replays')
  w.sh(
    `mkdir -p ${replays}/old ${replays}/new; cd ${replays}; head -c 600000 /dev/zero > new/data; touch -t 202001010000 old`,
  )
  for (const name of ['a', 'b', 'c']) await w.turn(() => w.write({ [name]: randomBytes(50_000) }))
  await vi.waitFor(() => expect(readdirSync(replays)).toEqual(['new']), 30_000)
  expect(await w.undo(1)).toMatchObject({ turn: 1, conflicts: [] })
})

it('lets the work go on in a folder that is too large to save, and says so then and at the undo', async () => {
  const w = await workspace({ a: '1', b: '2', c: '3' }, { maxFiles: 2 })
  await w.turn('touch d')
  expect(existsSync(join(w.cwd, 'd'))).toBe(true)
  expect(w.app.warnings).toEqual([expect.stringContaining('cannot be undone: it has more than 2 files')])
  expect(named(w, (await w.undo()).unsaved)).toEqual({ '': 'it has more than 2 files that git does not ignore' })
})

it('never runs a git from the workspace, even if the PATH reaches it through a link', async () => {
  const w = await workspace({ a: 'old', 'bin/git': '#!/bin/sh\n: > "$0.ran"\nexit 1\n' })
  const link = join(w.home, 'project')
  w.sh(`chmod +x bin/git; ln -s "$PWD" '${link}'`)
  w.env.PATH = `${link}/bin:${w.env.PATH}`
  await w.turn('echo new > a')
  await w.undo()
  expect([existsSync(join(w.cwd, 'bin/git.ran')), w.read('a')]).toEqual([false, 'old'])
})
