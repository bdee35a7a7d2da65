import * as llm from '@deepseek-ai/dsh-llm'
import { failure, keys, Script, text, user } from './support.mjs'

export const inject = ['llm', 'agentDefaultModel']

export async function probe(ctx, see) {
  let updates = 0
  ctx.on('llm/adapters-updated', () => updates++)
  const model = new Script()
  ctx.llm.registerAdapter(['probe'], model)
  await see('llm/adapters-updated', updates)
  const request = { ...ctx.agentDefaultModel.currentSelection(), messages: [user('hi')] }
  const read = async (stream) => {
    const assembler = new llm.BlockAssembler()
    for await (const chunk of stream) assembler.push(chunk)
    return assembler
  }
  const reply = await read(ctx.llm.stream(request))
  await see('side request', [reply.blocks(), reply.finish, reply.usage])
  await see('assembled message', () => reply.message({ kind: 'model', provider: 'p', model: 'm' }))
  await see('assembled message with no source', () => reply.message())
  model.replies.push(new llm.LlmError('slow down', 'RATE_LIMIT', { status: 429 }), new Error('boom'))
  for (const kind of ['coded', 'plain'])
    await see(`${kind} failure`, async () => (await read(ctx.llm.stream(request))).finish)
  await see(
    'unknown provider',
    async () => (await read(ctx.llm.stream({ ...request, provider: 'absent' }))).finish.failure.code,
  )
  await see('duplicate adapter', () => failure(() => ctx.llm.registerAdapter(['probe'], model)))
  await see('provider', () => ctx.llm.listProviders().find(({ id }) => id === 'probe'))
  await see('names that are free upstream', () =>
    ctx.llm.listProviders().filter(({ id }) => id === 'openai' || id === 'anthropic'),
  )
  await see('model info', () => ctx.llm.resolveModelInfo('probe', 'm'))
  await see('retry policy', () => llm.resolveRetryPolicy(undefined, 'retryPolicy'))
  await see('attribution', keys(llm.attributionHeaders()))

  model.resolveModel = async (provider, id) => ({
    provider,
    id,
    name: id,
    defaultMaxTokens: 9,
    context: { contextWindow: 99 },
    reasoning: { efforts: [{ id: 'low', name: 'Low' }], defaultEffort: 'low' },
  })
  await see('resolveCallConfig', () => ctx.llm.resolveCallConfig({ provider: 'probe', model: 'm' }))
  await see('resolveCallConfig with a bad effort', () =>
    failure(() => ctx.llm.resolveCallConfig({ provider: 'probe', model: 'm', reasoningEffort: 'max' })),
  )
  await see(
    'side request gets defaults',
    async () => (
      await read(ctx.llm.stream(request)),
      [model.requests.at(-1).maxTokens, model.requests.at(-1).reasoningEffort]
    ),
  )
  await see('prepareCall', async () => {
    const prepared = await ctx.llm.prepareCall({ provider: 'probe', model: 'm' })
    const { stream, ...facts } = prepared
    return [facts, (await read(stream({ ...prepared.config, messages: request.messages }))).blocks()]
  })
  await see('configurable providers', () => {
    const remove = ctx.llm.registerConfigurableProviders([
      { provider: 'probe', displayName: 'Probe', settingsNs: 'probe', settingsPath: [] },
    ])
    const listed = ctx.llm.listConfigurableProviders().filter(({ provider }) => provider === 'probe')
    remove()
    return [listed, keys(remove)]
  })
  await see('model discovery', async () => {
    ctx.llm.registerModelDiscovery('probe', async (query) => [{ id: query.provider }])
    return [
      await ctx.llm.discoverModels('probe', { provider: 'p' }),
      await failure(() => ctx.llm.discoverModels('absent', { provider: 'p' })),
    ]
  })
  await helpers(see)
}

async function helpers(see) {
  const each = (name, ...inputs) => see(name, () => inputs.map((input) => Reflect.get(llm, name)(input)))
  await each(
    'errorChain',
    new Error('a', { cause: new Error('b', { cause: 'c' }) }),
    'text',
    new AggregateError([new Error('x'), new Error('y')], 'z'),
    new Error('a', { cause: new Error('a') }),
  )
  await each('isHarnessError', new llm.LlmError('a', 'B'), new Error('a'))
  await each('boundContextSummary', 'a\n b', 'x'.repeat(200))
  await each(
    'isTokenDelta',
    { type: 'text-delta', text: '' },
    { type: 'reasoning-delta', text: 'a' },
    { type: 'tool-call-delta', name: 'a', argumentsDelta: '' },
    { type: 'tool-call-delta', argumentsDelta: '' },
    { type: 'usage' },
  )
  await each(
    'isContextWindowExceededError',
    'context_length_exceeded',
    "This model's maximum context length is 8 tokens",
    'bad request',
  )
  await each('isQuotaExceededError', 'insufficient_quota', 'Insufficient Balance', 'rate limit')
  await each('normalizeApiKey', ' sk-1\n', ' ', 'a b', '密钥')
  await see('assertUsableApiKey', async () => [
    llm.assertUsableApiKey(' k ', 'probe', 'KEY'),
    await failure(() => llm.assertUsableApiKey('', 'probe', 'KEY')),
  ])
  await see('freezeMessage', () => {
    const given = { id: 'kept', role: 'user', content: text('a'), source: { kind: 'user' } }
    const frozen = llm.freezeMessage(given)
    return [frozen, Object.isFrozen(frozen.content), Object.isFrozen(given)]
  })
  await see(
    'RetryPolicySchema',
    () => llm.resolveRetryPolicy(llm.RetryPolicySchema({ mode: 'normal', maxRetries: 1 }), 'p').maxRetries,
  )
  await see('constants', [llm.INVALID_CREDENTIAL_CODE, llm.CONTEXT_SUMMARY_MAX_CHARS, llm.QUOTA_EXCEEDED_CODE])
}
