import fs, { appendFileSync, utimesSync, writeFileSync } from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { Session, type SessionEvent } from '@dsh-keel/dsh-session'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { mountStore, plant, record } from './support.ts'

describe('a listing', () => {
  it('is latest first, and can be narrowed to the top-level sessions of one folder', async () => {
    const { store } = await mountStore()
    const sessions = [{ cwd: '/a/b' }, { cwd: '/a/b' }, { cwd: '/a-b' }, { cwd: '/a/b', origin: 'subagent' as const }]
    for (const [n, meta] of sessions.entries()) {
      const { header } = Session.create(`s${n}`, { meta })
      await store.create(header)
      utimesSync(store.locate(header)!.path, n + 1, n + 1)
    }
    const ids = async (filter = {}): Promise<string[]> => (await store.summaries(filter)).map(({ id }) => id)
    expect(await ids()).toEqual(['s3', 's2', 's1', 's0'])
    expect(await ids({ cwd: '/a/b', rootsOnly: true, limit: 1 })).toEqual(['s1'])
  })

  it('finds the title in the head of a log, however long the first message is', async () => {
    const app = await mountStore()
    await app.run(`Fix "this"\n🙂 ${'x'.repeat(500_000)}`)
    const read = vi.spyOn(fs, 'readSync')
    onTestFinished(() => (read.mockRestore(), syncBuiltinESMExports()))
    syncBuiltinESMExports()
    const [summary] = await app.store.summaries()
    expect(summary!.title).toMatch(/^Fix "this" 🙂 x+…$/)
    expect(read.mock.results.reduce((sum, { value }) => sum + value, 0)).toBeLessThan(40_000)

    app.agent.session.append('session/title', { title: 'Named', messageSeqs: [], source: { kind: 'user' } })
    await app.ctx.sessions.flush(app.agent.session)
    const [renamed] = await app.store.summaries()
    expect([renamed!.title, renamed!.revision === summary!.revision]).toEqual(['Named', false])
  })
})

it('resolves a whole id or a unique prefix', async () => {
  const { store } = await mountStore()
  for (const id of ['ab', 'abc', 'session-12', 'session-13']) await store.create(Session.create(id).header)
  expect(await Promise.all(['ab', '12', 'session-13'].map((word) => store.resolveId(word)))).toEqual([
    'ab',
    'session-12',
    'session-13',
  ])
  await expect(store.resolveId('1')).rejects.toThrow('session-12, session-13')
  for (const word of ['', 'zz', '..']) await expect(store.resolveId(word)).rejects.toThrow('no session')
})

it('reads the later of two folders with one id, and deletes neither', async () => {
  const { root, id, lines } = await record()
  utimesSync(plant(root, id, lines[0]!), 1, 1)
  const { store } = await mountStore({ root })
  expect((await store.inspect(id)).events).toHaveLength(lines.length - 1)
  await expect(store.remove(id)).rejects.toMatchObject({ code: 'SESSION_AMBIGUOUS' })
})

it('finds a folder that somebody named by hand', async () => {
  const { root, lines } = await record()
  plant(root, '我的 copy', lines.join(''))
  const { store } = await mountStore({ root })
  expect((await store.inspect(await store.resolveId('我的'))).meta.id).toBe('我的 copy')
})

it('searches messages, calls and results for plain text', async () => {
  const { store } = await mountStore({ root: (await record()).root })
  const places = async (query: string): Promise<string[]> =>
    (await store.search(query)).flatMap(({ matches }) => matches.map(({ turn, type }) => `${turn} ${type}`))
  expect(await places('你好')).toEqual(['1 assistant/message', '1 tool/result'])
  expect(await places('AND AGAIN')).toEqual(['2 user/message'])
  expect(await places('.*')).toEqual([])
})

it('lets a plugin create and extend a log, but not one that would fail to load', async () => {
  const { store } = await mountStore()
  const { header } = Session.create('by-plugin')
  const note = (seq: number): SessionEvent => ({ type: 'acme/note', seq, time: 1, data: seq }) as never
  await store.create(header)
  await store.append(header.id, [note(0), note(1)])
  await expect(store.append(header.id, [note(2), note(4)])).rejects.toThrow('has seq 4')
  await expect(store.create(header)).rejects.toMatchObject({ code: 'SESSION_EXISTS' })
  expect(await store.readFrom(header.id, 1)).toMatchObject({ meta: header, events: [{ ...note(1), ignorable: true }] })
  expect((await store.readRaw(header.id)).content).toBe(fs.readFileSync(store.locate(header)!.path, 'utf8'))
})

describe('following', () => {
  it('gives each event once, from before the log exists until the signal aborts', async () => {
    const app = await mountStore()
    const controller = new AbortController()
    const seen: SessionEvent[] = []
    const following = (async () => {
      for await (const batch of app.store.follow(app.agent.id, { fromSeq: 2, signal: controller.signal })) {
        seen.push(...batch)
      }
    })()
    for (const task of ['one', 'two']) {
      await app.run(task)
      await expect.poll(() => seen, { timeout: 10_000 }).toEqual(app.agent.session.events.slice(2))
    }
    controller.abort()
    await following
  })

  it.each([0, 3, 5, 6])('goes on from seq %i after a read that ended at 5', async (fromSeq) => {
    const { root, id, path, lines } = await record()
    const { store } = await mountStore({ root })
    writeFileSync(path, lines.slice(0, 6).join(''))
    expect((await store.readFrom(id, 0)).events).toHaveLength(5)
    appendFileSync(path, lines.slice(6).join(''))
    const batches = store.follow(id, { fromSeq, signal: new AbortController().signal })[Symbol.asyncIterator]()
    expect((await batches.next()).value).toEqual(lines.slice(1 + fromSeq).map((line) => JSON.parse(line)))
  })

  it('waits for the rest of half a line, and fails once the session is deleted', async () => {
    const { root, id, path, lines } = await record()
    const { store } = await mountStore({ root })
    writeFileSync(path, lines.join('').slice(0, -10))
    const batches = store.follow(id, { signal: new AbortController().signal })[Symbol.asyncIterator]()
    expect((await batches.next()).value).toHaveLength(lines.length - 2)
    appendFileSync(path, lines.join('').slice(-10))
    expect((await batches.next()).value).toEqual([JSON.parse(lines.at(-1)!)])
    await store.remove(id)
    await expect(batches.next()).rejects.toMatchObject({ code: 'SESSION_NOT_FOUND' })
  })
})
