import { runTask } from '@dsh-keel/dsh-agent'
import * as toolRules from '@dsh-keel/dsh-approval/rules'
import * as autoReview from '@dsh-keel/dsh-auto-review'
import { callTool, failWith, reply, say, toolCall } from '@dsh-keel/dsh-testkit'
import { describe, expect, it } from 'vitest'
import { deferred, tool, transcript } from '../../../test/app.ts'
import { escalated, listener, subagentOf } from '../../approval/test/support.ts'
import { ALLOW, bash, briefOf, DENY, setUp } from './support.ts'

const DENIED = 'AUTO_REVIEW_DENIED'
const LOW = '{"risk":"low","decision":"allow"}'
const text = (value) => ({ type: 'text', text: value })
const denyRm = ({ command }) => (command.startsWith('rm') ? DENY : ALLOW)

describe('under auto', () => {
  it('runs what is allowed, and logs what is denied without telling the model why', async () => {
    const { app, ran } = await setUp({ steps: [bash('ls'), bash('rm x')], review: denyRm })
    expect((await app.run('look')).reason).toEqual({ kind: 'completed' })
    expect(ran).toEqual(['ls'])
    const error = { name: 'AutoReviewDeniedError', code: DENIED, reason: 'Nobody asked for that.' }
    expect(app.events('tool/result')[1].data.error).toEqual(error)
    expect(transcript(app.model.requests.at(-1)).join()).not.toContain('Nobody asked')
    expect(app.events('auto-review/verdict')[0]).toMatchObject({
      ignorable: true,
      data: { decision: 'allow', reply: { content: [text(LOW)], finish: { kind: 'stop' } }, usage: { inputTokens: 1 } },
    })
  })

  it.each([
    [{}, 'scripted'],
    [{ model: 'small' }, 'small'],
  ])('asks at temperature 0, with no tools or purpose, given %j', async (config, model) => {
    const { app, reviews } = await setUp({ steps: [bash('ls')], config })
    await app.run('look')
    const { system: _system, messages, signal: _signal, ...rest } = reviews[0]
    expect([rest, messages.length]).toEqual([
      { provider: 'scripted', model, temperature: 0, sessionId: app.agent.id },
      1,
    ])
  })

  it.each([
    ['reasoning first', reply([{ type: 'reasoning', text: 'Hm.' }, text(`\n${LOW}\n`)])],
    ['an authorised medium risk', say('{"decision":"allow","risk":"medium"}')],
  ])('accepts %s', async (_name, answer) => {
    const { app, ran } = await setUp({ steps: [bash('ls')], review: () => answer })
    await app.run('look')
    expect(ran).toEqual(['ls'])
  })

  it.each([
    ...[
      'allow',
      '',
      'null',
      `[${LOW}]`,
      `\`\`\`json\n${LOW}\n\`\`\``,
      `${LOW} ok`,
      '{"decision":"allow"}',
      '{"risk":"high","decision":"allow"}',
      '{"risk":"low","decision":"deny"}',
      '{"risk":["low"],"decision":"allow"}',
      '{"risk":"low","decision":"allow","reason":"fine"}',
      '{"risk":"low","decision":"allow","__proto__":"x"}',
      '{"risk":"low","decision":"deny","decisio\\u006e":"allow"}',
    ].map((each) => [each, say(each)]),
    ['two text blocks', reply([text(LOW), text(LOW)])],
    ['a tool call', reply([toolCall('bash'), text(LOW)], { finish: { kind: 'stop' } })],
    ['a cut reply', say(LOW, { finish: { kind: 'max-tokens' } })],
    ['a failure', failWith('RATE_LIMIT')],
  ])('denies on %j, without a retry', async (_name, answer) => {
    const { app, ran, reviews, codes } = await setUp({ steps: [bash('ls')], review: () => answer })
    await app.run('look')
    expect([ran, reviews.length, codes()]).toEqual([[], 1, [DENIED]])
  })

  it('denies when the reviewer never answers', async () => {
    const { app, codes } = await setUp({
      steps: [bash('ls')],
      review: () => deferred().promise,
      config: { timeoutMs: 5 },
    })
    await app.run('look')
    expect([codes(), app.events('auto-review/verdict')[0].data.reason]).toEqual([
      [DENIED],
      expect.stringContaining('TIMEOUT'),
    ])
  })

  it('gives no verdict on a call that is cancelled', async () => {
    const review = () => new Promise(() => app.agent.cancel({ kind: 'user' }))
    const { app, codes } = await setUp({ steps: [bash('ls')], review })
    await app.run('look')
    expect([codes(), app.events('auto-review/verdict')]).toEqual([['ABORTED_BEFORE_DISPATCH'], []])
  })

  it('denies unasked an unknown tool, an oversized call and a call that is not in the log', async () => {
    const steps = [callTool('nope'), bash('x'.repeat(2000))]
    const { app, reviews, codes } = await setUp({ steps, config: { maxActionChars: 1000 } })
    await app.run('look')
    expect([codes(), (await app.call('bash')).error.info.code, reviews]).toEqual([[DENIED, DENIED], DENIED, []])
  })

  it.each([
    ['under its own id', 'inner', 2],
    ["under the outer call's id", undefined, 1],
  ])('lets no call that a tool makes %s escape', async (_name, id, reviewCount) => {
    const outer = tool('outer', async (_args, { agent, signal, token, callId, rootCallId }) => {
      const call = { callId: id ?? callId, name: 'bash', arguments: { command: 'rm x' } }
      return (await app.ctx.tools.execute({ ...call, agent, signal, parent: token, rootCallId })).error.info.code
    })
    const steps = [callTool('outer', { command: 'go' })]
    const { app, reviews } = await setUp({ steps, review: denyRm, plugins: [outer] })
    await app.run('look')
    expect([app.results()[0].text, reviews.length]).toEqual([DENIED, reviewCount])
  })

  it.each([
    ['skips it', () => ({ kind: 'allow' }), 0],
    ['overrules it', (_exec, next) => next().then(() => ({ kind: 'allow' })), 1],
    ['tries again', (_exec, next) => next().then(next), 1],
  ])('a denial stands when a listener %s', async (_name, callback, reviewCount) => {
    const { app, ran, reviews, codes } = await setUp({ steps: [bash('rm x')], review: denyRm })
    await app.use(listener('tools/pre-execute', callback, { prepend: true }))
    await app.run('look')
    expect([ran, codes(), reviews.length]).toEqual([[], [DENIED], reviewCount])
  })

  it('reviews arguments that were mended or prepared as they will run, and denies any others unasked', async () => {
    const read = tool('read', (args) => JSON.stringify(args), {
      parameters: { path: { type: 'string' }, limit: { type: 'number' } },
      prepareArguments: (args) => ({ ...args, path: args.path.trim() }),
    })
    const sent = [{ path: 'a', limit: '2' }, { path: 'b', limit: null }, { path: 'c ' }, { path: 'swap' }]
    const { app, reviews, codes } = await setUp({ steps: sent.map((args) => callTool('read', args)), plugins: [read] })
    const swap = (exec, next) => (exec.arguments.path === 'swap' && (exec.arguments = { path: 'd' }), next())
    await app.use(listener('tools/pre-execute', swap, { prepend: true }))
    await app.run('look')
    expect(codes()).toEqual([undefined, undefined, undefined, DENIED])
    expect(reviews.map((each) => briefOf(each).PENDING_ACTION.arguments)).toEqual([
      { path: 'a', limit: 2 },
      { path: 'b' },
      { path: 'c' },
    ])
  })

  it('an allow still passes through later listeners', async () => {
    const plugins = [listener('tools/pre-execute', () => ({ kind: 'deny', reason: 'no' }))]
    const { app, codes } = await setUp({ steps: [bash('ls')], plugins })
    await app.run('look')
    expect(codes()).toEqual(['TOOL_DENIED'])
  })

  it('runs nothing while the reviewer is unloaded, and reviews again after a reload', async () => {
    const { app, ran, reviews } = await setUp({ steps: [bash('one'), say('ok'), bash('two')] })
    await Promise.all([...app.ctx.registry.get(autoReview).fibers].map((fiber) => fiber.dispose()))
    await app.run('look')
    await app.use(autoReview)
    await app.run('look')
    expect([ran, reviews.length]).toEqual([['two'], 1])
  })
})

describe('repeated denials', () => {
  it.each([
    ['in a row', ['rm 1', 'rm 2', 'ls', 'rm 3', 'rm 4', 'rm 5'], {}],
    ['in this turn', ['rm 1', 'ls', 'rm 2'], { maxDenialsPerTurn: 2 }],
  ])('%s end the turn, and the next one starts afresh', async (words, commands, config) => {
    const { app, codes } = await setUp({ steps: [...commands, 'rm later'].map(bash), review: denyRm, config })
    const { reason } = await app.run('look')
    expect(reason).toEqual({ kind: 'limit', limit: 'denials', message: expect.stringContaining(words) })
    expect(codes()).toEqual(commands.map((command) => (command === 'ls' ? undefined : DENIED)))
    expect((await app.run('go on')).reason).toEqual({ kind: 'completed' })
  })
})

describe('under workspace-write', () => {
  const preset = 'workspace-write'

  it('stays out of the way until the preset changes, and then covers running subagents', async () => {
    const { app, ran, reviews } = await setUp({
      preset,
      steps: [bash('rm 1'), say('ok'), bash('rm 2')],
      review: denyRm,
    })
    const child = await subagentOf(app, app.agent)
    await app.run('look')
    expect(app.events('tool/trace')[0].data.entries.map(({ stage }) => stage)).toEqual(['body'])
    app.ctx.permissionPresets.set(app.agent.session, 'auto')
    await runTask(child, 'look')
    expect([ran, reviews.map(({ sessionId }) => sessionId)]).toEqual([['rm 1'], [child.id]])
  })

  it('answers escalations if told to, and its denial does not go on to a person', async () => {
    const steps = [bash('ls'), callTool('bash', escalated('make')), callTool('bash', escalated('rm x'))]
    const plugins = [listener('approval/request', () => 'allowed-once')]
    const { app, ran, reviews, codes } = await setUp({
      preset,
      steps,
      review: denyRm,
      config: { escalations: true },
      plugins,
    })
    await app.run('build')
    expect([ran, codes()]).toEqual([
      ['ls', 'make'],
      [undefined, undefined, DENIED],
    ])
    expect(reviews.map((each) => briefOf(each).PENDING_ACTION.escalation)).toEqual(Array(2).fill('danger-full-access'))
    expect(app.events('approval/decided').map(({ data }) => data.outcome)).toEqual(['allowed-once', 'rejected'])
  })

  it('judges a host that no rule grants, by its name, and leaves a missing limit to a person', async () => {
    const needs = tool('needs', async (args, { agent, name, callId }) => {
      const subject = { workspaceRoot: app.cwd, sessionId: agent.id }
      const call = { toolName: name, callId, arguments: args }
      return String((await app.ctx.keelGrants.ask({ subject, grants: [args], call })).allowed)
    })
    const rules = [{ action: 'allow', tool: 'needs', args: { value: 'ruled.test' }, escalate: 'network' }]
    const grants = [
      ...['ruled.test', 'good.test', 'bad.test'].map((value) => ({ kind: 'host', value })),
      { kind: 'limit', value: 'network' },
    ]
    const { app, reviews } = await setUp({
      preset,
      steps: grants.map((grant) => callTool('needs', grant)),
      review: ({ value }) => (value === 'bad.test' ? DENY : ALLOW),
      config: { escalations: true },
      plugins: [needs, [toolRules, { rules }]],
    })
    await app.run('build')
    expect(app.results().map((result) => result.text)).toEqual(['true', 'true', 'false', 'false'])
    expect(reviews.map((each) => briefOf(each).PENDING_ACTION.escalation)).toEqual(['host good.test', 'host bad.test'])
  })

  it("leaves a rule's question to a person", async () => {
    const plugins = [[toolRules, { rules: [{ action: 'ask', tool: 'bash' }] }]]
    const steps = [callTool('bash', escalated('make'))]
    const { app, ran, reviews } = await setUp({ preset, steps, config: { escalations: true }, plugins })
    await app.run('build')
    expect([ran, reviews]).toEqual([[], []])
  })
})
