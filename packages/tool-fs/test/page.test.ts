import fc from 'fast-check'
import { expect, it } from 'vitest'
import { displayLine, Pager } from '../src/page.ts'

it('gives the same page however the text is cut into chunks', () => {
  const unit = fc.constantFrom('a', '\n', '\r\n', 'x'.repeat(999), 'y'.repeat(2000), '😀'.repeat(700))
  const small = fc.integer({ min: 1, max: 4 })
  fc.assert(
    fc.property(fc.array(unit), fc.integer({ min: 1, max: 3000 }), small, small, (units, size, offset, limit) => {
      const text = units.join('')
      const pager = new Pager(offset, limit)
      for (let at = 0; at < text.length; at += size) pager.push(text.slice(at, at + size))

      const all = (text.match(/[^\n]*\n|[^\n]+/g) ?? []).map((line, i) => ({ number: i + 1, text: displayLine(line) }))
      expect(pager.finish()).toEqual({ lines: all.slice(offset - 1, offset - 1 + limit), totalLines: all.length })
    }),
    { seed: 1, numRuns: 300 },
  )
})
