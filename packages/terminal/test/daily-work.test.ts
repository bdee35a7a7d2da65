import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { requireProgram, scratch } from '../../../test/support/index.ts'
import { liveCallLine, renderCall } from '../src/show/calls.ts'
import { renderPatch } from '../src/show/diff.ts'
import { loadHighlighter } from '../src/text/code.ts'
import { plainText } from '../src/text/line.ts'
import { renderMarkdown } from '../src/text/markdown.ts'
import { Notifier } from '../src/tty/notifier.ts'
import { openPane } from './tmux.ts'

it('highlights a code block across its lines, and draws a patch with line numbers', async () => {
  await loadHighlighter()
  const code = renderMarkdown('```js\n/* a\nreturn */\nreturn 1\n```', 80)
  expect(code[2]).toContainEqual({ text: 'return */', styles: ['dim'] })
  expect(code[3]).toContainEqual({ text: 'return', styles: ['magenta'] })

  const header = 'diff --git a/a b.sql b/a b.sql\nindex 1..2\n--- a/a b.sql\n+++ b/a b.sql'
  const patch = renderPatch(`1 file.\n${header}\n@@ -9,2 +9,2 @@\n x\n--- old\n+SELECT 1\nMore.`, 80)
  expect(patch.map(plainText)).toEqual(['1 file.', '', 'a b.sql', ' 9   x', '10 - -- old', '10 + SELECT 1', 'More.'])
  expect(patch[5]).toContainEqual({ text: 'SELECT', styles: ['magenta'] })
})

it("leaves the wait for an approval out of a call's time, once", () => {
  const call = { name: 'bash', time: 0, waitedMs: 10_000, approvals: [{ waitedMs: 10_000 }] }
  const card = { title: 'make', diffs: [], output: '' }
  expect(plainText(liveCallLine({ ...call, state: 'running' }, card, 80, 15_000))).toMatch(/make · 5\.0 s$/)
  const [ended] = renderCall({ ...call, state: 'done', durationMs: 5000 }, card, 80)
  expect(plainText(ended)).toBe('✓ bash make · 5.0 s')
})

it('notifies only someone who has looked away', () => {
  const written = []
  for (const [way, program] of [['auto'], ['auto', 'WezTerm'], ['off']]) {
    const notifier = new Notifier(way, program, (bytes) => written.push(bytes))
    notifier.notice({ name: 'enter' })
    notifier.notify('too soon')
    notifier.notice({ name: 'blur' })
    notifier.notify('done')
  }
  expect(written).toEqual(['\x07', '\x1b]9;Keel: done\x07'])
})

it('says why --worktree cannot work outside a repository', async () => {
  const { code, stderr } = await scratch().dsh(['--worktree', 'a', 'the task'])
  expect([code, stderr]).toEqual([1, expect.stringContaining('--worktree needs a git repository with a commit')])
})

describe.skipIf(!requireProgram('tmux'))('in a pseudo-terminal', () => {
  it('plans in a worktree, edits the plan, commits, shows live output, runs !commands and resumes', async () => {
    const { files, send, press, see, tmux, bytes } = await openPane(
      String.raw`[
        callTool('exit_plan_mode', { plan: '# Add b\n\nUse tabs.' }),
        callTool('bash', { description: 'x', command: 'echo b > b && git add b && git commit -qm "Add b"' }),
        callTool('bash', { description: 'x', command: "printf '\\033]0;title\\a1%%\\r\\033[32m9%s%%\\033[0m\\n' 9; sleep 600" }),
        ({ messages }) => say('Got ' + /spaces/.test(JSON.stringify(messages)) + ' ' + /mine-42/.test(JSON.stringify(messages))),
      ]`,
      { a: 'a' },
    )
    const git = (line) => execFileSync('sh', ['-c', line], { cwd: files.cwd, env: files.env, encoding: 'utf8' })
    git(
      'git init -q && git config user.name T && git config user.email t@example.test && git add a && git commit -qm A',
    )
    send(`export EDITOR='sed -i.old s/tabs/spaces/'; dsh --worktree feature`)
    await see(/Made the worktree \.dsh\/worktrees\/feature[^]*workspace-write/)
    press('BTab')
    await see('plan mode')
    send('add b')
    await see(/┃ Use tabs\.[^]*Edit it in your editor/)
    press('e')
    await see(/┃ Use spaces\.[^]*Edit it in your editor/)
    press('y')
    await see(/sleep 600.*\n {4}99%\n[^]*Esc cancels/)
    expect(git('git log --format=%s feature; git status --short')).toBe('Add b\nA\n')
    expect(existsSync(join(files.cwd, 'b'))).toBe(false)
    press('Escape')
    await see(/· cancelled.*\n {4}99%\n/)
    expect(bytes()).not.toContain('\x1b]0;title')

    send('!echo mine-$((6 * 7)); sleep 600')
    await see(/mine-42\n[^]*Running !echo/)
    press('Escape')
    await see('Cancelled. The agent gets this')
    tmux('send-keys', '-l', 'more tabs')
    press('C-g')
    await see('❯ more spaces')
    tmux('send-keys', '-l', '\r\x1b[O')
    await see('Got true true')
    await vi.waitFor(() => expect(bytes()).toContain('\x07'), 20_000)
    send('/copy')
    await see('Copied 1 line.')
    expect(tmux('show-buffer')).toBe('Got true true')
    press('C-d')
    await see('exit 0, restored')

    send('clear; dsh --worktree feature --resume')
    await see(/Resume which session\?\n❯ add b/)
    press('Enter')
    await see(/── Resumed[^]*Got true true/)
  })
})
