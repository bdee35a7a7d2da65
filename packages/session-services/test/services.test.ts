import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { runTask } from '@dsh-keel/dsh-agent'
import Compaction from '@dsh-keel/dsh-compaction'
import Jsonl from '@dsh-keel/dsh-session-persistence-jsonl'
import Storage from '@dsh-keel/dsh-storage'
import * as domains from '@dsh-keel/dsh-storage/domain'
import * as json from '@dsh-keel/dsh-storage/json'
import { say } from '@dsh-keel/dsh-testkit'
import { expect, it } from 'vitest'
import { deferred, start } from '../../../test/app.ts'
import Projections from '../src/projections.ts'
import Query, { findSessions } from '../src/query/index.ts'
import Titles from '../src/title.ts'
import Workspaces from '../src/workspaces.ts'

const withStore = (...plugins) =>
  start({
    model: () => say('ok'),
    plugins: (cwd) => [
      [Jsonl, { root: join(cwd, 'logs') }],
      Storage,
      [json, { root: join(cwd, 'data') }],
      [domains, { backend: 'json' }],
      ...plugins,
    ],
  })

async function store(app, sessionId, task, meta = {}) {
  const { agent, dispose } = await app.ctx.agents.create({ sessionId, meta: { cwd: app.cwd, ...meta } })
  await runTask(agent, task)
  await dispose()
}

it('adds up the tokens of a session', async () => {
  const usage = { type: 'usage', usage: { inputTokens: 10, outputTokens: 2, cacheReadTokens: 30 } }
  const chunks = [{ type: 'text-delta', index: 0, text: 'ok' }, usage, { type: 'finish', reason: { kind: 'stop' } }]
  const app = await start({ model: () => chunks, plugins: [Projections] })
  await app.run('one')
  await app.run('two')
  expect(app.ctx.sessionProjections.snapshot(app.agent.session).values).toEqual({
    tokenUsage: { uncachedInputTokens: 20, outputTokens: 4, cacheReadTokens: 60, cacheWriteTokens: 0 },
  })
})

it('folds each event once, in both forms of a projection, and goes on without one that throws', async () => {
  const app = await withStore(Projections)
  const { sessionProjections: projections } = app.ctx
  const { session } = app.agent
  await app.run('before it was registered')
  const folded = []
  const turns = { stateVersion: 1, init: () => 0, apply: (n, { type }) => (type === 'turn/end' ? n + 1 : n) }
  const asText = { parse: String }
  projections.register({ ...turns, key: 'old', schema: asText, view: (n) => n })
  projections.register({ ...turns, key: 'new', wire: { viewSchema: asText, view: (n) => n * 10 } })
  projections.register({ ...turns, key: 'hidden', apply: (n, { seq }) => (folded.push(seq), n) })
  const removeBroken = projections.register({ ...turns, key: 'broken', apply: () => JSON.parse('{'), view: (n) => n })
  const checkpoint = projections.checkpoint(session)
  const changes = []
  projections.onChanged((_session, key, value) => changes.push([key, value]))

  await app.run('after')
  const snapshot = { asOfSeq: session.seq - 1, values: { tokenUsage: expect.anything(), old: '2', new: '20' } }
  expect(projections.snapshot(session)).toEqual(snapshot)
  expect(changes.filter(([key]) => key !== 'tokenUsage')).toEqual(Object.entries({ old: '2', new: '20' }))
  expect(folded).toEqual(session.events.map(({ seq }) => seq))
  expect(app.warnings).toEqual([expect.stringContaining('"broken"')])

  removeBroken()
  const floor = projections.restoreFloor(checkpoint)
  expect(floor).toBeGreaterThan(0)
  expect(projections.restore(checkpoint, session.snapshotEvents(floor), floor).snapshot).toEqual(snapshot)
  expect(() => projections.restore({}, session.snapshotEvents(floor), floor)).toThrow('from its start')
})

it("titles a session by its first message, then by a provider, and never over a person's title", async () => {
  const app = await withStore(Titles, Projections)
  const { sessionTitle: titles } = app.ctx
  const { session } = app.agent
  await app.run('fix  the\nparser')
  expect(titles.get(session)).toMatchObject({ title: 'fix the parser', source: { kind: 'fallback' } })

  const answers = [Promise.resolve({ title: 'Parser work' }), deferred().promise]
  titles.register({ id: 'mine', automatic: 'all-prompts', generate: () => answers.shift() })
  await app.run('and its tests')
  expect((await app.ctx.sessionPersistence.summaries())[0].title).toBe('Parser work')

  await app.run('and its docs')
  expect(() => titles.rename(session, ' \u0007')).toThrow('cannot be empty')
  titles.rename(session, 'Mine')
  await app.run('and more')
  expect([app.ctx.sessionProjections.snapshot(session).values.title, app.warnings]).toEqual(['Mine', []])
})

it('lists, traces and searches open and stored sessions', async () => {
  const app = await withStore(Query)
  const { sessionQuery: query } = app.ctx
  await store(app, 'a', 'the Needle (1)', { createdAt: 1 })
  await store(app, 'b', 'a needle (2)', { createdAt: 2, parentSession: 'a', origin: 'subagent' })
  const ids = (records) => records.map(({ header }) => header.id)

  expect(ids(await query.listSessions())).toEqual([app.agent.id, 'b', 'a'])
  const stored = { kind: 'availability', values: ['persisted'] }
  expect(ids(await query.filterSessions([stored, { kind: 'created-at', from: 2 }]))).toEqual(['b'])
  await expect(query.filterSessions([{ kind: 'colour' }])).rejects.toMatchObject({
    code: 'SESSION_QUERY_INVALID_FILTER',
  })
  expect(await query.traceSession('b')).toMatchObject({ complete: true, root: { header: { id: 'a' } } })
  expect(await query.readTitleSnapshots(['a', 'c'])).toMatchObject([
    { value: { title: { title: 'the Needle (1)' } } },
    { reason: { code: 'SESSION_QUERY_SESSION_NOT_FOUND' } },
  ])

  const first = await query.searchSessions({ query: 'needle (', limit: 1 })
  const second = await query.searchSessions({ query: 'needle (', limit: 1, cursor: first.nextCursor })
  expect([ids([...first.items, ...second.items]).sort(), second.nextCursor]).toEqual([['a', 'b'], undefined])
  const roots = await query.searchSessions({ query: 'needle', sessionFilters: [{ kind: 'parent', values: [null] }] })
  expect(roots.items).toMatchObject([{ bestMatch: { sessionId: 'a', snippet: 'the Needle (1)' } }])
})

it('tells what the model still sees from what a compaction replaced', async () => {
  const app = await withStore(Query, Compaction)
  const { sessionQuery: query } = app.ctx
  const sessionId = app.agent.id
  for (const task of ['old words', 'new words']) await app.run(task)
  const [{ seq }] = app.events('user/message')
  const { summarySeq } = await app.ctx.compaction.compactRegion(seq, seq, app.agent)

  const { items } = await query.searchEvents({ sessionId, query: 'WORDS' })
  expect(items.map(({ snippet, surface }) => `${snippet}: ${surface}`)).toEqual([
    'old words: shadowed',
    'new words: current',
  ])
  expect((await query.readSurface(sessionId)).events[0].seq).toBe(summarySeq + 1)
  expect((await query.traceEvent({ sessionId, seq })).replacementChain).toEqual([summarySeq + 1])
  expect(await query.readEvent({ sessionId, seq, before: 999, after: 1 })).toMatchObject({
    startSeq: 0,
    endSeq: seq + 1,
  })
})

it('sorts sessions into workspaces, those made while it was not loaded too, and remembers a deletion', async () => {
  const app = await withStore()
  const [other, link] = [join(app.cwd, 'other'), join(app.cwd, 'link')]
  mkdirSync(other)
  symlinkSync(other, link)
  await store(app, 'earlier', 'hi', { cwd: link, createdAt: 1 })
  await store(app, 'moved', 'hi', { cwd: join(app.cwd, 'gone') })
  const fiber = await app.use(Workspaces)
  const registry = app.ctx.workspaceRegistry
  await store(app, 'later', 'hi', { cwd: other, createdAt: 2 })

  const workspace = await registry.create(link)
  expect(workspace).toMatchObject({ path: other, title: 'other', sessionIds: ['later', 'earlier'] })
  await expect(workspace.attachSession(app.agent.id)).rejects.toThrow(`not in ${other}`)
  const main = await registry.resolveByPath(app.cwd)
  expect(await registry.insertBefore(workspace.id, main.id)).toEqual([workspace.id, main.id])
  await main.setTitle('Main')
  await registry.archiveSession('later')
  expect(await registry.delete(workspace.id)).toBe(true)

  await fiber.dispose()
  await app.use(Workspaces)
  expect(app.ctx.workspaceRegistry.list().map(({ title }) => title)).toEqual(['Main'])
  expect([app.ctx.workspaceRegistry.archivedSessionIds, app.warnings]).toEqual([['later'], []])
})

it("reads each page of a plugin's search once, and names a result of the wrong shape", async () => {
  const app = await withStore()
  await store(app, 'a', 'hi')
  const find = (page) => findSessions({ searchSessions: async () => page }, app.ctx.sessionPersistence, 'any', {})
  const items = [{ header: { id: 'a' }, bestMatch: { snippet: 'two\nlines' } }]
  for (const nextCursor of [null, 'always the same'])
    expect(await find({ items, nextCursor })).toMatchObject([
      { session: { id: 'a' }, matches: [{ excerpt: 'two lines' }] },
    ])
  for (const page of [undefined, items, { items: [{ id: 'a' }] }])
    await expect(find(page)).rejects.toThrow('The plugin that provides sessionQuery must return')
})
