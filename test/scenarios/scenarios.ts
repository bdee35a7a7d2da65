// What every front end must do alike. A front end joins by calling `runScenarios` with a driver:
//
//   open(world, sessionId?)  starts the front end, on a stored session if one is given, and returns
//     send(line, id?)        enters a message or a command, without waiting for the answer
//     see(text)              waits until the front end has shown the text
//     allow(), refuse(why)   answer the open approval; pick(label) answers the open question
//     cancel(), takeBack()   takeBack resolves to the text of the queued message
//     close()                ends the front end, and with it its hold on the session
//   createWorld(script)      if the front end needs a workspace of its own making
//   lacks                    the methods that it has no way to offer, `id` if it cannot name a message, and `reason`
//                            if a refusal cannot give one
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { deferred } from '../app.ts'
import { createWorld, eventually } from './world.ts'

const call = (name, args) => ({ calls: [{ name, arguments: args }] })
const WRITE = call('write', { file_path: 'new.txt', content: 'fresh line\n' })
const lastMessage = ({ messages }) => JSON.stringify(messages.at(-1))

export function runScenarios(driver) {
  const scenario = (name, needs, script, play) => {
    if (needs.some((method) => driver.lacks?.includes(method))) return
    it(name, async () => {
      const held = deferred()
      const world = await (driver.createWorld ?? createWorld)(script(held.promise))
      await play({ world, user: await driver.open(world), release: held.resolve })
    })
  }
  const restart = async (world, user) => {
    await user.close()
    return driver.open(world, world.logs().at(-1)[0].id)
  }

  scenario(
    'answers, after a tool call',
    [],
    () => [call('read', { file_path: 'note.txt' }), { text: 'It is a jam.' }],
    async ({ world, user }) => {
      await user.send('What is the code word?')
      await user.see('It is a jam.')
      await world.turnsEnded('completed')
      expect(lastMessage(await world.request(2))).toContain('marmalade')
    },
  )

  scenario(
    'shows what an approval would do, and does it once allowed',
    ['allow'],
    () => [WRITE, { text: 'Written.' }],
    async ({ world, user }) => {
      await user.send('Write it')
      await user.see('fresh line')
      expect(existsSync(join(world.files.cwd, 'new.txt'))).toBe(false)
      await user.allow()
      await user.see('Written.')
      expect(world.files.read('new.txt')).toBe('fresh line\n')
    },
  )

  scenario(
    'does nothing once refused, and tells the model',
    [],
    () => [WRITE, { text: 'Left alone.' }],
    async ({ world, user }) => {
      await user.send('Write it')
      // Where nobody can be asked, that is a refusal too.
      await user.refuse?.('wrong folder')
      await user.see('Left alone.')
      expect(existsSync(join(world.files.cwd, 'new.txt'))).toBe(false)
      const told = !user.refuse ? /approv/ : driver.lacks?.includes('reason') ? /refused|rejected/ : 'wrong folder'
      expect(lastMessage(await world.request(2))).toMatch(told)
    },
  )

  const questions = [{ id: 'colour', question: 'Which colour?', options: [{ label: 'Red' }, { label: 'Blue' }] }]
  scenario(
    'passes on the answer to a question',
    ['pick'],
    () => [call('ask_user_question', { questions }), { text: 'Painted.' }],
    async ({ world, user }) => {
      await user.send('Paint it')
      await user.see('Which colour?')
      await user.pick('Blue')
      await user.see('Painted.')
      expect(lastMessage(await world.request(2))).toMatch(/selected\W+Blue/)
    },
  )

  scenario(
    'cancels a turn',
    [],
    (held) => [held],
    async ({ world, user }) => {
      await user.send('Take your time')
      await world.request(1)
      await user.cancel()
      await world.turnsEnded('aborted')
      expect(world.logged('turn/end')[0].reason.reason).toEqual({ kind: 'user' })
    },
  )

  scenario(
    'steers the running turn, but not with a message that was taken back',
    ['takeBack'],
    (held) => [held, { text: 'Steered.' }],
    async ({ world, user, release }) => {
      const queued = (text) =>
        eventually(() => expect(JSON.stringify(world.logged('agent/inbox/spliced'))).toContain(text))
      await user.send('Start')
      await world.request(1)
      await user.send('Never mind this')
      await queued('Never mind this')
      expect(await user.takeBack()).toBe('Never mind this')
      await user.send('Go left')
      await queued('Go left')
      release({ text: 'Going right.' })
      await user.see('Steered.')
      await world.turnsEnded('completed')
      expect(world.said()).toEqual(['Start', 'Go left'])
    },
  )

  scenario(
    'runs commands, whose choices survive a restart',
    [],
    () => [{ text: 'First.' }, { text: 'Second.' }],
    async ({ world, user }) => {
      await user.send('One')
      await world.turnsEnded('completed')
      for (const [line, result] of [
        ['/model deepseek/deepseek-v4-pro', 'Model: deepseek-official/deepseek-v4-pro'],
        ['/effort max', 'Effort: max'],
        ['/permission read-only', 'Permission: read-only'],
        ['/cost', '(1 turn, 1 step)'],
      ]) {
        await user.send(line)
        await user.see(result)
      }
      await (await restart(world, user)).send('Two')
      expect(await world.request(2)).toMatchObject({ model: 'deepseek-v4-pro', reasoning_effort: 'max' })
      await world.turnsEnded('completed', 'completed')
      expect([world.logged('sandbox/mode').at(-1), world.said()]).toEqual([{ mode: 'read-only' }, ['One', 'Two']])
    },
  )

  scenario(
    'says a message once, though it is sent again after a restart',
    ['id'],
    () => [{ text: 'First.' }, { text: 'Second.' }],
    async ({ world, user }) => {
      await user.send('One', 'id-1')
      await world.turnsEnded('completed')
      const again = await restart(world, user)
      await again.send('One', 'id-1')
      await again.send('Two', 'id-2')
      await again.see('Second.')
      expect(world.said()).toEqual(['One', 'Two'])
    },
  )

  scenario(
    'goes on in a fork, and leaves the original as it was',
    [],
    () => [{ text: 'First.' }, { text: 'Second.' }],
    async ({ world, user }) => {
      await user.send('One')
      await world.turnsEnded('completed')
      await user.send('/fork')
      await eventually(() => expect(world.logs()).toHaveLength(2))
      await user.send('Two')
      await world.turnsEnded('completed', 'completed')
      const [original, fork] = world.logs()
      expect([fork[0].parentSession, world.said()]).toEqual([original[0].id, ['One', 'Two']])
      expect(original.filter(({ type }) => type === 'turn/start')).toHaveLength(1)
    },
  )

  scenario(
    'reports an error of the provider',
    [],
    () => [{ status: 400, message: 'No such luck' }],
    async ({ world, user }) => {
      await user.send('Try')
      await user.see('No such luck')
      await world.turnsEnded('error')
    },
  )
}
