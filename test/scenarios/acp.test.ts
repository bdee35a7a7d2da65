import { expect } from 'vitest'
import { startEditor } from '../../packages/acp/test/editor.ts'
import { runScenarios } from './scenarios.ts'
import { eventually } from './world.ts'

runScenarios({
  // The protocol has no queue, no id for a message and no reason for a refusal.
  lacks: ['takeBack', 'id', 'reason'],
  async open(world, stored) {
    const editor = await startEditor(world)
    const { agent } = editor
    if (stored) await agent.request('session/resume', { sessionId: stored, cwd: world.files.cwd })
    const sessionId = stored ?? (await editor.open()).sessionId
    let errors = ''
    return {
      async send(text) {
        const running = agent
          .request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] })
          .catch(({ message }) => (errors += message))
        // A turn may need the scenario to go on, so only a command is waited for.
        if (text.startsWith('/')) await running
      },
      see: (text) => eventually(() => expect(editor.text() + JSON.stringify(editor.asked) + errors).toContain(text)),
      allow: () => editor.pick('Allow once'),
      refuse: () => editor.pick('Refuse'),
      pick: editor.pick,
      cancel: () => agent.notify('session/cancel', { sessionId }),
      close: editor.close,
    }
  },
})
