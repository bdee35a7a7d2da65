import { Context } from '@deepseek-ai/cordis'
import { withReplaceableNames } from '@dsh-keel/dsh-common'
import { expect, it } from 'vitest'
import { start } from '../../../test/app.ts'
import CommandRuntime from '../src/index.ts'

async function withCommand(command) {
  const app = await start({ plugins: [CommandRuntime] })
  const fiber = await app.use({
    inject: ['commands'],
    apply: (ctx) => ctx.commands.register({ name: 'try', description: 'd', ...command }),
  })
  return { app, fiber, run: (line, signal) => app.ctx.commands.execute(app.agent, line, [], signal) }
}

it('runs and logs a command until its plugin unloads', async () => {
  const { app, fiber, run } = await withCommand({ handler: ({ rawInput }) => ({ kind: 'success', text: rawInput }) })
  const { commandId, result } = await run('/try a b')
  expect(result).toEqual({ kind: 'success', text: ' a b' })
  expect(app.events('command/run', 'command/done').map(({ data }) => data)).toEqual([
    { commandId, name: 'try', args: ' a b', source: { kind: 'user' } },
    { commandId, ...result },
  ])
  expect([await run('/try/this'), await run('try'), await run('/other')]).toEqual([undefined, undefined, undefined])
  await fiber.dispose()
  expect(app.ctx.commands.list()).toEqual([])
})

it('keeps secret input out of the log, and turns a throw into an error result', async () => {
  const { app, run } = await withCommand({ recordInput: false, handler: () => Promise.reject(new Error('boom')) })
  expect((await run('/try hunter2')).result).toEqual({ kind: 'error', text: 'boom' })
  expect(JSON.stringify(app.agent.session.events)).not.toContain('hunter2')
})

it('stops waiting for a handler when cancelled', async () => {
  const controller = new AbortController()
  const { run } = await withCommand({ handler: () => new Promise(() => controller.abort()) })
  expect((await run('/try', controller.signal)).result).toEqual({ kind: 'error', text: '/try was cancelled.' })
})

it('refuses a name that could not be typed', async () => {
  await expect(withCommand({ name: 'Two Words', handler() {} })).rejects.toThrow('a name that matches')
})

it('lets a plugin replace a replaceable command for as long as it is loaded', async () => {
  const ctx = new Context()
  await ctx.plugin(CommandRuntime)
  const command = (description) => ({ name: 'cost', description, handler: () => ({ kind: 'success' }) })
  const visible = () => [
    ctx.commands.list().map(({ description }) => description),
    ctx.commands.find(undefined, 'cost').description,
  ]
  withReplaceableNames(ctx).commands.register(command('stock'))
  const remove = ctx.commands.register(command('plugin'))
  expect(visible()).toEqual([['plugin'], 'plugin'])
  remove()
  expect(visible()).toEqual([['stock'], 'stock'])
})
