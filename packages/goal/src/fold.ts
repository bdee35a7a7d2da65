// A goal is what the log says: its last change, and the rounds that were started since.
import type {} from '@dsh-keel/dsh-llm'
import type { SessionEvent } from '@dsh-keel/dsh-session'

export const GOAL_CHANGE_VERSION = 1

export interface GoalRef {
  id: string
  /** It goes up with each change, so that nobody changes a goal that they have not seen. */
  revision: number
}

export interface Goal extends GoalRef {
  objective: string
  phase: 'active' | 'paused' | 'blocked' | 'complete'
  maxGoalRounds: number
  blockedReason?: { code: string; message: string }
}

export type GoalOperation = 'create' | 'edit' | 'pause' | 'resume' | 'complete' | 'block'

export interface GoalState {
  goal: Goal
  roundsStarted: number
  createdAt: number
  updatedAt: number
}

export type GoalChange = { kind: 'goal/change'; version: 1 } & (
  | ({ operation: GoalOperation } & GoalState)
  | { operation: 'clear'; cleared: GoalRef; clearedAt: number }
)

declare module '@dsh-keel/dsh-session' {
  interface SessionEventMap {
    'goal/change': GoalChange
  }
}

declare module '@dsh-keel/dsh-llm' {
  interface MessageSourceMap {
    /** The message that starts a round. */
    goal: { kind: 'goal'; goalId: string; revision: number; round: number }
  }
}

export function applyGoalProjection(state: GoalState | null, event: SessionEvent): GoalState | null {
  if (event.type === 'goal/change') {
    if (event.data.operation === 'clear') return null
    const { goal, roundsStarted, createdAt, updatedAt } = event.data
    return { goal, roundsStarted, createdAt, updatedAt }
  }
  const source = event.type === 'user/message' ? event.data.source : undefined
  return state && source?.kind === 'goal' && source.goalId === state.goal.id
    ? { ...state, roundsStarted: source.round }
    : state
}

export function foldGoal(events: readonly SessionEvent[]): Partial<GoalState> & { roundsStarted: number } {
  return events.reduce(applyGoalProjection, null) ?? { roundsStarted: 0 }
}
