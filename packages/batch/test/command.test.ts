import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, vi } from 'vitest'
import { scratch } from '../../../test/support/index.ts'
import { changedIn, commitAll, git, jsonl, resultsIn, serveModel, statusesIn } from './support.ts'

const EVENTUALLY = { timeout: 50_000 }

it('runs each task in a checkout of its own, checks it under the sandbox, and repeats none', async () => {
  const box = scratch({ 'app/a.txt': 'old\n', 'app/.gitignore': 'deps/\n', 'app/deps/lib': 'installed\n' })
  const app = join(box.cwd, 'app')
  const first = commitAll(app)
  git(app, 'tag', '-am', 'first', 'v1')
  box.write({ 'app/a.txt': 'new\n' })
  commitAll(app)
  box.write({
    'app/draft.txt': 'not committed\n',
    'tasks.jsonl': jsonl(
      {
        id: 'folder',
        cwd: 'app',
        task: '$ cat a.txt draft.txt deps/lib > seen; rm .gitignore; git add seen; git -c user.name=a -c user.email=a@b commit -qm seen',
        check: 'test -s seen && touch by-check',
      },
      { id: 'old/ref', repo: `file://${app}`, ref: 'v1', task: '$ cat a.txt; ls; git log --all --oneline | wc -l' },
      { id: 'outside', repo: 'app', task: 'Do nothing', check: `echo x > ${app}/a.txt` },
      { id: 'steps', cwd: 'app', task: '$ echo 1 > one\n$ echo 2 > two', max_steps: 1 },
    ),
  })
  const model = await serveModel()
  const run = await box.dsh(['batch', 'tasks.jsonl', ...model.flags])
  expect(run.stdout, run.stderr).toBe(
    '2 of 4 passed, 1 failed, 1 reached a limit. The results are in tasks-results/results.jsonl.\n',
  )
  expect(run.code).toBe(1)
  expect(run.stderr).toMatch(/\[\d\/4\] outside failed \(.*\): the check exited with 1/)
  const [folder, old, outside, steps] = resultsIn(box)
  expect(folder).toMatchObject({
    status: 'passed',
    model: 'openai/test-model',
    diff: 'diffs/folder.diff',
    check: { exitCode: 0 },
  })
  expect(folder!.usage.inputTokens).toBeGreaterThan(0)
  expect(old).toMatchObject({ status: 'passed', text: 'Done. old\na.txt\n1', commit: first })
  expect(outside).toMatchObject({ status: 'failed', check: { exitCode: 1 } })
  expect(steps).toMatchObject({ status: 'limit', error: { code: 'LIMIT_REACHED' }, diff: 'diffs/steps.diff' })
  expect(steps!.error!.message).toContain(`The row's "maxSteps" changes it`)
  expect(readdirSync(join(box.cwd, 'tasks-results/work'))).toEqual([])
  expect(git(app, 'status', '--short')).toBe('?? draft.txt')

  expect(changedIn(box, 'folder')).toEqual(['.gitignore', 'seen'])
  git(app, 'apply', '../tasks-results/diffs/folder.diff')
  expect(box.read('app/seen')).toBe('new\nnot committed\ninstalled\n')

  const asked = model.requests.length
  expect((await box.dsh(['batch', 'tasks.jsonl', ...model.flags])).stdout).toBe(run.stdout)
  expect(model.requests.length).toBe(asked)
  const other = await box.dsh(['batch', 'tasks.jsonl', ...model.flags, '--model', 'another'])
  expect(other.stderr).toContain('holds results from another model, profile or patch')
})

it("keeps the files of a repository that the agent makes, and commits nothing that the user's git ignores", async () => {
  const box = scratch({ 'app/readme': '', 'app/private.txt': 'mine\n' })
  box.write({ [join(box.home, '.config/git/ignore')]: 'private.txt\n' })
  const commit = 'git -C lib add x && git -C lib -c user.name=a -c user.email=a@b commit -qm x'
  const task = `$ git init -q lib && git init -q lib/new && touch lib/x lib/new/y && ${commit}\n$ git ls-files; cat private.txt`
  box.write({ 'tasks.jsonl': jsonl({ id: 'a', cwd: 'app', task }) })
  const run = await box.dsh(['batch', 'tasks.jsonl', ...(await serveModel()).flags])
  expect(resultsIn(box)[0]!.text, run.stderr).toBe('Done. readme\nmine')
  expect(changedIn(box, 'a')).toEqual(['lib/new/y', 'lib/x'])
})

it('keeps new files beside ignored ones, and in a repository that takes the place of a file', async () => {
  const box = scratch({ 'app/.gitignore': '.env\n', 'app/config/deep/.env': 'mine\n', 'app/was-a-file': '' })
  const app = join(box.cwd, 'app')
  commitAll(app)
  git(app, 'init', '-q', 'nested')
  box.write({ 'app/nested/.git/info/exclude': 'key\n', 'app/nested/key': 'ours\n', 'app/nested/code': '' })
  const task = [
    '$ touch config/a config/deep/b; rm was-a-file; git init -q was-a-file; touch was-a-file/c',
    '$ cat config/deep/.env nested/key; git ls-files nested',
  ].join('\n')
  box.write({ 'tasks.jsonl': jsonl({ id: 'a', cwd: 'app', task }) })
  const run = await box.dsh(['batch', 'tasks.jsonl', ...(await serveModel()).flags])
  expect(resultsIn(box)[0]!.text, run.stderr).toBe('Done. mine\nours\nnested/code')
  expect(changedIn(box, 'a')).toEqual(['config/a', 'config/deep/b', 'was-a-file', 'was-a-file/c'])
})

it('goes on after kill -9 without running a finished task or a begun call again', async () => {
  const box = scratch({ 'project/readme': '' })
  const log = join(box.root, 'effects')
  box.write({
    [`${log}/log`]: '',
    'tasks.csv': `id,cwd,task\na,project,$ echo a >> ${log}/log\nb,project,"$ echo kept > file\n$ echo b >> ${log}/log; sleep 600\n$ cat file"\nc,project,$ echo c >> ${log}/log\n`,
  })
  const args = ['batch', 'tasks.csv', '--jobs', '1', '--add-dir', log, ...(await serveModel()).flags]
  const first = box.start(args)
  await vi.waitFor(() => expect(box.read(`${log}/log`)).toBe('a\nb\n'), EVENTUALLY)
  expect((await box.dsh(args)).stderr).toContain('Another dsh batch is running')
  first.child.kill('SIGKILL')
  await first.done
  box.write({ 'tasks-results/results.jsonl': `${box.read('tasks-results/results.jsonl')}{"id":"b","status":"pas` })

  const second = await box.dsh(args)
  expect(second.code, second.stderr).toBe(0)
  expect(box.read(`${log}/log`)).toBe('a\nb\nc\n')
  expect(statusesIn(box)).toEqual(['a passed', 'b passed', 'c passed'])
  expect(resultsIn(box)[1]!.text).toBe('Done. kept')
})

it('holds all tasks and all runs to one budget', async () => {
  const box = scratch({
    'prices.yml': '- id: budget\n  config: { prices: { test-model: { input: 0, output: 1000000 } } }\n',
    'tasks.jsonl': jsonl(...['a', 'b', 'c', 'd'].map((id) => ({ id, task: 'Say done' }))),
  })
  const model = await serveModel()
  const run = (limit: number) =>
    box.dsh(['batch', 'tasks.jsonl', '--patch', 'prices.yml', '--max-cost', String(limit), ...model.flags])
  const first = await run(0.5)
  expect([first.code, model.requests.length], first.stderr).toEqual([3, 1])
  expect(first.stderr).toContain('Reached the limit on cost ($0.5)')
  const cost = resultsIn(box)[0]!.cost!
  expect([(await run(cost * 2)).code, model.requests.length]).toEqual([3, 2])
  expect([(await run(cost * 10)).code, model.requests.length]).toEqual([0, 4])
})

it('outlasts more 429s than one task would retry, and runs a task again after an error', async () => {
  const box = scratch({ 'tasks.jsonl': jsonl({ id: 'a', task: 'Say done' }, { id: 'b', task: 'Say done' }) })
  box.write({ 'once.yml': '- id: llm-openai\n  config: { retryPolicy: { maxRetries: 0 } }\n' })
  const refusals = [429, 429, 400].map((status) => ({ status, headers: { 'retry-after': '0' } }))
  const args = [
    'batch',
    'tasks.jsonl',
    '--patch',
    'once.yml',
    ...(await serveModel({ fault: () => refusals.shift() })).flags,
  ]
  const first = await box.dsh(args)
  expect(first.stderr).toContain('openai is limiting requests, so all tasks wait')
  expect([
    first.code,
    resultsIn(box)
      .map(({ status }) => status)
      .sort(),
  ]).toEqual([1, ['error', 'passed']])
  expect((await box.dsh(args)).code).toBe(0)
  expect(statusesIn(box)).toEqual(['a passed', 'b passed'])
})

it('names the model that a server chose, and does not go on with another default', async () => {
  const box = scratch({ 'tasks.jsonl': jsonl({ id: 'a', task: 'Say done' }) })
  await box.dsh(['batch', 'tasks.jsonl', '--base-url', `${(await serveModel()).url}/v1`])
  expect(resultsIn(box)).toMatchObject([{ status: 'passed', model: 'openai/test-model' }])
  expect((await box.dsh(['batch', 'tasks.jsonl'])).stderr).toContain('holds results from another model')
})

it('starts no more tasks on a model that has no key', async () => {
  const box = scratch({ 'tasks.jsonl': jsonl(...['a', 'b', 'c'].map((id) => ({ id, task: 'Say done' }))) })
  const { code, stdout, stderr } = await box.dsh(['batch', 'tasks.jsonl', '--jobs', '1'])
  expect([code, stdout], stderr).toEqual([1, expect.stringContaining('0 of 3 passed, 1 error, 2 not finished')])
  expect(stderr).toContain('No API key')
})

it('names a bad ref, model and patch before anything starts', async () => {
  const box = scratch({ 'app/a.txt': '', 'bad.yml': '- id: budget\n  config: { maxSteps: many }\n' })
  commitAll(join(box.cwd, 'app'))
  const rows = [
    {},
    { ref: 'nope' },
    { repo: `file://${box.cwd}/app`, ref: 'gone' },
    { model: 'antropic/x' },
    { patch: 'bad.yml' },
  ]
  box.write({ 'tasks.jsonl': jsonl(...rows.map((row, id) => ({ id, task: 'Work', repo: 'app', ...row }))) })
  const { code, stderr } = await box.dsh(['batch', 'tasks.jsonl'])
  expect(code).toBe(1)
  expect(stderr).toMatch(
    /:2: .*no branch, tag or commit "nope"\.\n.*:3: .*no branch or tag "gone"\.\n.*:4: .*"anthropic".*\n.*:5: [^]*maxSteps/,
  )
  expect(existsSync(join(box.cwd, 'tasks-results'))).toBe(false)
})
