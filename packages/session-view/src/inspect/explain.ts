import type { TraceEntry } from '@dsh-keel/dsh-tools'
import type { SessionView } from '../view/session-view.ts'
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

const UNSETTLED = {
  queued: 'The call has not started.',
  running: 'The call is still running.',
  waiting: 'The call is waiting for an approval.',
  unfinished: 'The log has no result for this call.',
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

export function explainCall(call: CallEntry): CallExplanation {
  const { owner, trace, approvals, notes } = call
  const decisive = trace && decisiveEntry(trace, call.state === 'failed')
  const warnings = (trace ?? [])
    .filter(({ action }) => action === 'forgot-next')
    .map(({ plugin, stage }) => `A tools/${stage} listener of ${plugin} neither called next() nor returned a value.`)
  return { summary: summarise(call, decisive), owner, trace, decisive, approvals, notes, warnings }
}

function decisiveEntry(trace: readonly TraceEntry[], failed: boolean): TraceEntry | undefined {
  const first = (...actions: TraceEntry['action'][]): TraceEntry | undefined =>
    trace.find(({ action }) => actions.includes(action))
  const rewrite = trace.find(
    ({ stage, action }) => (stage === 'execute' || stage === 'post-execute') && action === 'answered',
  )
  return (failed ? first('denied', 'threw', 'forgot-next') : undefined) ?? rewrite ?? first('changed') ?? first('ran')
}

function summarise({ state, error }: CallEntry, decisive: TraceEntry | undefined): string {
  if (state !== 'done' && state !== 'failed') return UNSETTLED[state]
  const outcome = error ? `Failed with ${error.code}` : 'Succeeded'
  const cause = decisive && causeOf(decisive)
  const reason = error?.reason ?? (cause && decisive.detail)
  return `${outcome}${cause ? `: ${cause}` : ''}${reason ? ` (${reason})` : ''}.`
}

function causeOf({ stage, plugin, action }: TraceEntry): string | undefined {
  if (stage === 'approval') return 'the approval was not given'
  if (action === 'ran') return undefined
  const who = {
    guard: `a guard of ${plugin}`,
    body: `the tool, from ${plugin},`,
    finalize: `the finalizeContent of ${plugin}`,
  }[stage as string]
  const did = {
    denied: 'denied it',
    threw: 'threw',
    'forgot-next': 'forgot next()',
    answered: stage === 'execute' ? "answered in the tool's place" : 'changed the result',
    changed: stage === 'pre-execute' ? 'changed the decision' : 'changed the result',
  }[action as string]
  return `${who ?? `a tools/${stage} listener of ${plugin}`} ${did}`
}
