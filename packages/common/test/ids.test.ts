import { expect, it } from 'vitest'
import { fingerprint, randomUUID } from '../src/index.ts'

it('makes distinct version 4 UUIDs, across refills of its pool', () => {
  const ids = Array.from({ length: 1000 }, randomUUID)
  expect(new Set(ids).size).toBe(1000)
  expect(ids.filter((id) => !/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(id))).toEqual([])
})

it('gives a new fingerprint for every flipped bit and every length', () => {
  const bits = Array.from({ length: 8 * 67 }, (_, bit) =>
    Buffer.alloc(67).fill(1 << (bit % 8), bit >> 3, (bit >> 3) + 1),
  )
  const contents = [...bits, ...Array.from({ length: 68 }, (_, length) => Buffer.alloc(length))]
  expect(new Set(contents.map(fingerprint)).size).toBe(contents.length)
  expect(fingerprint('中文')).toBe(fingerprint(Buffer.from('x中文').subarray(1)))
})
