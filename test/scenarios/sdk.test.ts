import { expect, onTestFinished } from 'vitest'
import { createHost } from '../../apps/cli/dist/sdk.mjs'
import { runScenarios } from './scenarios.ts'
import { eventually } from './world.ts'

runScenarios({
  async open({ files, env }, resume) {
    let shown = ''
    const open = []
    const wait = (prompt) => {
      shown += JSON.stringify(prompt)
      return new Promise((resolve) => open.push((answer) => resolve(answer(prompt))))
    }
    const respond = (answer) => eventually(() => open.shift()(answer))
    // The terminal's profile has the tool that asks questions. A host leaves its front end out.
    const places = { cwd: files.cwd, home: files.dshHome, env: { ...files.env, ...env } }
    const host = await createHost({ ...places, profile: 'terminal', onApproval: wait, onQuestion: wait })
    onTestFinished(host.close)
    let chat = await host.open({ resume })
    return {
      async send(line, id) {
        if (chat.session.openTurn !== undefined) return chat.submit(line, { id })
        const running = chat.run(line, { id, commands: true }).then(async ({ text, reason, next }) => {
          shown += text + JSON.stringify(reason)
          if (next) chat = await host.open(next)
        })
        // A turn may need the scenario to go on, so only its start is waited for.
        const started = new Promise((resolve) =>
          chat.subscribe(({ event }) => event?.type === 'turn/start' && resolve()),
        )
        await Promise.race([running, started])
      },
      see: (text) => eventually(() => expect(shown).toContain(text)),
      allow: () => respond(() => true),
      refuse: (reason) => respond(() => ({ decision: 'refuse', reason })),
      pick: (label) => respond(({ questions }) => [{ id: questions[0].id, selected: [label] }]),
      cancel: () => chat.cancel(),
      takeBack: () => chat.takeBack(chat.queued[0].id).text,
      close: host.close,
    }
  },
})
