import { HarnessError } from '@deepseek-ai/dsh-llm'
import * as tools from '@deepseek-ai/dsh-tools'
import { call, failure, keys, signal, text, tool, user } from './support.mjs'

export const inject = ['tools']

const outcome = ({ isError, error }) => (isError ? `${error.info?.name} ${error.info?.code}` : 'ok')
const raise = (error) => () => Promise.reject(error)

export async function probe(ctx, see) {
  await definitions(ctx, see)
  await results(ctx, see)
  await listeners(ctx, see)
}

async function definitions(ctx, see) {
  const parameters = {
    a: { type: 'string', required: true, enum: ['x'], description: 'd' },
    b: { type: 'array', items: { type: 'object', additionalProperties: false, properties: { c: { type: 'json' } } } },
    d: { oneOf: [{ type: 'integer' }, { type: 'null' }], default: 1 },
  }
  await see('compiled parameters', () => tool('t', () => 1, { parameters }).parameters)
  await see('no parameters', () => tool('t', () => 1, { parameters: {} }).parameters)
  await see('definition keys', () => keys(tool('t', () => 1, { timeoutMs: 5 })))
  await see('unsupported keyword', () =>
    failure(() => tool('t', () => 1, { parameters: { a: { type: 'number', minimum: 1 } } })),
  )
  await see('parameterSchemaSpecToJsonSchema', () => tools.parameterSchemaSpecToJsonSchema(parameters))
  await see('valueSchemaSpecToJsonSchema', () => tools.valueSchemaSpecToJsonSchema(parameters.b))
  await see('assertSupportedJsonSchema', () =>
    Promise.all(
      [{}, { type: 'string', pattern: 'x' }].map((schema) => failure(() => tools.assertSupportedJsonSchema(schema))),
    ),
  )
  await see('assertObjectJsonSchema', () =>
    Promise.all(
      [{ type: 'object' }, { type: 'string' }].map((schema) => failure(() => tools.assertObjectJsonSchema(schema))),
    ),
  )
  await see('validateArgs', () => tools.validateArgs(parameters, { d: 'x' }).length)
  await see('constants', () => [tools.RUN_CODE_NAME, tools.TOOL_ABORTED, tools.TOOL_ABORTED_BEFORE_DISPATCH])

  let changes = 0
  ctx.on('tools/change', () => changes++)
  const output = { schema: { type: 'object' }, render: () => text('raw') }
  const raw = {
    name: 'raw',
    description: 'd',
    parameters: { type: 'object', minProperties: 9 },
    output,
    execute: async () => ({}),
  }
  const remove = ctx.tools.register(raw)
  await see('raw tool', () => call(ctx, 'raw'))
  await see('get returns the definition', ctx.tools.get('raw') === raw)
  await see(
    'schema',
    ctx.tools.schemas().find(({ name }) => name === 'raw'),
  )
  await see('duplicate throws', (await failure(() => ctx.tools.register(raw))) !== 'no failure')
  remove()
  await see('gone at once', ctx.tools.get('raw'))
  await see('tools/change', changes)
  await see('raw parameters with undefined', () =>
    failure(() => ctx.tools.register({ ...raw, parameters: { type: 'object', required: undefined } })()),
  )
  await see('raw output with annotations', () =>
    failure(() => ctx.tools.register({ ...raw, output: { ...output, schema: { description: 'any' } } })()),
  )
}

async function results(ctx, see) {
  const run = async (execute, more, args) => {
    const remove = ctx.tools.register(tool('subject', execute, more))
    return call(ctx, 'subject', args).finally(remove)
  }
  await see('success', () => run(async () => ({ n: 1 })))
  await see('exec', async () => (await run(async (_args, exec) => keys(exec))).value)
  await see('exec can be spread', async () => (await run(async (_args, exec) => keys({ ...exec }).length)).value)
  await see('arguments are frozen', async () => (await run(async (args) => Object.isFrozen(args))).value)
  await see('plain error', () => run(raise(new Error('boom'))))
  await see('coded error', () => run(raise(new HarnessError('boom', 'MINE'))))
  await see('bad arguments', async () => outcome(await run(async () => 1, {}, { word: 1 })))
  await see('bad output', async () => outcome(await run(async () => undefined)))
  await see('unknown tool', async () => outcome(await call(ctx, 'absent')))
  await see('cancelled', async () =>
    outcome(await ctx.tools.execute({ callId: 'c', name: 'read', arguments: {}, signal: AbortSignal.abort() })),
  )
  const waits = (_args, exec) => new Promise((resolve) => exec.signal.addEventListener('abort', () => resolve(1)))
  await see('timeout', async () => outcome(await run(waits, { timeoutMs: 5 })))
  const meta = {
    output: { schema: { type: 'json' }, render: () => [], presentationMeta: (_args, value) => ({ value }) },
  }
  await see('meta and empty content', () => run(async () => 1, meta))
  await see('deferred context', () =>
    run(async (_args, exec) => (exec.deferContext(user('more')), exec.concludeTurn(), 1)),
  )
  await see('finalizeContent', () => run(async () => 1, { finalizeContent: () => text('final') }))
  await see('executionMode', () =>
    ['read', 'bash', 'absent'].map((name) =>
      ctx.tools.executionMode({ callId: 'c', name, arguments: { file_path: 'a' }, signal }),
    ),
  )
}

async function listeners(ctx, see) {
  ctx.tools.register(tool('echo', async ({ word }) => word ?? null))
  const under = (event, listener) => {
    const off = ctx.on(event, listener)
    return call(ctx, 'echo', { word: 'hi' }).finally(off)
  }
  await see('deny', async () => (await under('tools/pre-execute', () => ({ kind: 'deny', reason: 'no' }))).content)
  await see('ask with no agent', async () => (await under('tools/pre-execute', () => ({ kind: 'ask' }))).isError)
  await see(
    'block',
    async () => (await under('tools/post-execute', () => ({ kind: 'block', feedback: text('bad') }))).content,
  )
  await see('replace value', () => under('tools/post-execute', () => ({ kind: 'accept', value: 'new' })))
  await see('replace content', () => under('tools/post-execute', () => ({ kind: 'accept', content: text('new') })))
  await see('wrapper changes the value', () =>
    under('tools/execute', async (_exec, next) => ({ ...(await next()), value: 'new' })),
  )
  await see('wrapper changes the content', () =>
    under('tools/execute', async (_exec, next) => ({ ...(await next()), content: text('new') })),
  )
  await see('wrapper answers', () =>
    under('tools/execute', async () => ({ isError: false, value: 'cached', content: [] })),
  )
  await see('listener replaces the arguments', () =>
    under('tools/pre-execute', (exec, next) => ((exec.arguments = { word: 'new' }), next())),
  )
  await see('wrapper replaces the arguments', () =>
    under('tools/execute', (exec, next) => ((exec.arguments = { word: 'new' }), next())),
  )
  await see('listener marks exec', () => under('tools/pre-execute', (exec, next) => ((exec.mark = 1), next())))
  await see('listener edits the decision', () =>
    under('tools/post-execute', async (_exec, _result, next) => Object.assign(await next(), { content: text('new') })),
  )
  await see('result is allowed, not accepted', () => under('tools/post-execute', () => ({ kind: 'allow' })))
  await see('listener edits the allow', () =>
    under('tools/pre-execute', async (_exec, next) => Object.assign(await next(), { note: 1 })),
  )

  await see(
    'decision of an unknown kind',
    async () => (await under('tools/pre-execute', () => ({ kind: 'continue' }))).isError,
  )

  const order = []
  const execs = new Set()
  for (const event of ['pre-execute', 'execute', 'post-execute', 'result']) {
    ctx.on(
      `tools/${event}`,
      (exec, ...rest) => (order.push(event), execs.add(exec), rest.find((arg) => typeof arg === 'function')?.()),
    )
  }
  ctx.tools.guard((exec) => (order.push('guard'), exec.arguments.word))
  await call(ctx, 'echo')
  await see('order', order.splice(0))
  await see('one exec throughout', execs.size)
  await see('guard', (await call(ctx, 'echo', { word: 'refused' })).content)
  await see('order when denied', order)
}
