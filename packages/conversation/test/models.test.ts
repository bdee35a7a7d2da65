import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { expect, it, onTestFinished } from 'vitest'
import { listModelNames, parseModelName } from '../src/models.ts'

it('gives up on a listing that never comes, even when garbage is collected meanwhile', async () => {
  setFlagsFromString('--expose-gc')
  const collecting = setInterval(runInNewContext('gc'), 500)
  onTestFinished(() => clearInterval(collecting))
  const llm = {
    listModels: (provider) => (provider === 'quick' ? Promise.resolve([{ id: 'a' }]) : new Promise(() => {})),
  }
  expect(await listModelNames(llm, new AbortController().signal, ['silent', 'quick'])).toEqual(['quick/a'])
})

it.each(['claude\u2011sonnet\u20115\u20135', 'claude-sonnet-5-5\u200b'])(
  'reads the pasted name %s as it looks',
  (id) => {
    const llm = { listProviders: () => [{ id: 'anthropic' }] }
    expect(parseModelName(llm, `anthropic/${id}`)).toEqual({ provider: 'anthropic', model: 'claude-sonnet-5-5' })
  },
)
