// What the server and the page say to each other. Types only, so that both can import it.
import type { CommandDescriptor } from '@dsh-keel/dsh-commands'
import type { Prompt, Choices as Settings } from '@dsh-keel/dsh-conversation'
import type { CallExplanation, LoggedRequest, RequestDiff } from '@dsh-keel/dsh-session-view/inspect'
import type {
  CallCard,
  CallEntry,
  Entry,
  SessionStatus,
  ShownImage,
  StepView,
  TurnView,
} from '@dsh-keel/dsh-session-view'
import type { SessionHeader } from '@dsh-keel/dsh-session'

export interface ApiFailure {
  error: { code: string; message: string }
}

/** `waiting` is for the user's answer. `elsewhere` means that another process is writing the session. */
export type Activity = 'idle' | 'running' | 'waiting' | 'elsewhere'

export interface SessionItem {
  id: string
  title: string
  cwd?: string
  createdAt?: number
  updatedAt: number
  activity: Activity
  forked: boolean
  /** Why it cannot be opened. */
  unreadable?: string
  /** Where a search matched. */
  excerpt?: string
}

export interface SessionList {
  sessions: SessionItem[]
  /** The limit left some out. */
  more: boolean
}

/** A call as one line of the chat. The rest is in its {@link EntryDetail}. */
export interface CallRow
  extends
    Pick<CallEntry, 'kind' | 'index' | 'time' | 'turn' | 'step' | 'name' | 'state' | 'durationMs'>,
    Pick<CallCard, 'title' | 'exitCode'> {
  errorCode?: string
  images?: ShownImage[]
  /** Only where they are small. */
  diffs?: CallCard['diffs']
}

/** An entry with what the page shows folded cut short: finished reasoning, summaries and plugins' messages. */
export type Row = Exclude<Entry, CallEntry> | CallRow

export interface EntryDetail {
  entry: Entry
  /** For a call. */
  card?: CallCard
  explanation?: CallExplanation
}

export type {
  ApprovalPrompt,
  Choices as Settings,
  Prompt,
  PromptAnswer,
  QuestionPrompt,
} from '@dsh-keel/dsh-conversation'

export interface SessionState {
  header: SessionHeader
  status: SessionStatus
  /** What the next request will use. */
  settings: Settings
  activity: Activity
  /** This process is the session's writer. */
  held: boolean
  holderPid?: number
  prompts: Prompt[]
}

/** One line of a session's stream. The first holds everything, and later ones what has changed. */
export interface Update {
  state: SessionState
  rows: Row[]
  steps: StepView[]
  /** They take the place of the turns from this index on. */
  firstTurn: number
  turns: TurnView[]
}

/** What a new session would start with, and what a session can choose from. */
export interface Choices {
  cwd: string
  defaults: Settings
  providers: string[]
  permissions: { name: string; description?: string }[]
  commands: CommandDescriptor[]
}

export interface NewMessage extends Settings {
  text: string
  /** What `POST /api/images` answered for each. */
  images?: ShownImage[]
  /** Sending the same one again, as after a lost reply, does nothing more. */
  rpcId?: string
}

/** The session to show now. A command such as `/rewind` leads to another, and may offer a draft there. */
export interface Sent {
  id: string
  draft?: string
}

export interface StepDetail extends Omit<LoggedRequest, 'messages'> {
  messageCount: number
  /** From the step before, or for the first step from an empty request. Long lists of messages are cut short. */
  diff: RequestDiff & { addedCount: number; removedCount: number }
}
