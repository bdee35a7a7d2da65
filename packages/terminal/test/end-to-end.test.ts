import { existsSync, readdirSync, statSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { requireProgram, scratch } from '../../../test/support/index.ts'
import { openPane } from './tmux.ts'

const IDLE = /❯ Message, \/command or @file\n(?:.*\n)?.*context.*$/
const times = (text: string, part: string): number => text.split(part).length - 1

it('says what to use instead when there is no terminal, or the flag is for scripts', async () => {
  const { dsh } = scratch()
  expect(await dsh(['--profile', 'terminal'])).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^dsh: The chat needs a terminal, .*--profile headless "task"\n$/),
  })
  expect((await dsh(['--profile', 'terminal', '--contine'])).stderr).toContain('Did you mean "--continue"?')
})

describe.skipIf(!requireProgram('tmux'))('in a pseudo-terminal', () => {
  it('streams an answer, takes steering, exits, and resumes', async () => {
    const { files, send, press, see } = await openPane(`existsSync('on') ? echo : [
      async function* () { yield delta('# Plan\\n\\nFirst **half**'); await gate('on'); yield delta(', second half.') },
      echo,
    ]`)
    send('dsh --profile terminal "the task"')
    await see(/❯ the task\n\nPlan\n\nFirst half\n[^]*Type to steer/)
    send('steer left')
    await see('Queued: steer left')
    files.write({ on: '' })
    await see('First half, second half.\n\n❯ steer left\n\nHeard ["the task","steer left"]')
    await see(IDLE)
    press('C-d')
    const [, resume] = /To continue this session: (.*)\nexit 0, restored/.exec(await see('exit 0'))!

    send(`clear; ${resume}`)
    await see(/Resumed session-[^]*❯ the task[^]*First half, second half\.[^]*❯ Message/)
    send('again')
    await see('Heard ["the task","steer left","again"]')
    send('/new')
    await see('New session')
    send('/resume')
    await see(/Resume which session\?\n❯ the task/)
    press('Enter')
    await see(/── Resumed session-[^]*❯ again[^]*❯ Message/)
    send('once more')
    await see('Heard ["the task","steer left","again","once more"]')
  })

  it('asks before leaving the sandbox, and shows escape sequences harmlessly', async () => {
    const { files, send, press, see, bytes } = await openPane(`[
      callTool('bash', {
        command: "touch ../outside; printf 'a\\\\033]2;tool\\\\007' # \\x1b[2K\\rls",
        description: 'List',
        sandbox_permissions: 'danger-full-access',
        justification: 'Trust me\\x1b[8m',
      }),
      say('Done \\x1b]2;model\\x07'),
    ]`)
    send('dsh')
    await see(IDLE)
    send('go')
    const asked = await see('1. Allow once')
    expect(asked).toContain("┃ $ touch ../outside; printf 'a\\033]2;tool\\007' # \\x1b[2K\\rls")
    expect(asked).toContain('Trust me\\x1b[8m')
    expect(existsSync(join(files.root, 'outside'))).toBe(false)
    press('Enter')
    expect(await see('Done \\x1b]2;model\\x07')).toContain('\n    a\n')
    expect(existsSync(join(files.root, 'outside'))).toBe(true)
    for (const sequence of ['\x1b]', '\x1b[8m', '\x07']) expect(bytes()).not.toContain(sequence)
  })

  it('shows what an overwrite would remove before asking', async () => {
    const write = {
      file_path: 'a.txt',
      content: 'keep\nnew\n',
      sandbox_permissions: 'workspace-write',
      justification: 'Fix',
    }
    const { files, send, press, see } = await openPane(
      `[callTool('read', { file_path: 'a.txt' }), callTool('write', ${JSON.stringify(write)}), say('Left alone')]`,
      { 'a.txt': 'keep\nold\n' },
    )
    send('dsh --profile terminal --permission read-only go')
    expect(await see('1. Allow once')).toContain('┃ a.txt\n┃ 1   keep\n┃ 2 - old\n┃ 2 + new')
    press('n')
    await see('Left alone')
    expect(files.read('a.txt')).toBe('keep\nold\n')
  })

  it('cancels a command with Esc and a reply with Ctrl-C, and goes on', async () => {
    const { send, press, see } = await openPane(`[
      callTool('bash', { command: 'sleep 600', description: 'Wait' }),
      async function* () { yield delta('Partly'); await gate('never') },
      echo,
    ]`)
    send('dsh --profile terminal one')
    await see('bash sleep 600')
    press('Escape')
    await see(/sleep 600 · cancelled.*\n\n■ Cancelled\n\n❯ Message/)
    send('two')
    await see('Partly')
    press('C-c')
    await see('Partly\n\n■ Cancelled\n\n❯ Message')
    send('three')
    await see('Heard ["one","two","three"]')
  })

  it('takes a paste as one message, and keeps the cursor right after Chinese and emoji', async () => {
    const { tmux, send, press, see } = await openPane('echo')
    send('dsh')
    await see(IDLE)
    tmux('set-buffer', 'first\n你好🎉x')
    tmux('paste-buffer', '-p')
    press('Left')
    await see('❯ first\n  你好🎉x')
    await expect.poll(() => tmux('display-message', '-p', '#{cursor_x}'), { timeout: 30_000 }).toBe('8\n')
    press('BSpace', 'Enter')
    await see('Heard ["first\\n你好x"]')
  })

  it('leaves no stale rows when the window changes size, or when plugins print', async () => {
    const { files, tmux, send, see } = await openPane(`[async function* () {
      yield delta('Line\\n'.repeat(30) + '汉字 and words '.repeat(8) + 'END')
      await gate('print')
      console.log('from \\x1b[31mstdout'); console.error('from stderr'); ctx.logger.warn('from the logger')
      await gate('finish')
    }]`)
    send('dsh --profile terminal go')
    await see('END')
    for (const columns of [41, 100, 45]) {
      tmux('resize-window', '-x', `${columns}`, '-y', '24')
      // The status line is drawn anew for each width.
      await see(columns < 50 ? /\n {2}test\n {2}workspace-write.*$/ : /\n {2}scripted\/test · .*$/)
    }
    files.write({ print: '' })
    await see(/from stdout\nfrom stderr\n.*from the logger/)
    files.write({ finish: '' })
    const text = await see(IDLE)
    expect(['Line', '汉字', 'END', 'context', 'Working'].map((part) => times(text, part))).toEqual([30, 8, 1, 1, 0])
  })

  it.each([
    ['', true],
    ['NO_COLOR=1', false],
  ])('with "%s", colour is %s', async (variable, coloured) => {
    const { send, see, bytes } = await openPane("[say('Some `code` and **bold**')]")
    send(`${variable} dsh --profile terminal go`)
    await see('Some code and bold')
    await expect.poll(bytes, { timeout: 30_000 }).toContain('bold')
    // oxlint-disable-next-line no-control-regex
    expect(/\x1b\[[\d;]*m/.test(bytes())).toBe(coloured)
  })

  it('asks for a key on the first run, stores it privately, and uses it', async () => {
    const server = createServer((request, response) => {
      const content = `Key ends in ${request.headers.authorization?.slice(-4)}`
      const chunk = { choices: [{ index: 0, delta: { content }, finish_reason: 'stop' }] }
      response.writeHead(200, { 'content-type': 'text/event-stream' })
      response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`)
    })
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
    onTestFinished(() => void server.close().closeAllConnections())
    const { files, send, press, see, bytes } = await openPane()
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`

    send(`DEEPSEEK_BASE_URL=${url} dsh --profile terminal hello`)
    await see(/No API key was found for DeepSeek[^]*--base-url[^]*❯ 1\. DeepSeek/)
    press('Enter')
    await see('Paste your DeepSeek key')
    send('secret-key-9876')
    await see('Key ends in 9876')
    press('C-d')
    await see('exit 0')
    const [credentials, history] = ['.credentials.yaml', 'terminal-history.jsonl'].map((name) =>
      join(files.dshHome, name),
    )
    expect([credentials, history].map((path) => statSync(path!).mode & 0o777)).toEqual([0o600, 0o600])
    expect(files.read(history!)).toBe('"hello"\n')
    expect(bytes()).not.toContain('secret-key')
  })

  it.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGHUP', 129],
    ['SIGQUIT', 131],
    ['a plugin that calls process.exit', 7],
  ])('restores the terminal after %s', async (cause, code) => {
    const { files, tmux, send, see, bytes, pid } = await openPane(
      "[async function* () { yield delta('Partly'); await gate('exit'); process.exit(7) }]",
    )
    send('dsh --profile terminal go')
    await see('Partly')
    if (cause.startsWith('SIG')) process.kill(pid(), cause)
    else files.write({ exit: '' })
    expect(await see(`exit ${code}, restored`)).not.toContain('Type to steer')
    expect(tmux('display-message', '-p', '#{cursor_flag}#{wrap_flag}')).toBe('11\n')
    await expect.poll(bytes, { timeout: 30_000 }).toContain('restored')
    expect(bytes().lastIndexOf('\x1b[?2004l')).toBeGreaterThan(bytes().lastIndexOf('\x1b[?2004h'))
  })

  it('closes the turn in the log when the terminal is closed', async () => {
    const { files, tmux, send, see } = await openPane(
      "[async function* () { yield delta('Partly'); await gate('never') }]",
    )
    send('dsh --profile terminal go')
    await see('Partly')
    tmux('new-window')
    tmux('kill-window', '-t', ':0')
    const sessions = join(files.dshHome, 'sessions')
    const log = readdirSync(sessions, { recursive: true, encoding: 'utf8' }).find((path) => path.endsWith('.jsonl'))!
    await expect.poll(() => files.read(join(sessions, log)), { timeout: 30_000 }).toMatch(/"Partly"[^]*"turn\/end"/)
  })

  it('stops with Ctrl-Z, and comes back with its draft', async () => {
    const { send, press, see } = await openPane('echo')
    send('dsh')
    await see(IDLE)
    press('draft', 'C-z')
    await see(/Stopped.*\n\$$/)
    send('fg')
    await see('❯ draft')
    press('Enter')
    await see('Heard ["draft"]')
  })
})
