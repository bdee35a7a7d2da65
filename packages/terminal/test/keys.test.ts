import fc from 'fast-check'
import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { KeyDecoder, type Input } from '../src/tty/keys.ts'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.useRealTimers())

function decode(...reads: string[]): Input[] {
  const inputs: Input[] = []
  const decoder = new KeyDecoder((input) => inputs.push(input))
  for (const read of reads) decoder.feed(read)
  vi.runAllTimers()
  return inputs
}

it.each([
  ['\r', 'enter'],
  ['\n', 'ctrl+j'],
  ['\x03', 'ctrl+c'],
  ['\x7f', 'backspace'],
  ['\x1b', 'escape'],
  ['\x1b[A', 'up'],
  ['\x1bOA', 'up'],
  ['\x1b[1;5D', 'ctrl+left'],
  ['\x1b[3~', 'delete'],
  ['\x1b[Z', 'shift+tab'],
  ['\x1bb', 'alt+b'],
  ['\x1b\r', 'alt+enter'],
  ['\x1b[13;2u', 'shift+enter'],
  ['\x1b[27;2;13~', 'shift+enter'],
])('reads %j as %s', (bytes, name) => {
  expect(decode(bytes)).toEqual([{ name }])
})

it('drops sequences that are not keys, such as reports from the terminal', () => {
  expect(decode('\x1b[?62;4c\x1b[0n\x1b[15~a')).toEqual([{ name: 'text', text: 'a' }])
})

it('keeps an Esc that arrives together with the next key', () => {
  expect(decode('\x1b\x1bhi')).toEqual([{ name: 'escape' }, { name: 'escape' }, { name: 'text', text: 'hi' }])
})

it('reads the same keys and pastes wherever the bytes are cut', () => {
  const bytes = '\x1b[A\x1b[200~one\r\n\x03\x1b[Btwo\r\x1b[201~\r\x1b[1;5C'
  fc.assert(
    fc.property(fc.uniqueArray(fc.nat(bytes.length)), (cuts) => {
      const bounds = [0, ...cuts.toSorted((a, b) => a - b)]
      expect(decode(...bounds.map((start, index) => bytes.slice(start, bounds[index + 1])))).toEqual([
        { name: 'up' },
        { name: 'paste', text: 'one\n\x03\x1b[Btwo\n' },
        { name: 'enter' },
        { name: 'ctrl+right' },
      ])
    }),
    { seed: 1 },
  )
})

it('gives up on a paste that never ends, and keeps its text', () => {
  expect(decode('\x1b[200~left open')).toEqual([{ name: 'paste', text: 'left open' }])
})
