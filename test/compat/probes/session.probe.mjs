import * as sessions from '@deepseek-ai/dsh-session'
import { failure, keys, signal, startAgent, tool, user } from './support.mjs'

export const inject = ['agents', 'llm', 'tools', 'sessions', 'commands', 'sessionPersistence']

export async function probe(ctx, see) {
  ctx.tools.register(tool('echo', async () => 1))
  const { agent, turn } = await startAgent(ctx)
  const { session } = agent
  const live = new Set()
  ctx.on('session/event', (_session, { type }) => live.add(type))
  await turn(['echo', {}], 'done')
  const first = (type) => session.events.find((event) => event.type === type)

  await see('header', keys(session.header))
  await see(
    'turn and step events',
    session.events
      .map(({ type }) => type)
      .filter((type) => /^(?:turn|step|user|tool\/(?:call|result)|assistant\/message)/.test(type)),
  )
  await see('live chunks', live.has('assistant/chunk'))
  for (const type of ['turn/start', 'step/end', 'user/message', 'tool/call', 'tool/result', 'turn/end'])
    await see(type, first(type).data)
  await see('assistant/message', () => keys(first('assistant/message').data))
  await see('request header', () => keys(session.requestHeader()))
  await see('foldRequestHeader', () => [
    keys(sessions.foldRequestHeader(session.events)),
    sessions.foldRequestHeader([]),
  ])
  await see('request context', () => session.requestContext())
  await see('firstLiveSeq', session.firstLiveSeq)
  await see(
    'roles',
    session.deriveMessages().map(({ role, source }) => `${role} ${source.kind}`),
  )
  await see('deriveEventMessage', () =>
    ['user/message', 'tool/result', 'turn/end'].map(
      (type) => sessions.deriveEventMessage(first(type))?.role ?? sessions.deriveEventMessage(first(type)),
    ),
  )
  await see('deriveEventMessage method', () => session.deriveEventMessage(first('user/message')).role)
  await see('surface predicates', () =>
    ['user/message', 'turn/end'].map((type) => [
      sessions.isAppendSurfaceEvent(first(type)),
      sessions.isReplacementSurfaceEvent(first(type)),
      sessions.isSurfaceEligibleType(type),
    ]),
  )
  await see('snapshotJsonValue', () => [
    sessions.snapshotJsonValue({ a: [1] }),
    Object.isFrozen(sessions.snapshotJsonValue({})),
    sessions.snapshotJsonValue(new Date(0)),
  ])
  await see('known types', () => [
    sessions.KNOWN_SESSION_EVENT_TYPES.has('turn/end'),
    sessions.KNOWN_SESSION_EVENT_TYPES.has('probe/note'),
    typeof sessions.KNOWN_SESSION_EVENT_TYPES.add,
  ])
  await see('constants', [sessions.TOOL_NOT_STARTED, sessions.TOOL_OUTCOME_UNKNOWN])

  await see('own event', () => session.append('probe/note', { n: 1 }).data)
  await see('undefined in data', (await failure(() => session.append('probe/note', { n: undefined }))) === 'no failure')
  await see('replacement', () => {
    const { seq } = first('user/message')
    session.append('user/message', user('shorter'), {
      surfaceOp: { op: 'replace', start: seq, end: seq },
      sourceEventSeqs: [seq],
    })
    return session.deriveMessages()[0].content
  })
  await see('bare session', () => ctx.sessions.create().events.length > 0)
  await see('fork', () => ctx.sessions.fork(session).header.parentSession === session.id)
  await see('fork at a boundary', () => ctx.sessions.fork(session, first('turn/end').seq, 'chosen').id)
  await see('flush', () => ctx.sessions.flush(session))
  await see('stored', async () => (await ctx.sessionPersistence.list()).some(({ id }) => id === session.id))
  await see('located', () => ctx.sessionPersistence.locate(session.header).kind)

  let given
  let changes = 0
  ctx.on('commands/change', () => changes++)
  ctx.commands.register({
    name: 'probe',
    description: 'd',
    input: { hint: 'h' },
    handler: (call) => ((given = call), { kind: 'success', text: call.rawInput }),
  })
  await see('commands/change', changes)
  await see('command result', async () => (await ctx.commands.execute(agent, '/probe a b', [], signal)).result)
  await see('command is given', () => keys(given))
  await see('command events', () =>
    ['command/run', 'command/done'].map((type) => ({ ...first(type).data, commandId: 0 })),
  )
  await see('command list', () => ctx.commands.list(agent).find(({ name }) => name === 'probe'))
  await see('command find', () => [ctx.commands.find(agent, 'probe').name, ctx.commands.find(agent, 'absent')])
  await see('no such command', () => ctx.commands.execute(agent, '/absent', [], signal))
}
