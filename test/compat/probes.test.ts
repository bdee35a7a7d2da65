// The probe plugins must see on Keel what upstream.json records of upstream 0.1.0-rc.8. record.ts rewrites that file.
import { readFileSync } from 'node:fs'
import { beforeAll, describe, expect, it } from 'vitest'
import { DSH_BIN } from '../support/scratch.ts'
import { runProbes, type Observations } from './run.ts'

const read = (path: string): string => readFileSync(new URL(path, import.meta.url), 'utf8')
const upstream: Observations = JSON.parse(read('upstream.json'))

/** What Keel does instead, on purpose. docs/compatibility.md gives the reasons. */
const DIFFERENT: Observations = {
  'agent: agent/created listener rejects': true,
  'files: approval outside a turn': 'unavailable',
  'kernel: loader entry id': 'probe-class',
  'kernel: name in a manifest': '@dsh-keel/dsh-tools',
  'llm: side request gets defaults': ['<undefined>', '<undefined>'],
  'prompt: stored text in a function section': false,
  'prompt: section with no text': false,
  'session: bare session': false,
  'session: flush': '<undefined>',
  'session: live chunks': false,
  'session: undefined in data': true,
  'tools: decision of an unknown kind': true,
  'tools: wrapper changes the content': { isError: false, value: 'hi', content: [{ type: 'text', text: 'new' }] },
}

/** Keel has all of upstream's fields here, and more. */
const EXTENDED = [
  'agent: fields of agent/created',
  ...['write', 'edit', 'read', 'glob', 'grep'].map((tool) => `files: value of ${tool}`),
  'session: assistant/message',
  'session: header',
  'tools: plain error',
]

let keel: Observations
beforeAll(async () => {
  keel = await runProbes({ node: process.env.DSH_TEST_NODE ?? process.execPath, bin: DSH_BIN })
}, 130_000)

it('has a record of every probe, none of which failed on upstream', () => {
  expect(Object.keys(keel).sort()).toEqual(Object.keys(upstream).sort())
  expect(Object.values(upstream).filter((value) => String(value).startsWith('throws '))).toEqual([])
})

const topics = Object.keys(upstream)
const exportLists = topics.filter((topic) => topic.startsWith('surface: ') && !topic.endsWith('finishes'))

describe('as upstream', () => {
  const same = topics.filter((topic) => !(topic in DIFFERENT) && ![...EXTENDED, ...exportLists].includes(topic))
  it.each(same)('%s', (topic) => expect(keel[topic]).toEqual(upstream[topic]))
})

describe('with more fields than upstream', () => {
  it.each(EXTENDED)('%s', (topic) => {
    const fields = upstream[topic] as object
    if (Array.isArray(fields)) expect(keel[topic]).toEqual(expect.arrayContaining(fields))
    else expect(keel[topic]).toMatchObject(fields)
  })
})

describe('unlike upstream', () => {
  it.each(Object.keys(DIFFERENT))('%s', (topic) => {
    expect(keel[topic]).toEqual(DIFFERENT[topic])
    expect(upstream[topic]).not.toEqual(DIFFERENT[topic])
  })
})

it.each(exportLists)('%s lacks just the exports that the manual lists', (topic) => {
  const ours = String(keel[topic]).split(' ')
  const missing = String(upstream[topic])
    .split(' ')
    .filter((name) => !ours.includes(name))
  const rows = read('../../docs/compatibility.md').split('### Exports')[1]!.split('\n')
  const row = rows.find((line) => line.startsWith(`| \`dsh-${topic.slice('surface: '.length)}\``)) ?? ''
  const listed = [...row.matchAll(/`(\w+)`/g)].map(([, name]) => name)
  expect(missing.sort()).toEqual(listed.sort())
})
