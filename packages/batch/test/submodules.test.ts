import { join } from 'node:path'
import { expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'
import { gitHandler, site } from '../../network/test/servers.ts'
import { changedIn, commitAll, git, jsonl, resultsIn, serveModel, statusesIn } from './support.ts'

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

it('takes clones that are shallow or partial, or whose submodules are not checked out', async () => {
  const { box, app, run } = await repositories()
  const clone = (name, ...flags) => git(box.cwd, ...FROM_DISK, 'clone', '-q', ...flags, `file://${app}`, name)
  for (const name of ['app', 'lib', 'deep']) git(join(box.cwd, name), 'config', 'uploadpack.allowFilter', 'true')
  clone('shallow', '--recurse-submodules', '--depth=1', '--shallow-submodules')
  clone('partial', '--recurse-submodules', '--filter=blob:none', '--also-filter-submodules')
  clone('plain')
  box.write({
    'tasks.jsonl': jsonl(
      { id: 'a', cwd: 'shallow', task: READ },
      { id: 'b', repo: 'shallow', task: READ },
      { id: 'c', cwd: 'partial', task: READ },
      { id: 'd', cwd: 'plain', task: '$ find vendor' },
    ),
  })
  const { stderr } = await run()
  const texts = resultsIn(box).map(({ text }) => text)
  expect(texts, stderr).toEqual([...Array(3).fill('Done. pinned\ndeep'), 'Done. vendor\nvendor/lib'])
})

it('holds a submodule to its own rules for ignored files and line endings, and not to those of its parent', async () => {
  const { box, app, run } = await repositories()
  box.write({
    'app/.gitignore': '/vendor/\n',
    'app/.gitattributes': '* text eol=lf\n',
    'app/vendor/lib/run.bat': 'a\r\n',
    'app/vendor/lib/.env': 'secret\n',
    'app/.git/modules/vendor/lib/info/exclude': '.env\n',
  })
  const task = '$ cd vendor/lib; touch run.bat new.c; cat .env; wc -c < run.bat; git ls-files "*env"'
  box.write({ 'tasks.jsonl': jsonl({ id: 'a', cwd: 'app', task }) })
  commitAll(app)
  const { stderr } = await run()
  expect(resultsIn(box)[0].text, stderr).toBe('Done. secret\n3')
  expect(changedIn(box, 'a')).toEqual(['vendor/lib/new.c'])
})

it('keeps what a task writes in a submodule that was empty', async () => {
  const { box, run } = await repositories()
  git(box.cwd, 'clone', '-q', 'app', 'plain')
  box.write({ 'tasks.jsonl': jsonl({ id: 'a', cwd: 'plain', task: '$ cd vendor/lib; git init -q; touch new.c' }) })
  const { stderr } = await run()
  expect(changedIn(box, 'a'), stderr).toEqual(['vendor/lib/new.c'])
})

it('follows no link that has taken the place of a submodule', async () => {
  const { box, run } = await repositories()
  const task = `$ rm -rf vendor/lib/deep; ln -s ${box.root}/private vendor/lib/deep`
  box.write({ '../private/key': 'secret\n', 'tasks.jsonl': jsonl({ id: 'a', cwd: 'app', task }) })
  const { stderr } = await run('--permission', 'danger-full-access')
  expect(changedIn(box, 'a'), stderr).toContain('vendor/lib/deep/d.txt')
  expect(box.read('tasks-results/diffs/a.diff')).not.toContain('secret')
})

it('fetches a submodule from a server that gives out no commit by its name', async () => {
  const { box, run } = await repositories()
  const serve = gitHandler(box.cwd, '', () => false)
  const old = await site((request, response) => (delete request.headers['git-protocol'], serve(request, response)))
  git(box.cwd, 'clone', '-q', '--origin=upstream', 'app', 'plain')
  git(join(box.cwd, 'plain'), 'remote', 'set-url', 'upstream', `${old.url}/app`)
  box.write({ 'tasks.jsonl': jsonl({ id: 'a', repo: 'plain', task: READ }) })
  const { stderr } = await run()
  expect(resultsIn(box)[0].text, stderr).toBe('Done. pinned\ndeep')
})
