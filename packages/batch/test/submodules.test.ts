import { join } from 'node:path'
import { expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'
import { gitHandler, site } from '../../network/test/servers.ts'
import { commitAll, git, jsonl, resultsIn, serveModel, statusesIn } from './support.ts'

const FROM_DISK = ['-c', 'protocol.file.allow=always']
const READ = '$ cat vendor/lib/*.log vendor/lib/deep/d.txt; git status --short'

/** `app` has `lib` as a submodule, which has `deep`. `app` ignores a file that `lib` tracks, and is a commit behind it. */
async function repositories() {
  const box = scratch({ 'deep/d.txt': 'deep\n', 'lib/lé.log': 'pinned\n', 'app/.gitignore': '*.log\n' })
  const [app, lib, deep] = ['app', 'lib', 'deep'].map((name) => join(box.cwd, name))
  for (const dir of [app, lib, deep]) commitAll(dir)
  git(lib, ...FROM_DISK, 'submodule', '-q', 'add', '../deep')
  commitAll(lib)
  git(app, ...FROM_DISK, 'submodule', '-q', 'add', '../lib', 'vendor/lib')
  git(app, ...FROM_DISK, 'submodule', '-q', 'update', '--init', '--recursive')
  const commit = commitAll(app)
  box.write({ 'lib/lé.log': 'later\n' })
  commitAll(lib)
  const server = await site(gitHandler(box.cwd, '', () => false))
  const { flags } = await serveModel()
  return { box, app, commit, server, run: (...more) => box.dsh(['batch', 'tasks.jsonl', ...flags, ...more]) }
}

it('gives a task the files of submodules, and keeps its changes to them', async () => {
  const { box, app, commit, server, run } = await repositories()
  box.write({
    'app/vendor/lib/deep/d.txt': 'not committed\n',
    'tasks.jsonl': jsonl(
      { id: 'edit', repo: `${server.url}/app`, task: '$ echo changed > vendor/lib/lé.log' },
      { id: 'folder', cwd: 'app', task: READ },
      { id: 'local', repo: 'app', task: READ },
      { id: 'remote', repo: `${server.url}/app`, task: READ },
    ),
  })
  const { code, stderr } = await run()
  expect(code, stderr).toBe(0)
  const [, folder, local, remote] = resultsIn(box)
  expect(folder.text).toBe('Done. pinned\nnot committed')
  for (const result of [local, remote]) expect(result).toMatchObject({ text: 'Done. pinned\ndeep', commit })
  expect([folder, local, remote].filter(({ diff }) => diff)).toEqual([])
  git(app, 'apply', '../tasks-results/diffs/edit.diff')
  expect(box.read('app/vendor/lib/lé.log')).toBe('changed\n')
})

it('follows no address of a submodule to another host or to this disk, unless that host is allowed', async () => {
  const { box, app, server, run } = await repositories()
  const other = await site(gitHandler(box.cwd, '', () => false))
  const tagWith = (tag, setting, value) => {
    git(app, 'config', '--file=.gitmodules', `submodule.vendor/lib.${setting}`, value)
    commitAll(app)
    git(app, 'tag', tag)
    return { id: tag, repo: `${server.url}/app`, ref: tag, task: READ }
  }
  box.write({
    'tasks.jsonl': jsonl(
      tagWith('disk', 'url', join(box.cwd, 'lib')),
      tagWith('gone', 'url', '../nothing'),
      tagWith('other', 'url', `http://localhost:${other.port}/lib`),
      tagWith('skipped', 'update', 'none'),
    ),
  })
  await run()
  expect(resultsIn(box).map(({ error }) => error?.message)).toEqual([
    expect.stringContaining('vendor/lib is not on the host of its repository'),
    expect.stringContaining('vendor/lib could not be fetched'),
    expect.stringContaining(`Pass --allow-host localhost:${other.port}`),
    undefined,
  ])
  expect(other.requests).toEqual([])

  await run('--allow-host', `localhost:${other.port}`)
  expect(statusesIn(box)).toEqual(['disk error', 'gone error', 'other passed', 'skipped passed'])
  expect(resultsIn(box)[2].text).toBe('Done. pinned\ndeep')
})

it('takes a folder whose submodules are shallow, or are not checked out', async () => {
  const { box, run } = await repositories()
  const url = `file://${box.cwd}/app`
  git(box.cwd, ...FROM_DISK, 'clone', '-q', '--depth=1', '--recurse-submodules', '--shallow-submodules', url, 'shallow')
  git(box.cwd, 'clone', '-q', url, 'plain')
  box.write({
    'tasks.jsonl': jsonl({ id: 'a', cwd: 'shallow', task: READ }, { id: 'b', cwd: 'plain', task: '$ find vendor' }),
  })
  const { stderr } = await run()
  expect(
    resultsIn(box).map(({ text }) => text),
    stderr,
  ).toEqual(['Done. pinned\ndeep', 'Done. vendor\nvendor/lib'])
})
