import { mount } from '@dsh-keel/dsh-testkit'
import { defineTool } from '@dsh-keel/dsh-tools'
import { onTestFinished } from 'vitest'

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

export const types = (app) => app.agent.session.events.map((event) => event.type)
