import { Context } from '@deepseek-ai/cordis'
import Typert from '@dsh-keel/dsh-typert'
import { invokeRemote } from '@dsh-keel/dsh-typert/invoke'
import { Remote, TypertRemoteService } from '@dsh-keel/dsh-typert/protocol'
import { expect, it } from 'vitest'

const number = { mode: 'strict', schema: { parse: (value) => (value.toFixed(), value) } }

it('calls declared and marked methods, and nothing else', async () => {
  const initializers = []
  Remote('greet')(undefined, { name: 'hello', addInitializer: (run) => initializers.push(run) })
  class Tally extends TypertRemoteService {
    constructor(ctx) {
      super(ctx, 'tally', { namespace: 'count' })
      for (const run of initializers) run.call(this)
    }
    hello(agent, word, signal) {
      return [agent.name, word, signal.aborted]
    }
    double(n) {
      return n * 2
    }
    hidden() {}
  }
  const ctx = new Context()
  await ctx.plugin(Typert)
  await ctx.plugin(Tally)
  const parameters = [{ name: 'n', wire: 'n', source: 'json', codec: number }]
  const double = {
    service: 'tally',
    namespace: 'count',
    method: 'double',
    invocation: { kind: 'direct' },
    parameters,
    result: number,
  }
  const owner = await ctx.inject(
    ['typert'],
    ({ typert }) => void typert.register({ package: 'p', face: 'host', invocations: [double] }),
  )
  const lookUp = (_kind, id) => (id === 'a' ? { name: 'Ada' } : undefined)
  const call = async (method, args = {}) => {
    const result = await invokeRemote(ctx, {
      namespace: 'count',
      method,
      args,
      lookUp,
      signal: new AbortController().signal,
    })
    return result.ok ? result.value : result.error.code
  }

  expect(await call('double', { n: 2 })).toBe(4)
  expect(await call('double', { n: 'x' })).toBe('bad-request')
  expect(await call('greet', { agentId: 'a', word: 'hi' })).toEqual(['Ada', 'hi', false])
  expect(await call('greet', { agentId: 'b' })).toBe('session-not-found')
  expect([await call('hidden'), await call('constructor')]).toEqual(['not-found', 'not-found'])
  await owner.dispose()
  expect(await call('double', { n: 2 })).toBe('not-found')
})
