import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { textOf } from '@dsh-keel/dsh-llm'
import { expandStream, Session, type SessionEvent } from '@dsh-keel/dsh-session'
import { describe, expect, it } from 'vitest'
import { readLogFile, type LogFile } from '../src/files.ts'
import { fixture, mountStore, plant, record, scratch } from './support.ts'

const VERSION_0 = readFileSync(fixture('version-0.jsonl.zstd'))
const FRAME_MAGIC = Buffer.from('28b52ffd', 'hex')

function readContent(content: string | Buffer): Promise<LogFile> {
  const path = join(scratch(), 'log')
  writeFileSync(path, content)
  return readLogFile(path)
}

/** A zstd frame of run-length blocks, each of which stands for 128 KiB of one byte. */
function runFrame(byte: number, blocks: number): Buffer {
  const block = (last: boolean): number[] => [last ? 0x03 : 0x02, 0x00, 0x10, byte]
  const body = Array.from({ length: blocks }, (_, at) => block(at === blocks - 1)).flat()
  return Buffer.concat([FRAME_MAGIC, Buffer.from([0x00, 0x38, ...body])])
}

describe('version 3', () => {
  it.each(readdirSync(fixture('.')).filter((name) => name.startsWith('version-3')))('resumes %s', async (name) => {
    const app = await mountStore()
    plant(app.root, 'old', readFileSync(fixture(name)))
    await app.resume('old')
    expect(app.model.requests[0]!.messages.map(({ content }) => content[0]!.type)).toEqual(
      expect.arrayContaining(['text', 'tool-call', 'tool-result']),
    )
    expect(app.warnings).toEqual([])
  })

  it("keeps a removed plugin's events, extra fields and unfamiliar sources", async () => {
    const first = await mountStore()
    await first.run('go')
    const custom = first.agent.session.append('acme/note' as never, { n: 1 } as never)
    await first.dispose()
    const older = readFileSync(first.path, 'utf8')
      .replaceAll('"source":{"kind":"user"}', '"source":{"kind":"carrier-pigeon"},"mood":"fine"')
      .replaceAll('{"type":"turn/start"', '{"shard":7,"type":"turn/start"')
      .replace('"version":3', '"version":3,"team":"a"')
    writeFileSync(first.path, older)

    const app = await mountStore({ root: first.root })
    const { session } = await app.resume(first.agent.id)
    expect(session.events).toContainEqual({ ...(custom as SessionEvent), ignorable: true })
    expect(app.model.requests[0]!.messages[0]).toMatchObject({ source: { kind: 'carrier-pigeon' }, mood: 'fine' })
    expect(readFileSync(first.path, 'utf8').startsWith(older)).toBe(true)
  })

  it.each([
    ['CRLF and blank lines', (text: string) => text.replaceAll('\n', '\r\n\r\n')],
    ['a byte order mark', (text: string) => `\uFEFF${text}`],
    ['UTF-16', (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ])('is read from a file that was saved with %s', async (_, save) => {
    const { path, lines } = await record()
    expect(await readContent(save(lines.join('')))).toEqual(await readLogFile(path))
  })
})

describe('version 0, as DeepSeek Harness 0.1.0-rc.8 wrote it', () => {
  it('becomes version 3', async () => {
    const { meta, events, warnings } = await readContent(VERSION_0)
    const session = Session.restore(meta, events)
    expect([meta, warnings]).toMatchObject([{ version: 3, cwd: '/project', isSeeded: false }, []])
    expect(session.systemPrompt()).toBe('You are a test agent.\n\nBe brief.')
    expect(session.eventAt(session.surface.nodes[0]!)!.type).toBe('system/message')
    expect(session.latest('request/header')!.data.header).not.toHaveProperty('system')
    expect(session.deriveMessages().map(({ content }) => textOf(content))).toEqual([
      'Echo a greeting, please',
      '',
      '',
      '',
      'The tool said 你好.',
    ])

    const deltas = session
      .eventsOfType('assistant/attempt', 'assistant/message')
      .map(({ type, data }) => [
        type,
        [...expandStream(data.stream)].flatMap(({ chunk }) => ('text' in chunk ? chunk.text : [])),
      ])
    expect(deltas).toEqual([
      ['assistant/attempt', ['Cut o']],
      ['assistant/message', ['Two ', 'calls ', 'will ', 'do.']],
      ['assistant/message', ['The ', 'tool ', 'said ', '你好', '.']],
    ])
    const cited = session.eventsOfType('tool/result').map(({ sourceEventSeqs }) => events[sourceEventSeqs![0]!]!.data)
    expect(cited).toMatchObject([{ callId: 'call-1' }, { callId: 'call-2' }])
    expect(events[session.latest('session/title')!.data.messageSeqs[0]!]!.type).toBe('user/message')
  })

  it('is listed and continued in a copy, and never changed or deleted', async () => {
    const app = await mountStore()
    const path = plant(app.root, 'old', VERSION_0, 'session.jsonl.zstd')
    const [before] = await app.store.summaries()
    expect(before).toMatchObject({ id: 'old', upstream: true, title: 'Echo a greeting, please' })
    await expect(app.store.remove('old')).rejects.toMatchObject({ code: 'SESSION_NOT_OURS' })

    await app.resume('old')
    await app.resume('old')
    expect(app.model.requests.map(({ messages }) => messages.length)).toEqual([6, 8])
    expect((await app.store.summaries())[0]).not.toHaveProperty('upstream')
    await app.store.remove('old')
    expect(await app.store.summaries()).toEqual([before])
    expect([readdirSync(dirname(path)), readFileSync(path)]).toEqual([['session.jsonl.zstd'], VERSION_0])
  })

  it('keeps its age when it is imported', async () => {
    const { store } = await mountStore()
    const { meta, events } = await readContent(VERSION_0)
    await store.create(
      meta,
      events.map((event) => ({ ...event, time: 86_400_000 })),
    )
    expect(await store.summaries()).toMatchObject([{ updatedAt: 86_400_000 }])
  })

  it('carries over a fork, a compaction and renamed events', async () => {
    const user = (text: string): object => ({
      id: text,
      role: 'user',
      content: [{ type: 'text', text }],
      source: { kind: 'user' },
    })
    const rows = [
      { type: 'turn/start', data: { turn: 1 } },
      { type: 'step/start', data: { turn: 1, step: 1 } },
      { type: 'user/message', data: user('a'), surfaceOp: 'append' },
      { type: 'user/message', data: user('b'), surfaceOp: 'append' },
      { type: 'tool/code-dispatch', data: { sourceEventSeq: 2 } },
      { type: 'compaction/summary', data: { shadowedRange: { start: 2, end: 3 }, shadowedSeqs: [2, 3] } },
      {
        type: 'user/message',
        data: user('sum'),
        surfaceOp: { op: 'replace', start: 2, end: 3 },
        sourceEventSeqs: [5, 2, 3],
      },
    ].map((row, seq) => ({ ...row, seq, time: 1 }))
    const header = { type: 'session', version: 0, id: 'x', createdAt: 1, seedLength: 4, agentPreset: 'code' }
    const { meta, events } = await readContent([header, ...rows].map((row) => `${JSON.stringify(row)}\n`).join(''))

    expect(meta).toMatchObject({ isSeeded: true, agentPreset: 'ptc' })
    expect(events.slice(5)).toMatchObject([
      { type: 'session/end-seed', data: { inherited: true } },
      { type: 'tool/ptc-dispatch', data: { sourceEventSeq: 3 }, ignorable: true },
      { data: { shadowedRange: { start: 3, end: 4 }, shadowedSeqs: [3, 4] } },
      { surfaceOp: { op: 'replace', startSeq: 3, endSeq: 4 }, sourceEventSeqs: [7, 3, 4] },
    ])
  })
})

describe('zstd', () => {
  const lastFrame = VERSION_0.lastIndexOf(FRAME_MAGIC)

  it('keeps the whole frames before a torn one, and warns', async () => {
    const { events } = await readContent(VERSION_0.subarray(0, lastFrame))
    for (const cut of [1, 4, 6, 9, 40]) {
      for (const nuls of [0, 4096]) {
        const torn = await readContent(Buffer.concat([VERSION_0.subarray(0, lastFrame + cut), Buffer.alloc(nuls)]))
        expect([torn.events, torn.warnings]).toEqual([events, [expect.stringContaining('unfinished')]])
      }
    }
    expect((await readContent(VERSION_0.subarray(0, -2))).events.at(-1)!.type).toBe('turn/end')
  })

  it('refuses an earlier frame that fails its checksum, and repairs around it in a copy', async () => {
    const app = await mountStore()
    const damaged = Buffer.from(VERSION_0)
    damaged[lastFrame - 1]! ^= 1
    const path = plant(app.root, 'old', damaged, 'session.jsonl.zstd')
    await expect(app.store.inspect('old')).rejects.toThrow('damaged zstd frame')
    expect((await app.store.repair('old')).original).toBe(path)
    await app.resume('old')
    expect(app.model.requests[0]!.messages.map(({ content }) => textOf(content))).toContain('The tool said 你好.')
    expect(readFileSync(path)).toEqual(damaged)
  })

  it('refuses a file that would expand to gigabytes, or that asks for a huge window', async () => {
    await expect(readContent(runFrame(0x20, 40_000))).rejects.toThrow('expands past 64 MiB')
    await expect(readContent(Buffer.from(runFrame(0x20, 2)).fill(0xa0, 5, 6))).rejects.toThrow('window')
  })
})
