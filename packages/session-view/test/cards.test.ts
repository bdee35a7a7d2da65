import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { cardOf, diffLines, formatDuration, formatTokens } from '../src/index.ts'

const call = (name, args, rest = {}) => ({ name, arguments: JSON.stringify(args), ...rest })
const edit = { file_path: 'a.txt', old_string: 'x', new_string: 'y' }

describe('cards', () => {
  it('are made from the log when the tool is not there', () => {
    expect(cardOf(call('bash', { command: 'ls\n  -l' }))).toMatchObject({ title: 'ls -l', command: 'ls\n  -l' })
    expect(cardOf({ name: 'odd', arguments: '{"cut' }).title).toBe('{"cut')
    expect(cardOf(call('edit', edit)).diffs).toEqual([{ path: 'a.txt', oldText: 'x', newText: 'y' }])
  })

  it('show the change that was made rather than the one proposed, and none after a failure', () => {
    const diffs = [{ path: 'a.txt', line: 4, oldText: 'w\nx', newText: 'w\ny' }]
    expect(cardOf(call('edit', edit, { result: { content: [], meta: { diffs } } })).diffs).toEqual(diffs)
    expect(cardOf(call('edit', edit, { result: { content: [] }, error: { code: 'FS_NOT_FOUND' } })).diffs).toEqual([])
  })

  it('let a tool present its call, and survive one that does it badly', () => {
    const read = call('read', { path: 'a' }, { result: { content: [{ type: 'text', text: 'body' }] } })
    expect(cardOf(read, { presentCall: () => ({ card: 'generic', title: 'Read the file a' }) }).title).toBe(
      'the file a',
    )
    const broken = { presentCall: () => ({ title: 7, diffs: [null] }), presentResult: () => JSON.parse('{') }
    expect(cardOf(read, broken)).toEqual({ title: 'a', diffs: [], output: 'body' })
  })
})

describe('diffs', () => {
  it('number their lines and fold what is far from a change', () => {
    expect(diffLines({ oldText: 'a\nb\nc\nd\n', newText: 'a\r\nb\r\nc\r\nD\r\n', line: 10 }, 1)).toEqual([
      { kind: 'gap', text: '2 unchanged lines' },
      { kind: 'same', text: 'c', line: 12 },
      { kind: 'removed', text: 'd', line: 13 },
      { kind: 'added', text: 'D', line: 13 },
    ])
  })

  it('hold both texts', () => {
    const lines = fc.array(fc.constantFrom('a', 'b', 'c'))
    const property = fc.property(lines, lines, (before, after) => {
      const diff = diffLines({ oldText: before.join('\n'), newText: after.join('\n') }, Infinity)
      const without = (kind) => diff.filter((line) => line.kind !== kind).map(({ text }) => text)
      expect([without('added'), without('removed')]).toEqual([before, after])
    })
    fc.assert(property, { seed: 1 })
  })
})

it('rounds figures up into the next unit', () => {
  expect([0.04, 999.6, 59_990, 3_599_900].map(formatDuration)).toEqual(['0 ms', '1.0 s', '1 min 0 s', '1 h 0 min'])
  expect([999, 1000, 12_340, 999_990].map(formatTokens)).toEqual(['999', '1k', '12.3k', '1M'])
})
