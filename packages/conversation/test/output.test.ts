import Shell from '@dsh-keel/dsh-bash-sandbox'
import { expect, it, onTestFinished, vi } from 'vitest'
import { deferred } from '../../../test/app.ts'
import { bash, resultsOf, startWorkspace } from './workspace.ts'

it('renders a running command for those who ask, and logs what a cancelled one printed', async () => {
  const command = String.raw`printf 'one\n\033]0;title\a 10%%\r\033[32m100%%\033[0m\n'; sleep 600`
  const app = await startWorkspace({ model: [bash(command)] })
  const chat = await app.open()
  const [watched, others] = [[], []]
  chat.subscribe((event) => others.push(event.type))
  chat.subscribe((event) => event.type === 'output' && watched.push(event), { output: true })
  await chat.submit('go')
  await vi.waitFor(() => expect(watched.at(-1)?.text).toBe('one\n100%'), 20_000)
  expect(watched.at(-1)).toMatchObject({
    sessionId: chat.id,
    callId: chat.session.latest('tool/call').data.callId,
    lines: [[{ text: 'one', styles: [] }], [{ text: '100%', styles: ['green'] }]],
  })
  expect(others).not.toContain('output')

  chat.cancel()
  await chat.agent.whenIdle()
  expect(resultsOf(chat)).toEqual([expect.stringMatching(/cancelled while it ran.*It had printed:\none\n.*100%/s)])
  expect(chat.session.latest('tool/result').data.error.code).toBe('ABORTED')
})

it.each([
  ['little', 'echo one; echo last', /It had printed:\none\nlast\n$/],
  ['much', 'seq 100000; echo last', /It had printed:\n\[output truncated.*\n[\d\n]{26900,27000}last\n$/],
])('keeps the output of a cancelled command that printed %s and is slow to end', async (_amount, command, expected) => {
  const ended = deferred()
  const app = await startWorkspace({ model: [bash(`${command}; sleep 600`)] })
  const { run } = Shell.prototype
  const slow = vi.spyOn(Shell.prototype, 'run').mockImplementation(function (spec) {
    return run.call(this, spec).finally(() => ended.promise)
  })
  onTestFinished(() => (ended.resolve(), slow.mockRestore()))
  let printed = ''
  app.ctx.on('keel/tool-output', (_exec, chunk) => void (printed += Buffer.from(chunk)))
  const chat = await app.open()
  await chat.submit('go')
  await vi.waitUntil(() => printed.endsWith('last\n'), 20_000)
  chat.cancel()
  await chat.agent.whenIdle()
  expect(resultsOf(chat)).toEqual([expect.stringMatching(expected)])
})
