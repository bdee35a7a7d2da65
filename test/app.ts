import { mount } from '@dsh-keel/dsh-testkit'
import { defineTool } from '@dsh-keel/dsh-tools'
import { onTestFinished } from 'vitest'

/** `mount`, disposed when the test ends. */
export async function start(options) {
  const app = await mount(options)
  onTestFinished(app.dispose)
  return app
}

/** A plugin with one tool, which takes any arguments and returns text. */
export function tool(name, execute, extra = {}) {
  const output = { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] }
  const definition = defineTool({ name, description: name, parameters: {}, output, execute, ...extra })
  return { name: `${name}-plugin`, inject: ['tools'], apply: (ctx) => void ctx.tools.register(definition) }
}

export function deferred() {
  let resolve
  const promise = new Promise((done) => (resolve = done))
  return { promise, resolve }
}

export const aborted = (signal) => new Promise((resolve) => signal.addEventListener('abort', resolve))

/** A request's messages, one line each, such as `user: hello`. */
export const transcript = ({ messages }) =>
  messages.map(({ role, content }) => `${role}: ${content.map(show).join(' ')}`)

function show(block) {
  if (block.type === 'tool-call') return `${block.id}=${block.name}(${block.arguments})`
  return block.type === 'tool-result' ? `${block.toolCallId}->${block.content.map(show).join('')}` : block.text
}

/** A plugin that holds up the saving of a turn that has ended. `reached` resolves then, and `save` lets it go on. */
export function slowDisk() {
  const [reached, saved] = [deferred(), deferred()]
  const plugin = (ctx) =>
    void ctx.on('session/flush', (session) => session.latest('turn/end') && (reached.resolve(), saved.promise))
  return { plugin, reached: reached.promise, save: saved.resolve }
}
