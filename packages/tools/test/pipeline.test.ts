import { readFileSync, rmSync } from 'node:fs'
import { Context } from '@deepseek-ai/cordis'
import { withScope } from '@dsh-keel/dsh-common'
import { createTextMessage, HarnessError, textOf } from '@dsh-keel/dsh-llm'
import SystemPrompt from '@dsh-keel/dsh-system-prompt'
import { expect, it } from 'vitest'
import ToolRuntime, { defineTool } from '../src/index.ts'

const text = (value) => [{ type: 'text', text: value }]
const output = { schema: { type: 'string' }, render: (_args, value) => text(value) }
const never = () => new Promise(() => {})
const thrower = (error) => () => {
  throw error
}

async function start(execute = ({ a }) => `got ${a}`, extra = {}, config = {}) {
  const ctx = new Context()
  await ctx.plugin(SystemPrompt)
  await ctx.plugin(ToolRuntime, config)
  const ran = []
  const body = (args, exec) => (ran.push(args), execute(args, exec))
  ctx.tools.register(
    defineTool({
      name: 'probe',
      description: '',
      parameters: { a: { type: 'number' } },
      output,
      execute: body,
      ...extra,
    }),
  )
  const call = (input) =>
    ctx.tools.execute({
      callId: 'c',
      name: 'probe',
      arguments: { a: 1 },
      signal: new AbortController().signal,
      ...input,
    })
  return { ctx, call, ran }
}

it('runs the stages in order and gives a frozen result', async () => {
  const stages = []
  const { ctx, call } = await start(() => (stages.push('body'), 'ok'), {
    finalizeContent: () => void stages.push('finalize'),
  })
  for (const stage of ['pre-execute', 'execute', 'post-execute'])
    ctx.on(`tools/${stage}`, (...args) => (stages.push(stage), args.at(-1)()))
  ctx.tools.guard(() => void stages.push('guard'))
  ctx.on('tools/result', thrower(new Error('contained')))
  ctx.on('tools/result', () => stages.push('result'))
  const result = await call()
  expect(result).toEqual({ isError: false, value: 'ok', content: text('ok') })
  expect(Object.isFrozen(result) && Object.isFrozen(result.content[0])).toBe(true)
  expect(stages).toEqual(['pre-execute', 'guard', 'execute', 'body', 'post-execute', 'finalize', 'result'])
})

it.each([
  ['a plain throw', thrower(new TypeError('boom')), {}, 'TypeError TOOL_ERROR', 'boom'],
  ['a thrown string', thrower('boom'), {}, 'Error TOOL_ERROR', 'boom'],
  ['a coded error', thrower(new HarnessError('boom', 'MINE')), {}, 'HarnessError MINE', 'boom'],
  ['undefined', () => undefined, {}, 'ToolOutputError INVALID_TOOL_OUTPUT', 'the value is undefined'],
  ['a value of the wrong type', () => 1, {}, 'ToolOutputError INVALID_TOOL_OUTPUT', 'must be a string, not 1'],
  ['an unknown tool', undefined, { name: 'prob' }, 'ToolNotFoundError UNKNOWN_TOOL', 'Did you mean "probe"?'],
  ['a bad argument', undefined, { arguments: { a: 'x' } }, 'ToolArgsError INVALID_ARGS', '"a" must be a number'],
  [
    'an earlier abort',
    undefined,
    { signal: AbortSignal.abort() },
    'AbortError ABORTED_BEFORE_DISPATCH',
    'before it ran',
  ],
])('turns %s into an error result', async (_name, execute, input, identity, message) => {
  const { error, content } = await (await start(execute)).call(input)
  expect(`${error.info.name} ${error.info.code}`).toBe(identity)
  expect(error.message).toContain(message)
  expect(content).toEqual(text(`Error: ${error.message}`))
})

it.each([
  ['a denial', (ctx) => ctx.on('tools/pre-execute', () => ({ kind: 'deny', reason: 'no' })), 'TOOL_DENIED'],
  [
    'a coded denial',
    (ctx) => ctx.on('tools/pre-execute', () => ({ kind: 'deny', reason: 'no', info: { name: 'N', code: 'MINE' } })),
    'MINE',
  ],
  ['an ask with nobody to answer', (ctx) => ctx.on('tools/pre-execute', () => ({ kind: 'ask' })), 'TOOL_DENIED'],
  ['a misspelt decision', (ctx) => ctx.on('tools/pre-execute', () => ({ kind: 'dney' })), 'INVALID_DECISION'],
  ['a forgotten next()', (ctx) => ctx.on('tools/pre-execute', () => {}), 'LISTENER_FORGOT_NEXT'],
  ['a change of name', (ctx) => ctx.on('tools/pre-execute', (exec, next) => ((exec.name = 'x'), next())), 'TOOL_ERROR'],
  ...['pre-execute', 'execute'].map((stage) => [
    `a ${stage} listener swaps in arguments that a guard refuses`,
    (ctx) => {
      ctx.tools.guard((exec) => exec.arguments.forbidden)
      ctx.on(`tools/${stage}`, (exec, next) => ((exec.arguments = { forbidden: 'no' }), next()))
    },
    'TOOL_DENIED',
  ]),
  ['a guard', (ctx) => ctx.tools.guard(() => 'no'), 'TOOL_DENIED'],
  ['a guard that throws', (ctx) => ctx.tools.guard(thrower(new Error('bug'))), 'TOOL_ERROR'],
  ['an async guard', (ctx) => ctx.tools.guard(async () => undefined), 'TOOL_DENIED'],
])('does not run the body after %s', async (_name, install, code) => {
  const { ctx, call, ran } = await start()
  install(ctx)
  expect([(await call()).error.info.code, ran]).toEqual([code, []])
})

it.each([
  [
    { kind: 'accept', content: text('new') },
    { isError: false, value: 'got 1', content: text('new') },
  ],
  [
    { kind: 'accept', value: 'new' },
    { isError: false, value: 'new', content: text('new') },
  ],
  [
    { kind: 'accept', value: 1 },
    { isError: true, error: { info: { code: 'INVALID_TOOL_OUTPUT' } } },
  ],
  [
    { kind: 'block', feedback: text('why') },
    { isError: true, content: text('why'), error: { info: { code: 'TOOL_DENIED' } } },
  ],
])('applies the post-execute decision %j', async (decision, expected) => {
  const { ctx, call } = await start()
  ctx.on('tools/post-execute', () => decision)
  expect(await call()).toMatchObject(expected)
})

it('collects contexts from the body and from listeners', async () => {
  const [first, second] = [createTextMessage('first'), createTextMessage('second')]
  const { ctx, call } = await start((_args, exec) => (exec.deferContext(first), exec.concludeTurn(), 'ok'))
  ctx.on('tools/post-execute', () => ({ kind: 'accept', additionalContexts: [second] }))
  expect(await call()).toMatchObject({ concludesTurn: true, additionalContexts: [first, second] })
})

it('gives up on a body that never settles and ignores its signal', async () => {
  let signal
  const { call } = await start((_args, exec) => ((signal = exec.signal), never()), {}, { defaultTimeoutMs: 5 })
  expect([(await call()).error.info.code, signal.aborted]).toEqual(['TOOL_TIMEOUT', true])
})

it("keeps a swapped signal linked to the caller's, and awaits the body's clean-up", async () => {
  const controller = new AbortController()
  let cleaned = false
  const { ctx, call } = await start(async (_args, { signal }) => {
    await new Promise((resolve) => (signal.addEventListener('abort', () => setImmediate(resolve)), controller.abort()))
    cleaned = true
    return 'late'
  })
  ctx.on('tools/execute', (exec, next) => ((exec.signal = new AbortController().signal), next()))
  expect([(await call({ signal: controller.signal })).error.info.code, cleaned]).toEqual(['ABORTED', true])
})

it.each([
  ['result', (huge) => huge],
  ['error message', (huge) => thrower(new Error(huge))()],
])('bounds a 50 MB %s and says where the rest is', async (_name, produce) => {
  const huge = `head${'😀'.repeat(12_500_000)}!tail`
  const result = await (await start(() => produce(huge))).call()
  const shown = textOf(result.content)
  const path = /is in (\S+)/.exec(shown)[1]
  expect([shown.length < 100_000, (result.error?.message.length ?? 0) <= 100_000, shown.isWellFormed()]).toEqual([
    true,
    true,
    true,
  ])
  expect(shown).toMatch(/head😀.*😀!tail$/s)
  expect(readFileSync(path, 'utf8').endsWith(huge)).toBe(true)
  rmSync(path)
})

it('accepts a raw JSON Schema tool and does not enforce its parameters', async () => {
  const { ctx, call } = await start()
  const parameters = { type: 'object', properties: { a: { type: 'string', pattern: '^x' } } }
  ctx.tools.register({ name: 'raw', description: 'd {{ msg }}', parameters, output, execute: ({ a }) => `raw ${a}` })
  expect((await call({ name: 'raw' })).value).toBe('raw 1')
  expect((await ctx.systemPrompt.assemble()).tools[1]).toEqual({ name: 'raw', description: 'd {{ msg }}', parameters })
  expect(() => ctx.tools.register({ name: 'bare', execute: never })).toThrow('needs output')
  expect(() => ctx.tools.register({ name: 'run_code', output, execute: never })).toThrow('reserved')
  expect(() => ctx.tools.register({ name: 'raw', output, execute: never })).toThrow('already registered')
})

it("keeps an agent's tools, guards and restrictions to that agent", async () => {
  const { ctx, call } = await start()
  const [agent, other] = [{}, {}]
  const { tools } = withScope(ctx, agent)
  tools.register({ name: 'own', output, execute: () => 'mine' })
  const lift = tools.restrict({ allow: [] })
  expect([agent, other].map((each) => ctx.tools.schemas(each).map(({ name }) => name))).toEqual([['own'], ['probe']])
  expect((await call({ agent })).error.info.code).toBe('UNKNOWN_TOOL')
  lift()
  tools.guard(() => 'not you')
  expect([(await call({ agent })).isError, (await call({ agent: other })).isError]).toEqual([true, false])
  expect(() => ctx.tools.restrict({ deny: ['probe'] })).toThrow('agent.ctx')
  expect(() => tools.restrict({ deny: ['prob'] })).toThrow('Did you mean "probe"?')
})

it('forgets the tools and guards of a plugin that unloads', async () => {
  const { ctx, call } = await start()
  const apply = (c) => void (c.tools.register({ name: 'extra', output, execute: never }), c.tools.guard(() => 'no'))
  const fiber = await ctx.plugin({ name: 'mine', inject: ['tools'], apply })
  expect(ctx.tools.ownerOf('extra')).toBe('mine')
  await fiber.dispose()
  expect([ctx.tools.get('extra'), (await call()).isError]).toEqual([undefined, false])
})
