import { sameJson } from '@dsh-keel/dsh-common'
import { escalationOf, wasAutomatic, wasCutShort, type RecordedCall, type RecordedTurn } from './recording.ts'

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
        if (recorded === today || (today === 'denied' && wasDeniedAlike(call, again))) return []
        const decider = again.trace?.findLast(
          ({ stage, action }) => stage !== 'approval' && action !== 'passed' && stage !== 'execute',
        )
        const escalation = escalationOf(again)
        const why = escalation
          ? {
              by: wasAutomatic(escalation) ? escalation.by : undefined,
              reason: 'it wants more than the sandbox allows',
            }
          : today !== 'allowed' && { by: decider?.plugin, reason: decider?.detail }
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

/** In an imported log a denial has no code, and only its text tells it from a tool that failed. */
function wasDeniedAlike(call: RecordedCall, again: RecordedCall): boolean {
  return !call.trace && sameJson(call.result?.message.content, again.result?.message.content)
}

function decisionOn(call: RecordedCall): Decision {
  const admission = admissionOf(call)
  const escalation = escalationOf(call)
  if (!escalation) return admission
  if (!wasAutomatic(escalation)) return 'asked'
  return escalation.outcome === 'allowed-once' ? admission : 'denied'
}

/** What was decided before the tool's body could start. */
function admissionOf({ trace, result, approvals }: RecordedCall): Decision {
  // An imported log has no trace.
  if (!trace) {
    if (approvals.some(({ isEscalation }) => !isEscalation)) return 'asked'
    return DENIAL_CODES.includes(result?.error?.code ?? '') ? 'denied' : 'allowed'
  }
  const refused = trace.some(
    ({ stage, action }) =>
      (stage === 'pre-execute' || stage === 'guard') && ['denied', 'threw', 'forgot-next'].includes(action),
  )
  const dispatched = trace.some(({ stage }) => stage === 'execute' || stage === 'body')
  if (refused && !dispatched) return 'denied'
  return trace.some(({ stage }) => stage === 'approval') ? 'asked' : 'allowed'
}
