// Real interactive programs, in the real sandbox.
import { TerminalService } from '@dsh-keel/dsh-terminals'
import { describe, expect, it } from 'vitest'
import { requireProgram } from '../../../test/support/programs.ts'
import { expectGone, sleeper } from '../../tool-bash/test/sleeper.ts'
import { start, WAITING } from './support.ts'

describe.skipIf(!requireProgram('python3'))('Python', () => {
  it('keeps its state from one line of the REPL to the next', async () => {
    const app = await start()
    expect(await app.open('PYTHON_BASIC_REPL=1 python3 -q')).toBe(`>>>\n${WAITING}`)
    await app.send('def double(n):\n    return n * 2\n')
    expect(await app.send('double(21), "héllo 世界"')).toBe(
      `>>> double(21), "héllo 世界"\n(42, 'héllo 世界')\n>>>\n${WAITING}`,
    )
    // A silent pause is no prompt.
    expect(await app.send('import time; time.sleep(0.5); print("late")')).toContain('\nlate\n>>>')
    expect(await app.send('exit(3)')).toBe('>>> exit(3)\n[terminal-1 exited with code 3]')
    expect(app.lastView()).toEqual({ card: 'terminal', exitCode: 3 })
    expect(await app.send('1')).toContain('has ended')
  })

  it('stops at a breakpoint in pdb', async () => {
    const app = await start({ files: { 'sum.py': 'total = 0\nfor n in [4, 5]:\n    total += n\nprint(total)\n' } })
    expect(await app.open('python3 -m pdb sum.py')).toContain('-> total = 0\n(Pdb)')
    await app.send('break 4')
    expect(await app.send('continue')).toContain('-> print(total)')
    expect(await app.send('p total')).toBe(`(Pdb) p total\n9\n(Pdb)\n${WAITING}`)
  })

  it('answers a question, and a password is not echoed', async () => {
    const script = 'import getpass\nname = input("Name? ")\nprint(name, len(getpass.getpass()))\n'
    const app = await start({ files: { 'ask.py': script } })
    expect(await app.open('python3 ask.py')).toBe(`Name?\n${WAITING}`)
    expect(await app.send('Ada')).toBe(`Name? Ada\nPassword:\n${WAITING}`)
    expect(await app.send('hunter2')).toBe('Password:\nAda 7\n[terminal-1 exited with code 0]')
  })

  it('sees a prompt that waits in poll', async () => {
    const app = await start()
    const script = 'import select; p = select.poll(); p.register(0, select.POLLIN); print("?"); p.poll()'
    expect(await app.open(`python3 -c '${script}'`)).toBe(`?\n${WAITING}`)
  })
})

it("sees the prompt of Node's REPL", async () => {
  const app = await start()
  expect(await app.open(`'${process.execPath}'`)).toContain(`>\n${WAITING}`)
  expect(await app.send('6 * 7')).toContain('\n42\n')
})

it.skipIf(!requireProgram('vim'))('squashes commits with git rebase -i in vim', async () => {
  const app = await start()
  await app.open()
  await app.send('export EDITOR="vim -u NONE -i NONE" GIT_{AUTHOR,COMMITTER}_{NAME,EMAIL}=test; git init -q')
  await app.send('for n in 1 2 3; do echo $n > $n.txt; git add .; git commit -qm "step $n"; done')
  const editor = await app.send('git rebase -i HEAD~2')
  expect(editor).toMatch(/^pick \w+ (# )?step 2\npick \w+ (# )?step 3\n/)
  expect(editor).toContain('full screen, cursor at row 1, column 1]')
  // A person who watches gets one of the editor's empty rows.
  const emptyRows = (text) => text.match(/^~$/gm).length
  expect(emptyRows(editor)).toBeGreaterThan(1)
  expect(emptyRows(app.ctx.jobs.peek('terminal-1', app.agent))).toBe(1)
  expect(await app.send('\x1b[Bcwfixup\x1b', { submit: false })).toMatch(/^pick .*\nfixup .*cursor at row 2, column 5/s)
  expect(await app.send(':wq')).toMatch(/Successfully rebased.*\n\$\n\[terminal-1 is waiting for input\]$/)
  expect((await app.bash('git log --format=%s; git ls-files')).text).toBe('step 2\nstep 1\n1.txt\n2.txt\n3.txt\n')
})

describe('a shell', () => {
  it('keeps its folder and variables, and shows what a person would see', async () => {
    const app = await start({ files: { 'sub/a.txt': '' } })
    expect(await app.open()).toBe(`$\n${WAITING}`)
    await app.send('cd sub; greeting="hi!there"')
    expect(await app.send('echo $greeting *')).toBe(`$ echo $greeting *\nhi!there a.txt\n$\n${WAITING}`)
    expect(await app.send(String.raw`printf '10%%\r\e[32m100%%\e[0m\n'`)).toContain('\n100%\n$')
    await app.send('seq 100')
    expect((await app.ask('terminal_read', { sessionId: 'terminal-1', offset: 1, count: 2 })).text).toBe(
      '99\n100\n[lines 105-106 of 107]',
    )
    const flood = await app.send('seq 20000')
    expect(flood).toMatch(/^\[earlier lines are left out.*\n\d+\n.*\n20000\n\$\n/s)
    expect(await app.send('echo after')).toBe(`$ echo after\nafter\n$\n${WAITING}`)
  })

  it('reports a silent or a slow command, which a signal then interrupts', async () => {
    const app = await start({ config: { idleMs: 200 } })
    await app.open(undefined, { timeoutMs: 60_000 })
    const { marker, running } = sleeper()
    expect(await app.send(`sleep ${marker} | sleep ${marker}`)).toContain('is silent')
    await running()
    expect(await app.send('', { submit: false, timeoutMs: 300 })).toContain('is still working')
    await app.ask('terminal_signal', { sessionId: 'terminal-1', signal: 'SIGINT' })
    await expectGone(marker)
    expect(await app.send('echo $?', { timeoutMs: 60_000 })).toContain('\n130\n')
  })

  it('waits as a job, and takes no second send meanwhile', async () => {
    const app = await start()
    await app.open()
    expect(await app.send('until [ -e go ]; do sleep 0.05; done; echo went', { run_in_background: true })).toBe(
      'started background job terminal-send-1',
    )
    expect(await app.send('true')).toContain('still waiting on an earlier send')
    await app.bash('touch go')
    expect((await app.ask('job_output', { job_id: 'terminal-send-1', wait: true })).text).toContain('\nwent\n$')
    expect(app.ctx.jobs.peek('terminal-1', app.agent)).toMatch(/^\$ until .*\nwent\n\$$/)
  })

  it('interrupts its command when the call is cancelled, and stays open', async () => {
    const app = await start()
    await app.open()
    const { marker, running } = sleeper()
    const sending = app.send(`sleep ${marker} | sleep ${marker}`)
    await running()
    app.agent.cancel({ kind: 'user' })
    await sending
    await expectGone(marker)
    expect(await app.send('echo alive')).toContain('\nalive\n')
  })

  it.each(['terminal_close', 'job_kill', 'unloading'])('ends with all that it started, by %s', async (way) => {
    const app = await start()
    await app.open(undefined, { name: 'work' })
    const { command, marker, running } = sleeper()
    await app.send(`${command} &`)
    await running()
    expect((await app.ask('terminal_list', {})).text).toBe('terminal-1 (work: shell) is running')
    if (way === 'unloading') app.ctx.registry.delete(TerminalService)
    else await app.ask(way, way === 'job_kill' ? { job_id: 'terminal-1' } : { sessionId: 'terminal-1' })
    await expectGone(marker)
  })
})

it('explains bad input', async () => {
  const app = await start()
  expect(await app.send('x')).toContain('There is no terminal "terminal-1"')
  expect(await app.open('no-such-program')).toMatch(/not found\n\[terminal-1 exited with code 127\]$/)
  expect(await app.open(undefined, { cwd: 'missing' })).toContain('missing does not exist')
  expect(await app.open(undefined, { type: 'telnet' })).toContain('Use shell')
  expect(await app.open(undefined, { timeoutMs: 0 })).toContain('timeoutMs must be above 0')
})
