import fs, { existsSync, readdirSync, statSync } from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { dirname, join, relative } from 'node:path'
import { runTask } from '@dsh-keel/dsh-agent'
import { createTextMessage } from '@dsh-keel/dsh-llm'
import { Session } from '@dsh-keel/dsh-session'
import { callTool, failWith, mount, say } from '@dsh-keel/dsh-testkit'
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest'
import Jsonl from '../src/index.ts'
import { linesOf, mountStore, record, scratch, typesIn } from './support.ts'

afterEach(() => {
  vi.restoreAllMocks()
  syncBuiltinESMExports()
})

describe('a log', () => {
  it('holds the header and every event, privately, where upstream would put it', async () => {
    const app = await mountStore({ model: [callTool('echo', { text: 'hi' }), say('done')] })
    await app.run('go')
    const { header, events } = app.agent.session
    expect(linesOf(app.path).map((line) => JSON.parse(line))).toEqual([{ type: 'session', ...header }, ...events])
    expect(relative(app.root, app.path)).toBe(`-${app.cwd.replaceAll('/', '-')}--/${header.id}/session.v3.jsonl`)
    expect([statSync(app.path).mode & 0o777, statSync(dirname(app.path)).mode & 0o777]).toEqual([0o600, 0o700])
  })

  it('has the call on disk before the tool runs, and the message before the request', async () => {
    const seen: string[] = []
    const app = await mountStore({
      model: [() => (seen.push(typesIn(app.path).at(-1)!), callTool('echo', { text: 'hi' })), say('done')],
    })
    app.ctx.on('tools/execute', (_call, next) => (seen.push(typesIn(app.path).at(-1)!), next()))
    await app.run('go')
    expect(seen).toEqual(['request/context', 'tool/call'])
  })

  it('costs one write and one sync a flush, however many ask for it', async () => {
    const app = await mountStore()
    await app.run('go')
    const [write, ...syncs] = ['writeSync', 'fdatasync', 'fdatasyncSync'].map((name) => vi.spyOn(fs, name))
    syncBuiltinESMExports()
    const { session } = app.agent
    for (let n = 0; n < 5; n++) session.append('todo/write', { todos: [] })
    await Promise.all([1, 2, 3].map(() => app.ctx.sessions.flush(session)))
    expect([write.mock.calls.length, syncs.flatMap((sync) => sync.mock.calls).length]).toEqual([1, 1])
  })

  it('gets events that nobody flushes', async () => {
    const app = await mountStore()
    await app.run('go')
    app.agent.session.append('todo/write', { todos: [] })
    await expect.poll(() => typesIn(app.path).at(-1), { timeout: 10_000 }).toBe('todo/write')
  })

  it('is saved when the turn fails', async () => {
    const app = await mountStore({ model: [failWith('AUTH')] })
    await app.run('go')
    expect(JSON.parse(linesOf(app.path).at(-1)!).data.reason.kind).toBe('error')
  })

  it('is not made for a session in which nothing was said', async () => {
    const app = await mountStore()
    app.agent.session.append('sandbox/mode', { mode: 'read-only' })
    app.agent.inject(createTextMessage('context', { kind: 'plugin', plugin: 'test' }))
    await app.dispose()
    expect(existsSync(app.root)).toBe(false)
  })

  it("starts with a fork's copied prefix", async () => {
    const app = await mountStore()
    await app.run('one')
    await app.run('two')
    const fork = app.ctx.sessions.fork(app.agent.session, { throughTurn: 1 })
    await app.ctx.sessions.close(fork)
    const { meta, events } = await app.store.inspect(fork.id)
    expect(meta).toMatchObject({ isSeeded: true, parentSession: app.agent.id })
    expect(events).toEqual(fork.events)
  })

  it('packs runs of cited events, and unpacks them again', async () => {
    const app = await mountStore()
    await app.run('go')
    const sourceEventSeqs = [0, 1, 2, 3, 5, 6]
    app.agent.session.append('user/message', createTextMessage('x'), { surfaceOp: 'append', sourceEventSeqs })
    await app.ctx.sessions.flush(app.agent.session)
    expect(JSON.parse(linesOf(app.path).at(-1)!).sourceEventSeqs).toEqual([[0, 3], 5, 6])
    expect((await app.store.readFrom(app.agent.id, 0)).events.at(-1)!.sourceEventSeqs).toEqual(sourceEventSeqs)
  })

  it('is not written over by a new session with the same id, even from another folder', async () => {
    const { root, id, path, lines } = await record()
    const app = await mountStore({ root })
    const { agent, dispose } = await app.ctx.agents.create({ sessionId: id, meta: { cwd: app.cwd } })
    expect((await runTask(agent, 'go')).reason).toMatchObject({ kind: 'error', error: { code: 'SESSION_EXISTS' } })
    await expect(dispose()).rejects.toThrow('already stored')
    expect([app.model.requests, linesOf(path)]).toEqual([[], lines])
  })

  it.each(['..', '.', '../../x', 'a/b\\c\0', '~002E', '会话'.repeat(200), `${'x'.repeat(300)}1`])(
    'stays inside the store for an awkward id (%#)',
    async (id) => {
      const app = await mountStore()
      const { header } = Session.create(id, { meta: { cwd: `/${'深/'.repeat(300)}` } })
      await app.store.create(header)
      expect(relative(app.root, app.store.locate(header)!.path).split('/')).toHaveLength(3)
      expect(await app.store.list()).toEqual([header])
      expect(await app.store.resolveId(id.slice(0, 250))).toBe(id)
      await app.resume(id)
      await app.store.remove(id)
      expect(await app.store.summaries()).toEqual([])
    },
  )

  it('keeps 50 agents at once apart', async () => {
    const app = await mountStore({
      model: ({ messages }) => (messages.length > 1 ? say('done') : callTool('echo', { text: 'hi' })),
    })
    const handles = await Promise.all(Array.from({ length: 50 }, () => app.ctx.agents.create()))
    await Promise.all(handles.map(({ agent }) => runTask(agent, agent.id)))
    for (const { agent } of handles)
      expect((await app.store.readFrom(agent.id, 0)).events).toEqual(agent.session.events)
  })
})

describe('the plugin', () => {
  it('stores sessions older than itself, saves on unload, and goes on after a reload', async () => {
    const root = scratch()
    const app = await mount({ model: () => say('done') })
    onTestFinished(() => app.dispose())
    await app.run('before')
    const first = await app.use(Jsonl, { root })
    const { path } = app.ctx.sessionPersistence.locate(app.agent.session.header)!
    await first.dispose()
    expect(linesOf(path)).toHaveLength(app.agent.session.seq + 1)
    expect(readdirSync(dirname(path))).toEqual(['session.v3.jsonl'])

    await app.run('between')
    await app.use(Jsonl, { root })
    await app.run('after')
    expect((await app.ctx.sessionPersistence.readFrom(app.agent.id, 0)).events).toEqual(app.agent.session.events)
    expect(app.warnings).toEqual([])
  })

  it('warns of settings that it does not honour', async () => {
    const warningsFor = async (config: object): Promise<readonly string[]> => {
      const app = await mount({ plugins: (cwd) => [[Jsonl, { root: join(cwd, 's'), ...config }]] })
      await app.dispose()
      return app.warnings
    }
    expect(await warningsFor({ compression: 'none', packChunks: true })).toEqual([])
    expect(await warningsFor({ compression: 'zstd' })).toEqual([expect.stringContaining('"compression: zstd"')])
  })
})

describe('a disk that fails', () => {
  const systemError = (code: string): Error => Object.assign(new Error(`${code}: scripted`), { code })

  it('stops the turn before the tool when it is full, and loses nothing once there is room', async () => {
    const { writeSync } = fs
    const fillUp = (): void => {
      vi.spyOn(fs, 'writeSync').mockImplementation(((fd: number, bytes: Buffer, offset: number) => {
        if (offset > 0) throw systemError('ENOSPC')
        return writeSync(fd, bytes, 0, 10)
      }) as never)
      syncBuiltinESMExports()
    }
    const app = await mountStore({ model: [() => (fillUp(), callTool('echo', { text: 'hi' })), say('done')] })
    expect((await app.run('go')).reason).toMatchObject({
      error: { code: 'SESSION_WRITE_FAILED', message: expect.stringContaining('Free some space') },
    })
    expect(app.echoed).toEqual([])
    expect(typesIn(app.path).at(-1)).toBe('request/context')

    vi.restoreAllMocks()
    syncBuiltinESMExports()
    await app.run('again')
    expect((await app.store.readFrom(app.agent.id, 0)).events).toEqual(app.agent.session.events)
  })

  it('never trusts a sync after one has failed', async () => {
    const failOnce = (): void => {
      const fail = (_fd, done): void => {
        vi.restoreAllMocks()
        syncBuiltinESMExports()
        if (!done) throw systemError('EIO')
        done(systemError('EIO'))
      }
      for (const name of ['fdatasync', 'fdatasyncSync']) vi.spyOn(fs, name).mockImplementation(fail)
      syncBuiltinESMExports()
    }
    const app = await mountStore({ model: [() => (failOnce(), callTool('echo', { text: 'hi' })), say('done')] })
    await app.run('go')
    expect((await app.run('again')).reason).toMatchObject({ error: { code: 'SESSION_WRITE_FAILED' } })
    expect([app.echoed, app.model.requests.length]).toEqual([[], 1])
    await app.dispose()

    const next = await mountStore({ root: app.root })
    const { session } = await next.resume(app.agent.id)
    expect(session.eventsOfType('turn/end').map(({ data }) => data.reason.kind)).toEqual(['interrupted', 'completed'])
  })

  it('makes no request if the store cannot be made', async () => {
    const root = join(scratch(), 'file')
    fs.writeFileSync(root, '')
    const app = await mount({ model: [say('done')], plugins: [[Jsonl, { root }]] })
    onTestFinished(() => app.dispose())
    expect((await app.run('go')).reason).toMatchObject({
      kind: 'error',
      error: { message: expect.stringContaining(root) },
    })
    expect(app.model.requests).toEqual([])
  })
})
