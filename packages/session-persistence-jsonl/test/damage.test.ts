import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { runTask } from '@dsh-keel/dsh-agent'
import * as deepseek from '@dsh-keel/dsh-llm-deepseek'
import { MAX_EVENT_BYTES, SessionId } from '@dsh-keel/dsh-session'
import { startStrictServer } from '@dsh-keel/dsh-testkit/strict-server'
import fc from 'fast-check'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { LogAppender } from '../src/store/appender.ts'
import { linesOf, mountStore, plant, record, type StoreApp } from './support.ts'

/** A store whose resumed sessions talk to the strict server, through the real DeepSeek adapter. */
async function mountStrict(root: string): Promise<StoreApp & { resumeStrictly(id: string): Promise<void> }> {
  const server = await startStrictServer()
  vi.stubEnv('DEEPSEEK_API_KEY', 'test-key')
  onTestFinished(() => (vi.unstubAllEnvs(), server.close()))
  const app = await mountStore({ root, plugins: [[deepseek, { baseURL: server.url }]] })
  const agentOptions = { provider: 'deepseek-official', model: 'deepseek-v4-flash' }
  const resumeStrictly = async (resumeSessionId: string): Promise<void> => {
    const { agent, dispose } = await app.ctx.agents.resume({ resumeSessionId, agentOptions })
    const { reason } = await runTask(agent, 'go on')
    await dispose()
    expect([server.violations(), reason, app.echoed]).toEqual([[], { kind: 'completed' }, []])
  }
  return { ...app, resumeStrictly }
}

const indexOf = (lines: string[], type: string): number => lines.findIndex((line) => JSON.parse(line).type === type)

describe('a log that a crash cut short', () => {
  it('keeps every whole record and resumes with a valid request, wherever the cut falls', async () => {
    const { root, id, path, lines } = await record()
    const app = await mountStrict(root)
    const whole = Buffer.from(lines.join(''))
    const ends = lines.map((_, at) => Buffer.byteLength(lines.slice(0, at + 1).join('')))
    const firstCut = ends[0]! - 1

    const survives = async (cut: number, nuls: number): Promise<void> => {
      writeFileSync(path, Buffer.concat([whole.subarray(0, cut), Buffer.alloc(nuls)]))
      await app.resumeStrictly(id)
      const kept = lines.filter((_, at) => ends[at]! - 1 <= cut)
      expect(linesOf(path).slice(0, kept.length)).toEqual(kept)
      expect((await app.store.inspect(id)).warnings).toEqual([])
    }
    const aroundNewline = fc
      .tuple(fc.constantFrom(...ends), fc.constantFrom(-2, -1, 1))
      .map(([end, shift]) => Math.min(whole.length, Math.max(firstCut, end + shift)))
    const insideCharacter = fc.integer({ min: 1, max: 3 }).map((bytes) => whole.indexOf('🙂') + bytes)
    const cuts = fc.oneof(aroundNewline, insideCharacter, fc.integer({ min: firstCut, max: whole.length }))
    await fc.assert(fc.asyncProperty(cuts, fc.constantFrom(0, 1, 4096), survives), {
      seed: 4,
      numRuns: ends.length + 60,
      examples: ends.map((end): [number, number] => [end, 0]),
    })
  }, 120_000)

  it.each([
    ['in a record', (text: string) => text.slice(0, -9), 'unfinished write'],
    ['before its newline', (text: string) => text.slice(0, -1), 'no newline'],
    ['with NUL bytes', (text: string) => `${text}\0\0\0`, '3 bytes'],
  ])('warns when it ends %s', async (_, cut, warning) => {
    const { root, id, path, lines } = await record()
    writeFileSync(path, cut(lines.join('')))
    const app = await mountStore({ root })
    await app.resume(id)
    expect(app.warnings).toEqual([expect.stringContaining(warning)])
  })

  it.each([
    ['tool/call', 'TOOL_OUTCOME_UNKNOWN'],
    ['assistant/message', 'TOOL_NOT_STARTED'],
  ])('closes a call after %s as %s, on disk only when it is loaded', async (type, code) => {
    const { root, id, path, lines } = await record()
    const kept = lines.slice(0, indexOf(lines, type) + 1)
    writeFileSync(path, kept.join(''))
    const { store } = await mountStore({ root })
    const { events } = await store.inspect(id)
    expect(events.slice(-3)).toMatchObject([
      { type: 'tool/result', data: { error: { code } } },
      { type: 'step/end' },
      { type: 'turn/end', data: { reason: { kind: 'interrupted' } } },
    ])
    expect(linesOf(path)).toEqual(kept)
    await store.load(id)
    expect((await store.readFrom(id, 0)).events).toEqual(events)
  })
})

describe('damage in the middle', () => {
  it.each([
    ['a repeated event', (lines: string[]) => lines.toSpliced(5, 0, lines[4]!), 'Line 6 repeats event 3: dropped it.'],
    ['a jump', (lines: string[]) => lines.toSpliced(5, 1), 'Line 6 has seq 5 where 4 is due: renumbered from here.'],
    ['no JSON', (lines: string[]) => lines.with(5, '{"type":\n'), 'Line 6 is not a JSON record: dropped it.'],
    [
      'NUL bytes',
      (lines: string[]) => lines.with(5, `\0\0${lines[5]}`),
      'Line 6 holds NUL bytes: dropped them and kept its whole records.',
    ],
  ])('names the line of %s, and is repaired with the original kept', async (_, damage, change) => {
    const { root, id, path, lines } = await record()
    const damaged = damage(lines).join('')
    writeFileSync(path, damaged)
    const app = await mountStore({ root })
    await expect(app.resume(id)).rejects.toThrow(new RegExp(`line 6 .*dsh sessions repair ${id}`))
    expect(readFileSync(path, 'utf8')).toBe(damaged)

    const { original, changes } = await app.store.repair(id)
    expect(changes[0]).toBe(change)
    expect(readFileSync(original!, 'utf8')).toBe(damaged)
    const { session } = await app.resume(id)
    expect(session.eventsOfType('tool/result').map(({ data }) => data.error)).toEqual([undefined, undefined])
    expect(await app.store.repair(id)).toEqual({ changes: [] })
  })

  it('is repaired to a valid request, whichever lines are lost, doubled, swapped or garbled', async () => {
    const { root, id, path, lines } = await record()
    const app = await mountStrict(root)
    const place = fc.nat(lines.length - 5)
    const edits = fc.array(fc.tuple(fc.constantFrom('lose', 'double', 'swap', 'garble'), place, place), {
      minLength: 1,
      maxLength: 4,
    })
    const property = fc.asyncProperty(edits, async (list) => {
      const damaged = [...lines]
      for (const [edit, at, other] of list) {
        if (edit === 'lose') damaged.splice(at, 1)
        else if (edit === 'double') damaged.splice(at, 0, damaged[other]!)
        else if (edit === 'swap') [damaged[at], damaged[other]] = [damaged[other]!, damaged[at]!]
        else damaged[at] = `${damaged[at]!.slice(0, 20)}\n`
      }
      writeFileSync(path, damaged.join(''))
      await app.store.repair(id)
      await app.resumeStrictly(id)
    })
    await fc.assert(property, { seed: 4, numRuns: 80 })
  }, 120_000)

  it('never calls a call not started because its record is lost', async () => {
    const { root, id, path, lines } = await record()
    writeFileSync(path, lines.toSpliced(indexOf(lines, 'tool/call'), 3).join(''))
    const app = await mountStore({ root })
    await app.store.repair(id)
    const { session } = await app.resume(id)
    expect(session.eventsOfType('tool/result')[0]!.data.error?.code).toBe('TOOL_OUTCOME_UNKNOWN')
  })
})

describe('one unreadable log among many', () => {
  it.each([
    ['empty', ''],
    ['half a header', '{"type":"sess'],
    ['binary', Buffer.from([0xff, 0, 1, 10, 2, 3, 10, 9])],
    ['some other JSON', '{"a":1}\n'],
  ])('is flagged and can be deleted (%s)', async (_, content) => {
    const { root, id } = await record()
    const path = plant(root, 'bad', content)
    const { store } = await mountStore({ root })
    const flags = Object.fromEntries((await store.summaries()).map((summary) => [summary.id, summary.unreadable]))
    expect(flags).toEqual({ [id]: undefined, bad: expect.stringContaining('line 1') })
    expect((await store.list()).map((header) => header.id)).toEqual([id])
    expect((await store.search('echo twice')).map(({ session }) => session.id)).toEqual([id])
    await store.remove('bad')
    expect(existsSync(dirname(path))).toBe(false)
  })
})

describe('limits', () => {
  const nested = (depth: number): string => '['.repeat(depth) + ']'.repeat(depth)
  const event = (data: string): string => `{"type":"x/y","seq":0,"time":1,"data":${data}}\n`

  it.each([
    ['size', () => event(`"${'a'.repeat(MAX_EVENT_BYTES)}"`), 'line 2 is longer than 32 MiB'],
    ['nesting', () => event(nested(256)), 'line 2 nests deeper than 256'],
    ['nesting by the million', () => event(nested(5_000_000)), 'line 2 nests deeper than 256'],
  ])('refuse a record past the %s limit, which a repair drops', async (_, line, message) => {
    const { root, id, path, lines } = await record()
    writeFileSync(path, lines[0] + line())
    const { store } = await mountStore({ root })
    await expect(store.prepare(id)).rejects.toMatchObject({
      code: 'SESSION_TOO_LARGE',
      message: expect.stringContaining(message),
    })
    expect((await store.repair(id)).changes).toEqual([expect.stringContaining('dropped it')])
  })

  it('admit whatever a session may append', async () => {
    const app = await mountStore()
    const append = (data: unknown): unknown => app.agent.session.append('x/y' as never, data as never)
    append(JSON.parse(nested(255)))
    expect(() => append(JSON.parse(nested(256)))).toThrow('nested')
    append(`\\"${'[{'.repeat(500)}\\`)
    const overhead = JSON.stringify(append('')).length
    append('a'.repeat(MAX_EVENT_BYTES - overhead))
    expect(() => append('a'.repeat(MAX_EVENT_BYTES - overhead + 1))).toThrow('exceeds')
    await app.ctx.sessions.flush(app.agent.session)
    expect((await app.store.readFrom(app.agent.id, 0)).events).toHaveLength(4)
  })

  it('do not unpack a citation of billions of events', async () => {
    const { root, id, path, lines } = await record()
    const at = indexOf(lines, 'tool/result')
    writeFileSync(
      path,
      lines.with(at, lines[at]!.replace(/"sourceEventSeqs":\[\d+]/, '"sourceEventSeqs":[[0,4e9]]')).join(''),
    )
    await expect((await mountStore({ root })).store.inspect(id)).rejects.toThrow(`line ${at + 1} cites`)
  })

  it.each(['session.v3.jsonl', 'session.v4.jsonl.zstd'])('refuse a newer version in %s and leave it', async (name) => {
    const app = await mountStore()
    const content = '{"type":"session","version":4,"id":"new"}\n{"torn'
    const path = plant(app.root, 'new', content, name)
    const refusal = { code: 'SESSION_VERSION', message: expect.stringContaining('version 4') }
    for (const method of ['prepare', 'load', 'inspect', 'repair'] as const) {
      await expect(app.store[method]('new')).rejects.toMatchObject(refusal)
    }
    expect(await app.store.summaries()).toMatchObject([{ id: 'new', unreadable: refusal.message }])
    expect([readdirSync(dirname(path)), readFileSync(path, 'utf8')]).toEqual([[name], content])
  })
})

describe('a log whose header is lost', () => {
  it('is a session of its folder again after a repair', async () => {
    const { root, id, path, lines } = await record()
    const { cwd } = JSON.parse(lines[0]!)
    writeFileSync(path, `x${lines.join('')}`)
    const { store } = await mountStore({ root })
    await store.create({ ...JSON.parse(lines[0]!), id: 'neighbour' })
    expect((await store.repair(id)).changes).toContain(`Wrote a new header, which names the folder ${cwd}.`)
    expect((await store.summaries({ cwd })).map((summary) => summary.id)).toContain(id)
  })
})

it('leaves no folder behind when a new log cannot be written', async () => {
  const { store, agent } = await mountStore()
  const header = { ...agent.session.header, id: SessionId('unwritten') }
  const failing = vi.spyOn(LogAppender, 'create').mockRejectedValue(new Error('ENOSPC'))
  onTestFinished(() => failing.mockRestore())
  await expect(store.create(header)).rejects.toThrow('ENOSPC')
  expect(existsSync(dirname(store.locate(header)!.path))).toBe(false)
})
