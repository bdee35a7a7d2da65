import fc from 'fast-check'
import { expect, it } from 'vitest'
import { applySplices, planEdit } from '../src/local/replace.ts'

const replaceText = (...args: Parameters<typeof planEdit>): string => applySplices(args[0], planEdit(...args))
const withLf = (text: string): string => text.replaceAll('\r\n', '\n')
const textOf = (units: string[], minLength = 0): fc.Arbitrary<string> =>
  fc.array(fc.constantFrom(...units), { minLength, maxLength: minLength ? 3 : 20 }).map((parts) => parts.join(''))
const UNITS = ['a', 'b', '\n', '😀', '😁', '$&']

it('is a literal replacement, apart from line endings', () => {
  const file = textOf([...UNITS, '\r\n'])
  fc.assert(
    fc.property(file, textOf(UNITS, 1), textOf(UNITS), (text, oldString, newString) => {
      fc.pre(withLf(text).includes(oldString))
      const edited = replaceText(text, { oldString, newString, replaceAll: true }, 'f')
      expect(withLf(edited)).toBe(withLf(text).split(oldString).join(newString))
    }),
    { seed: 1, numRuns: 500 },
  )
})

it('keeps a CRLF file CRLF', () => {
  fc.assert(
    fc.property(textOf(UNITS), textOf(UNITS, 1), textOf(UNITS), (text, oldString, newString) => {
      fc.pre(text.includes(oldString) && text.includes('\n'))
      const edited = replaceText(text.replaceAll('\n', '\r\n'), { oldString, newString, replaceAll: true }, 'f')
      expect(edited).toBe(text.split(oldString).join(newString).replaceAll('\n', '\r\n'))
    }),
    { seed: 2, numRuns: 500 },
  )
})

it('keeps mixed endings inside the match where the text is unchanged', () => {
  expect(replaceText('a\r\nb\nc', { oldString: 'a\nb\nc', newString: 'a\nb\nC' }, 'f')).toBe('a\r\nb\nC')
})

it('takes spelt-out carriage returns literally', () => {
  expect(replaceText('a\r\nb\r\n', { oldString: '\r\n', newString: '\n', replaceAll: true }, 'f')).toBe('a\nb\n')
})

it('calls overlapping matches ambiguous, and names their lines', () => {
  expect(() => replaceText('x\naaa', { oldString: 'aa', newString: 'b' }, 'f')).toThrow('2 places in "f" (lines 2, 2)')
})
