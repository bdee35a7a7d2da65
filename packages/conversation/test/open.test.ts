import AgentPresets from '@dsh-keel/dsh-subagent/presets'
import { mkdirSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { runTask, type Agent } from '@dsh-keel/dsh-agent'
import { textOf } from '@dsh-keel/dsh-llm'
import Jsonl from '@dsh-keel/dsh-session-persistence-jsonl'
import { say, type TestApp } from '@dsh-keel/dsh-testkit'
import { describe, expect, it } from 'vitest'
import { start } from '../../../test/app.ts'
import { openAgent, type OpenRequest } from '../src/index.ts'

it.each([
  [{ continue: true, resume: 'a' }, 'only one'],
  [{ continue: true, atTurn: 1 }, 'needs --fork'],
  [{ continue: true, preset: 'p' }, 'keeps the preset'],
])('refuses the request %j', async (request, message) => {
  await expect(openAgent((await start({})).ctx, request)).rejects.toThrow(message)
})

describe('openAgent', () => {
  const model = (): ReturnType<typeof say> => say('ok')
  const stored = (): Promise<TestApp> => start({ model, plugins: (cwd) => [[Jsonl, { root: join(cwd, '.store') }]] })
  const tasksOf = ({ session }: Agent): string[] =>
    session.eventsOfType('user/message').map(({ data }) => textOf(data.content))

  async function talk(app: TestApp, request: OpenRequest, tasks: string[], cwd = app.cwd): Promise<Agent> {
    const { agent, dispose } = await openAgent(app.ctx, request, { cwd })
    for (const task of tasks) await runTask(agent, task)
    await dispose()
    return agent
  }

  it("continues the folder's latest session, or the one that a prefix names", async () => {
    const app = await stored()
    const older = await talk(app, {}, ['a'])
    utimesSync(app.ctx.sessionPersistence.locate(older.session.header)!.path, 1, 1)
    await talk(app, {}, ['b'])
    await talk(app, {}, ['other folder'], join(app.cwd, '.store'))
    expect(tasksOf(await talk(app, { continue: true }, ['c']))).toEqual(['b', 'c'])
    expect(tasksOf(await talk(app, { sessionId: older.id.slice(8, 16) }, ['d']))).toEqual(['a', 'd'])
    expect(app.warnings).toEqual([])
  })

  it('forks from any turn, and leaves the parent as it was', async () => {
    const app = await stored()
    const parent = await talk(app, {}, ['a', 'b'])
    const misspelt = { sessionId: parent.id, fork: true, preset: 'othre' }
    await expect(talk(app, misspelt, [])).rejects.toThrow('--preset needs the row')
    await app.use(AgentPresets, { presets: { other: {} } })
    await expect(talk(app, misspelt, [])).rejects.toThrow('Did you mean "other"?')
    const fork = await talk(app, { sessionId: parent.id, fork: true, atTurn: 1, preset: 'other' }, ['c'])
    expect(tasksOf(fork)).toEqual(['a', 'c'])
    expect(fork.session.header).toMatchObject({ parentSession: parent.id, agentPreset: 'other' })
    expect((await app.ctx.sessionPersistence.inspect(parent.id)).events).toEqual(parent.session.events)
    await expect(talk(app, { sessionId: parent.id, fork: true, atTurn: 3 }, [])).rejects.toThrow('no turn 3')
  })

  it('says when a session works in another folder, and moves a fork here if that is gone', async () => {
    const app = await stored()
    const other = join(app.cwd, 'other')
    mkdirSync(other)
    const { id: sessionId } = await talk(app, {}, ['a'], other)
    await talk(app, { sessionId }, [])
    rmSync(other, { recursive: true })
    await talk(app, { sessionId }, [])
    expect((await talk(app, { sessionId, fork: true }, [])).session.header.cwd).toBe(app.cwd)
    expect(app.warnings).toEqual([expect.stringContaining('not in this folder'), expect.stringContaining('no longer')])
  })

  it.each([0, 1])('gives a fork at turn %i the permission that its parent has now', async (atTurn) => {
    const app = await stored()
    const { session } = app.agent
    session.append('sandbox/mode', { mode: 'danger-full-access' })
    await app.run('a')
    await app.run('b')
    session.append('sandbox/mode', { mode: 'read-only' })
    const fork = await talk(app, { sessionId: session.id, fork: true, atTurn }, ['c'])
    const { events } = await app.ctx.sessionPersistence.inspect(fork.id)
    expect(events.findLast(({ type }) => type === 'sandbox/mode')?.data).toEqual({ mode: 'read-only' })
  })

  it("says how to go on when no adapter serves the session's model", async () => {
    const app = await stored()
    const { session } = app.agent
    await app.run('a')
    session.append('request/header', { header: { config: { provider: 'gone', model: 'm' } }, reason: 'change' })
    const agentOptions = { provider: 'gone', model: 'm' }
    await openAgent(app.ctx, { sessionId: session.id, fork: true }, { cwd: app.cwd, agentOptions })
    expect(app.warnings).toEqual([expect.stringMatching(/gone\/m.*--model/)])
  })

  it('does not start afresh when there is nothing to continue', async () => {
    const app = await stored()
    for (const request of [{ continue: true }, { fork: true }, { sessionId: 'nope' }]) {
      await expect(talk(app, request, [])).rejects.toMatchObject({ code: 'SESSION_NOT_FOUND' })
    }
  })

  it('creates and rewinds with no store, and names the row that continuing needs', async () => {
    const app = await start({ model })
    await app.run('a')
    await app.run('b')
    expect(tasksOf(await talk(app, {}, ['new']))).toEqual(['new'])
    expect(tasksOf(await talk(app, { sessionId: app.agent.id, fork: true, atTurn: 1 }, ['c']))).toEqual(['a', 'c'])
    await expect(talk(app, { continue: true }, [])).rejects.toThrow('dsh-session-persistence-jsonl')
  })
})
