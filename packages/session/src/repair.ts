import { clip, count, HarnessError } from '@dsh-keel/dsh-common'
import { MessageId, type CallId } from '@dsh-keel/dsh-llm'
import type { SessionEvent, StepRef } from './events.ts'

export const TOOL_OUTCOME_UNKNOWN = 'TOOL_OUTCOME_UNKNOWN'
export const TOOL_NOT_STARTED = 'TOOL_NOT_STARTED'

const MAX_ARGUMENT_CHARS = 200

const OUTCOME_UNKNOWN = {
  error: { name: 'ToolOutcomeUnknownError', code: TOOL_OUTCOME_UNKNOWN },
  text: 'Error: The session was interrupted during this call, so its outcome is unknown. It was not run again. Check what it changed before you repeat it.',
}

const NOT_STARTED = {
  error: { name: 'ToolNotStartedError', code: TOOL_NOT_STARTED },
  text: 'Error: The session was interrupted before this call started. It did not run.',
}

/** The events that close a turn left open by a crash; none if no turn is open. Only that turn is read. */
export function crashRepairEvents(events: readonly SessionEvent[]): SessionEvent[] {
  const start = events.findLast((event) => event.type === 'turn/start' || event.type === 'turn/end')
  if (start?.type !== 'turn/start') return []

  const repair: SessionEvent[] = []
  const { time } = events.at(-1)!
  const nextSeq = (): number => events.length + repair.length

  const boundary = events.findLast(({ type }) => type === 'step/start' || type === 'step/end' || type === 'turn/start')
  if (boundary?.type === 'step/start') {
    const at = { turn: boundary.data.turn, step: boundary.data.step }
    for (const [callId, callSeq] of unansweredCalls(events.slice(boundary.seq))) {
      const note = callSeq === undefined ? '' : progressOfProgram(events.slice(callSeq), callId)
      repair.push(interruptedResult(at, callId, callSeq, note, nextSeq(), time))
    }
    repair.push({ type: 'step/end', seq: nextSeq(), time, data: at })
  }
  const reason = { kind: 'interrupted' } as const
  repair.push({ type: 'turn/end', seq: nextSeq(), time, data: { turn: start.data.turn, reason } })
  return repair
}

/** Each call with no result, mapped to the seq of its `tool/call` if it got that far. */
function unansweredCalls(step: readonly SessionEvent[]): Map<CallId, number | undefined> {
  const open = new Map<CallId, number | undefined>()
  for (const event of step) {
    if (event.type === 'assistant/message') {
      for (const block of event.data.message.content) if (block.type === 'tool-call') open.set(block.id, undefined)
    } else if (event.type === 'tool/call' && open.has(event.data.callId)) {
      open.set(event.data.callId, event.seq)
    } else if (event.type === 'tool/result' && event.surfaceOp === 'append') {
      open.delete(event.data.message.content[0]?.toolCallId)
    }
  }
  return open
}

/** How far an interrupted `run_code` program had come, so that the model need not repeat the calls that finished. */
function progressOfProgram(events: readonly SessionEvent[], callId: CallId): string {
  const open = new Map<CallId, string>()
  let finished = 0
  for (const { type, data } of events) {
    if (type === 'tool/ptc-dispatch-start' && data.parentCallId === callId) {
      open.set(data.subCallId, `${data.name} ${clip(JSON.stringify(data.arguments ?? {}), MAX_ARGUMENT_CHARS)}`)
    } else if (type === 'tool/ptc-dispatch' && open.delete(data.subCallId)) finished++
  }
  if (finished + open.size === 0) return ''
  const unknown = open.size > 0 ? ` These may have run: ${[...open.values()].join(', ')}.` : ''
  return ` Its program had finished ${count(finished, 'call')}.${unknown} No later call ran.`
}

function interruptedResult(
  at: StepRef,
  callId: CallId,
  callSeq: number | undefined,
  note: string,
  seq: number,
  time: number,
): SessionEvent<'tool/result'> {
  const { error, text } = callSeq === undefined ? NOT_STARTED : OUTCOME_UNKNOWN
  return {
    type: 'tool/result',
    seq,
    time,
    data: {
      ...at,
      message: {
        id: MessageId(`interrupted-tool-result-${callId}-${seq}`),
        role: 'user',
        content: [
          { type: 'tool-result', toolCallId: callId, content: [{ type: 'text', text: text + note }], isError: true },
        ],
        source: { kind: 'tool', callId },
      },
      error: { ...error },
    },
    surfaceOp: 'append',
    ...(callSeq !== undefined && { sourceEventSeqs: [callSeq] }),
  }
}

/**
 * The seed for a fork that keeps turns 1 to `turn`. Turn 0 keeps only the opening settings.
 * @throws HarnessError `NO_SUCH_TURN`
 */
export function eventsThroughTurn(events: readonly SessionEvent[], turn: number): readonly SessionEvent[] {
  const lastTurn = events.findLast((event) => event.type === 'turn/start')?.data.turn ?? 0
  if (!Number.isInteger(turn) || turn < 0 || turn > lastTurn) {
    throw new HarnessError(`There is no turn ${turn}: this session's last turn is ${lastTurn}.`, 'NO_SUCH_TURN')
  }
  const next = events.findIndex((event) => event.type === 'turn/start' && event.data.turn > turn)
  let end = next < 0 ? events.length : next
  // The message that opens the next turn is queued just before it.
  while (events[end - 1]?.type === 'agent/inbox/spliced') end--
  return events.slice(0, end)
}
