import type { TraceEntry } from '@dsh-keel/dsh-tools'
import { callFaultOf, describeCallFault } from '../view/ending.ts'
import { describeApproval } from '../view/format.ts'
import type { SessionView } from '../view/session-view.ts'
import { fillIn, type Translate } from '../view/text.ts'
import type { Approval, CallEntry, CallNote } from '../view/types.ts'

/** Why a call ended as it did. */
export interface CallExplanation {
  /** One sentence that gives the outcome and who caused it. */
  summary: string
  /** The plugin that registered the tool. */
  owner?: string
  /** Each listener, guard and the body, in the order they were called. Absent if the log has no trace. */
  trace?: readonly TraceEntry[]
  /** The item of `trace` that settled the outcome. */
  decisive?: TraceEntry
  approvals: readonly Approval[]
  /** What plugins logged about the call, such as a review's verdict or the rule that matched. */
  notes: readonly CallNote[]
  /** Likely mistakes in plugins. */
  warnings: string[]
}

/** The calls that a person may mean: by id (which models reuse), by the start of one, or as `turn.step`. */
export function findCalls(view: SessionView, reference: string): CallEntry[] {
  const calls = view.entries.filter((entry) => entry.kind === 'call')
  const matches = [
    calls.filter(({ callId }) => callId === reference),
    calls.filter(({ turn, step }) => `${turn}.${step}` === reference),
    calls.filter(({ callId }) => reference !== '' && callId.startsWith(reference)),
  ]
  return matches.find((list) => list.length > 0) ?? []
}

export function explainCall(call: CallEntry, t: Translate = fillIn): CallExplanation {
  const { owner, trace, approvals, notes } = call
  const decisive = trace && decisiveEntry(trace, call.state === 'failed')
  const warnings = (trace ?? [])
    .filter(({ action }) => action === 'forgot-next')
    .map(({ plugin, stage }) =>
      t('A tools/{stage} listener of {plugin} neither called next() nor returned a value.', { stage, plugin }),
    )
  return { summary: summarise(call, decisive, t), owner, trace, decisive, approvals, notes, warnings }
}

function decisiveEntry(trace: readonly TraceEntry[], failed: boolean): TraceEntry | undefined {
  const first = (...actions: TraceEntry['action'][]): TraceEntry | undefined =>
    trace.find(({ action }) => actions.includes(action))
  const rewrite = trace.find(
    ({ stage, action }) => (stage === 'execute' || stage === 'post-execute') && action === 'answered',
  )
  return (failed ? first('denied', 'threw', 'forgot-next') : undefined) ?? rewrite ?? first('changed') ?? first('ran')
}

function summarise(call: CallEntry, decisive: TraceEntry | undefined, t: Translate): string {
  const { state, error, approvals } = call
  if (state !== 'done' && state !== 'failed') {
    return {
      queued: t('The call has not started.'),
      running: t('The call is still running.'),
      waiting: t('The call is waiting for an approval.'),
      unfinished: t('The log has no result for this call.'),
    }[state]
  }
  const fault = callFaultOf(call)
  const success = fault ? describeCallFault(fault, t) : t('Succeeded')
  const outcome = error ? t('Failed with {code}', { code: error.code }) : success
  // A tool that asks for an approval itself throws when it is refused, which is no fault of the tool.
  const refusal = error && approvals.findLast((approval) => approval.outcome !== 'allowed-once')
  if (refusal)
    return t('{outcome}. {decision}.', { outcome, decision: describeApproval(refusal, t).replace(/[.。]$/, '') })
  if (error?.code === 'PLAN_REFUSED') return t('The plan was not accepted.')
  const cause = decisive && causeOf(decisive, t)
  const reason = error?.reason ?? (cause && decisive.detail)
  const fact = cause ? t('{fact}: {reason}', { fact: outcome, reason: cause }) : outcome
  return reason ? t('{fact} ({reason}).', { fact, reason }) : t('{fact}.', { fact })
}

function causeOf({ stage, plugin, action }: TraceEntry, t: Translate): string | undefined {
  if (stage === 'approval') return t('the approval was not given')
  const who =
    {
      guard: t('a guard of {plugin}', { plugin }),
      body: t('the tool, from {plugin},', { plugin }),
      finalize: t('the finalizeContent of {plugin}', { plugin }),
    }[stage as string] ?? t('a tools/{stage} listener of {plugin}', { stage, plugin })
  const changedResult = t('{who} changed the result', { who })
  return {
    denied: t('{who} denied it', { who }),
    threw: t('{who} threw', { who }),
    'forgot-next': t('{who} forgot next()', { who }),
    answered: stage === 'execute' ? t("{who} answered in the tool's place", { who }) : changedResult,
    changed: stage === 'pre-execute' ? t('{who} changed the decision', { who }) : changedResult,
  }[action as string]
}
