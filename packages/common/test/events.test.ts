import { Context } from '@deepseek-ai/cordis'
import { expect, it } from 'vitest'
import { Dispatcher, onUnwrapped, ScopedRegistry, withPluginName, withScope } from '../src/index.ts'

it('lets a scoped listener hear only its own scope', () => {
  const ctx = new Context()
  const [a, b, heard] = [{}, {}, []]
  ctx.on('ping', (n) => heard.push(`global ${n}`))
  withScope(ctx, a).on('ping', (n) => heard.push(`a ${n}`))
  const events = new Dispatcher(ctx)
  events.emit(a, 'ping', 1)
  events.emit(b, 'ping', 2)
  events.emit(undefined, 'ping', 3)
  expect(heard).toEqual(['global 1', 'a 1', 'global 2', 'global 3'])
})

it("treats a listener of every step like any other, under Cordis's own emit too", () => {
  const ctx = new Context()
  const [scope, heard] = [{}, []]
  ctx.on('ping', (n) => heard.push(`plain ${n}`))
  const stop = onUnwrapped(withScope(ctx, scope), 'ping', (n) => heard.push(`bare ${n}`), { prepend: true })
  const events = new Dispatcher(ctx)
  events.emit(scope, 'ping', 1)
  events.emit(undefined, 'ping', 2)
  ctx.emit('ping', 3)
  stop()
  events.emit(scope, 'ping', 4)
  expect(heard).toEqual(['bare 1', 'plain 1', 'plain 2', 'bare 3', 'plain 3', 'plain 4'])
})

it('reports what each waterfall listener did', async () => {
  const ctx = new Context()
  withPluginName(ctx, 'passes').on('sum', (next) => next())
  withPluginName(ctx, 'omits-return').on('sum', (next) => void next())
  withPluginName(ctx, 'adds').on('sum', async (next) => (await next()) + 1)
  withPluginName(ctx, 'answers').on('sum', () => 10)
  const reports = []
  const report = ({ plugin, action }) => reports.unshift(`${plugin} ${action}`)
  expect(await new Dispatcher(ctx).waterfall(undefined, 'sum', [], () => 0, { report })).toBe(11)
  expect(reports).toEqual(['passes passed', 'omits-return passed', 'adds changed', 'answers answered'])
})

it('names a waterfall listener that forgets next()', async () => {
  const ctx = new Context()
  withPluginName(ctx, 'forgetful').on('sum', () => {})
  const events = new Dispatcher(ctx)
  await expect(events.waterfall(undefined, 'sum', [], () => 0)).rejects.toThrow('Plugin "forgetful" returned nothing')
  expect(() => events.waterfallSync(undefined, 'sum', [], () => 0)).toThrow('Plugin "forgetful" returned nothing')
  expect(await events.waterfall(undefined, 'sum', [], () => 0, { optional: true })).toBeUndefined()
})

it('lets a scoped registration shadow a global one until it is removed', () => {
  const ctx = withPluginName(new Context(), 'first')
  const [registry, scope] = [new ScopedRegistry('thing'), {}]
  registry.add(ctx, 'x', 'global')
  const remove = registry.add(withScope(ctx, scope), 'x', 'own')
  expect([registry.get('x').value, registry.get('x', scope).value]).toEqual(['global', 'own'])
  expect(() => registry.add(ctx, 'x', 'again')).toThrow('The thing "x" is already registered by plugin "first"')
  remove()
  expect(registry.get('x', scope).value).toBe('global')
})

it('goes on without a listener that outlasts its patience, and names it', async () => {
  const ctx = new Context()
  const warnings = []
  ctx.logger.exporter({ levels: { default: 3 }, export: ({ args }) => warnings.push(args.at(-1)) })
  let reached = false
  await ctx.plugin({ name: 'slow', apply: (own) => void own.on('test/event', () => new Promise(() => {})) })
  ctx.on('test/event', () => (reached = true))
  await new Dispatcher(ctx).serialWithin(1, undefined, 'test/event')
  expect([reached, warnings]).toEqual([true, [expect.stringContaining('"slow" is still in its test/event listener')]])
})
