import type { StepView, TurnView } from '@dsh-keel/dsh-session-view'
import type { CallRow, SessionItem } from '../../src/protocol.ts'
import type { Session } from '../session.ts'

/** One line of the timeline. `time` and `durationMs` place its bar within `turn`. */
export type Lane = { key: string; turn: TurnView; time?: number; durationMs?: number } & (
  | { kind: 'turn' }
  | { kind: 'step'; step: StepView }
  | { kind: 'call'; call: CallRow }
  | { kind: 'subagent'; child: SessionItem }
)

/** Each turn, its steps, and under each step its calls and the subagents that began during it. */
export function lanesOf({ turns, steps, rows }: Session, subagents: readonly SessionItem[]): Lane[] {
  const lanes: Lane[] = []
  const unplaced = [...subagents]
  for (const logged of turns) {
    const own = steps.slice(logged.firstStep, logged.firstStep + logged.stepCount)
    const turn = { ...logged, durationMs: logged.durationMs ?? elapsedSoFar(logged, own.at(-1)) }
    lanes.push({ kind: 'turn', key: `turn-${turn.turn}`, turn, time: turn.time, durationMs: turn.durationMs })

    for (const step of own) {
      const next = steps[step.index + 1]
      lanes.push({ kind: 'step', key: `step-${step.index}`, turn, step, time: step.time, durationMs: step.durationMs })
      for (const call of rows.slice(step.firstEntry, next?.firstEntry)) {
        if (call.kind !== 'call') continue
        lanes.push({
          kind: 'call',
          key: `call-${call.index}`,
          turn,
          call,
          time: call.time,
          durationMs: call.durationMs,
        })
      }
      while (unplaced[0] && unplaced[0].createdAt! < (next?.time ?? Infinity)) {
        const child = unplaced.shift()!
        const durationMs = Math.max(0, child.updatedAt - child.createdAt!)
        lanes.push({ kind: 'subagent', key: child.id, turn, child, time: child.createdAt, durationMs })
      }
    }
  }
  return lanes
}

function elapsedSoFar({ time }: TurnView, last: StepView | undefined): number | undefined {
  if (time === undefined || last?.time === undefined) return undefined
  return last.time + (last.durationMs ?? last.replyMs ?? 0) - time
}
