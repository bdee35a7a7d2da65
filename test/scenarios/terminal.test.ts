import { describe } from 'vitest'
import { openPane } from '../../packages/terminal/test/tmux.ts'
import { requireProgram } from '../support/index.ts'
import { runScenarios } from './scenarios.ts'
import { createWorld } from './world.ts'

describe.skipIf(!requireProgram('tmux'))('in tmux', () => {
  runScenarios({
    lacks: ['id'],
    async createWorld(script) {
      const pane = await openPane()
      return { ...(await createWorld(script, pane.files)), pane }
    },
    async open({ pane, env }, sessionId) {
      const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`)
      pane.send(`export ${variables.join(' ')}; dsh ${sessionId ? `--resume ${sessionId}` : ''}`)
      await pane.see(sessionId ? /Resumed[^]*❯ Message/ : '❯ Message')
      const choose = async (label) =>
        pane.press((await pane.see(`. ${label}`)).match(new RegExp(`(\\d)\\. ${label}`))[1])
      return {
        send: pane.send,
        see: pane.see,
        allow: () => choose('Allow once'),
        pick: choose,
        async refuse(why) {
          await choose('No, and say why')
          await pane.see('What should the agent know?')
          pane.send(why)
        },
        cancel: () => pane.press('Escape'),
        async takeBack() {
          const draft = /❯ (?!Type to steer)(.*)\n.*$/
          pane.press('Up')
          const [, text] = (await pane.see(draft)).match(draft)
          pane.press('C-u')
          return text
        },
        async close() {
          pane.send('/exit')
          await pane.see('exit 0')
        },
      }
    },
  })
})
