import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, statSync, watch } from 'node:fs'
import { join } from 'node:path'
import { expect, it, vi } from 'vitest'
import { DSH_BIN, scratch } from '../../../test/support/index.ts'
import { treeOf } from './support.ts'

/** The task is a JSON list of calls. A subagent's task is one too. */
const MODEL = `
import { callTool, say, ScriptedModel } from '@dsh-keel/dsh-testkit'
export const inject = ['llm']
export const apply = (ctx) => ctx.llm.registerAdapter(['mock'], new ScriptedModel(({ messages }) => {
  const at = messages.findLastIndex(({ content }) => content[0].text?.startsWith('[['))
  const results = messages.slice(at).flatMap(({ content }) => content).filter(({ type }) => type === 'tool-result')
  const call = JSON.parse(messages[at].content[0].text)[results.length]
  return call ? callTool(...call) : say(results.at(-1).content[0].text)
}))`

function project(files) {
  const s = scratch(files)
  s.write({
    [join(s.dshHome, 'model.mjs')]: MODEL,
    [join(s.dshHome, 'cordis.patch.yml')]:
      '[{ insert: [{ name: ./model.mjs }] }, { id: agent-default-model, config: { provider: mock, model: one } }]',
  })
  return s
}
const bash = (command) => ['bash', { command, description: 'Work' }]
const task = (...calls) => JSON.stringify(calls)

it("shows, undoes and redoes the work of a file tool, a command and a subagent, from a fork's process too", async () => {
  const s = project({ old: 'old\n' })
  const before = treeOf(s.cwd)
  await s.dsh([task(['read', { file_path: 'old' }], ['grep', { pattern: 'old' }])])
  expect(existsSync(join(s.dshHome, 'checkpoints'))).toBe(false)

  const delegate = ['subagent', { description: 'Help', prompt: task(bash('printf "\\033[2J\\377" > child')) }]
  const peek = bash(`cat ${s.dshHome}/checkpoints/stores/*/HEAD || echo unreadable`)
  const run = await s.dsh([
    '--continue',
    task(['write', { file_path: 'new', content: 'new\n' }], bash('rm old'), delegate, peek),
  ])
  expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining('unreadable') })
  const after = treeOf(s.cwd)
  const patch = execFileSync('sh', ['-c', `"${process.execPath}" "$0" diff`, DSH_BIN], { cwd: s.cwd, env: s.env })

  await s.dsh(['--continue', '--fork', task(['read', { file_path: 'new' }])])
  expect(await s.dsh(['undo'])).toEqual({
    code: 0,
    stdout:
      'Undid the changes of turn 2 to 3 files. Redo returns them.\n  removed      child\n  removed      new\n  brought back old\n',
    stderr: '',
  })
  expect(treeOf(s.cwd)).toEqual(before)
  expect(await s.dsh(['undo'])).toMatchObject({ code: 1, stderr: 'dsh: There are no file changes to undo.\n' })
  expect((await s.dsh(['--continue', '/redo'])).stdout).toContain('Redid the changes of turn 2 to 3 files.')
  expect(treeOf(s.cwd)).toEqual(after)

  expect((await s.dsh(['--continue', '/diff 2'])).stdout).toMatch(/^3 files changed[^]*\n\+new\n/)
  expect((await s.dsh(['--continue', '/rewind 2'])).stdout).toMatch(/2 both.*\n.*2 conversation.*\n.*2 files/)
  await s.dsh(['--continue', '/rewind 2 files'])
  expect(treeOf(s.cwd)).toEqual(before)
  execFileSync('git', ['apply'], { cwd: s.cwd, env: s.env, input: patch })
  expect(treeOf(s.cwd)).toEqual(after)
})

it('undoes a turn that was killed halfway, but not what the user changed afterwards', async () => {
  const s = project({ a: 'old\n', b: 'old\n', c: 'old\n' })
  const run = s.start([task(bash('echo new > a; rm b; touch started; sleep 600'))], { input: '' })
  await vi.waitFor(() => expect(existsSync(join(s.cwd, 'started'))).toBe(true), 30_000)
  expect(await s.dsh(['undo'])).toMatchObject({ code: 1, stderr: expect.stringContaining('still changing files') })
  run.child.kill('SIGKILL')
  await run.done

  // The user's edit comes a few seconds after the process's last sign of life.
  const running = join(s.dshHome, 'checkpoints/running')
  const lastSeen = statSync(join(running, readdirSync(running)[0])).mtimeMs
  await vi.waitFor(() => expect(Date.now()).toBeGreaterThan(lastSeen + 2000), 30_000)
  s.write({ c: 'mine\n' })
  expect((await s.dsh(['undo'])).stdout).toContain('c (it changed after the run was killed)')
  expect(treeOf(s.cwd)).toEqual({ a: '644 old\n', b: '644 old\n', c: '644 mine\n' })
})

it('finishes an undo that was killed halfway, goes no further back, and can redo it', async () => {
  const s = project(Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`file-${at}`, `old ${at}\n`])))
  await s.dsh([task(bash('echo first > kept'))])
  const before = treeOf(s.cwd)
  await s.dsh(['--continue', task(bash('sed -i s/old/new/ file-*'))])
  const after = treeOf(s.cwd)

  const run = s.start(['undo'], { input: '' })
  const watcher = watch(s.cwd, (_event, name) => name.startsWith('file-') && run.child.kill('SIGKILL'))
  expect((await run.done.finally(() => watcher.close())).code).toBe(null)
  const torn = treeOf(s.cwd)
  for (const path of Object.keys(before)) expect([before[path], after[path]]).toContain(torn[path])

  expect((await s.dsh(['undo'])).stdout).toContain('turn 2 to 400 files')
  expect(treeOf(s.cwd)).toEqual(before)
  await s.dsh(['redo'])
  expect(treeOf(s.cwd)).toEqual(after)
})

it('replays an edit that was refused because an undo had changed the file', async () => {
  const s = project({ a: 'old\n' })
  const edit = ['edit', { file_path: 'a', old_string: 'old', new_string: 'new' }]
  await s.dsh([task(['read', { file_path: 'a' }], edit)])
  await s.dsh(['undo'])
  expect((await s.dsh(['--continue', task(edit)])).stdout).toContain('has changed since it was read')
  await s.dsh(['sessions', 'export', '--format', 'snapshot', '--output', '../run.jsonl'])
  expect(await s.dsh(['replay', '../run.jsonl'])).toMatchObject({ code: 0 })
})

it('replays a session with undos and redos, and leaves no checkpoints of the replay', async () => {
  const s = project({ a: 'old\n', b: 'old\n' })
  const look = ['--continue', task(bash(`cat a b; cat ${s.dshHome}/checkpoints/replays/*/stores/*/HEAD 2>/dev/null`))]
  await s.dsh([task(bash('echo new | tee a b'))])
  const seen = []
  for (const restore of [['undo'], ['--continue', '/redo b'], ['redo'], ['--continue', '/undo 1 a']]) {
    await s.dsh(restore)
    seen.push((await s.dsh(look)).stdout.split('\n').slice(0, 2).join())
  }
  expect(seen).toEqual(['old,old', 'old,new', 'new,new', 'old,new'])

  await s.dsh(['sessions', 'export', '--format', 'snapshot', '--output', '../run.jsonl'])
  s.write({ '../run.fixture/a': 'old\n', '../run.fixture/b': 'old\n' })
  const stored = () =>
    readdirSync(join(s.dshHome, 'checkpoints'), { recursive: true }).filter((name) => name !== 'replays')
  const before = stored()
  for (const flags of [[], ['--policy-only']])
    expect(await s.dsh(['replay', '../run.jsonl', ...flags])).toMatchObject({ code: 0, stderr: '' })
  expect([stored(), s.read('a'), s.read('b')]).toEqual([before, 'old\n', 'new\n'])
})
