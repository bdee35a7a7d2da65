// A turn's end is shown before its log and its checkpoint are saved. What a person asks for in between must work.
import * as compaction from '@dsh-keel/dsh-compaction'
import Goals from '@dsh-keel/dsh-goal'
import * as goalCommand from '@dsh-keel/dsh-goal/command'
import * as goalRounds from '@dsh-keel/dsh-goal/rounds'
import { say } from '@dsh-keel/dsh-testkit'
import { expect, it } from 'vitest'
import { deferred, slowDisk } from '../../../test/app.ts'
import { startWorkspace } from './workspace.ts'

/** A conversation whose first turn has ended, and is saved only once `save` is called. */
async function whileSaving(model = [say('One.'), say('Two.')], begin = (chat) => chat.submit('one')) {
  const disk = slowDisk()
  const chat = await (
    await startWorkspace({ model, plugins: [disk.plugin, compaction, Goals, goalCommand, goalRounds] })
  ).open()
  // Loaded now, so that a command gets as far as it can while the disk is held.
  await chat.isCommand('/fork')
  void begin(chat)
  await disk.reached
  const save = async (asked) => {
    await new Promise(setImmediate)
    disk.save()
    return asked
  }
  return { chat, save }
}

it.each([
  ['/fork', 'Forked'],
  ['/new', 'New session'],
  ['/rewind 1', 'Rewound to before turn 1'],
  ['/compact', /compact|summar/i],
])('runs %s once the turn is saved', async (line, text) => {
  const { chat, save } = await whileSaving()
  expect(await save(chat.command(line))).toMatchObject({ kind: 'success', text: expect.stringMatching(text) })
})

it('offers the menu of a command that needs an idle agent', async () => {
  const { chat, save } = await whileSaving()
  expect((await save(chat.menu('/rewind'))).options).toHaveLength(1)
})

it('starts a run', async () => {
  const { chat, save } = await whileSaving()
  expect((await save(chat.run('two'))).text).toBe('Two.')
})

it('refuses the command if a queued message starts another turn', async () => {
  const { chat, save } = await whileSaving([say('One.'), () => deferred().promise])
  void chat.submit('two')
  expect(await save(chat.command('/fork'))).toEqual({ kind: 'error', text: expect.stringMatching('during a turn') })
})

it('does not run a command that is cancelled while it waits', async () => {
  const { chat, save } = await whileSaving()
  const asked = chat.command('/fork')
  await new Promise(setImmediate)
  chat.cancel()
  expect(await save(asked)).toEqual({ kind: 'error', text: '/fork was cancelled.' })
})

it.each([
  ['a cancel', (chat) => chat.cancel()],
  ['its signal', (_chat, controller) => controller.abort()],
  ['a close', (chat) => void chat.close()],
])('aborts a run that waits, on %s', async (_name, stop) => {
  const { chat, save } = await whileSaving()
  const controller = new AbortController()
  const running = chat.run('two', { signal: controller.signal })
  await new Promise(setImmediate)
  stop(chat, controller)
  expect((await save(running)).reason.kind).toBe('aborted')
  await chat.agent.whenIdle()
  expect([chat.session.eventsOfType('turn/start').length, chat.queued]).toEqual([1, []])
})

it.each([
  ['/goal pause', (chat) => void chat.command('/goal pause'), 'paused'],
  ['a cancel', (chat) => chat.cancel(), 'stopped'],
  ['a cancel and a message', (chat) => (chat.cancel(), void chat.submit('Wait')), 'stopped'],
])('starts no other round of a goal after %s, not even with the next message', async (_name, stop, state) => {
  const { chat, save } = await whileSaving(
    () => say('More to do.'),
    (opened) => opened.command('/goal Tidy up'),
  )
  stop(chat)
  await save(chat.agent.whenIdle())
  await chat.run('Something else')
  expect((await chat.command('/goal')).text).toContain(`It is ${state}, after 1 of`)
})
