import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent } from '@dsh-keel/dsh-agent'
import { Dispatcher, HarnessError, randomUUID } from '@dsh-keel/dsh-common'
import type { Session } from '@dsh-keel/dsh-session'
import type {} from '@dsh-keel/dsh-session-services/projections'
import { applyGoalProjection, type Goal, type GoalOperation, type GoalRef, type GoalState } from './fold.ts'

export * from './fold.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    goals: GoalService
  }
  interface Events {
    'goal/changed'(payload: {
      agent: Agent
      change: { operation: GoalOperation | 'clear'; ref: GoalRef; goal?: GoalView }
    }): void
  }
}

export interface GoalView extends Goal, Omit<GoalState, 'goal'> {
  /** Only an armed goal starts rounds. This is not logged, so opening an old session never sets the agent to work. */
  activation: 'armed' | 'disarmed'
}

export interface GoalFields {
  objective: string
  maxGoalRounds?: number
}

export interface Config {
  defaultMaxGoalRounds: number
}

export class GoalError extends HarnessError {
  override name = 'GoalError'
}

export const GoalId = (id: string): string => id

/** The phases from which each change may be made. */
const ALLOWED_FROM: Record<Exclude<GoalOperation, 'create'>, readonly Goal['phase'][]> = {
  edit: ['active', 'paused', 'blocked', 'complete'],
  pause: ['active'],
  resume: ['active', 'paused', 'blocked'],
  complete: ['active', 'paused', 'blocked'],
  block: ['active'],
}

/** `ctx.goals`: one objective for each session, which the agent works towards in rounds until it is met. */
export class GoalService extends Service {
  static Config: Schema<Partial<Config>, Config> = Schema.object({
    /** How many rounds the agent may work on a goal that sets no limit of its own. */
    defaultMaxGoalRounds: Schema.natural().min(1).default(256),
  })

  private readonly folds = new WeakMap<Session, { state: GoalState | null; nextSeq: number }>()
  private readonly armed = new WeakSet<Agent>()
  private readonly events: Dispatcher
  private readonly config: Config

  constructor(ctx: Context, config: Config) {
    super(ctx, 'goals')
    this.config = config
    this.events = new Dispatcher(ctx)
    ctx.inject(['sessionProjections'], ({ sessionProjections }) => {
      const projection = { init: () => null, apply: applyGoalProjection, view: (state: unknown) => state }
      sessionProjections.register<GoalState | null>({ key: 'goal', stateVersion: 1, ...projection })
    })
  }

  get(agent: Agent): GoalView | undefined {
    const state = this.stateOf(agent.session)
    if (!state) return undefined
    const { goal, ...counts } = state
    return { ...goal, ...counts, activation: this.armed.has(agent) ? 'armed' : 'disarmed' }
  }

  create(agent: Agent, { objective, maxGoalRounds = this.config.defaultMaxGoalRounds }: GoalFields): GoalView {
    const fields = checked({ objective, maxGoalRounds })
    const current = this.get(agent)
    if (current && current.phase !== 'complete')
      throw new GoalError(
        `There is a goal already, and it is ${current.phase}. Edit or clear it.`,
        'GOAL_ALREADY_EXISTS',
      )
    const goal: Goal = { id: `goal-${randomUUID()}`, revision: 1, phase: 'active', ...fields }
    return this.commit(agent, 'create', { goal, roundsStarted: 0, createdAt: Date.now() })
  }

  edit(agent: Agent, ref: GoalRef, changes: Partial<GoalFields>): GoalView {
    if (changes.objective === undefined && changes.maxGoalRounds === undefined)
      throw new GoalError('An edit needs a new objective or a new number of rounds.', 'GOAL_INVALID_EDIT')
    const { goal } = this.require(agent, ref)
    const { objective = goal.objective, maxGoalRounds = goal.maxGoalRounds } = changes
    return this.change(agent, ref, 'edit', checked({ objective, maxGoalRounds }))
  }

  pause(agent: Agent, ref: GoalRef): GoalView {
    return this.change(agent, ref, 'pause', { phase: 'paused' })
  }

  resume(agent: Agent, ref: GoalRef): GoalView {
    const { goal, roundsStarted } = this.require(agent, ref)
    if (goal.phase !== 'complete' && roundsStarted >= goal.maxGoalRounds) {
      const message = `The goal has used all its rounds (${goal.maxGoalRounds}). Allow more before resuming it.`
      throw new GoalError(message, 'GOAL_INVALID_TRANSITION')
    }
    return this.change(agent, ref, 'resume', { phase: 'active', blockedReason: undefined })
  }

  complete(agent: Agent, ref: GoalRef): GoalView {
    return this.change(agent, ref, 'complete', { phase: 'complete', blockedReason: undefined })
  }

  block(agent: Agent, ref: GoalRef, { code, message }: { code: string; message: string }): GoalView {
    if (![code, message].every((part) => typeof part === 'string' && part.trim()))
      throw new GoalError('Blocking a goal needs a reason, with a code and a message.', 'GOAL_INVALID_BLOCK_REASON')
    return this.change(agent, ref, 'block', { phase: 'blocked', blockedReason: { code, message } })
  }

  clear(agent: Agent, ref: GoalRef): GoalRef {
    const cleared = { id: ref.id, revision: this.require(agent, ref).goal.revision + 1 }
    const change = { kind: 'goal/change', version: 1, operation: 'clear', cleared, clearedAt: Date.now() } as const
    agent.session.append('goal/change', change)
    this.armed.delete(agent)
    this.events.emit(agent, 'goal/changed', { agent, change: { operation: 'clear', ref: cleared } })
    return cleared
  }

  /** Starts no more rounds until the goal is resumed, and leaves it otherwise as it is. */
  disarm(agent: Agent): GoalView | undefined {
    this.armed.delete(agent)
    return this.get(agent)
  }

  private change(agent: Agent, ref: GoalRef, operation: keyof typeof ALLOWED_FROM, changes: Partial<Goal>): GoalView {
    const { goal, ...state } = this.require(agent, ref)
    if (!ALLOWED_FROM[operation].includes(goal.phase))
      throw new GoalError(`Cannot ${operation} a goal that is ${goal.phase}.`, 'GOAL_INVALID_TRANSITION')
    return this.commit(agent, operation, { ...state, goal: { ...goal, ...changes, revision: goal.revision + 1 } })
  }

  private commit(agent: Agent, operation: GoalOperation, state: Omit<GoalState, 'updatedAt'>): GoalView {
    agent.session.append('goal/change', { kind: 'goal/change', version: 1, operation, ...state, updatedAt: Date.now() })
    if (operation === 'create' || operation === 'resume') this.armed.add(agent)
    else if (operation !== 'edit') this.armed.delete(agent)
    const goal = this.get(agent)!
    const ref = { id: goal.id, revision: goal.revision }
    this.events.emit(agent, 'goal/changed', { agent, change: { operation, ref, goal } })
    return goal
  }

  private require({ session }: Agent, { id, revision }: GoalRef): GoalState {
    const state = this.stateOf(session)
    if (!state) throw new GoalError('This session has no goal.', 'GOAL_NOT_FOUND')
    if (state.goal.id === id && state.goal.revision === revision) return state
    const message = `The goal has changed. It is now ${state.goal.id}, revision ${state.goal.revision}.`
    throw new GoalError(message, 'GOAL_STALE_REVISION')
  }

  private stateOf(session: Session): GoalState | null {
    const lastChange = session.latest('goal/change')
    if (!lastChange) return null
    const fold = this.folds.get(session) ?? { state: null, nextSeq: lastChange.seq }
    this.folds.set(session, fold)
    while (fold.nextSeq < session.seq) fold.state = applyGoalProjection(fold.state, session.eventAt(fold.nextSeq++)!)
    return fold.state
  }
}

function checked({ objective, maxGoalRounds }: Required<GoalFields>): Required<GoalFields> {
  if (typeof objective !== 'string' || !objective.trim())
    throw new GoalError('A goal needs an objective.', 'GOAL_INVALID_OBJECTIVE')
  if (!Number.isSafeInteger(maxGoalRounds) || maxGoalRounds < 1)
    throw new GoalError('The number of rounds must be a whole number from 1 up.', 'GOAL_INVALID_MAX_ROUNDS')
  return { objective: objective.trim(), maxGoalRounds }
}

export default GoalService
