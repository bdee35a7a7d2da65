import { runTask } from '@dsh-keel/dsh-agent'
import { setApprovalPolicy } from '@dsh-keel/dsh-approval'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import { describe, expect, it } from 'vitest'
import { aborted, deferred, start, transcript } from '../../../test/app.ts'
import { escalated, listener, recordingBash, rows, subagentOf } from './support.ts'

const askAlways = listener('tools/pre-execute', () => ({ kind: 'ask', reason: 'house rule' }))

async function setUp({ calls, answer, plugins = [], approval }) {
  const [ran, asked] = [[], []]
  const person = listener('approval/request', (request) => answer(request, asked.push(request)))
  const app = await start({
    plugins: [...rows({ approval }), recordingBash(ran), ...plugins, ...(answer ? [person] : [])],
    model: [...calls.map((args) => callTool('bash', args)), say('done')],
  })
  const outcomes = () => app.events('approval/decided').map(({ data }) => data.outcome)
  return { app, ran, asked, outcomes }
}

describe('an ask', () => {
  it('shows the exact arguments, runs once allowed, and is logged', async () => {
    const calls = [{ command: 'ls' }, { command: 'ls' }]
    const { app, ran, asked } = await setUp({ calls, answer: () => 'allowed-once', plugins: [askAlways] })
    await app.run('go')
    expect(ran).toEqual(['ls', 'ls'])
    expect(asked.map((request) => request.arguments)).toEqual(calls)
    const [{ id, callId }] = asked
    const logged = app.events('approval/asked', 'approval/answered', 'approval/decided').slice(0, 3)
    expect(logged.map(({ data }) => data)).toEqual([
      { id, toolName: 'bash', callId, reason: 'house rule' },
      { id, by: 'listener' },
      { id, outcome: 'allowed-once' },
    ])
  })

  it('reaches a front end only if the plugins pass it on, though the front end was mounted first', async () => {
    const prompted = []
    const frontEnd = listener('approval/prompt', (request) => (prompted.push(request.arguments.command), 'rejected'))
    const reviewer = listener('approval/request', (request, next) =>
      request.arguments.command === 'ls' ? 'allowed-once' : next(),
    )
    const calls = [{ command: 'ls' }, { command: 'rm x' }]
    const { app, outcomes } = await setUp({ calls, plugins: [askAlways, frontEnd, reviewer] })
    await app.run('go')
    expect([prompted, outcomes()]).toEqual([['rm x'], ['allowed-once', 'rejected']])
  })

  it.each([
    ['nobody listens', undefined, 0],
    ['the listener returns nothing', () => {}, 0],
    ['the listener throws', () => Promise.reject(new Error('no terminal')), 1],
    ['the answer is no outcome', () => true, 1],
  ])('is denied when %s', async (_name, answer, warnings) => {
    const { app, ran, outcomes } = await setUp({ calls: [{ command: 'ls' }], answer, plugins: [askAlways] })
    await app.run('go')
    expect([ran, outcomes(), app.results()[0].code]).toEqual([[], ['unavailable'], 'TOOL_DENIED'])
    expect(app.warnings).toHaveLength(warnings)
  })

  it('is rejected unasked under the policy never', async () => {
    const { app, asked, outcomes } = await setUp({ calls: [{}], answer: () => 'allowed-once', plugins: [askAlways] })
    setApprovalPolicy(app.agent.session, 'never')
    await app.run('go')
    expect([asked, outcomes()]).toEqual([[], ['rejected']])
    expect(app.results()[0].text).toContain('"never"')
  })

  it('gives up after its time-out, and takes the prompt down', async () => {
    const answer = () => new Promise(() => {})
    const { app, asked, outcomes } = await setUp({
      calls: [{}],
      answer,
      plugins: [askAlways],
      approval: { timeoutMs: 5 },
    })
    await app.run('go')
    expect([outcomes(), asked[0].signal.aborted]).toEqual([['unavailable'], true])
  })

  it('is cancelled with its turn, and a late yes runs nothing', async () => {
    const shown = deferred()
    const answer = async ({ signal }) => {
      shown.resolve()
      await aborted(signal)
      await new Promise(setImmediate)
      return 'allowed-once'
    }
    const { app, ran } = await setUp({ calls: [{ command: 'ls' }], answer, plugins: [askAlways] })
    const turn = app.run('go')
    await shown.promise
    app.agent.cancel({ kind: 'user' })
    await turn
    const logged = app.events('approval/decided', 'turn/end').map(({ data }) => data.outcome ?? data.reason.kind)
    expect([ran, logged]).toEqual([[], ['cancelled', 'aborted']])
  })

  it('ends when the service unloads', async () => {
    const shown = deferred()
    const answer = () => new Promise(() => shown.resolve())
    const { app, ran, outcomes } = await setUp({ calls: [{ command: 'ls' }], answer, plugins: [askAlways] })
    const turn = app.run('go')
    await shown.promise
    app.ctx.registry.delete(rows()[1][0])
    await turn
    expect([ran, outcomes()]).toEqual([[], ['cancelled']])
  })

  it('never reaches a person from a subagent, whatever its log says', async () => {
    const { app, ran, asked } = await setUp({ calls: [{}], answer: () => 'allowed-once', plugins: [askAlways] })
    const child = await subagentOf(app, app.agent)
    setApprovalPolicy(child.session, 'ask')
    await runTask(child, 'go')
    expect([ran, asked, child.session.latest('approval/decided').data.outcome]).toEqual([[], [], 'rejected'])
  })
})

describe('a refusal', () => {
  it.each([
    ['an ask', { command: 'npm i' }, [askAlways]],
    ['an escalation', escalated('npm i'), []],
  ])('of %s tells the model the reason', async (_name, args, plugins) => {
    const { app, ran } = await setUp({ calls: [args], answer: (request) => request.refuse('use pnpm'), plugins })
    await app.run('go')
    expect(ran).toEqual([])
    expect(transcript(app.model.requests[1]).at(-1)).toContain('use pnpm')
  })
})

describe('an escalation', () => {
  it('widens one call, and shows its command', async () => {
    const { app, asked } = await setUp({
      calls: [escalated('make'), { command: 'make' }],
      answer: () => 'allowed-once',
    })
    await app.run('go')
    expect(app.results().map(({ text }) => text)).toEqual(['danger-full-access', 'workspace-write'])
    expect(asked).toMatchObject([{ escalation: 'danger-full-access', arguments: escalated('make') }])
  })

  it('to the level that the call already has simply runs', async () => {
    const { app, ran, outcomes } = await setUp({ calls: [escalated('make', 'workspace-write')] })
    await app.run('go')
    expect([ran, outcomes()]).toEqual([['make'], []])
  })

  it('is denied at once, with the reason, when nobody can approve', async () => {
    const { app, ran, outcomes } = await setUp({ calls: [escalated('make')] })
    await app.run('go')
    expect([ran, outcomes()]).toEqual([[], ['unavailable']])
    expect(app.results()[0].text).toContain('nobody')
  })
})

describe('allowing for the session', () => {
  it('covers that command with that access in that folder, and nothing else', async () => {
    const first = escalated('npm i', 'network')
    const same = { ...first, description: 'again', justification: 'Other words.' }
    const others = [escalated('npm i'), escalated('npm i x', 'network'), { ...first, workdir: '..' }]
    const answer = (request, number) => (number === 1 ? request.allowForSession() : 'rejected')
    const { app, ran, asked } = await setUp({ calls: [first, same, ...others], answer })
    await app.run('go')
    expect(asked.map((request) => request.arguments)).toEqual([first, ...others])
    expect(ran).toEqual(['npm i', 'npm i'])
    expect(app.events('approval/answered').slice(0, 2)).toMatchObject([
      { data: { sessionScope: 'this exact command' } },
      { data: { by: 'session-grant' } },
    ])
  })

  it('is not on offer when the arguments are unknown', async () => {
    const asks = listener('agent/turn-stopping', async ({ agent }) => {
      for (const _ of [1, 2]) await agent.ctx.get('approval').request({ agent, toolName: 'bash' })
    })
    const { app, asked } = await setUp({ calls: [], answer: (request) => request.allowForSession(), plugins: [asks] })
    await app.run('go')
    expect(asked.map(({ sessionScope }) => sessionScope)).toEqual([undefined, undefined])
  })
})
