import { align } from '@dsh-keel/dsh-command-line'
import { clip } from '@dsh-keel/dsh-common'
import type { CallExplanation } from '@dsh-keel/dsh-session-view/inspect'
import { displayText, formatDuration, type Approval, type CallEntry, type CallNote } from '@dsh-keel/dsh-session-view'
import type { TraceEntry } from '@dsh-keel/dsh-tools'

const MAX_TEXT_CHARS = 300

function oneLine(text: string, max = MAX_TEXT_CHARS): string {
  return clip(text, max).replace(/\s+/g, ' ').trim()
}

function duration(ms: number | undefined): string {
  return typeof ms === 'number' ? formatDuration(ms) : ''
}

/** A table of each listener, guard and the body, in the order they were called. */
export function traceLines(trace: readonly TraceEntry[]): string[] {
  const cells = trace.map(({ stage, plugin, action, ms, detail = '' }) =>
    [stage, plugin, action, duration(ms), detail].map((cell) => oneLine(String(cell))),
  )
  return align([['STAGE', 'PLUGIN', 'ACTION', 'TIME', 'DETAIL'], ...cells], '  ')
}

export function callListLines(calls: readonly CallEntry[]): string[] {
  const cells = calls.map(({ turn, step, callId, name, error, state, arguments: args }) => [
    `${turn}.${step}`,
    callId,
    name,
    error?.code ?? state,
    oneLine(args, 60),
  ])
  return align([['STEP', 'CALL', 'TOOL', 'OUTCOME', 'ARGUMENTS'], ...cells])
}

export function explanationLines(call: CallEntry, explanation: CallExplanation): string[] {
  const { summary, owner, trace, approvals, notes, warnings } = explanation
  const facts = [
    ['Tool', owner ? `${call.name}, registered by ${owner}` : call.name],
    ['Arguments', oneLine(call.arguments)],
    ['Result', oneLine(displayText(call.result?.content ?? []))],
    ['Took', duration(call.durationMs)],
    ...notes.map(describeNote),
    ...approvals.map((approval) => ['Approval', describeApproval(approval)]),
    ...warnings.map((warning) => ['Warning', `${warning} End it with \`return next()\`.`]),
  ]
  return [
    `Call ${call.callId}, turn ${call.turn}, step ${call.step}. ${summary}`,
    ...align(
      facts.filter(([, text]) => text),
      '  ',
    ),
    '',
    ...(trace ? traceLines(trace) : ['  The log holds no trace of listeners and guards for this call.']),
  ]
}

function describeNote({ type, data: { callId: _callId, toolName: _toolName, ...data } }: CallNote): string[] {
  const reason = data.reason ? ` (${String(data.reason)})` : ''
  if (type === 'approval/rule') return ['Rule', oneLine(`rule ${data.rule} says ${data.action}${reason}`)]
  if (type === 'auto-review/verdict') return ['Review', oneLine(`${data.decision}${reason}`)]
  return ['Logged', oneLine(`${type} ${JSON.stringify(data)}`)]
}

function describeApproval({ outcome, by, waitedMs, reason, note }: Approval): string {
  const parts = [outcome ?? 'unanswered', by && `by ${by}`, duration(waitedMs) && `after ${duration(waitedMs)}`]
  return oneLine([...parts, reason && `(asked: ${reason})`, note && `(answer: ${note})`].filter(Boolean).join(' '))
}
