import * as checkpoints from '@dsh-keel/dsh-checkpoints'
import * as fsLocal from '@dsh-keel/dsh-fs/local'
import { Session } from '@dsh-keel/dsh-session'
import { callTool, say, ScriptedModel } from '@dsh-keel/dsh-testkit'
import { describe, expect, it } from 'vitest'
import { aborted, slowDisk, tool, transcript } from '../../../test/app.ts'
import { askFirst, pausedReply, startWeb } from './support.ts'

const said = ({ rows }) =>
  rows.filter(({ kind, from }) => kind === 'assistant' || (kind === 'user' && !from)).map(({ text }) => text)
const asked = ({ prompts }) => prompts.length > 0

describe('messages', () => {
  it('are said once, however often they are sent', async () => {
    const { api, idle } = await startWeb({ model: () => say('ok') })
    const [first, second] = await Promise.all([1, 2].map(() => api('sessions', { text: 'hi', rpcId: 'r' })))
    expect(second).toEqual(first)
    expect(said(await idle(first.id))).toEqual(['hi', 'ok'])
  })

  it('are offered back by a cancel', async () => {
    const { api, until } = await startWeb({ model: [pausedReply('Wor')] })
    const { id } = await api('sessions', { text: 'go' })
    await until(id, (session) => said(session).includes('Wor'))
    await api(`sessions/${id}/messages`, { text: 'also this' })
    expect(await api(`sessions/${id}/cancel`, {})).toEqual({ unsent: [{ id: expect.any(String), text: 'also this' }] })
  })

  it('that arrive together resume a session once', async () => {
    const { api, idle } = await startWeb({ model: () => say('ok') })
    const { id } = await api('sessions', { text: 'one' })
    await idle(id)
    await api(`sessions/${id}/release`, {})
    expect(await Promise.all(['two', 'three'].map((text) => api(`sessions/${id}/messages`, { text })))).toEqual([
      { id },
      { id },
    ])
    expect(said(await idle(id))).toEqual(expect.arrayContaining(['one', 'two', 'three']))
  })

  it('start no session if their command, model or permission is misspelt', async () => {
    const { api, ctx } = await startWeb()
    const before = ctx.agents.list()
    expect((await api('sessions', { text: '/modle x' })).message).toContain('"/model"')
    expect((await api('sessions', { text: 'hi', model: 'scriptd/x' })).message).toContain('"scripted"')
    expect((await api('sessions', { text: 'hi', permission: 'readonly' })).message).toContain('"read-only"')
    expect(ctx.agents.list()).toEqual(before)
  })

  it('cannot be sent to a subagent, whose session is listed under its parent', async () => {
    const { api, idle, ctx, cwd } = await startWeb({ model: () => say('ok') })
    const { id } = await api('sessions', { text: 'go' })
    await idle(id)
    const { header } = Session.create('child', { meta: { cwd, origin: 'subagent', parentSession: id } })
    await ctx.sessionPersistence.create(header)
    expect(await api('sessions/child/messages', { text: 'hi' })).toMatchObject({
      status: 409,
      code: 'SESSION_READ_ONLY',
    })
    expect(await api(`sessions/${id}/relatives`)).toMatchObject({ subagents: [{ id: 'child' }] })
    expect((await api('sessions')).sessions).toMatchObject([{ id }])
  })
})

it('asks only the chosen provider for its models', async () => {
  const { api, ctx } = await startWeb()
  const listed = []
  const adapter = Object.assign(new ScriptedModel([]), {
    listModels: async (provider) => [{ provider, id: `m${listed.push(provider)}` }],
  })
  ctx.llm.registerAdapter(['near', 'far'], adapter)
  expect([await api('models'), await api('models?provider=near'), listed]).toEqual([[], ['near/m1'], ['near']])
})

it('cancels a command that is running', async () => {
  const { api, ctx, until, idle } = await startWeb()
  ctx.commands.register({ name: 'slow', description: '', handler: ({ signal }) => aborted(signal) })
  const { id } = await api('sessions', { text: '/slow' })
  await until(id, ({ activity }) => activity === 'running')
  await api(`sessions/${id}/cancel`, {})
  expect((await idle(id)).rows).toMatchObject([{ line: '/slow', state: 'failed', text: '/slow was cancelled.' }])
})

describe('an approval', () => {
  const startAsking = async (command, calls = 1) => {
    const ran = []
    const bash = tool('bash', (args) => String(ran.push(args.command)))
    const model = [...Array.from({ length: calls }, () => callTool('bash', { command, workdir: '/else' })), say('end')]
    const web = await startWeb({ plugins: [bash, askFirst], model })
    const { id } = await web.api('sessions', { text: 'go' })
    const [prompt] = (await web.until(id, asked)).prompts
    return { ...web, id, ran, prompt }
  }

  it('spells out what could disguise the command, and shows where it runs', async () => {
    const { prompt } = await startAsking('l\u200bs \u202e\x1b[2K')
    expect(prompt).toMatchObject({ command: 'l\\u{200b}s \\u{202e}\\x1b[2K', reason: 'Ask first.' })
    expect(prompt.fields).toEqual([{ name: 'workdir', value: '/else' }])
  })

  it.each([
    ['old.txt', 'precious\n'],
    ['new.txt', null],
  ])('shows what writing %s would replace', async (path, oldText) => {
    const { api, until } = await startWeb({
      plugins: [fsLocal, tool('write', () => 'written'), askFirst],
      files: { 'old.txt': 'precious\n' },
      model: [callTool('write', { file_path: path, content: 'fresh\n' })],
    })
    const { id } = await api('sessions', { text: 'go' })
    expect((await until(id, asked)).prompts[0].diffs).toMatchObject([{ path, oldText, newText: 'fresh\n' }])
  })

  it('is shown only if a plugin that answers approvals passes it on, even one loaded later', async () => {
    const ran = []
    const { api, until, use } = await startWeb({
      plugins: [tool('bash', ({ command }) => String(ran.push(command))), askFirst],
      model: ['ls', 'rm x'].map((command) => callTool('bash', { command })),
    })
    const allowLs = (request, next) => (request.arguments.command === 'ls' ? 'allowed-once' : next())
    await use((ctx) => void ctx.on('approval/request', allowLs))
    const { id } = await api('sessions', { text: 'go' })
    expect([(await until(id, asked)).prompts[0].command, ran]).toEqual(['rm x', ['ls']])
  })

  it('needs a decision, takes only one, and can cover the session', async () => {
    const { api, idle, id, ran, prompt } = await startAsking('ls', 2)
    for (const body of [{}, { decision: 'yes' }])
      expect(await api(`prompts/${prompt.id}`, body)).toMatchObject({ status: 400 })
    expect(ran).toEqual([])
    await api(`prompts/${prompt.id}`, { decision: 'session' })
    expect(await api(`prompts/${prompt.id}`, { decision: 'refuse' })).toMatchObject({ status: 409 })
    await idle(id)
    expect(ran).toEqual(['ls', 'ls'])
  })

  it('passes the reason for a refusal to the model', async () => {
    const { api, idle, id, ran, prompt, model } = await startAsking('ls')
    await api(`prompts/${prompt.id}`, { decision: 'refuse', reason: 'use glob' })
    await idle(id)
    expect([ran, transcript(model.requests[1]).at(-1)]).toEqual([[], expect.stringContaining('use glob')])
  })

  it('is withdrawn by a cancel', async () => {
    const { api, idle, id, ran } = await startAsking('ls')
    await api(`sessions/${id}/cancel`, {})
    expect([(await idle(id)).prompts, ran]).toEqual([[], []])
  })

  it('is not granted when the plugin unloads, which frees the port and the session', async () => {
    const { ctx, fiber, raw, id, ran, warnings } = await startAsking('ls')
    await fiber.dispose()
    await expect(raw('/')).rejects.toThrow(/ECONNRE|socket hang up/)
    expect((await ctx.sessionPersistence.load(id)).events.at(-1).type).toBe('turn/end')
    expect([ran, ctx.agents.get(id), warnings]).toEqual([[], undefined, []])
  })
})

it('tells those who watch a session that it was deleted, even in mid-turn', async () => {
  const { api, until } = await startWeb({ model: [pausedReply('Wor')] })
  const { id } = await api('sessions', { text: 'go' })
  let deleting
  const last = await until(id, () => void (deleting ??= api(`sessions/${id}`, undefined, 'DELETE')))
  expect([await deleting, last.error.code, (await api('sessions')).sessions]).toEqual([{}, 'SESSION_NOT_FOUND', []])
})

it('deletes a session that holds only a command, and so was never stored', async () => {
  const { api } = await startWeb()
  const { id } = await api('sessions', { text: '/help' })
  expect(await api(`sessions/${id}`, undefined, 'DELETE')).toEqual({})
  expect(await api(`sessions/${id}`, undefined, 'DELETE')).toMatchObject({ status: 404 })
})

it('gives a step’s request exactly as the model got it', async () => {
  const { api, idle, model } = await startWeb({
    plugins: [tool('echo', () => 'ok')],
    model: [callTool('echo'), say('end')],
  })
  const { id } = await api('sessions', { text: 'go', model: 'scripted/large' })
  await idle(id)
  const { system, tools, messages } = model.requests[1]
  expect(await api(`sessions/${id}/steps/1/request`)).toEqual({
    config: { provider: 'scripted', model: 'large' },
    system,
    tools,
    messages,
  })
  expect(await api(`sessions/${id}/steps/2`)).toMatchObject({ status: 404 })
})

describe('a fork', () => {
  it('keeps the model and the permission that its parent has now', async () => {
    const { api, idle, agent } = await startWeb({ model: () => say('ok') })
    const { id } = await api('sessions', { text: 'one', permission: 'danger-full-access' })
    await idle(id)
    const settings = { model: `${agent.options.provider}/other`, permission: 'read-only' }
    await api(`sessions/${id}/settings`, settings)
    const fork = await api(`sessions/${id}/fork`, { atTurn: 0 })
    expect((await idle(fork.id)).settings).toEqual(settings)
  })
})

it('restores files once a turn that has ended is saved, and does not refuse meanwhile', async () => {
  const disk = slowDisk()
  const { api } = await startWeb({ model: [say('ok')], plugins: [disk.plugin, checkpoints] })
  const { id } = await api('sessions', { text: '/help' })
  const sent = api(`sessions/${id}/messages`, { text: 'go' })
  await disk.reached
  const undone = api(`sessions/${id}/undo`, {})
  await api(`sessions/${id}/relatives`)
  disk.save()
  expect([await sent, await undone]).toEqual([{ id }, { direction: 'undo', restored: [], leftAlone: [] }])
})

it("searches with a plugin's engine, and leaves out the subagents that it finds", async () => {
  const requests = []
  const engine = (ctx) =>
    void ctx.provide('sessionQuery', {
      async searchSessions(request) {
        requests.push(request)
        return { items: ['child', 'root'].map((id) => ({ header: { id }, bestMatch: { snippet: `in ${id}` } })) }
      },
    })
  const { api, ctx, cwd } = await startWeb({ plugins: [engine] })
  await ctx.sessionPersistence.create(Session.create('root', { meta: { cwd } }).header)
  const meta = { cwd, origin: 'subagent', parentSession: 'root' }
  await ctx.sessionPersistence.create(Session.create('child', { meta }).header)
  expect((await api('sessions?q=any')).sessions).toMatchObject([{ id: 'root', excerpt: 'in root' }])
  expect(requests).toEqual([{ query: 'any', limit: 100 }])
})
