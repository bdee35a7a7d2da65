import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as approval from '@dsh-keel/dsh-approval'
import * as budget from '@dsh-keel/dsh-budget'
import { sessionTempDir } from '@dsh-keel/dsh-common'
import * as fsLocal from '@dsh-keel/dsh-fs/local'
import Jsonl from '@dsh-keel/dsh-session-persistence-jsonl'
import { describeSpend, SessionView } from '@dsh-keel/dsh-session-view'
import * as subagent from '@dsh-keel/dsh-subagent'
import { callTool, reply, say, ScriptedModel } from '@dsh-keel/dsh-testkit'
import { describe, expect, it } from 'vitest'
import { aborted, deferred, start, tool, transcript } from '../../../test/app.ts'
import { deleteSession, openConversation } from '../src/index.ts'

const askFirst = (ctx) => void ctx.on('tools/pre-execute', () => ({ kind: 'ask', reason: 'Ask first.' }))
/** Each token costs a dollar, and each scripted reply has one in and one out. */
const PRICED = [budget, { prices: { scripted: { input: 1e6, output: 1e6 } } }]

async function setUp({ plugins = [], ...options } = {}) {
  const app = await start({ ...options, plugins: (cwd) => [[Jsonl, { root: join(cwd, '.store') }], ...plugins] })
  return { ...app, open: (request, more) => openConversation(app.ctx, request, { cwd: app.cwd, ...more }) }
}

it('holds one run to a schema, takes images, and streams events until it closes', async () => {
  const app = await setUp({ model: [say('prose'), say('{"n":1}'), say('free text')] })
  const chat = await app.open()
  const [events, view] = [chat.events(), await chat.watch()]
  const schema = Object.freeze({ type: 'object', required: ['n'] })
  expect(await chat.run('count', { schema })).toMatchObject({ value: { n: 1 }, usage: { outputTokens: 2 } })
  const blocks = [
    { type: 'text', text: 'look' },
    { type: 'image', attachment: { mediaType: 'image/png', data: 'AA==' } },
  ]
  expect(await chat.run(blocks)).toMatchObject({ text: 'free text', usage: { outputTokens: 1 } })
  expect(app.model.requests[2].messages.at(-1).content).toEqual(blocks)
  await expect(chat.submit([{ type: 'tool-call' }])).rejects.toMatchObject({ code: 'INVALID_MESSAGE' })
  await chat.close()

  let streamed = ''
  for await (const event of events) if (event.type === 'text') streamed += event.text
  expect([streamed, view.turns.length]).toEqual(['prose{"n":1}free text', 2])
  await expect(chat.submit('more')).rejects.toMatchObject({ code: 'AGENT_DISPOSED' })
})

it('keeps a queued message through a cancel and a restart, and takes its id again once it is taken back', async () => {
  const started = deferred()
  const app = await setUp({
    model: [callTool('wait'), say('ok')],
    plugins: [tool('wait', (_args, { signal }) => (started.resolve(), aborted(signal)))],
  })
  const first = await app.open()
  const running = first.run('go')
  await started.promise
  await expect(first.run('at once')).rejects.toMatchObject({ code: 'AGENT_BUSY' })
  await first.submit('later', { id: 'a' })
  first.cancel()
  expect((await running).reason.kind).toBe('aborted')
  await first.close()

  const chat = await app.open({ resume: first.id })
  await chat.submit('later', { id: 'a' })
  expect([chat.busy, chat.queued.map(({ text }) => text)]).toEqual([false, ['later']])
  expect(chat.takeBack(chat.queued[0].id).text).toBe('later')
  expect((await chat.run('later', { id: 'a' })).text).toBe('ok')
  expect((await chat.run('later', { id: 'a' })).text).toBe('ok')
  expect(transcript(app.model.requests.at(-1)).filter((line) => line === 'user: later')).toHaveLength(1)
})

it('shows every line that replace_all would change, and allows nothing that was not offered', async () => {
  const [prompts, ran] = [[], []]
  const app = await setUp({
    plugins: [fsLocal, approval, askFirst, tool('edit', () => String(ran.push(1)))],
    files: { 'a.txt': 'x = 1\r\nkeep\r\nx = 2\r\n' },
    model: [
      callTool('edit', { file_path: 'a.txt', old_string: 'x', new_string: '$&y', replace_all: true }),
      say('end'),
    ],
  })
  await (await app.open({}, { onPrompt: (prompt) => (prompts.push(prompt), { decision: 'yes' }) })).run('go')
  expect(prompts[0].diffs).toEqual([
    { path: 'a.txt', oldText: 'x = 1\nkeep\nx = 2\n', newText: '$&y = 1\nkeep\n$&y = 2\n', line: 1 },
  ])
  expect(ran).toEqual([])
})

it('stores a fork of no turns, with the model that was chosen last', async () => {
  const app = await setUp({ model: () => say('ok') })
  const chat = await app.open()
  await chat.run('one')
  await chat.configure({ model: 'large' })
  await expect(chat.configure({ model: 'small', permission: 'none' })).rejects.toThrow('no permission presets')
  const fork = await chat.fork({ atTurn: 0 })
  await fork.close()
  expect((await app.open({ resume: fork.id })).choices.model).toBe('scripted/large')
})

it('gives a fork of a stored session the model that it last used, though nobody chose that in the log', async () => {
  const app = await setUp({ model: () => say('ok') })
  const chat = await app.open({}, { agentOptions: { provider: 'scripted', model: 'flagged' } })
  await chat.run('one')
  await chat.close()
  expect((await app.open({ resume: chat.id, fork: true, atTurn: 0 })).choices.model).toBe('scripted/flagged')
})

it('reads deepseek/x alike from the default model and from /model, whether or not a provider has that name', async () => {
  const app = await setUp({ config: { 'agent-default-model': { provider: 'deepseek', model: 'x', pinned: true } } })
  for (const provider of ['deepseek-official', 'deepseek']) {
    app.ctx.llm.registerAdapter([provider], new ScriptedModel([]))
    const chat = await app.open()
    expect([chat.choices.model, (await chat.command('/model deepseek/x')).text]).toEqual([
      `${provider}/x`,
      `Model: ${provider}/x`,
    ])
  }
})

it('leaves a session free to resume after a resume with bad options', async () => {
  const app = await setUp({ model: () => say('ok') })
  const chat = await app.open()
  await chat.run('one')
  await chat.close()
  await expect(app.open({ resume: chat.id }, { agentOptions: { maxTokens: 1n } })).rejects.toThrow('maxTokens')
  expect((await app.open({ resume: chat.id })).id).toBe(chat.id)
})

it('retries a reply of reasoning alone, and counts what it cost', async () => {
  const app = await setUp({ model: [reply([{ type: 'reasoning', text: 'hm' }]), say('Answer')], plugins: [PRICED] })
  const chat = await app.open()
  expect(await chat.run('go')).toMatchObject({ text: 'Answer', cost: 4 })
  expect(chat.session.latest('llm/retry').data.failure.code).toBe('EMPTY_RESPONSE')
})

describe('the account', () => {
  const delegate = (name, prompt) => callTool(name, { description: 'd', prompt, run_in_background: false })
  const nested = () => [
    say('first'),
    delegate('subagent_fork', 'Outer task'),
    delegate('subagent', 'Inner task'),
    say('a'),
    say('b'),
    say('c'),
    say('d'),
  ]

  it('has a row for each subagent, survives a resume, and starts afresh in a fork', async () => {
    const app = await setUp({ model: nested(), plugins: [PRICED, subagent] })
    const first = await app.open()
    await first.run('one')
    expect((await first.run('two')).cost).toBe(10)
    await first.close()

    const chat = await app.open({ resume: first.id })
    expect(chat.spend.parts.map(({ kind, name, cost }) => [kind, name, cost])).toEqual([
      ['agent', undefined, 6],
      ['subagent', 'Outer task', 4],
      ['subagent', 'Inner task', 2],
    ])
    expect([chat.spend.cost, (await chat.watch()).status.cost]).toEqual([12, 12])
    expect((await chat.command('/cost')).text).toContain('  Subagent (Inner task): 1 in, 1 out, $2.00')
    const fork = await chat.fork()
    await fork.run('three')
    expect(fork.spend.cost).toBe(2)

    await Promise.all([chat.close(), fork.close()])
    const tempDirs = [chat.id, chat.spend.parts[2].sessionId].map((id) => sessionTempDir(id))
    await deleteSession(app.ctx, chat.id)
    expect(tempDirs.filter(existsSync)).toEqual([])
    expect((await app.ctx.sessionPersistence.summaries()).map(({ id }) => id)).toEqual([fork.id])
  })

  it('gives no cost once a request has no price, or no counts', async () => {
    const usage = { inputTokens: 0, outputTokens: 0 }
    const app = await setUp({ model: [say('a'), say('b'), say('c'), say('d', { usage })], plugins: [PRICED] })
    const [unpriced, unreported] = [await app.open(), await app.open()]
    await unpriced.run('one')
    await unpriced.configure({ model: 'other' })
    await unpriced.run('two')
    const runs = [await unreported.run('one'), await unreported.run('two')]
    expect(runs.map((run) => ['usage' in run, 'knownUsage' in run])).toEqual([
      [true, false],
      [false, true],
    ])
    expect([unpriced, unreported].map(({ spend }) => describeSpend(spend))).toEqual([
      '2 in, 2 out, over $2.00',
      'unknown, more than 1 in, 1 out, over $2.00',
    ])
  })

  it('is unknown for a released log, which does not say what its subagent spent', () => {
    const fixture = new URL('../../session-persistence-jsonl/test/fixtures/version-3-subagent.jsonl', import.meta.url)
    const [, ...events] = readFileSync(fixture, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
    const { cost, parts } = new SessionView(events, { costOf: () => 1 }).status
    expect([cost, parts]).toMatchObject([
      undefined,
      [
        { kind: 'agent', cost: 4 },
        { kind: 'subagent', unreported: 1 },
      ],
    ])
  })
})

it.each([
  ['rejects', () => ({ kind: 'reject' })],
  ['throws on', () => Promise.reject(new Error('Broken.'))],
])('returns a message that a plugin %s, and takes its id again', async (_how, refuse) => {
  const app = await setUp({ model: [say('Heard.')] })
  const stop = app.ctx.on('agent/pre-step', refuse)
  const chat = await app.open()
  const returned = []
  chat.subscribe((event) => event.type === 'returned' && returned.push(...event.messages))
  await chat.run('A long message', { id: 'one' })
  stop()
  expect(chat.queued).toEqual([])
  expect((await chat.run('A long message', { id: 'one' })).text).toBe('Heard.')
  expect(returned).toMatchObject([{ text: 'A long message' }])
})
