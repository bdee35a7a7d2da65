import { promptTokens, type RetryEntry, type StepView, type TurnView } from '@dsh-keel/dsh-session-view'
import type { CallRow, Relatives, Row } from '../../src/protocol.ts'
import { hasFailed } from '../parts/call-line.tsx'
import { isLive, type Session } from '../session.ts'

/** A step with what happened in it. */
export interface StepFacts {
  step: StepView
  /** Those that a program made follow that program's own call. */
  calls: CallRow[]
  retries: RetryEntry[]
  /** Why the turn failed in this step. */
  error?: Extract<Row, { kind: 'turn-end' }>['reason']
}

/** One line of the timeline. `time` and `durationMs` place its bar within `turn`. A step's time is the model's. */
export type Lane = { key: string; turn: TurnView; time?: number; durationMs?: number } & (
  | { kind: 'turn' }
  | ({ kind: 'step' } & StepFacts)
  | { kind: 'call'; call: CallRow }
  | { kind: 'subagent'; child: Relatives['subagents'][number] }
)

export interface LaneQuery {
  order: 'log' | 'time' | 'tokens' | 'cost'
  only: 'all' | 'step' | 'call' | 'subagent' | 'trouble'
  text: string
}

export function factsOf({ steps, rows }: Session): StepFacts[] {
  return steps.map((step) => {
    const own = rows.slice(step.firstEntry, steps[step.index + 1]?.firstEntry)
    return {
      step,
      calls: own.filter((row) => row.kind === 'call').sort((a, b) => (a.parent ?? a.index) - (b.parent ?? b.index)),
      retries: own.filter((row) => row.kind === 'retry'),
      error: own.filter((row) => row.kind === 'turn-end').find(({ reason }) => reason.kind === 'error')?.reason,
    }
  })
}

/** The time of a program's calls is a part of the program's own, so it is not counted again. */
export function totalMs(calls: readonly CallRow[], time: 'durationMs' | 'waitedMs'): number {
  return calls.reduce((sum, call) => sum + (call.parent === undefined ? (call[time] ?? 0) : 0), 0)
}

/** A turn that is running has lasted until `now`, and one whose writer died until its last entry. */
export function durationOfTurn(session: Session, { time, durationMs }: TurnView, now: number): number | undefined {
  const end = isLive(session) ? now : session.rows.findLast((row) => row.time !== undefined)?.time
  return durationMs ?? (time === undefined || end === undefined ? undefined : Math.max(0, end - time))
}

/** Each turn, its steps, under each step its calls, and under each call the subagents that it started. */
export function lanesOf(session: Session, steps: readonly StepFacts[], { subagents }: Relatives, now: number): Lane[] {
  const lanes: Lane[] = []
  const addSubagents = (turn: TurnView, call: number | undefined): void => {
    for (const child of subagents) {
      if (child.call !== call) continue
      const durationMs = Math.max(0, child.updatedAt - child.createdAt!)
      lanes.push({ kind: 'subagent', key: child.id, turn, child, time: child.createdAt, durationMs })
    }
  }
  const timeOf = ({ state, time, durationMs, waitedMs = 0 }: CallRow): number | undefined =>
    state === 'running' && time && isLive(session) && session.prompts.length === 0
      ? Math.max(0, now - time - waitedMs)
      : durationMs

  for (const logged of session.turns) {
    const turn = { ...logged, durationMs: durationOfTurn(session, logged, now) }
    lanes.push({ kind: 'turn', key: `turn-${turn.turn}`, turn, time: turn.time, durationMs: turn.durationMs })
    for (const facts of steps.slice(turn.firstStep, turn.firstStep + turn.stepCount)) {
      const { index, time, replyMs } = facts.step
      lanes.push({ kind: 'step', key: `step-${index}`, turn, time, durationMs: replyMs, ...facts })
      for (const call of facts.calls) {
        lanes.push({ kind: 'call', key: `call-${call.index}`, turn, call, time: call.time, durationMs: timeOf(call) })
        addSubagents(turn, call.index)
      }
    }
  }
  // A plugin can start a subagent outside any call.
  if (lanes.length > 0) addSubagents(lanes.at(-1)!.turn, undefined)
  return lanes
}

export function isWholeLog({ order, only, text }: LaneQuery): boolean {
  return order === 'log' && only === 'all' && !text.trim()
}

/** The lanes that the query asks for, in its order. Only steps have tokens and a cost. */
export function selectLanes(lanes: readonly Lane[], query: LaneQuery): readonly Lane[] {
  if (isWholeLog(query)) return lanes
  const { order, only } = query
  const text = query.text.trim().toLowerCase()
  const sizeOf = (lane: Lane): number | undefined => {
    if (order === 'log') return 0
    if (order === 'time') return lane.durationMs
    if (lane.kind !== 'step') return undefined
    return order === 'cost' ? (lane.step.knownCost ?? 0) : promptTokens(lane.step.usage) + lane.step.usage.outputTokens
  }
  return lanes
    .filter((lane) => lane.kind !== 'turn' && sizeOf(lane) !== undefined)
    .filter((lane) => only === 'all' || lane.kind === only || (only === 'trouble' && isTrouble(lane)))
    .filter((lane) => wordsOf(lane).toLowerCase().includes(text))
    .sort((a, b) => sizeOf(b)! - sizeOf(a)!)
}

function isTrouble(lane: Lane): boolean {
  if (lane.kind === 'step') return lane.error !== undefined || lane.retries.length > 0
  return lane.kind === 'call' && hasFailed(lane.call)
}

function wordsOf(lane: Lane): string {
  if (lane.kind === 'call')
    return `${lane.call.turn}.${lane.call.step} ${lane.call.name} ${lane.call.title} ${lane.call.errorCode ?? ''}`
  if (lane.kind === 'step') return `${lane.step.turn}.${lane.step.step} ${lane.step.model ?? ''}`
  return lane.kind === 'subagent' ? lane.child.title : ''
}
