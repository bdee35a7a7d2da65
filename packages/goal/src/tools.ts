import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent } from '@dsh-keel/dsh-agent'
import { HarnessError, type JsonValue } from '@dsh-keel/dsh-common'
import { defineTool, type ToolDefinition, type ToolExecution } from '@dsh-keel/dsh-tools'
import type { GoalService, GoalView } from './index.ts'

export const name = 'tool-goal'
export const inject: string[] = ['agents', 'goals', 'tools']

export interface Config {
  /** Offer the tools in every session, so that the model can set a goal. By default they come with the first goal. */
  always: boolean
}

export const Config: Schema<Partial<Config>, Config> = Schema.object({ always: Schema.boolean().default(false) })

const OUTPUT = {
  schema: { type: 'json' },
  render: (_args: unknown, value: unknown) => [{ type: 'text' as const, text: JSON.stringify(value) }],
} as const

const ROUNDS = { type: 'number', description: 'The most rounds that it may take.' } as const

export function apply(ctx: Context, { always }: Config): void {
  const tools = goalTools(ctx.goals)
  const offered = new Map<Agent, (() => void)[]>()
  const offer = (agent: Agent): void => {
    const isWanted = always ? agent.session.header.origin !== 'subagent' : ctx.goals.get(agent)?.activation === 'armed'
    if (isWanted && !offered.has(agent))
      offered.set(
        agent,
        tools.map((tool) => agent.ctx.tools.register(tool)),
      )
  }
  ctx.agents.list().forEach(offer)
  ctx.on('agent/created', ({ agent }) => offer(agent))
  ctx.on('goal/changed', ({ agent }) => offer(agent))
  ctx.on('agent/disposed', ({ agent }) => void offered.delete(agent))
  ctx.effect(() => () => [...offered.values()].flat().forEach((remove) => remove()), 'goal tools')
}

function goalTools(goals: GoalService): ToolDefinition[] {
  const common = { output: OUTPUT, changesFiles: false }
  return [
    defineTool({
      ...common,
      name: 'get_goal',
      description: "Read this session's goal, with its id and revision.",
      parameters: {},
      execute: (_args, { agent }) => valueOf(goals.get(agent!)),
    }),
    defineTool({
      ...common,
      name: 'create_goal',
      description:
        'Set a goal for long work that the user asked for. You then get one turn after another until you mark it complete or blocked.',
      parameters: { objective: { type: 'string', required: true }, max_goal_rounds: ROUNDS },
      execute: ({ objective, max_goal_rounds: maxGoalRounds }, exec) =>
        valueOf(goals.create(askedByPerson(exec), { objective, maxGoalRounds })),
    }),
    defineTool({
      ...common,
      name: 'update_goal',
      description: 'Mark the goal complete or blocked. Edit, pause or resume it only when the user asks.',
      parameters: {
        goal_id: { type: 'string', required: true },
        revision: { type: 'number', required: true },
        action: { type: 'string', required: true, enum: ['edit', 'pause', 'resume', 'complete', 'blocked'] },
        objective: { type: 'string', description: 'For edit.' },
        max_goal_rounds: ROUNDS,
        blocked_reason: { type: 'string', description: 'For blocked: what you need from a person.' },
      },
      execute({ goal_id: id, revision, action, objective, max_goal_rounds, blocked_reason: message = '' }, exec) {
        const ref = { id, revision }
        if (action === 'complete') return valueOf(goals.complete(exec.agent!, ref))
        if (action === 'blocked') return valueOf(goals.block(exec.agent!, ref, { code: 'model-reported', message }))
        const agent = askedByPerson(exec)
        if (action !== 'edit') return valueOf(goals[action](agent, ref))
        return valueOf(
          goals.edit(agent, ref, { objective: objective || undefined, maxGoalRounds: max_goal_rounds || undefined }),
        )
      },
    }),
  ]
}

/** In a round of its own, the model must not give itself more rounds or an easier objective. */
function askedByPerson({ agent }: ToolExecution): Agent {
  const { session } = agent!
  for (let seq = session.latest('turn/start')?.seq ?? session.seq; seq < session.seq; seq++) {
    const event = session.eventAt(seq)!
    if (event.type === 'user/message' && event.data.source.kind === 'user') return agent!
  }
  throw new HarnessError('only a turn that the user started may set or change the goal', 'GOAL_NEEDS_USER')
}

function valueOf(view: GoalView | undefined): JsonValue {
  if (!view) return { goal: null }
  const { activation, createdAt: _createdAt, updatedAt: _updatedAt, ...goal } = view
  return { goal, activation }
}
