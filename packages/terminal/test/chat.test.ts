import type { Context } from '@deepseek-ai/cordis'
import * as codeMode from '@dsh-keel/dsh-code-mode'
import type { StreamChunk } from '@dsh-keel/dsh-llm'
import * as subagent from '@dsh-keel/dsh-subagent'
import { callTool, failWith, reply, say, ScriptedModel } from '@dsh-keel/dsh-testkit'
import * as todo from '@dsh-keel/dsh-tool-todo'
import { expect, it } from 'vitest'
import { aborted, deferred, slowDisk, tool, transcript } from '../../../test/app.ts'
import { CTRL_C, ENTER, ESC, openChat, UP } from './chat-rig.ts'

const delta = (text: string): StreamChunk => ({ type: 'text-delta', index: 0, text })
const hanging = tool('slow', (_args, { signal }) => aborted(signal).then(() => 'stopped'))

it('shows a turn: the message, folded reasoning, calls, a diff, the answer and the status', async () => {
  const thought = { type: 'reasoning', text: 'private musing' } as const
  const usage = { inputTokens: 40_000, outputTokens: 10_000 }
  const model = new ScriptedModel(
    [
      callTool('edit', { file_path: 'a.txt', old_string: 'keep\nold', new_string: 'keep\nnew' }),
      callTool('read', { file_path: 'missing.txt' }),
      reply([thought, { type: 'text', text: 'All **done**.' }], { usage }),
    ],
    { contextWindow: 100_000 },
  )
  const plugins = [tool('edit', () => 'edited'), tool('read', () => Promise.reject(new Error('No such file.')))]
  const { send, see, terminal } = await openChat({ model, plugins })
  send('fix it')
  await see(/All done\.\n\n❯ Message/)
  expect((await terminal.lines()).slice(3)).toEqual([
    '',
    '❯ fix it',
    '',
    '✓ edit a.txt +1 -1',
    '      keep',
    '    - old',
    '    + new',
    '✗ read missing.txt',
    '    Error: No such file.',
    '∴ Thought · 2 words (Ctrl-O)',
    '',
    'All done.',
    '',
    '❯ Message, /command or @file',
    '  scripted/scripted · workspace-write · 50% context · $0.0600',
  ])
  terminal.type('\x0f')
  await see('∴ private musing')
})

it('writes as little for a chunk late in a long answer as for an early one', async () => {
  const [late, end] = [deferred(), deferred()]
  const stream = async function* (): AsyncIterable<StreamChunk> {
    yield delta(`${'A line of the answer.\n'.repeat(5000)}Last`)
    await late.promise
    yield delta(' word')
    await end.promise
  }
  const { send, see, terminal } = await openChat({ model: [stream] })
  send('go')
  await see('Last')
  terminal.writes.length = 0
  late.resolve()
  await see('Last word')
  expect(Math.max(...terminal.writes.map(({ length }) => length))).toBeLessThan(300)
  expect((await terminal.lines()).filter((line) => line.startsWith('A line'))).toHaveLength(5000)
})

it('says so when a reply that was partly shown is dropped for a retry', async () => {
  const shown = deferred()
  const cut = async function* (): AsyncIterable<StreamChunk> {
    yield delta('First try')
    await shown.promise
    yield* failWith('SERVER', 'Overloaded.')
  }
  const { send, see } = await openChat({ model: [cut, say('Second try')] })
  send('go')
  await see('First try')
  shown.resolve()
  await see(/First try\n\(This reply was dropped\.\)\n\n↻ Retry 1 of \d+: SERVER: Overloaded\.\n\nSecond try/)
})

it('steers a running turn', async () => {
  const release = deferred<string>()
  const plugins = [tool('slow', () => release.promise)]
  const { app, chat, send, see } = await openChat({ model: [callTool('slow'), say('Noted')], plugins })
  send('go')
  await see(/. slow/)
  send('use tabs')
  await see('Queued: use tabs')
  release.resolve('ok')
  await see(/❯ use tabs\n\nNoted/)
  expect(transcript(app.model.requests[1]!).at(-1)).toBe('user: use tabs')
  expect(chat.shown.view.turns).toHaveLength(1)
})

it.each([ESC, CTRL_C])('cancels with %j, hands back what was queued, and keeps the session', async (key) => {
  const { app, send, see, terminal, exits } = await openChat({
    model: [callTool('slow'), say('Still here')],
    plugins: [hanging],
  })
  send('go')
  await see(/. slow/)
  send('and then')
  await see('Queued')
  terminal.type(key)
  await see(/- slow · cancelled\n\n■ Cancelled\n\n❯ and then\n {2}scripted/)
  terminal.type(ENTER)
  await see('Still here')
  expect(transcript(app.model.requests[1]!)).toContain('user: go')
  expect(exits).toEqual([])
})

it.each([
  ['Ctrl-D', ['\x04']],
  ['Ctrl-C twice', [CTRL_C, CTRL_C]],
])('exits on %s while a turn that has ended is still being saved', async (_name, keys) => {
  const disk = slowDisk()
  const { terminal, send, see, exits } = await openChat({ model: [say('Done.')], plugins: [disk.plugin] })
  send('go')
  await disk.reached
  expect(await see('Saving')).not.toContain('Esc cancels')
  terminal.type(...keys)
  disk.save()
  expect(exits).toEqual([0])
})

it('clears a draft with Ctrl-C, and exits only on two more', async () => {
  const { terminal, see, exits } = await openChat()
  terminal.type('draft', CTRL_C, CTRL_C)
  expect(await see('Press Ctrl-C again')).not.toContain('draft')
  expect(exits).toEqual([])
  terminal.type(CTRL_C)
  expect(exits).toEqual([0])
})

it('keeps the todo list in view while items are open', async () => {
  const todos = [
    { content: 'Read', status: 'completed' },
    { content: 'Fix', status: 'in_progress' },
    { content: 'Test', status: 'pending' },
  ]
  const { send, see } = await openChat({ model: [callTool('todo_write', { todos }), say('Planned')], plugins: [todo] })
  send('plan')
  await see(/Planned\n\n {2}☑ Read\n {2}▸ Fix\n {2}☐ Test\n\n❯ Message/)
})

it('moves a finished todo list to the scrollback', async () => {
  const todos = [{ content: 'Read', status: 'completed' }]
  const { send, see } = await openChat({ model: [callTool('todo_write', { todos }), say('Done')], plugins: [todo] })
  send('plan')
  await see(/✓ todo_write.*\n {2}☑ Read\n\nDone\n\n❯ Message/)
})

it('names the model that answered, when a plugin has routed the request elsewhere', async () => {
  const router = (ctx: Context): void =>
    void ctx.on('agent/request', async (_step, next) => ({ ...(await next()), model: 'routed' }))
  const { send, see } = await openChat({ model: [say('Hi')], plugins: [router] })
  send('go')
  await see('scripted/routed · ')
  send('/model chosen')
  await see('scripted/chosen · ')
})

it('shows what a subagent is doing, and cancels it with the turn', async () => {
  const { send, see, terminal } = await openChat({
    model: [
      callTool('subagent', { description: 'Survey', prompt: 'Survey the tests', run_in_background: false }),
      callTool('slow', { path: 'src' }),
    ],
    plugins: [hanging, subagent],
  })
  send('go')
  await see('↳ Survey the tests · 1 call · slow src')
  terminal.type(ESC)
  expect(await see(/■ Cancelled\n\n❯ Message/)).not.toContain('↳')
})

it('writes several lines, completes a file and recalls the message', async () => {
  const { app, send, see, terminal } = await openChat({ model: [say('Read')], files: { 'src/my parser.ts': '' } })
  terminal.type('one\\', ENTER, 'two', '\n', 'see @pars')
  await see('❯ src/my parser.ts')
  terminal.type('\t')
  send('now')
  await see('Read')
  expect(transcript(app.model.requests[0]!)).toContain('user: one\ntwo\nsee @"src/my parser.ts" now')
  terminal.type(UP)
  await see(/Read\n\n❯ one\n {2}two/)
})

it('stays usable when a plugin logs what cannot be shown', async () => {
  const { chat, send, see } = await openChat({ model: [say('Still here')] })
  const { session } = chat.conversation.agent
  session.append('todo/write', { todos: [null] as never })
  session.append('command/run', { commandId: 'c', name: 'odd', source: { kind: 'user' } })
  session.append('command/done', { commandId: 'c', kind: 'success', text: 42 as never })
  const { status, entries } = chat.shown.view
  expect([status.todos, entries.at(-1)]).toMatchObject([[], { text: '' }])
  // The view drops what it knows to be wrong. This stands for whatever it lets through.
  Object.assign(status, { todos: [null] })
  Object.assign(entries.at(-1)!, { text: 42 })
  send('go')
  await see(/An entry cannot be shown[^]*Still here[^]*Part of the session cannot be shown[^]*❯ Message/)
})

it('hands back the terminal and ends its agent when it is unloaded', async () => {
  const { app, chat, fiber, terminal, see } = await openChat()
  await see('❯ Message')
  await fiber.dispose()
  expect(terminal.listener).toBeUndefined()
  expect(await terminal.text()).not.toContain('❯')
  expect(app.ctx.agents.get(chat.conversation.agent.id)).toBeUndefined()
})

it("counts a program's routine calls, and shows its failures, its result and on Ctrl-O its code", async () => {
  const code = 'for (let n = 1; n <= 200; n++) await tools.look({ name: `f${n}` }).catch(() => {})\nreturn "all seen"'
  const look = tool('look', ({ name }) => (name === 'f99' ? Promise.reject(new Error('Gone.')) : 'seen'))
  const model = [callTool('run_code', { code, description: 'Look around' }), say('Finished.')]
  const { send, see, terminal } = await openChat({ model, plugins: [codeMode, look] })
  send('look')
  const text = await see('Finished.')
  expect(text.match(/look f\d+/g)).toEqual([1, 2, 3, 4, 5, 99].map((n) => `look f${n}`))
  expect(text).toMatch(/look f99 · in run_code[^]*✓ run_code Look around · 200 calls[^]*all seen/)
  terminal.type('\x0f')
  await see(/in full:[^]*return "all seen"[^]*look f200/)
})
