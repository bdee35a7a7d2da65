import ApprovalService from '@dsh-keel/dsh-approval'
import CommandRuntime from '@dsh-keel/dsh-commands'
import { createTextMessage } from '@dsh-keel/dsh-llm'
import { callTool, failWith, reply, say, toolCall } from '@dsh-keel/dsh-testkit'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { aborted, deferred, start, tool } from '../../../test/app.ts'
import { describeCompaction, SessionView, toMarkdown } from '../src/index.ts'

const echo = tool('echo', ({ text = 'ok' }) => text)

/** A view that hears events and frames as they happen. */
function liveView({ ctx, agent }, onChange = () => {}) {
  const view = new SessionView(agent.session.events)
  ctx.on('session/event', (_session, event) => view.apply(event).forEach(onChange))
  ctx.on('agent/assistant-stream', ({ frame }) => view.applyFrame(frame).forEach(onChange))
  return view
}

const outline = ({ entries }) =>
  entries.map(({ kind, state, name, text, error, reason }) =>
    [kind, state, name ?? text, error?.code ?? reason?.kind].filter(Boolean).join(' '),
  )

describe('a session view', () => {
  it('shows a turn with its retry, its calls and what they cost', async () => {
    const usage = { inputTokens: 10, cacheReadTokens: 90, outputTokens: 5 }
    const first = reply([{ type: 'reasoning', text: 'hm' }, toolCall('echo'), toolCall('missing')], { usage })
    const app = await start({ plugins: [echo], model: [first, failWith('SERVER'), say('done', { usage })] })
    await app.run('go')
    const view = new SessionView(app.agent.session.events, { costOf: (_provider, _model, used) => used.outputTokens })

    expect(outline(view)).toEqual([
      'user go',
      'assistant done',
      'call done echo',
      'call failed missing UNKNOWN_TOOL',
      'assistant discarded',
      'retry',
      'assistant done done',
      'turn-end completed',
    ])
    expect(view.entries[1].reasoning).toBe('hm')
    expect(view.turns).toMatchObject([{ prompt: 'go', stepCount: 2, callCount: 2, cost: 10 }])
    expect(view.steps.map(({ cost, firstEntry }) => [cost, firstEntry])).toEqual([
      [5, 0],
      [5, 4],
    ])
    expect(view.status).toMatchObject({
      model: 'scripted/scripted',
      contextTokens: 105,
      turnOpen: false,
      usage: { cacheReadTokens: 180 },
    })
  })

  it('follows a call through an approval', async () => {
    const asks = (ctx) => {
      ctx.on('tools/pre-execute', () => ({ kind: 'ask', reason: 'risky' }))
      ctx.on('approval/request', (request) => request.refuse('not today'))
    }
    const app = await start({ plugins: [echo, ApprovalService, asks], model: [callTool('echo'), say('ok')] })
    const states = new Set()
    const view = liveView(app, ({ kind, state }) => kind === 'call' && states.add(state))
    await app.run('go')

    expect([...states]).toEqual(['queued', 'running', 'waiting', 'failed'])
    expect(view.entries[2].approvals).toMatchObject([
      { reason: 'risky', outcome: 'rejected', by: 'asks', note: 'not today' },
    ])
  })

  it('shows text as it streams, what is queued behind it, and keeps the text after a cancel', async () => {
    const streaming = deferred()
    async function* slow({ signal }) {
      yield* ['Hel', 'lo'].map((text) => ({ type: 'text-delta', index: 0, text }))
      streaming.resolve()
      await aborted(signal)
    }
    const app = await start({ model: [slow] })
    const view = liveView(app)
    const turn = app.run('hi')
    await streaming.promise
    app.agent.steer(createTextMessage('and then'))
    expect([outline(view), view.status.queued]).toEqual([['user hi', 'assistant streaming Hello'], ['and then']])

    app.agent.cancel({ kind: 'user' })
    await turn
    expect([outline(view), view.status.queued]).toEqual([
      ['user hi', 'assistant interrupted Hello', 'turn-end aborted'],
      [],
    ])
  })

  it('is the same live as from the log, whatever the model does', async () => {
    const call = fc.tuple(fc.constantFrom('echo', 'missing'), fc.constantFrom('', 'a', 'b'))
    const step = fc.oneof(
      fc.constant(failWith('SERVER')),
      fc
        .array(call, { minLength: 1, maxLength: 3 })
        .map((calls) => reply(calls.map(([name, id]) => toolCall(name, {}, id)))),
    )
    const property = fc.asyncProperty(fc.array(step, { maxLength: 6 }), async (steps) => {
      const app = await start({ plugins: [echo], model: [...steps, say('end')] })
      const live = liveView(app)
      await app.run('go')
      const stored = new SessionView(JSON.parse(JSON.stringify(app.agent.session.events)))
      expect([live.entries, live.steps, live.turns, live.status]).toEqual([
        stored.entries,
        stored.steps,
        stored.turns,
        stored.status,
      ])
      const calls = stored.entries.filter(({ kind }) => kind === 'call')
      expect(calls.map(({ callId, error }) => [callId, error?.code])).toEqual(
        app.results().map(({ callId, code }) => [callId, code]),
      )
    })
    await fc.assert(property, { seed: 7, numRuns: 20 })
  })

  it('shows commands, and compactions without the messages that they rewrite', async () => {
    const app = await start({ plugins: [CommandRuntime], model: [say('one')] })
    await app.run('go')
    app.ctx.commands.register({ name: 'fail', description: '', handler: () => ({ kind: 'error', text: 'no' }) })
    await app.ctx.commands.execute(app.agent, '/fail now')
    const { session } = app.agent
    const seqs = session.surface.nodes.slice(1)
    const [first, last] = [seqs[0], seqs.at(-1)]
    const shadowed = { shadowedRange: { start: first, end: last }, shadowedSeqs: seqs, shadowedTokenCount: 1500 }
    session.append('compaction/start', { compactionId: 'c', turn: null })
    session.append('compaction/summary', {
      compactionId: 'c',
      summary: [{ type: 'text', text: 'gist' }],
      provider: 'p',
      model: 'm',
      ...shadowed,
    })
    session.append('user/message', createTextMessage('gist', { kind: 'plugin', plugin: 'compact' }), {
      surfaceOp: { op: 'replace', startSeq: first, endSeq: last },
      sourceEventSeqs: seqs,
    })
    session.append('compaction/end', { compactionId: 'c', turn: null })

    const view = new SessionView(session.events)
    expect(outline(view).slice(3)).toEqual(['command failed no', 'compaction done gist'])
    expect(view.entries[3].line).toBe('/fail now')
    expect(describeCompaction(view.entries[4])).toBe('Summarised 2 messages (1.5k tokens)')
  })

  it('reads an abridged snapshot, which has no seq, time, ids or end', () => {
    const at = { turn: 1, step: 1 }
    const block = { type: 'tool-call', id: 'c', name: 'wipe', arguments: '{"all":true}' }
    const view = new SessionView([
      { type: 'sandbox/mode', data: { mode: 'read-only' } },
      { type: 'step/start', data: at },
      { type: 'user/message', data: { content: [{ type: 'text', text: 'Look.' }] } },
      { type: 'request/header', data: { header: { tools: '{{tools}}' } } },
      { type: 'assistant/message', data: { ...at, message: { content: [block, block] } } },
      { type: 'tool/call', data: { ...at, callId: 'c', name: 'wipe' } },
      {
        type: 'tool/result',
        data: {
          message: { content: [{ type: 'tool-result', toolCallId: 'c', isError: true }] },
          error: { code: 'DENIED' },
        },
      },
      { type: 'some/plugin' },
      { type: 'step/end', data: at },
    ])
    expect(outline(view)).toEqual(['user Look.', 'assistant done', 'call failed wipe DENIED', 'call unfinished wipe'])
    expect(view.entries[2]).toMatchObject({ arguments: '{"all":true}', durationMs: undefined })
    expect(view.status).toMatchObject({ permission: 'read-only', turnOpen: true })
  })

  it('exports Markdown that no text can break out of', async () => {
    const app = await start({
      plugins: [echo],
      model: [callTool('echo', { text: '```\n# no' }), say('Cut:\n```js\nlet')],
    })
    await app.run('<b>go</b>')
    const markdown = toMarkdown({ id: 's' }, new SessionView(app.agent.session.events))
    expect(markdown.split('## Turn 1\n\n')[1].split('\n\n')).toEqual([
      '**User**',
      '```text\n<b>go</b>\n```',
      '**Call** `echo`',
      '````json\n{"text":"```\\n# no"}\n````',
      '````text\n```\n# no\n````',
      '**Assistant**',
      'Cut:\n```js\nlet\n```\n',
    ])
  })
})

describe('events whose fields have the wrong types', () => {
  const types = `session/title todo/write command/run command/done approval/asked approval/decided request/context
    llm/retry compaction/start compaction/summary compaction/prune compaction/end prompt/parts permission/preset`
  const fields = 'title todos name args text reason model failure summary usage error parts preset'
  const event = fc.record({
    type: fc.constantFrom(...types.split(/\s+/)),
    data: fc.dictionary(fc.constantFrom(...fields.split(' ')), fc.constantFrom(null, 5, 'x', {}, [null], [{ a: 1 }])),
  })

  it('are shown without those fields', () => {
    const property = fc.property(fc.array(event), (events) => {
      const view = new SessionView(events)
      expect(toMarkdown({ id: 's' }, view)).not.toContain('[object')
      expect(view.status.title ?? '').toBeTypeOf('string')
      expect(view.status.todos).toEqual([])
    })
    fc.assert(property, { seed: 1, numRuns: 300 })
  })
})
