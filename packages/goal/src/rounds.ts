// Gives an agent another turn for as long as its goal is armed.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { count, errorMessage } from '@dsh-keel/dsh-common'
import { createTextMessage, type UserMessage } from '@dsh-keel/dsh-llm'
import type { GoalView } from './index.ts'

export const name = 'goal-round-driver'
export const inject: string[] = ['agents', 'goals']

export function apply(ctx: Context): void {
  const dropped = new WeakSet<UserMessage>()
  const dropQueuedRound = ({ inbox }: Agent): void => {
    for (const round of inbox.nextTurn.filter(({ source }) => source.kind === 'goal')) {
      dropped.add(round)
      inbox.remove(round.id)
    }
  }
  const queueRound = (agent: Agent): void => {
    const goal = ctx.goals.get(agent)
    // A person's message goes first, and the goal goes on after its turn.
    if (goal?.activation !== 'armed' || agent.inbox.nextTurn.length > 0) return
    if (goal.roundsStarted < goal.maxGoalRounds) return agent.followup(roundMessage(goal))
    const message = `It was not met in ${count(goal.maxGoalRounds, 'round')}.`
    ctx.goals.block(agent, goal, { code: 'round-limit', message })
  }

  ctx.on('goal/changed', ({ agent }) => {
    dropQueuedRound(agent)
    if (agent.status === 'idle' || agent.session.openTurn === undefined) queueRound(agent)
  })

  // The next round is queued before the agent goes idle, so all rounds are one task and share one budget.
  ctx.on('session/event', (session, event) => {
    const agent = event.type === 'turn/end' && session.latest('goal/change') && ctx.agents.get(session.id)
    if (!agent) return
    if (event.data.reason.kind !== 'completed') return void ctx.goals.disarm(agent)
    // A listener cannot append to the session that it hears from.
    Promise.resolve(agent)
      .then(queueRound)
      .catch((error) => ctx.logger.warn('Could not start the next round of the goal: %s', errorMessage(error)))
  })

  // A cancel between two rounds ends no turn. It takes the next round out of the inbox, or else leaves the agent idle.
  ctx.on('agent/inbox/discarded', ({ agent, message }) => {
    if (message.source.kind === 'goal' && !dropped.has(message)) ctx.goals.disarm(agent)
  })

  // A round that a cancel, a limit or a crash left in the inbox must not run unasked.
  ctx.on('agent/status', ({ agent, status }) => {
    if (status !== 'idle') return
    dropQueuedRound(agent)
    ctx.goals.disarm(agent)
  })
  ctx.on('agent/created', ({ agent }) => dropQueuedRound(agent))
}

function roundMessage({ id, revision, objective, roundsStarted, maxGoalRounds }: GoalView): UserMessage {
  const round = roundsStarted + 1
  const text = `Round ${round} of at most ${maxGoalRounds} towards this goal (goal_id ${id}, revision ${revision}):
${objective}

Look at how things stand, then do the next part. When you have checked that all of it is met, call update_goal with the action "complete". If you cannot go on without a person, call it with "blocked" and say why. Otherwise another round follows your reply.`
  return createTextMessage(text, { kind: 'goal', goalId: id, revision, round })
}
