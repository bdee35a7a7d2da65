import { expect, it } from 'vitest'
import { tapStream } from '../src/index.ts'

const boom = () => {
  throw new Error('boom')
}

it.each([
  ['runs out', {}, () => {}, 'a b closed end'],
  ['is left early', {}, () => 'stop', 'a end closed'],
  ['has a watcher that throws', { chunk: boom }, () => {}, 'end closed boom'],
  ['recovers', { chunk: boom, recover: (error) => `after-${error.message}` }, () => {}, 'end closed after-boom'],
])('ends once and closes its source when a stream %s', async (_name, tap, read, expected) => {
  const seen = []
  async function* source() {
    try {
      yield* ['a', 'b']
    } finally {
      seen.push('closed')
    }
  }
  try {
    for await (const chunk of tapStream(source, { end: () => seen.push('end'), ...tap }))
      if (seen.push(chunk) && read()) break
  } catch (error) {
    seen.push(error.message)
  }
  expect(seen.join(' ')).toBe(expected)
})
