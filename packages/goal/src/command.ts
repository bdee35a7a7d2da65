import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import type {} from '@dsh-keel/dsh-commands'
import { clip, errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import type { GoalService, GoalView } from './index.ts'

const TITLE_CHARS = 120

export const name = 'command-goal'
export const inject: string[] = ['commands']

export function apply(ctx: Context): void {
  ctx.commands.register({
    name: 'goal',
    description: 'Keep the agent working until an objective is met',
    input: { hint: '[objective | edit objective | rounds N | pause | resume | clear]' },
    async handler({ agent, rawInput }) {
      await ctx.get('keelLaunch')?.need('goals')
      const goals = ctx.get('goals')
      if (!goals) return { kind: 'error', text: 'Goals need the row @deepseek-ai/dsh-goal.' }
      try {
        run(goals, agent, rawInput.trim())
        return { kind: 'success', text: describe(goals.get(agent)) }
      } catch (error) {
        return { kind: 'error', text: errorMessage(error) }
      }
    },
  })
}

function run(goals: GoalService, agent: Agent, input: string): unknown {
  if (!input) return undefined
  const goal = goals.get(agent)
  const current = (): GoalView => {
    if (goal) return goal
    throw new HarnessError(describe(goal), 'GOAL_NOT_FOUND')
  }
  if (input === 'pause' || input === 'resume' || input === 'clear') return goals[input](agent, current())
  const [, rounds] = /^rounds\s+(\S+)$/.exec(input) ?? []
  if (rounds) return goals.edit(agent, current(), { maxGoalRounds: Number(rounds) })
  // With no goal to edit, "edit the README" is an objective.
  const [edit] = (goal && goal.phase !== 'complete' && /^edit\b/.exec(input)) || []
  if (edit) return goals.edit(agent, current(), { objective: input.slice(edit.length) })
  const { session } = agent
  // Lists would otherwise title the session by its first message, which is the preamble of a round.
  const needsTitle = !session.latest('turn/start') && !session.latest('session/title')
  const created = goals.create(agent, { objective: input })
  const title = clip(input.replace(/\s+/g, ' '), TITLE_CHARS)
  if (needsTitle) session.append('session/title', { title, messageSeqs: [], source: { kind: 'fallback' } })
  return created
}

function describe(goal: GoalView | undefined): string {
  if (!goal) return 'There is no goal. "/goal OBJECTIVE" sets one.'
  const { objective, phase, activation, roundsStarted, maxGoalRounds, blockedReason } = goal
  const state = phase === 'active' && activation === 'disarmed' ? 'stopped' : phase
  const advice = state === 'active' || state === 'complete' ? [] : ['"/goal resume" goes on with it.']
  const lines = [`Goal: ${objective}`, `It is ${state}, after ${roundsStarted} of at most ${maxGoalRounds} rounds.`]
  return [...lines, ...(blockedReason ? [blockedReason.message] : []), ...advice].join('\n')
}
