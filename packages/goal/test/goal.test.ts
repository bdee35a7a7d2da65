import Budget from '@dsh-keel/dsh-budget'
import Commands from '@dsh-keel/dsh-commands'
import { createTextMessage } from '@dsh-keel/dsh-llm'
import { callTool, say } from '@dsh-keel/dsh-testkit'
import { expect, it } from 'vitest'
import { aborted, deferred, start } from '../../../test/app.ts'
import * as command from '../src/command.ts'
import Goals from '../src/index.ts'
import * as rounds from '../src/rounds.ts'
import * as tools from '../src/tools.ts'

async function withGoals(model, { always, plugins = [] } = {}) {
  const app = await start({ model, plugins: [Commands, Goals, rounds, [tools, { always }], command, ...plugins] })
  const slash = async (line) => {
    const { result } = await app.ctx.commands.execute(app.agent, line, [], new AbortController().signal)
    return result.text
  }
  const goal = () => app.ctx.goals.get(app.agent)
  const update = (args) => () => callTool('update_goal', { goal_id: goal().id, revision: goal().revision, ...args })
  return { app, slash, goal, update }
}

const inOrder = (steps) => (request) => steps.shift()(request)

it('works in rounds until the model completes the goal, and offers no tool before there is one', async () => {
  const steps = []
  const { app, slash, goal, update } = await withGoals(inOrder(steps))
  expect(app.ctx.tools.schemas(app.agent)).toEqual([])
  steps.push(
    () => say('a part'),
    update({ action: 'edit', objective: 'less' }),
    update({ action: 'complete' }),
    () => say('done'),
  )
  await slash('/goal edit the README')
  await app.agent.whenIdle()
  expect(app.results().map(({ code }) => code)).toEqual(['GOAL_NEEDS_USER', undefined])
  expect(goal()).toMatchObject({ objective: 'edit the README', phase: 'complete', roundsStarted: 2 })
})

it('blocks a goal that the model set when its rounds are used up, and goes on once it has more', async () => {
  const steps = [callTool('create_goal', { objective: 'tidy up', max_goal_rounds: 2 })]
  const { app, slash, goal } = await withGoals(() => steps.shift() ?? say('more to do'), { always: true })
  await app.run('keep going until it is tidy')
  expect(goal()).toMatchObject({ phase: 'blocked', roundsStarted: 2, blockedReason: { code: 'round-limit' } })
  expect(await slash('/goal resume')).toContain('used all its rounds')
  expect(await slash('/goal rounds many')).toContain('whole number')
  expect(await slash('/goal another')).toContain('There is a goal already')
  await slash('/goal rounds 3')
  await slash('/goal resume')
  await app.agent.whenIdle()
  expect(app.events('turn/end')).toHaveLength(4)
  expect(() => app.ctx.goals.clear(app.agent, { id: goal().id, revision: 1 })).toThrow('has changed')
  expect(await slash('/goal clear')).toContain('There is no goal')
})

it('counts every round against one budget', async () => {
  const { app, slash, goal } = await withGoals(() => say('more'), { plugins: [[Budget, { maxSteps: 3 }]] })
  await slash('/goal never ends')
  await app.agent.whenIdle()
  expect([app.model.requests.length, goal().activation, app.agent.inbox.nextTurn]).toEqual([3, 'disarmed', []])
})

it('stays stopped after a cancel, and in a session that is opened again', async () => {
  const began = deferred()
  const steps = [({ signal }) => (began.resolve(), aborted(signal).then(() => say('late'))), () => say('hello')]
  const { app, slash, goal } = await withGoals(inOrder(steps))
  await slash('/goal long work')
  await began.promise
  const { agent: copy } = await app.ctx.agents.create({ seed: app.agent.session.events })
  app.agent.cancel({ kind: 'user' })
  app.agent.followup(createTextMessage('something else'))
  await app.agent.whenIdle()
  expect([app.model.requests.length, goal().phase]).toEqual([2, 'active'])
  expect(await slash('/goal')).toContain('It is stopped')
  expect([copy.status, app.ctx.goals.get(copy).activation]).toEqual(['idle', 'disarmed'])
})
