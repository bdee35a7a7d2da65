import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { expect, it, onTestFinished } from 'vitest'
import { listModelNames } from '../src/models.ts'

it('gives up on a listing that never comes, even when garbage is collected meanwhile', async () => {
  setFlagsFromString('--expose-gc')
  const collecting = setInterval(runInNewContext('gc'), 500)
  onTestFinished(() => clearInterval(collecting))
  const llm = {
    listModels: (provider) => (provider === 'quick' ? Promise.resolve([{ id: 'a' }]) : new Promise(() => {})),
  }
  expect(await listModelNames(llm, new AbortController().signal, ['silent', 'quick'])).toEqual(['quick/a'])
})
