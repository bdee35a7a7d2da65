import fc from 'fast-check'
import { expect, it } from 'vitest'
import { deepFreeze, exceedsJsonBytes, isJsonValue, MAX_JSON_DEPTH, sameJson, snapshotJson } from '../src/index.ts'

const nest = (depth, leaf = 1) => Array.from({ length: depth }).reduce((inner) => [inner], leaf)

it('makes snapshots that survive JSON unchanged', () => {
  const check = (value) => {
    const snapshot = snapshotJson(value)
    expect(JSON.parse(JSON.stringify(snapshot))).toEqual(snapshot)
    expect(sameJson(snapshot, value)).toBe(true)
  }
  fc.assert(fc.property(fc.jsonValue(), check), { seed: 1 })
})

it('tells exactly whether a snapshot is over a size', () => {
  const awkward = fc.constantFrom(-1.2345678901234567e-100, -0.0000012345678901234567, '\0\0\0\0\0\0\0\0', {
    '\0\0\0\0\0\0\0\0': [],
  })
  const check = (items) => {
    const snapshot = snapshotJson([snapshotJson(items), items])
    const bytes = Buffer.byteLength(JSON.stringify(snapshot))
    expect([exceedsJsonBytes(snapshot, bytes - 1), exceedsJsonBytes(snapshot, bytes)]).toEqual([true, false])
  }
  fc.assert(fc.property(fc.array(fc.oneof(awkward, fc.jsonValue())), check), { seed: 1 })
})

it('copies and freezes, and shares what is already a snapshot', () => {
  const source = { list: [{ a: 1 }] }
  const snapshot = snapshotJson(source)
  source.list[0].a = 2
  expect(snapshot).toEqual({ list: [{ a: 1 }] })
  expect(Object.isFrozen(snapshot.list[0])).toBe(true)
  expect(snapshotJson({ snapshot }).snapshot).toBe(snapshot)
})

it('mends lone surrogates, drops undefined properties and keeps a __proto__ key', () => {
  expect(JSON.stringify(snapshotJson({ 'k\ud800': 'a\ud83d', gone: undefined }))).toBe('{"k\ufffd":"a\ufffd"}')
  expect(JSON.stringify(snapshotJson(JSON.parse('{"__proto__":{"a":1}}')))).toBe('{"__proto__":{"a":1}}')
})

it.each([
  [{ a: [1, NaN] }, '"a.1" is NaN'],
  [{ a: 1n }, '"a" is bigint'],
  [{ a: new Date(0) }, '"a" is an instance of Date'],
  [[undefined], '"0" is undefined'],
  [() => {}, 'the value is function'],
])('names what is not JSON: %o', (value, problem) => {
  expect(() => snapshotJson(value)).toThrow(`Not JSON: ${problem}.`)
})

it('limits nesting, through shared snapshots and cycles too', () => {
  const cycle = {}
  cycle.self = cycle
  expect(isJsonValue(nest(MAX_JSON_DEPTH))).toBe(true)
  expect(isJsonValue(nest(MAX_JSON_DEPTH + 1))).toBe(false)
  expect(isJsonValue([snapshotJson(nest(MAX_JSON_DEPTH))])).toBe(false)
  expect(isJsonValue(cycle)).toBe(false)
})

it('leaves an abort signal usable when freezing', () => {
  const controller = new AbortController()
  const frozen = deepFreeze({ nested: { signal: controller.signal } })
  controller.abort()
  expect([Object.isFrozen(frozen.nested), frozen.nested.signal.aborted]).toEqual([true, true])
})

it('tells unequal JSON apart', () => {
  expect([sameJson({ a: 1 }, { a: 1, b: 2 }), sameJson([1], { 0: 1 }), sameJson({ a: null }, {})]).toEqual([
    false,
    false,
    false,
  ])
})
