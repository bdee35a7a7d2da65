import type { ContentBlock, LlmFailure } from '@dsh-keel/dsh-llm'
import type { JsonValue, SessionEventMap, TurnEndReason } from '@dsh-keel/dsh-session'
import type { Spend, TotalSpend } from '../spend.ts'
import type { ShownImage } from './log.ts'

// Everything here is plain JSON. Times are epoch milliseconds; they and durations are absent in a snapshot.

export interface EntryBase {
  /** Its place in `SessionView.entries`. */
  index: number
  time?: number
  /** The turn and step in progress, or the last ones. They are 0 before the first. */
  turn: number
  step: number
}

export interface UserEntry extends EntryBase {
  kind: 'user'
  text: string
  images?: ShownImage[]
  /** The plugin or kind of source that added the message. Absent for a person's own words. */
  from?: string
}

/** One attempt at a reply. Its calls follow as entries of their own, so the text may be empty. */
export interface AssistantEntry extends EntryBase {
  kind: 'assistant'
  /** `interrupted` text stays in the model's history, and `discarded` text does not. */
  state: 'streaming' | 'done' | 'interrupted' | 'discarded'
  text: string
  reasoning: string
  /** While streaming: the tool whose arguments are arriving. */
  preparing?: string
}

export interface Approval {
  id: string
  reason?: string
  /** Absent while the question is open. */
  outcome?: SessionEventMap['approval/decided']['outcome']
  waitedMs?: number
  /** Who decided: a plugin, `policy`, `session-grant` or `timeout`. */
  by?: string
  /** The reason that came with the answer. */
  note?: string
  /** Set if the answer also allows later calls. `covers` says which. */
  lasts?: { scope: 'session' | 'project'; covers: string }
}

/** A plugin's own event that names a call by `callId`, such as a review's verdict. */
export interface CallNote {
  type: string
  data: Record<string, unknown>
}

export interface CallEntry extends EntryBase {
  kind: 'call'
  /** Unique only within its step. */
  callId: string
  /** The call of `run_code`, if its program made this one. */
  parentCallId?: string
  /** The index of that call's entry. */
  parent?: number
  name: string
  /** As the model wrote them, so perhaps not JSON. */
  arguments: string
  /** `waiting` is for an approval. `unfinished` means that the step ended with no result. */
  state: 'queued' | 'running' | 'waiting' | 'done' | 'failed' | 'unfinished'
  /** The call's own time, which leaves out `waitedMs`. */
  durationMs?: number
  /** How long it waited for approvals and answers, if it did. */
  waitedMs?: number
  result?: { content: readonly ContentBlock[]; meta?: JsonValue }
  error?: { code: string; name?: string; reason?: string }
  approvals: Approval[]
  notes: CallNote[]
  /** The plugin that registered the tool. */
  owner?: string
  trace?: SessionEventMap['tool/trace']['entries']
}

export interface RetryEntry extends EntryBase {
  kind: 'retry'
  retry: number
  maxRetries?: number
  delayMs?: number
  failure?: LlmFailure
}

export interface CompactionEntry extends EntryBase {
  kind: 'compaction'
  /** `prune` shortens old results; one entry stands for a whole run of them. */
  method: 'summary' | 'prune'
  state: 'running' | 'done' | 'failed'
  /** How much of the history was replaced. */
  messages: number
  tokens: number
  /** The summary, or the error. */
  text: string
}

export interface CommandEntry extends EntryBase {
  kind: 'command'
  /** Such as `/model deepseek/deepseek-v4-pro`. */
  line: string
  state: 'running' | 'done' | 'failed'
  text: string
}

/** A change of circumstances: the session was forked or resumed, or its model or permission changed. */
export interface NoticeEntry extends EntryBase {
  kind: 'notice'
  topic: 'fork' | 'resume' | 'model' | 'permission' | 'approval'
  text: string
}

export interface TurnEndEntry extends EntryBase {
  kind: 'turn-end'
  reason: TurnEndReason
}

export type Entry =
  | UserEntry
  | AssistantEntry
  | CallEntry
  | RetryEntry
  | CompactionEntry
  | CommandEntry
  | NoticeEntry
  | TurnEndEntry

/** An entry before it has a place. */
export type EntryDraft<Kind extends Entry = Entry> = Kind extends Entry ? Omit<Kind, keyof EntryBase> : never

/** Why a request does not start with the one before it, so that the provider's cache cannot serve all of that. */
export interface CacheBreak {
  part: 'model' | 'system' | 'section' | 'tool' | 'history'
  /** Of the section, the tool or the new model. */
  name?: string
  change: 'added' | 'removed' | 'changed' | 'moved'
  /** Absent if the log does not say. */
  plugin?: string
}

export interface Span extends Spend {
  turn: number
  time?: number
  /** Absent while it is open. */
  durationMs?: number
  /** Its entries start at this index. */
  firstEntry: number
}

export interface StepView extends Span {
  /** Its place in `SessionView.steps`. */
  index: number
  step: number
  /** As `provider/model`. */
  model?: string
  /** From the start of the step. */
  firstTokenMs?: number
  replyMs?: number
  cacheBreaks: CacheBreak[]
}

export interface TurnView extends Span {
  /** Its first message from a person or a subagent's task, or failing that its first message. */
  prompt: string
  /** Its steps start at this index of `SessionView.steps`. */
  firstStep: number
  stepCount: number
  callCount: number
  /** Absent while it is open. */
  reason?: TurnEndReason
}

/** The session as of its last event. */
export interface SessionStatus extends TotalSpend {
  title?: string
  /** What a subagent was asked to do. */
  task?: string
  /** Of the last request, as `provider/model`. */
  model?: string
  /** The preset, or failing that the sandbox mode. */
  permission?: string
  contextWindow?: number
  /** The size of the last request and its reply. */
  contextTokens: number
  /** A turn has started and not ended. After a crash this stays true until the session is resumed. */
  turnOpen: boolean
  todos: SessionEventMap['todo/write']['todos']
  /** What a person has said that the model has not yet been given. */
  queued: string[]
  /** The id of each of `queued`, with which it can be taken back. */
  queuedIds: string[]
  /** The model that a person last chose, as `provider/model`, and its reasoning effort. */
  chosen?: { model?: string; effort?: string }
}
