import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { AttachmentId } from '@dsh-keel/dsh-attachment'
import { byteStoreOf } from '@dsh-keel/dsh-attachment/sessions'
import { createTextMessage } from '@dsh-keel/dsh-llm'
import { Session, type SessionEvent, type SessionMeta } from '@dsh-keel/dsh-session'
import { encodeLog } from '@dsh-keel/dsh-session/log'
import type { SessionPersistence } from '@dsh-keel/dsh-session/persistence'
import type { DomainSpec } from '@dsh-keel/dsh-storage/domain'
import { mount, type PluginEntry, type TestApp } from '../mount.ts'
import { say } from '../scripted-model.ts'
import type { ContractCase } from './case.ts'

export interface StoreContractOptions {
  /**
   * Makes an empty store, and gives the plugins that provide `sessionPersistence` and `storageDomain` on it.
   * They are mounted several times at once, as several processes would mount them.
   */
  newStore(): Promise<{ plugins: readonly PluginEntry[]; remove?(): unknown }>
}

/** Mounts the store in one more application. */
type Connect = () => Promise<TestApp & { store: SessionPersistence }>

const AWKWARD = 'nul \0 lone \ud800 and \udc00, pair 😀, "quoted" back\\slash \\u0000 100%_\u2028\r\n终'

/** What every store of sessions, images and plugin data must do. */
export function storeContract({ newStore }: StoreContractOptions): ContractCase[] {
  return Object.entries({ ...SESSIONS, ...SEARCH, ...DATA }).map(([name, check]) => ({
    name,
    async run() {
      const { plugins, remove } = await newStore()
      const apps: TestApp[] = []
      try {
        await check(async () => {
          const app = await mount({ plugins, model: () => say('done') })
          apps.push(app)
          return { ...app, store: app.ctx.get('sessionPersistence')! }
        })
      } finally {
        for (const app of apps) await app.dispose()
        await remove?.()
      }
    },
  }))
}

/** A session with a turn for each text, whose events all happened at `time`. */
function conversation(
  id: string,
  texts: readonly string[],
  { time = 1e12, ...meta }: SessionMeta & { time?: number } = {},
) {
  const session = Session.create(id, { meta: { cwd: '/project', ...meta } })
  for (const index of texts.keys()) {
    session.append('turn/start', { turn: index + 1 })
    session.append('user/message', createTextMessage(`<${index}>`, { kind: 'user' }), { surfaceOp: 'append' })
    session.append('turn/end', { turn: index + 1, reason: { kind: 'completed' } })
  }
  // The texts go in afterwards, as if read from a file, since appending one replaces its lone surrogates.
  const json = JSON.stringify(session.events).replace(/"<(\d+)>"/g, (_, index) => JSON.stringify(texts[index]))
  return [session.header, (JSON.parse(json) as SessionEvent[]).map((event) => ({ ...event, time }))] as const
}

const fails = (work: Promise<unknown>, code: string): Promise<void> => assert.rejects(work, { code })
const idsOf = (sessions: readonly { id: string }[]): string[] => sessions.map(({ id }) => id)

const SESSIONS: Record<string, (connect: Connect) => Promise<void>> = {
  async 'another process reads a turn as soon as it is over'(connect) {
    const [writer, { store }] = [await connect(), await connect()]
    assert.deepEqual(await store.summaries(), [], 'a session in which nothing was said is not stored')
    await writer.run('hello')
    const { id, header, events } = writer.agent.session
    assert.deepEqual(await store.readFrom(id, 0), { meta: header, events, warnings: [] })
    assert.deepEqual((await store.readFrom(id, 3)).events, events.slice(3))
    const [summary] = await store.summaries()
    assert.equal(summary?.title, 'hello')
    assert.equal(summary.holder?.pid, process.pid)
    assert.equal(summary.sizeBytes, Buffer.byteLength(encodeLog(header, events)))
    await writer.run('again')
    assert.notEqual((await store.summaries())[0]?.revision, summary.revision)
  },

  async 'any text survives in events, ids, folders and titles, and the export is the same JSONL'(connect) {
    const { store } = await connect()
    const [header, events] = conversation(AWKWARD, [AWKWARD, AWKWARD.repeat(20_000), 'last'], { cwd: `/${AWKWARD}` })
    await store.create(header, events)
    assert.equal((await store.readRaw(header.id)).content, encodeLog(header, events))
    const [summary] = await store.summaries({ cwd: header.cwd })
    assert.deepEqual([summary?.id, summary?.header, summary?.title], [header.id, header, AWKWARD.replace(/\s+/g, ' ')])
    assert.equal(await store.resolveId('nul \0'), header.id)
  },

  async 'a session has one writer, and is free once that closes it'(connect) {
    const [first, second] = [await connect(), await connect()]
    await first.run('hello')
    const { id } = first.agent
    await fails(second.store.prepare(id), 'SESSION_LOCKED')
    await fails(second.store.remove(id), 'SESSION_LOCKED')
    await first.dispose()
    assert.equal((await second.store.summaries())[0]?.holder, undefined)
    const { agent } = await second.ctx.agents.resume({ resumeSessionId: id })
    assert.equal(agent.session.eventsOfType('turn/end').length, 1)
  },

  async 'of several that create one id at once, exactly one succeeds'(connect) {
    const apps = [await connect(), await connect(), await connect()]
    const tries = await Promise.allSettled(apps.map(({ store }, at) => store.create(...conversation('one', [`${at}`]))))
    const winners = tries.flatMap(({ status }, at) => (status === 'fulfilled' ? `${at}` : []))
    assert.deepEqual(
      (await apps[0]!.store.summaries()).map(({ title }) => title),
      winners,
    )
    await fails(apps[0]!.store.create(...conversation('one', ['again'])), 'SESSION_EXISTS')
  },

  async 'events that do not continue the log are refused, and nothing of them is stored'(connect) {
    const { store } = await connect()
    const [header, events] = conversation('one', ['a', 'b'])
    await assert.rejects(store.create(header, events.slice(1)))
    assert.deepEqual(await store.summaries(), [])
    await store.create(header, events.slice(0, 3))
    await assert.rejects(store.append('one', events.slice(4)))
    await store.append('one', events.slice(3))
    assert.deepEqual((await store.readFrom('one', 0)).events, events)
  },

  async 'a turn that a dead writer left open is closed: by inspect in its result, and by load in the store'(connect) {
    const { store } = await connect()
    const [header, events] = conversation('one', ['a'])
    await store.create(header, events.slice(0, 2))
    const closed = (await store.inspect('one')).events
    assert.deepEqual(closed.at(-1)?.data, { turn: 1, reason: { kind: 'interrupted' } })
    assert.equal((await store.readFrom('one', 0)).events.length, 2)
    await store.load('one')
    assert.deepEqual((await store.readFrom('one', 0)).events, closed)
  },

  async 'lists go from the latest back, by folder and without subagents, and show the latest title'(connect) {
    const { store } = await connect()
    await store.create(...conversation('new', ['n'], { time: 1.3e12 }))
    await store.create(...conversation('old', ['o'], { time: 1.1e12, cwd: '/other' }))
    await store.create(...conversation('child', ['c'], { time: 1.2e12, origin: 'subagent' }))
    assert.deepEqual(idsOf(await store.summaries()), ['new', 'child', 'old'])
    assert.deepEqual(idsOf(await store.summaries({ cwd: '/project' })), ['new', 'child'])
    assert.deepEqual(idsOf(await store.summaries({ rootsOnly: true, limit: 2 })), ['new', 'old'])
    await store.append('old', [{ type: 'session/title', seq: 3, time: 1, data: { title: 'A  name' } } as SessionEvent])
    assert.deepEqual(
      (await store.summaries({ limit: 1 })).map(({ title }) => title),
      ['A name'],
    )
    assert.deepEqual(
      (await store.search('a name')).map(({ session }) => session.id),
      ['old'],
    )
  },

  async 'an id is found by its start, and a missing one is named as such'(connect) {
    const { store } = await connect()
    for (const id of ['session-ab1', 'session-ab2', 'x_y']) await store.create(...conversation(id, ['a']))
    assert.equal(await store.resolveId('ab1'), 'session-ab1')
    await fails(store.resolveId('ab'), 'SESSION_AMBIGUOUS')
    await store.remove('session-ab2')
    assert.equal(await store.resolveId('ab'), 'session-ab1')
    for (const start of ['%', '_', 'ab2']) await fails(store.resolveId(start), 'SESSION_NOT_FOUND')
    for (const method of ['inspect', 'load', 'prepare', 'remove', 'readRaw'] as const) {
      await fails(store[method]('session-ab2'), 'SESSION_NOT_FOUND')
    }
  },

  async 'a follower gets each event once and in order, and stops at its signal'(connect) {
    const [writer, { store }] = [await connect(), await connect()]
    await writer.run('first')
    const stop = new AbortController()
    const seen: SessionEvent[] = []
    const turns: Promise<unknown>[] = []
    for await (const events of store.follow(writer.agent.id, { fromSeq: 2, signal: stop.signal })) {
      seen.push(...events)
      const ended = seen.filter(({ type }) => type === 'turn/end').length
      if (ended === 3) stop.abort()
      else if (ended > turns.length) turns.push(writer.run('more'))
    }
    await Promise.all(turns)
    assert.deepEqual(seen, writer.agent.session.events.slice(2))
  },
}

const SEARCH: typeof SESSIONS = {
  async 'a search takes its text as it is, in any letter case'(connect) {
    const { store } = await connect()
    await store.create(...conversation('awkward', ['start', AWKWARD, 'ΟΔΌΣ Ünï Привет 你好世界 a.c (x) <b>/']))
    await store.create(...conversation('plain', ['start', 'abc 100 percent quoted backslash']))
    const found = async (query: string): Promise<string[]> =>
      (await store.search(query)).map(({ session }) => session.id)
    const pieces = ['\0', 'LONE \ud800', '\ude00', '😀', '"QUOTED"', 'k\\s', '\\u0000', '0%_', '\u2028\r\n终', '%', '_']
    for (const query of [...pieces, 'οδός', 'üNÏ', 'пРИВЕТ', '好世', 'a.c', '(x)', '<B>/', 'awkwar']) {
      assert.deepEqual(await found(query), ['awkward'], JSON.stringify(query))
    }
    // None of these is in a message, though each is in a log's JSON or is a pattern.
    for (const query of ['surfaceOp', 'turn/start', '\\"', '\\n', 'ud800', 'a%c', '.*', '/project']) {
      assert.deepEqual(await found(query), [], JSON.stringify(query))
    }
  },

  async 'a search gives the first three matches with their turns, and keeps to its filter'(connect) {
    const writer = await connect()
    const { store } = writer
    await store.create(...conversation('old', ['x', 'needle'], { cwd: '/other' }))
    for (const text of ['none', 'a Needle', 'none', 'needle b', 'needle c', 'needle d', 'needle e'])
      await writer.run(text)
    const hits = await store.search('needle')
    assert.deepEqual(
      hits.map(({ matches }) => matches.map(({ turn, type, excerpt }) => `${turn} ${type} ${excerpt}`)),
      [['2 user/message a Needle', '4 user/message needle b', '5 user/message needle c'], ['2 user/message needle']],
    )
    assert.deepEqual(
      (await store.search('DONE'))[0]?.matches.map(({ turn }) => turn),
      [1, 2, 3],
    )
    assert.deepEqual(await store.search('needle', { limit: 1 }), hits.slice(0, 1))
    assert.deepEqual(await store.search('needle', { cwd: '/other' }), hits.slice(1))
  },
}

const anything = { parse: (value: unknown) => value }
const NOTES = {
  name: 'notes',
  version: 1,
  tables: { notes: { valueSchema: anything } },
  global: { schema: anything, initial: 'unset' },
} satisfies DomainSpec

const DATA: typeof SESSIONS = {
  async 'another process gets the bytes of an image'(connect) {
    const [first, second] = [byteStoreOf((await connect()).ctx), byteStoreOf((await connect()).ctx)]
    const bytes = Uint8Array.from({ length: 1000 }, (_, at) => at)
    const id = AttachmentId(`sha256:${createHash('sha256').update(bytes).digest('hex')}`)
    await first.put(id, bytes)
    await first.put(id, bytes)
    assert.deepEqual(new Uint8Array((await second.get(id))!), bytes)
    assert.ok((await second.savedAt(id))! > 0)
    await second.remove(id)
    assert.deepEqual([await first.get(id), await first.savedAt(id)], [undefined, undefined])
  },

  async "a plugin's records keep their text and order, and another version of the plugin is refused"(connect) {
    const [first, second] = [await connect(), await connect()]
    const written = await first.ctx.get('storageDomain')!.open(NOTES)
    const records: [string, unknown][] = [
      ['z', null],
      [AWKWARD.repeat(200), { [AWKWARD]: AWKWARD }],
      ['__proto__', 1],
      ['', []],
    ]
    for (const [key, value] of [...records, ['gone', 1] as const]) await written.table('notes').put(key, value)
    assert.equal(await written.table('notes').delete('gone'), true)
    await written.global.set(AWKWARD)
    await fails(second.ctx.get('storageDomain')!.open({ ...NOTES, version: 2 }), 'version-mismatch')
    const read = await second.ctx.get('storageDomain')!.open(NOTES)
    assert.deepEqual([[...read.table('notes').entries()], read.global.get()], [records, AWKWARD])
  },

  async 'updates of one record from several processes all count'(connect) {
    const open = async () => (await (await connect()).ctx.get('storageDomain')!.open(NOTES)).table('notes')
    const tables = [await open(), await open(), await open()]
    await tables[0]!.put('count', 0)
    await Promise.all(tables.flatMap((table) => [1, 2, 3, 4].map(() => table.update('count', (n) => Number(n) + 1))))
    assert.equal((await open()).get('count'), 12)
  },
}
