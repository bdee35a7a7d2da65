import { existsSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterEach, describe, expect, it, vi } from 'vitest'
import { linesOf, mountStore, record } from './support.ts'

afterEach(() => vi.useRealTimers())

const claimIn = (dir: string): string => readdirSync(dir).find((name) => name.endsWith('.lock'))!

/** A closed session with a claim like this process's, but for the fields given. */
async function withClaim(fields: { pid?: number; started?: string; machine?: string }) {
  const recording = await record()
  const app = await mountStore({ root: recording.root })
  const dir = dirname(recording.path)
  const { dispose } = await app.ctx.agents.resume({ resumeSessionId: recording.id })
  const [, pid, started, machine] = claimIn(dir).split('.')
  await dispose()
  const claim = join(
    dir,
    ['writer', fields.pid ?? pid, fields.started ?? started, fields.machine ?? machine, 'x', 'lock'].join('.'),
  )
  writeFileSync(claim, '')
  return { ...recording, app, claim }
}

describe('the writer of a session', () => {
  it('holds no lock after a resume with options that are not JSON', async () => {
    const { root, id: resumeSessionId } = await record()
    const { ctx } = await mountStore({ root })
    await expect(ctx.agents.resume({ resumeSessionId, agentOptions: { maxTokens: 1n } })).rejects.toThrow()
    const { agent, dispose } = await ctx.agents.resume({ resumeSessionId })
    expect(agent.id).toBe(resumeSessionId)
    await dispose()
  })

  it('keeps out other writers by name, and no reader', async () => {
    const first = await mountStore()
    await first.run('go')
    const { id } = first.agent
    const before = [linesOf(first.path), readdirSync(dirname(first.path))]
    const { store } = await mountStore({ root: first.root })

    const refusal = { code: 'SESSION_LOCKED', message: expect.stringContaining(`process ${process.pid}`) }
    for (const method of ['prepare', 'load', 'repair', 'remove'] as const) {
      await expect(store[method](id)).rejects.toMatchObject(refusal)
    }
    await expect(store.append(id, [])).rejects.toMatchObject(refusal)
    expect((await store.inspect(id)).events).toEqual(first.agent.session.events)
    expect(await store.summaries()).toMatchObject([{ holder: { pid: process.pid, remote: false } }])
    expect([linesOf(first.path), readdirSync(dirname(first.path))]).toEqual(before)
  })

  it('is exactly one of many that race for the lock of a dead one', async () => {
    const { root, id, claim } = await withClaim({ pid: 2 ** 30 })
    const apps = await Promise.all(Array.from({ length: 6 }, () => mountStore({ root })))
    const outcomes = await Promise.allSettled(apps.map(({ store }) => store.prepare(id)))
    expect(outcomes.filter(({ status }) => status === 'fulfilled')).toHaveLength(1)
    expect(existsSync(claim)).toBe(false)
  })

  it.runIf(process.platform === 'linux')('is dead if its pid now belongs to another process', async () => {
    const { app, id, claim } = await withClaim({ started: '1' })
    await app.resume(id)
    expect(existsSync(claim)).toBe(false)
  })

  it('is trusted on another machine until its lease runs out', async () => {
    const { app, id, claim } = await withClaim({ pid: 2 ** 30, machine: 'elsewhere' })
    await expect(app.resume(id)).rejects.toThrow('another machine')
    const longAgo = new Date(Date.now() - 31_000)
    utimesSync(claim, longAgo, longAgo)
    await app.resume(id)
    expect(existsSync(claim)).toBe(false)
  })

  it('writes nothing more if it wakes to find its lock taken', async () => {
    const app = await mountStore()
    await app.run('go')
    const [dir, lines] = [dirname(app.path), linesOf(app.path)]
    rmSync(join(dir, claimIn(dir)))
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 })
    expect((await app.run('again')).reason).toMatchObject({ error: { code: 'SESSION_WRITE_FAILED' } })
    expect(linesOf(app.path)).toEqual(lines)
  })

  it('lets go when the log turns out not to load', async () => {
    const { root, id, path } = await record()
    writeFileSync(path, 'x\ny\n')
    await expect((await mountStore({ root })).resume(id)).rejects.toMatchObject({ code: 'SESSION_CORRUPT' })
    expect(readdirSync(dirname(path))).toEqual(['session.v3.jsonl'])
  })
})
