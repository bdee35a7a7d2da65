import type {} from '@dsh-keel/dsh-agent'
import type { ApprovalOutcome } from '@dsh-keel/dsh-approval'
import type { VerdictRecord } from '@dsh-keel/dsh-auto-review'
import {
  textOf,
  type LlmCallConfig,
  type Message,
  type StreamChunk,
  type ToolSchema,
  type UserMessage,
} from '@dsh-keel/dsh-llm'
import type {} from '@dsh-keel/dsh-plan-mode'
import {
  callIn,
  expandStream,
  messageOf,
  resultIn,
  type SessionEvent,
  type SessionEventMap,
  type TurnEndReason,
} from '@dsh-keel/dsh-session'
import type { TraceEntry } from '@dsh-keel/dsh-tools'

export interface RecordedApproval {
  id: string
  /** It asked for more than the sandbox allows. */
  isEscalation: boolean
  outcome?: ApprovalOutcome
  /** The plugin that answered, and the reason that came with a refusal. */
  by?: string
  note?: string
  /** What was allowed, if the answer was for the rest of the session or for the project. */
  sessionScope?: string
  projectScope?: string
}

export interface RecordedCall {
  id: string
  name: string
  arguments: string
  result?: ReturnType<typeof resultIn>
  /** What a `run_code` program got from this call. */
  value?: SessionEventMap['tool/ptc-dispatch']['value']
  trace?: readonly TraceEntry[]
  approvals: RecordedApproval[]
  verdicts: VerdictRecord[]
}

export interface RecordedStep {
  /** What the step took from the inbox, before any listener changed it. */
  claimed: UserMessage[]
  /** What entered the history. */
  entered: Message[]
  settings: Settings
  /** Whether plan mode is on. Absent until the session first plans. */
  plan?: boolean
  system?: string
  tools?: readonly ToolSchema[]
  config?: LlmCallConfig
  /** The last attempt's stream. Absent if the step was cut short before the model had finished. */
  chunks?: StreamChunk[]
  calls: RecordedCall[]
}

export interface RecordedTurn {
  /** What opened the turn. A turn that was blocked has this, and no step. */
  claimed: UserMessage[]
  steps: RecordedStep[]
  reason?: TurnEndReason
}

/** The permission in force. */
export type Settings = Partial<
  SessionEventMap['permission/preset'] & SessionEventMap['sandbox/mode'] & SessionEventMap['approval/policy']
>

/** The error codes of calls that a cancel or a crash cut short. They say nothing about the plugins. */
const CUT_SHORT = ['ABORTED', 'ABORTED_BEFORE_DISPATCH', 'TOOL_OUTCOME_UNKNOWN', 'TOOL_NOT_STARTED']

export function wasCutShort({ result }: RecordedCall): boolean {
  return !result || CUT_SHORT.includes(result.error?.code ?? '')
}

export function escalationOf({ approvals }: RecordedCall): RecordedApproval | undefined {
  return approvals.find(({ isEscalation }) => isEscalation)
}

/** Whether a rule or policy answered. A replay lets today's rules decide those, and repeats every other answer. */
export function wasAutomatic({ by }: RecordedApproval): boolean {
  return by === 'tool-rules' || by === 'auto-review'
}

/** Whether someone or something stopped the turn, as opposed to its coming to an end. */
export function wasStopped({ reason }: RecordedTurn): boolean {
  return !reason || reason.kind === 'aborted' || reason.kind === 'limit' || reason.kind === 'interrupted'
}

/** Sorts a log into turns, steps and calls. It reads the record and the replay alike. */
export function readTurns(events: readonly SessionEvent[]): RecordedTurn[] {
  const turns: RecordedTurn[] = []
  const inbox = { 'next-turn': [] as UserMessage[], 'next-step': [] as UserMessage[] }
  const standing: Pick<RecordedStep, 'settings' | 'plan' | 'system' | 'tools' | 'config'> = { settings: {} }
  let claimed: UserMessage[] = []
  let step: RecordedStep | undefined

  for (const event of events) {
    switch (event.type) {
      case 'permission/preset':
      case 'sandbox/mode':
      case 'approval/policy':
        standing.settings = { ...standing.settings, ...event.data }
        break
      case 'plan/mode':
        standing.plan = event.data.active
        break
      case 'agent/inbox/spliced': {
        const { target, start, removedCount = 0, inserted, outcome } = event.data
        const removed = inbox[target].splice(start, removedCount, ...inserted)
        if (!outcome) claimed.push(...removed)
        break
      }
      case 'session/end-seed':
        if (event.data.inherited) inbox['next-turn'].length = inbox['next-step'].length = 0
        break
      case 'turn/start':
        turns.push({ claimed: (claimed = []), steps: [] })
        break
      case 'step/start':
        turns.at(-1)?.steps.push((step = { ...standing, claimed, entered: [], calls: [] }))
        claimed = []
        break
      case 'system/message':
        standing.system = textOf(messageOf(event).content)
        if (step) step.system = standing.system
        break
      case 'request/header':
        Object.assign(standing, { tools: event.data.header.tools ?? [], config: event.data.header.config })
        if (step) Object.assign(step, { tools: standing.tools, config: standing.config })
        break
      case 'step/end':
        step = undefined
        break
      case 'turn/end':
        if (turns.length > 0) turns.at(-1)!.reason = event.data.reason
        break
      default:
        // Compaction's replacements are skipped, because the events that they replace have been read already.
        if (step && typeof event.surfaceOp !== 'object') addToStep(step, event)
    }
  }
  return turns
}

function addToStep(step: RecordedStep, event: SessionEvent): void {
  const callWith = (id: string | undefined): RecordedCall | undefined => step.calls.find((call) => call.id === id)
  switch (event.type) {
    case 'user/message':
      step.entered.push(event.data)
      break
    case 'assistant/attempt':
    case 'assistant/message':
      step.chunks = chunksOf(event)
      break
    case 'tool/call':
    case 'tool/ptc-dispatch-start': {
      const { callId: id, name, arguments: args } = callIn(event)!
      step.calls.push({ id, name, arguments: args, approvals: [], verdicts: [] })
      break
    }
    case 'tool/trace':
      Object.assign(callWith(event.data.callId) ?? {}, { trace: event.data.entries })
      break
    case 'tool/result':
      Object.assign(callWith(event.data.message.content[0]?.toolCallId) ?? {}, { result: event.data })
      break
    case 'tool/ptc-dispatch': {
      const { subCallId, value, trace } = event.data
      Object.assign(callWith(subCallId) ?? {}, { result: resultIn(event), value, trace })
      break
    }
    case 'approval/asked': {
      const { id, callId, reason } = event.data
      const isEscalation = reason?.startsWith('escalate sandbox to ') ?? false
      ;(callWith(callId) ?? step.calls.at(-1))?.approvals.push({ id, isEscalation })
      break
    }
    case 'approval/answered':
    case 'approval/decided': {
      const asked = step.calls.flatMap((call) => call.approvals).find(({ id }) => id === event.data.id)
      Object.assign(asked ?? {}, event.data)
      break
    }
    case 'auto-review/verdict':
      step.calls.at(-1)?.verdicts.push(event.data)
  }
}

function chunksOf({ type, data }: SessionEvent<'assistant/attempt' | 'assistant/message'>): StreamChunk[] | undefined {
  if ('interrupted' in data && data.interrupted) return undefined
  const chunks = [...expandStream(data.stream ?? [])].map(({ chunk }) => chunk)
  if (type === 'assistant/message') return chunks.length > 0 ? chunks : blockChunks(data.message.content)
  const last = chunks.at(-1)
  return last?.type === 'finish' && last.reason.kind === 'error' ? chunks : undefined
}

/** A stream that yields these blocks, for a record that kept no stream. */
export function blockChunks(
  content: Message['content'],
  finish: StreamChunk = { type: 'finish', reason: { kind: 'stop' } },
): StreamChunk[] {
  return [...content.map((block, index): StreamChunk => ({ type: 'block-end', index, block })), finish]
}
