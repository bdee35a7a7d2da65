import { join } from 'node:path'
import * as json from '@dsh-keel/dsh-storage/json'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import { storeContract } from '@dsh-keel/dsh-testkit/contracts'
import { describe, expect, test } from 'vitest'
import { MIGRATIONS } from '../../packages/session-persistence-postgres/src/migrations.ts'
import { aborted, deferred, start, tool } from '../app.ts'
import { scratch } from '../support/index.ts'
import { database, lossyLink, serverForFile, storePlugins } from './store-support.ts'

const server = await serverForFile()
const anything = { parse: (value) => value }
const COUNTS = { name: 'counts', version: 1, tables: { counts: { valueSchema: anything } } }

const open = (url, { config, model = () => say('done'), plugins = [] } = {}) =>
  start({ model, plugins: [...storePlugins(url, config), ...plugins] })
const storedEvents = async ({ ctx, agent }) => (await ctx.sessionPersistence.readFrom(agent.id, 0)).events

describe('the contract', () => {
  const newStore = async () => ({ plugins: storePlugins(await server.newDatabase(), { leaseSeconds: 5 }) })
  for (const { name, run } of storeContract({ newStore })) test(name, run)
})

describe('fencing', () => {
  test('a revoked writer has its running call cancelled, and stores nothing more', async () => {
    const url = await server.newDatabase()
    const running = deferred()
    const wait = tool('wait', (_args, { signal }) => (running.resolve(), aborted(signal).then(() => 'stopped')))
    const old = await open(url, { config: { leaseSeconds: 1 }, model: [callTool('wait', {})], plugins: [wait] })
    const next = await open(url)
    const turn = old.run('go').catch(() => {})
    await running.promise
    await next.ctx.sessionPersistence.revoke(old.agent.id)
    const { agent } = await next.ctx.agents.resume({ resumeSessionId: old.agent.id })
    await turn
    await expect(old.ctx.sessions.flush(old.agent.session)).rejects.toMatchObject({ code: 'SESSION_TAKEN_OVER' })
    await next.ctx.sessions.flush(agent.session)
    expect(await storedEvents(old)).toEqual(agent.session.events)
    expect(agent.session.latest('tool/result').data.error.code).toBe('TOOL_OUTCOME_UNKNOWN')
  })

  test('a writer that has not yet noticed the loss does not start its next call', async () => {
    let calls = 0
    const model = async () => (await app.ctx.sessionPersistence.revoke(app.agent.id), callTool('act', {}))
    const plugins = [tool('act', () => `${++calls}`)]
    const app = await open(await server.newDatabase(), { config: { leaseSeconds: 3600 }, model, plugins })
    await app.run('go').catch(() => {})
    expect(calls).toBe(0)
    expect((await storedEvents(app)).filter(({ type }) => type === 'tool/call')).toEqual([])
  })

  test("revoking reaches a session's subagents and leaves its forks alone", async () => {
    const { ctx, agent, run } = await open(await server.newDatabase())
    await run('go')
    const add = (id, meta) => ctx.sessions.create(id, { seed: agent.session.events, meta })
    await ctx.sessions.flush(add('child', { parentSession: agent.id, origin: 'subagent' }))
    await ctx.sessions.flush(add('grandchild', { parentSession: 'child', origin: 'subagent' }))
    await ctx.sessions.flush(add('fork', { parentSession: agent.id }))
    await ctx.sessionPersistence.revoke(agent.id)
    expect((await ctx.sessionPersistence.summaries()).flatMap(({ id, holder }) => (holder ? id : []))).toEqual(['fork'])
  })
})

describe('a server that goes away', () => {
  test('a turn and its follower ride out two crashes, with nothing lost or repeated', async () => {
    const url = await server.newDatabase()
    let [calls, restart] = [0, Promise.resolve()]
    const crash = tool('crash', async () => {
      await server.kill()
      restart = server.start()
      return `${++calls}`
    })
    const model = [say('ready'), callTool('crash', {}), callTool('crash', {}), say('done')]
    const [app, reader] = [await open(url, { model, plugins: [crash] }), await open(url)]
    await app.run('first')
    const followed = []
    let turn
    const { signal } = new AbortController()
    for await (const events of reader.ctx.sessionPersistence.follow(app.agent.id, { signal })) {
      turn ??= app.run('second')
      followed.push(...events)
      if (followed.filter(({ type }) => type === 'turn/end').length === 2) break
    }
    await Promise.all([turn, restart])
    expect(app.results().map(({ text }) => text)).toEqual(['1', '2'])
    expect(followed).toEqual(app.agent.session.events)
    expect(await storedEvents(app)).toEqual(followed)
  })

  test('a write whose answer is lost is stored once', async () => {
    const link = await lossyLink(await server.newDatabase())
    const app = await open(link.url)
    link.loseAnswerTo = 'COMMIT\0'
    await app.run('this creates the session')
    link.loseAnswerTo = 'this is appended'
    await app.run('this is appended')
    expect(await storedEvents(app)).toEqual(app.agent.session.events)

    const counts = (await app.ctx.storageDomain.open(COUNTS)).table('counts')
    await counts.put('n', 0)
    link.loseAnswerTo = 'COMMIT\0'
    await counts.update('n', (n) => n + 1)
    expect(await counts.update('n', (n) => n)).toBe(1)
    expect(link.lost).toBe(3)
  })

  test('past its patience a flush fails, and the events are stored when the server is back', async () => {
    const url = await server.newDatabase()
    const app = await open(url, { config: { retrySeconds: 0 } })
    await app.run('first')
    await server.kill()
    await app.run('second').catch(() => {})
    const error = await app.ctx.sessions.flush(app.agent.session).catch((thrown) => thrown)
    await server.start()
    expect(error.code).toBe('DATABASE_UNAVAILABLE')
    expect(app.model.requests).toHaveLength(1)
    await app.run('third')
    expect(await storedEvents(app)).toEqual(app.agent.session.events)
  })
})

describe('migrations', () => {
  // A different string gives a pool and a memory of its own, as another process has.
  const asProcess = (url, n) => database(`${url}?application_name=process-${n}`)

  test('processes that start together on an empty database make the tables once', async () => {
    const url = await server.newDatabase()
    await Promise.all([1, 2, 3, 4].map((n) => asProcess(url, n).migrate('store', MIGRATIONS)))
    expect((await database(url).query('TABLE dsh.migrations')).rows).toEqual([
      { name: 'store', version: MIGRATIONS.length },
    ])
  })

  test('an upgrade keeps the data, a failed one changes nothing, and an older Keel is refused', async () => {
    const url = await server.newDatabase()
    const first = 'CREATE TABLE dsh.t (a int); INSERT INTO dsh.t VALUES (1)'
    const second = 'ALTER TABLE dsh.t ADD b int DEFAULT 2'
    const rows = async () => (await database(url).query('TABLE dsh.t')).rows
    await asProcess(url, 1).migrate('t', [first])
    await expect(asProcess(url, 2).migrate('t', [first, second, 'nonsense'])).rejects.toThrow(/syntax error/)
    expect(await rows()).toEqual([{ a: 1 }])
    await asProcess(url, 3).migrate('t', [first, second])
    expect(await rows()).toEqual([{ a: 1, b: 2 }])
    await expect(asProcess(url, 4).migrate('t', [first])).rejects.toMatchObject({ code: 'DATABASE_TOO_NEW' })
  })

  test('the owner of a database needs no other right, and may have pg_trgm already', async () => {
    const url = new URL(server.url)
    await database(server.url).query("CREATE ROLE plain LOGIN PASSWORD 'p@ss/word'")
    for (const name of ['without_extension', 'with_extension']) {
      await database(server.url).query(`CREATE DATABASE ${name} OWNER plain`)
      const own = `postgres://plain:p%40ss%2Fword@${url.host}/${name}`
      if (name === 'with_extension') await database(own).query('CREATE EXTENSION pg_trgm')
      const app = await open(own)
      await app.run('hello')
      expect(await app.ctx.sessionPersistence.search('HELLO')).toHaveLength(1)
    }
  })

  test('a database in another encoding is refused with the way to make a right one', async () => {
    await database(server.url).query("CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0")
    await expect(open(server.url.replace(/postgres$/, 'latin'))).rejects.toThrow(/LATIN1.*createdb --encoding UTF8/)
  })
})

test('a search can use its index, for Chinese too', async () => {
  const url = await server.newDatabase()
  await (await open(url)).run('你好世界')
  const { toIndexed } = await import('../../packages/session-persistence-postgres/src/text.ts')
  const plan = await database(url).transaction(async (query) => {
    await query(`INSERT INTO dsh.events SELECT key, n, n + 1, '', md5(n::text), 0 FROM dsh.sessions, generate_series(100, 20000) n;
                 SELECT gin_clean_pending_list('dsh.events_search'); ANALYZE dsh.events`)
    return query('EXPLAIN SELECT session FROM dsh.events WHERE search_text LIKE $1', [`%${toIndexed('好世')}%`])
  })
  expect(JSON.stringify(plan.rows)).toContain('events_search')
})

test('rows that somebody deleted make the session corrupt, and it can still be removed', async () => {
  const url = await server.newDatabase()
  const [app, { ctx }] = [await open(url), await open(url)]
  await app.run('hello')
  await app.dispose()
  await database(url).query('DELETE FROM dsh.events WHERE first_seq = 0')
  await expect(ctx.sessionPersistence.inspect(app.agent.id)).rejects.toMatchObject({ code: 'SESSION_CORRUPT' })
  await ctx.sessionPersistence.remove(app.agent.id)
  expect((await database(url).query('TABLE dsh.events')).rows).toEqual([])
})

test('a plugin finds the data that it had in files', async () => {
  const root = join(scratch().dshHome, 'storages')
  const unit = await new json.JsonStorageBackend(root).kv.open({ name: 'counts', version: 1, tables: ['counts'] })
  await unit.putRecord('counts', 'n', 7)
  const url = await server.newDatabase()
  await (await open(url, { plugins: [[json, { root }]] })).ctx.storageDomain.open(COUNTS)
  expect((await (await open(url)).ctx.storageDomain.open(COUNTS)).table('counts').get('n')).toBe(7)
})
