import { readFileSync, writeFileSync } from 'node:fs'
import { findText } from '@dsh-keel/dsh-session/persistence'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import fc from 'fast-check'
import { expect, it } from 'vitest'
import { start, tool } from '../../../test/app.ts'
import { scratch } from '../../../test/support/index.ts'
import Jsonl from '../src/index.ts'

const TEXT = 'Say "Ünï" to\tΣίσυφος,\n\n 世界 😀 a/b c\\d <i> \x1b[0m \x7f (1+1)*[2] ſtraße'

const sortKeys = (_key, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value
const escapeUnit = (unit) => `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`

/** Ways in which other programs write the same JSON. */
const SPELLINGS = {
  keel: (line) => line,
  sorted: (line) => JSON.stringify(JSON.parse(line), sortKeys),
  spaced: (line) => JSON.stringify(JSON.parse(line), null, 1).replace(/\n */g, ' '),
  ascii: (line) => line.replace(/[^ -~]|[<>]/g, escapeUnit),
  slashes: (line) => `${line.replaceAll('/', '\\/')}\r`,
}

async function storeOfSpellings() {
  const blocks = [`thinking ${TEXT}`, 'second block'].map((text) => ({ type: 'text', text }))
  const output = { schema: { type: 'string' }, render: () => blocks }
  const app = await start({
    model: [say('first'), callTool('lookup', { text: TEXT }), say(TEXT)],
    plugins: [[Jsonl, { root: scratch().dshHome }], tool('lookup', () => '', { output })],
  })
  await app.run('a   title\nin two lines')
  await app.run(TEXT)
  const [store, { header, events }] = [app.ctx.sessionPersistence, app.agent.session]
  for (const [id, spell] of Object.entries(SPELLINGS)) {
    await store.create({ ...header, id }, events)
    const { path } = store.locate({ ...header, id })
    writeFileSync(path, readFileSync(path, 'utf8').replace(/[^\n]+/g, spell))
  }
  return { store, events, warnings: app.warnings }
}

it('finds what a full read finds, however the JSON is spelt', async () => {
  const { store, events, warnings } = await storeOfSpellings()
  const check = async (query) => {
    const matches = findText(events, query)
    const hits = await store.search(query)
    expect(
      hits.map((hit) => hit.matches),
      JSON.stringify(query),
    ).toEqual(Array(6).fill(matches))
  }
  for (const query of ['lookup {"text', 'up {', 'ße\nsecond bl', 'A TITLE IN TWO', 'σίσυφοσ', ' ', 'first'])
    await check(query)
  const piece = fc.tuple(fc.nat(TEXT.length - 1), fc.integer({ min: 1, max: 12 }), fc.boolean())
  await fc.assert(
    fc.asyncProperty(piece, ([at, length, isLower]) => {
      const query = TEXT.slice(at, at + length)
      return check(isLower ? query.toLowerCase() : query)
    }),
    { seed: 20, numRuns: 40 },
  )
  expect(warnings).toEqual([])
})
