import { createTextMessage } from '@dsh-keel/dsh-llm'
import { callTool, failWith, say } from '@dsh-keel/dsh-testkit'
import { describe, expect, it } from 'vitest'
import { start, tool } from '../../../test/app.ts'
import { diffRequests, explainCall, findCalls, requestAt } from '../src/inspect.ts'
import { describeCacheBreak, SessionView } from '../src/index.ts'

const echo = tool('echo', () => 'ok')
const clock = {
  name: 'clock',
  inject: ['systemPrompt'],
  apply: (ctx) => void ctx.systemPrompt.section({ name: 'time', order: 1, text: 'It is noon.' }),
}

/** Four turns. Before the second come a section and a tool, before the third a summary, before the last a model. */
async function changingSession() {
  const model = [callTool('echo'), failWith('SERVER'), say('1'), say('2'), say('3'), say('4')]
  const app = await start({ plugins: [echo], model })
  const { session } = app.agent
  await app.run('one')
  await app.use(clock)
  await app.use(tool('extra', () => ''))
  await app.run('two')
  const seqs = session.surface.nodes.slice(1, 5)
  session.append('user/message', createTextMessage('gist', { kind: 'plugin', plugin: 'shrink' }), {
    surfaceOp: { op: 'replace', startSeq: seqs[0], endSeq: seqs.at(-1) },
    sourceEventSeqs: seqs,
  })
  await app.run('three')
  app.agent.selectModel({ provider: 'scripted', model: 'other' })
  await app.run('four')
  return { app, events: JSON.parse(JSON.stringify(session.events)) }
}

describe('requests', () => {
  it('are rebuilt exactly as the model got them', async () => {
    const { app, events } = await changingSession()
    const sent = app.model.requests.toSpliced(1, 1)
    expect(new SessionView(events).steps.map((step) => requestAt(events, step))).toEqual(
      sent.map(({ provider, model, system, tools, messages }) => ({
        config: { provider, model },
        system,
        tools,
        messages,
      })),
    )
    expect(requestAt(events, { turn: 9, step: 1 })).toBeUndefined()
  })

  it('are compared with the one before', async () => {
    const { events } = await changingSession()
    const requests = new SessionView(events).steps.map((step) => requestAt(events, step))
    const [grew, extended, shrank, switched] = requests
      .slice(1)
      .map((after, place) => diffRequests(requests[place], after))

    expect(grew).toMatchObject({
      config: [],
      system: [],
      tools: [],
      sharedPrefix: 1,
      removed: [],
      added: { length: 2 },
    })
    expect(extended.system).toContainEqual(expect.objectContaining({ kind: 'added', text: 'It is noon.' }))
    expect(extended.tools).toMatchObject([{ name: 'extra', change: 'added' }])
    expect(shrank).toMatchObject({ sharedPrefix: 0, removed: { length: 4 }, added: { length: 3 } })
    expect(switched.config).toEqual([{ key: 'model', before: 'scripted', after: 'other' }])
  })

  it('name the plugin that broke the cached prefix, where the log says', async () => {
    const { events } = await changingSession()
    const breaks = (log) =>
      new SessionView(log).steps.map(({ cacheBreaks }) => cacheBreaks.map((each) => describeCacheBreak(each)))
    expect(breaks(events)).toEqual([
      [],
      [],
      ['plugin clock added the prompt section "time"', 'plugin extra-plugin added the tool "extra"'],
      ['plugin shrink changed earlier messages'],
      ['the model changed to scripted/other'],
    ])
    expect(breaks(events.filter(({ type }) => type !== 'prompt/parts'))[2]).toEqual([
      'something changed the system prompt',
      'something added the tool "extra"',
    ])
  })
})

describe('a call’s explanation', () => {
  const explain = async (apply) => {
    const policy = { name: 'policy', inject: ['tools'], apply: (ctx) => void apply(ctx) }
    const app = await start({ plugins: [echo, policy], model: [callTool('echo', {}, 'c1'), say('')] })
    await app.run('go')
    return explainCall(findCalls(new SessionView(app.agent.session.events), 'c1')[0])
  }

  it('names the guard that denied it', async () => {
    expect(await explain((ctx) => ctx.tools.guard(() => 'too risky'))).toMatchObject({
      owner: 'echo-plugin',
      summary: 'Failed with TOOL_DENIED: a guard of policy denied it (too risky).',
    })
  })

  it('names the listener that changed its result', async () => {
    const rewrite = () => ({ kind: 'accept', content: [{ type: 'text', text: 'other' }] })
    for (const listener of [rewrite, async (_exec, _result, next) => next().then(rewrite)]) {
      const { summary } = await explain((ctx) => ctx.on('tools/post-execute', listener))
      expect(summary).toBe('Succeeded: a tools/post-execute listener of policy changed the result.')
    }
  })

  it('warns of a forgotten next()', async () => {
    expect((await explain((ctx) => ctx.on('tools/pre-execute', () => {}))).warnings).toEqual([
      'A tools/pre-execute listener of policy neither called next() nor returned a value.',
    ])
  })

  it('is found by id, prefix or step, even where ids are reused', async () => {
    const app = await start({
      plugins: [echo],
      model: [callTool('echo', {}, 'same'), callTool('gone', {}, 'same'), say('')],
    })
    await app.run('go')
    const view = new SessionView(app.agent.session.events)
    const found = ['same', 'sa', '1.2', 'x', ''].map((reference) =>
      findCalls(view, reference).map(({ state }) => state),
    )
    expect(found).toEqual([['done', 'failed'], ['done', 'failed'], ['failed'], [], []])
  })
})
