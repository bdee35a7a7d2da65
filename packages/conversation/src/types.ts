// The data that passes between a conversation and a front end. All of it is plain JSON.
import type { StreamFrame } from '@dsh-keel/dsh-agent'
import type { UserAnswer, UserQuestion } from '@dsh-keel/dsh-approval/questions'
import type { ImageBlock, TextBlock } from '@dsh-keel/dsh-llm'
import type { SessionEvent } from '@dsh-keel/dsh-session'
import type { CardDiff } from '@dsh-keel/dsh-session-view'
import type { StyledLine } from '@dsh-keel/dsh-styled-text'

export type { UserAnswer, UserQuestion }

/** What a person says: text, or a list of text and images. */
export type Input = string | readonly (TextBlock | ImageBlock)[]

/** What a person has chosen for a session. Each choice is in its log. */
export interface Choices {
  /** As `provider/id`. When it is being set, an id alone names a model of the current provider. */
  model?: string
  /** The reasoning effort. Setting `default`, or another model, leaves it to the model again. */
  effort?: string
  /** The name of a permission preset. */
  permission?: string
  /** Plan mode, in which the agent changes nothing until its plan is accepted. It reads as absent when it is off. */
  plan?: boolean
}

/** A person's message that the model has not been given yet. */
export interface QueuedMessage {
  id: string
  text: string
  blocks: Exclude<Input, string>
}

export type ConversationEvent =
  /** A piece of the reply or of its reasoning, as it arrives. A retry starts the reply again. */
  | { type: 'text' | 'thinking'; text: string }
  /** The reply in full detail, including where each attempt starts and ends. */
  | { type: 'stream'; frame: StreamFrame }
  | { type: 'log'; event: SessionEvent }
  /** An event in the log of a subagent. A `depth` of 1 is a child of this session. */
  | { type: 'subagent'; sessionId: string; depth: number; event: SessionEvent }
  /**
   * The latest lines of a running command, which replace those of the call's last such event. `text` is the same without
   * styles. Neither has control codes. Only listeners that ask for `output` get it, and it is not logged.
   */
  | { type: 'output'; sessionId: string; callId: string; text: string; lines: StyledLine[] }
  /** A person's messages that a plugin kept from the model, by rejecting their step or failing. They have left the queue. */
  | { type: 'returned'; messages: QueuedMessage[] }
  /** The agent, a subagent or a command has started or stopped. */
  | { type: 'status'; busy: boolean }
  /** The log could not be saved. Failures within a turn are in its `turn/end` event instead. */
  | { type: 'error'; message: string }

/** A request for permission. Characters that could disguise its text are spelt out in all of it. */
export interface ApprovalPrompt {
  kind: 'approval'
  id: string
  sessionId: string
  /** The question, such as "Allow bash?". */
  title: string
  toolName: string
  reason?: string
  /** What the call asks for beyond the sandbox. */
  escalation?: string
  /** The exact command, for a call that runs one. */
  command?: string
  /** Everything that the call would change in files. */
  diffs: CardDiff[]
  /** Each argument whose value is not already shown above. */
  fields: { name: string; value: string }[]
  /** The ways to say yes, narrowest first. The first has the id `once`. */
  choices: { id: string; label: string }[]
}

export interface QuestionPrompt {
  kind: 'questions'
  id: string
  /** Absent for a plugin's question that belongs to no session. */
  sessionId?: string
  questions: readonly UserQuestion[]
}

export type Prompt = ApprovalPrompt | QuestionPrompt

export interface PromptAnswer {
  /** For an approval: the id of one of its choices, or `refuse`. */
  decision?: string
  /** Why it was refused. The model is told. */
  reason?: string
  /** For questions. One that is left out counts as skipped. */
  answers?: UserAnswer[]
}

/** Puts a prompt to a person. The signal aborts when the answer is no longer wanted. Undefined means no answer. */
export type PromptHandler = (
  prompt: Prompt,
  signal: AbortSignal,
) => PromptAnswer | undefined | Promise<PromptAnswer | undefined>

/** Which session to open. The empty request asks for a new one. */
export interface OpenRequest {
  /** The id of a stored session, or a prefix that only one id has. */
  resume?: string
  /** The same as `resume`, under the name that `readFrontEndArgs` gives to `--resume`. */
  sessionId?: string
  /** The latest session of the folder. */
  continue?: boolean
  /** Work on a copy of that session. */
  fork?: boolean
  /** The last turn that the fork keeps. By default, all of them. */
  atTurn?: number
  /** The agent preset of a new session or a fork. */
  preset?: string
  /** The id of an open session, whose folder, preset and choices a new session takes. */
  like?: string
}

export interface CommandOutcome {
  kind: 'success' | 'error'
  text?: string
  /** The session to move to. Such an outcome is not logged, so the front end shows `text` itself. */
  next?: OpenRequest
  /** Text to offer for editing there. */
  draft?: string
}

/** What a command that was given no argument offers. Picking an option means entering its `line`. */
export interface Menu {
  title: string
  options: { line: string; label: string; detail?: string; current?: boolean }[]
  /** Set if a person may also type a value of their own, which goes after this text. */
  typedPrefix?: string
}
