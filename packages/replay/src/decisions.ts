import { wasCutShort, type RecordedCall, type RecordedTurn } from './recording.ts'

export type Decision = 'allowed' | 'asked' | 'denied'

/** A recorded call that today's rules and guards decide differently. */
export interface ChangedDecision {
  turn: number
  step: number
  callId: string
  tool: string
  arguments: string
  recorded: Decision
  today: Decision
  /** The plugin that denies or asks today, and its reason. */
  by?: string
  reason?: string
}

const DENIAL_CODES = ['TOOL_DENIED', 'AUTO_REVIEW_DENIED']

export function changedDecisions(record: readonly RecordedTurn[], replay: readonly RecordedTurn[]): ChangedDecision[] {
  return record.flatMap(({ steps }, turn) =>
    steps.flatMap(({ calls }, step) =>
      calls.flatMap((call) => {
        const again = replay[turn]?.steps[step]?.calls.find(({ id }) => id === call.id)
        if (!again || wasCutShort(call) || wasCutShort(again)) return []
        const [recorded, today] = [decisionOn(call), decisionOn(again)]
        if (recorded === today) return []
        const decider = again.trace?.findLast(
          ({ stage, action }) => stage !== 'approval' && action !== 'passed' && stage !== 'execute',
        )
        const why = today !== 'allowed' && { by: decider?.plugin, reason: decider?.detail }
        return {
          turn: turn + 1,
          step: step + 1,
          callId: call.id,
          tool: call.name,
          arguments: call.arguments,
          recorded,
          today,
          ...why,
        }
      }),
    ),
  )
}

function decisionOn({ trace, result, approvals }: RecordedCall): Decision {
  // An imported log has no trace.
  if (!trace)
    return approvals.length > 0 ? 'asked' : DENIAL_CODES.includes(result?.error?.code ?? '') ? 'denied' : 'allowed'
  const refused = trace.some(
    ({ stage, action }) =>
      (stage === 'pre-execute' || stage === 'guard') && ['denied', 'threw', 'forgot-next'].includes(action),
  )
  const dispatched = trace.some(({ stage }) => stage === 'execute' || stage === 'body')
  if (refused && !dispatched) return 'denied'
  return trace.some(({ stage }) => stage === 'approval') ? 'asked' : 'allowed'
}
