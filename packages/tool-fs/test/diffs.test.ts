import fc from 'fast-check'
import { expect, it } from 'vitest'
import { diffsOf } from '../src/diffs.ts'

it('gives hunks that turn the old text into the new', async () => {
  const line = fc.constantFrom('a', 'b', 'ab', 'c', 'd')
  const file = fc.array(line, { minLength: 1, maxLength: 40, size: 'max' })
  await fc.assert(
    fc.asyncProperty(file, fc.array(fc.tuple(fc.nat(40), fc.nat(1), line), { maxLength: 3 }), async (old, changes) => {
      const wanted = [...old]
      for (const [at, removed, added] of changes) wanted.splice(at, removed, added)
      const { diffs } = await diffsOf('f', `${old.join('\n')}\n`, `${wanted.join('\n')}\n`)

      const patched: string[] = [...old]
      for (const { line, oldText, newText } of diffs) {
        const replaced = patched.splice(line - 1, oldText.split('\n').length, ...newText.split('\n'))
        expect(replaced.join('\n')).toBe(oldText)
      }
      expect(patched).toEqual(wanted)
    }),
    { seed: 1, numRuns: 300 },
  )
})

it('finds a small change in a large file', async () => {
  const half = 'same\n'.repeat(500_000)
  const text = (middle: string): string => `same\nsame\nsame\n${middle}\nsame\nsame\nsame`
  expect(await diffsOf('f', `${half}old\n${half}`, `${half}new\n${half}`)).toEqual({
    diffs: [{ path: 'f', line: 499_998, oldText: text('old'), newText: text('new') }],
    truncated: false,
  })
})
