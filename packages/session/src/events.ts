import type { Branded, JsonValue } from '@dsh-keel/dsh-common'
import {
  textOf,
  type AssistantMessage,
  type CallId,
  type LlmFailure,
  type Message,
  type ResolvedCall,
  type TokenUsage,
  type ToolResultMessage,
  type ToolSchema,
  type UserMessage,
} from '@dsh-keel/dsh-llm'
import type { StreamRecord } from './stream.ts'

export const SESSION_FORMAT_VERSION = 3

export type SessionId = Branded<'SessionId'>
export const SessionId = (id: string): SessionId => id as SessionId

/** Later versions of upstream give sequence numbers a type of their own. Here they are plain numbers. */
export type SessionSeq = number
export const SessionSeq = (seq: number): SessionSeq => seq

/** The first line of a log, less its `type`. */
export interface SessionHeader {
  readonly version: number
  readonly id: SessionId
  readonly createdAt: number
  readonly cwd?: string
  /** The log starts with events copied from another session. */
  readonly isSeeded: boolean
  readonly delegationDepth: number
  readonly parentSession?: string
  readonly origin?: 'subagent'
  readonly agentPreset?: string
}

/** Why a turn was cancelled. */
export type CancelCause =
  | { kind: 'user' }
  | { kind: 'parent' }
  | { kind: 'hook'; reason: string }
  | { kind: 'disposed' }

/** A budget ran out. `limit` names it, such as `steps`. */
export interface LimitReached {
  kind: 'limit'
  limit: string
  message: string
}

export type TurnEndReason =
  | { kind: 'completed' | 'blocked' | 'max-tokens' | 'interrupted' }
  | { kind: 'aborted'; reason: CancelCause }
  | { kind: 'error'; error: LlmFailure }
  | LimitReached

/** What a request holds besides the system prompt and the messages. */
export interface RequestHeader extends ResolvedCall {
  tools?: readonly ToolSchema[]
}

export interface StepRef {
  turn: number
  step: number
}

export type InboxTarget = 'next-turn' | 'next-step'

/** The data of each event type. A plugin adds its own by merging keys into this interface. */
export interface SessionEventMap {
  'permission/preset': { preset: string }
  'sandbox/mode': { mode: 'read-only' | 'workspace-write' | 'danger-full-access' }
  'approval/policy': { policy: 'ask' | 'never' }
  /** The model that a person chose. It holds from the next request on, and after a resume. */
  'model/selected': { provider: string; model: string; reasoningEffort?: string }
  /** The address that `--base-url` gave a provider. It is empty once a run has gone on without the flag. */
  'model/server': { provider?: string; url?: string }
  /** One request of a subagent, at any depth below this session. */
  'subagent/spent': { sessionId: string; task?: string; provider?: string; model?: string; usage?: TokenUsage }
  'agent/inbox/spliced': {
    target: InboxTarget
    start: number
    removedCount?: number
    inserted: readonly UserMessage[]
    outcome?: 'canceled'
  }
  'turn/start': { turn: number }
  'turn/end': { turn: number; reason: TurnEndReason }
  'step/start': StepRef
  'step/end': StepRef
  'system/message': StepRef & { message: Message }
  'user/message': UserMessage
  'request/header': { header: RequestHeader; reason: 'initial' | 'resume' | 'change' | 'series'; startsSeries?: true }
  'request/context': { provider: string; model: string; contextWindow?: number }
  'assistant/message': StepRef & {
    message: AssistantMessage
    stream: readonly StreamRecord[]
    usage?: TokenUsage
    interrupted?: true
  }
  'assistant/attempt': StepRef & { stream: readonly StreamRecord[] }
  'tool/call': StepRef & { callId: CallId; name: string; arguments: string }
  'tool/result': StepRef & {
    message: ToolResultMessage
    meta?: JsonValue
    error?: { name: string; code: string; reason?: string }
  }
  'tool/ptc-dispatch-start': InnerCallRef & { arguments: JsonValue }
  'tool/ptc-dispatch': InnerCallResult
  'approval/asked': { id: string; toolName: string; callId?: string; reason?: string }
  'approval/decided': { id: string; outcome: 'allowed-once' | 'rejected' | 'cancelled' | 'unavailable' }
  'command/run': { commandId: string; name: string; args?: string; source: { kind: string } }
  'command/done': { commandId: string; kind: 'success' | 'error'; text?: string }
  'llm/retry': StepRef & {
    retryId: string
    retry: number
    provider: string
    mode: string
    policyKey: string
    maxRetries?: number
    delayMs: number
    failure: LlmFailure
  }
  'llm/retry-started': StepRef & { retryId: string; retry: number }
  'todo/write': { todos: readonly { content: string; status: 'pending' | 'in_progress' | 'completed' }[] }
  'session/title': { title: string; messageSeqs: readonly number[]; source: { kind: string } }
  'session/end-seed': { inherited?: true }
  'compaction/start': { compactionId: string; turn: number | null }
  'compaction/summary': Shadowed & {
    compactionId: string
    summary: Message['content']
    provider: string
    model: string
    usage?: TokenUsage
  }
  'compaction/prune': Shadowed
  'compaction/end': { compactionId: string; turn: number | null; error?: string }
}

/** A call that a `run_code` program made. */
export interface InnerCallRef {
  rootCallId: CallId
  /** The call of `run_code`. */
  parentCallId: CallId
  subCallId: CallId
  name: string
}

export interface InnerCallResult extends InnerCallRef, Pick<SessionEventMap['tool/result'], 'meta' | 'error'> {
  content: Message['content']
  isError: boolean
  /** What the program got. */
  value?: JsonValue
  /** As in `tool/trace`. */
  owner?: string
  trace?: readonly JsonValue[]
}

/** The part of the history that a compaction replaces. */
export interface Shadowed {
  shadowedRange: { start: number; end: number }
  shadowedSeqs: readonly number[]
  shadowedTokenCount: number
}

export type SessionEventType = keyof SessionEventMap

export type SurfaceOp = 'append' | { op: 'replace'; startSeq: number; endSeq: number }

/** How a message event changes the history. */
export interface SurfaceIntent {
  surfaceOp: SurfaceOp
  /** The events that this one answers or replaces. */
  sourceEventSeqs?: readonly number[]
}

export type SessionEvent<Type extends SessionEventType = SessionEventType> = {
  [K in Type]: Readonly<
    Partial<SurfaceIntent> & {
      type: K
      seq: number
      time: number
      data: SessionEventMap[K]
      /** A reader that does not know this type may pass over it. */
      ignorable?: true
    }
  >
}[Type]

/** The types that carry a message into the history. They, and only they, have a `surfaceOp`. */
export type SurfaceEventType = 'system/message' | 'user/message' | 'assistant/message' | 'tool/result'

const SURFACE_TYPES: ReadonlySet<string> = new Set([
  'system/message',
  'user/message',
  'assistant/message',
  'tool/result',
])

const CORE_TYPES: ReadonlySet<string> = new Set([
  ...SURFACE_TYPES,
  ...`permission/preset sandbox/mode approval/policy agent/inbox/spliced turn/start turn/end step/start step/end
    request/header request/context assistant/attempt tool/call approval/asked approval/decided command/run
    command/done llm/retry llm/retry-started todo/write session/title session/end-seed compaction/start
    compaction/summary compaction/prune compaction/end`.split(/\s+/),
])

/**
 * The core types, for plugins that add theirs so that upstream will load the log. Adding one is harmless and
 * changes nothing here, where every type is loaded.
 */
export const KNOWN_SESSION_EVENT_TYPES: ReadonlySet<string> = new Set(CORE_TYPES)

export function isSurfaceEligibleType(type: string): type is SurfaceEventType {
  return SURFACE_TYPES.has(type)
}

export function isAppendSurfaceEvent(event: SessionEvent): event is SessionEvent<SurfaceEventType> {
  return isSurfaceEvent(event) && event.surfaceOp === 'append'
}

export function isReplacementSurfaceEvent(event: SessionEvent): event is SessionEvent<SurfaceEventType> {
  return isSurfaceEvent(event) && typeof event.surfaceOp === 'object'
}

export function isSurfaceEvent(event: SessionEvent): event is SessionEvent<SurfaceEventType> {
  return SURFACE_TYPES.has(event.type)
}

/** Whether the format defines this type. Every other type is written as `ignorable`. */
export function isCoreEventType(type: string): boolean {
  return CORE_TYPES.has(type)
}

export function messageOf(event: SessionEvent<SurfaceEventType>): Message {
  return event.type === 'user/message' ? event.data : event.data.message
}

/** What an event adds to the model's history. The system prompt and an empty reply add nothing. */
export function deriveEventMessage(event: SessionEvent): Message | null {
  if (!isSurfaceEvent(event) || event.type === 'system/message') return null
  const message = messageOf(event)
  return event.type === 'assistant/message' && message.content.length === 0 ? null : message
}

/** What `session.requestHeader()` gives, for events that are not in a live session. */
export function foldRequestHeader(events: readonly SessionEvent[]): (RequestHeader & { system?: string }) | undefined {
  const header = events.findLast((event) => event.type === 'request/header')?.data.header
  const prompt = events.findLast((event) => event.type === 'system/message')?.data.message
  const system = header && prompt && textOf(prompt.content)
  return system ? Object.freeze({ ...header, system }) : header
}

/** Whether the session branched off another. One that a plugin imported also starts with copied events, and is none. */
export function isFork({ isSeeded, parentSession }: SessionHeader): boolean {
  return isSeeded && parentSession !== undefined
}
