// What the server and the page say to each other. Types only, so that both can import it.
import type { CommandDescriptor } from '@dsh-keel/dsh-commands'
import type { Menu, Prompt, Choices as Settings } from '@dsh-keel/dsh-conversation'
import type { JobSnapshot } from '@dsh-keel/dsh-jobs'
import type { LoggedRequest, RequestDiff } from '@dsh-keel/dsh-session-view/inspect'
import type {
  CallCard,
  CallEntry,
  CallFault,
  Entry,
  SessionStatus,
  ShownImage,
  StepView,
  TurnView,
} from '@dsh-keel/dsh-session-view'
import type { SessionHeader } from '@dsh-keel/dsh-session'
import type { StyledLine } from '@dsh-keel/dsh-styled-text'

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

/** A session's parent and subagents. `call` is the index of the entry, in the parent, that started the subagent. */
export interface Relatives {
  parent?: SessionItem & { call?: number }
  subagents: (SessionItem & { call?: number })[]
}

export interface SessionList {
  sessions: SessionItem[]
  /** The limit left some out. */
  more: boolean
}

/** A call as one line of the chat. The rest is in its {@link EntryDetail}. */
export interface CallRow
  extends
    Pick<
      CallEntry,
      'kind' | 'index' | 'time' | 'turn' | 'step' | 'name' | 'state' | 'durationMs' | 'waitedMs' | 'parent'
    >,
    Pick<CallCard, 'title' | 'diagnostics'> {
  errorCode?: string
  fault?: CallFault
  /** The latest lines of a command that is running. */
  output?: StyledLine[]
  /** The end of what a command printed before it failed or was cancelled. */
  lastLines?: StyledLine[]
  /** Those that have been decided. */
  approvals?: CallEntry['approvals']
  /** What a person answered to each of the call's questions. */
  answers?: string[]
  /** What a person decided about a plan, and what they wanted changed. */
  verdict?: { isAccepted: boolean; wish?: string }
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
}

export type {
  ApprovalPrompt,
  Choices as Settings,
  Menu,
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
  /** The session's folder no longer exists. */
  folderIsGone: boolean
  prompts: Prompt[]
  /** Those that are running. */
  jobs: Job[]
}

/** A terminal, or work that goes on in the background. */
export type Job = Pick<JobSnapshot, 'id' | 'label' | 'status' | 'detail'>

export interface JobOutput extends Job {
  /** The end of what it has printed, or of a terminal's screen. */
  lines: StyledLine[]
}

/** One line of a session's stream. The first holds everything, and later ones what has changed. */
export interface Update {
  /** Given back as `?since=`, it asks for only what has changed after this update. */
  cursor: string
  /** It holds the whole session, and so replaces whatever came before. */
  isWhole: boolean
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
  permissions: { name: string; description?: string; hasSandbox?: boolean }[]
  /** The rows that failed when the server started. Nothing is sent until a person agrees to go on without them. */
  failedRows: string[]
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
  /** What such a command said, which is in no log. */
  notice?: string
  /** The command was not run, since it needs one of these choices. */
  menu?: Menu
}

/** What one tab has typed for one session and not yet sent. The server does not look inside `value`. */
export interface StoredDraft {
  tab: string
  savedAt: number
  value: string
}

/** What a turn or a session changed in files, and has not undone. */
export interface Changes {
  /** `file` is absolute, and `path` is as a person in the session's folder would write it. */
  files: { file: string; path: string; kind: 'created' | 'changed' | 'deleted' }[]
  /** What changed without being saved, and so can be neither shown nor undone. */
  unsaved: { path: string; reason: string }[]
}

/** What an undo, a redo or a revert did. */
export interface Restoration {
  direction: 'undo' | 'redo'
  /** Whose changes they were. It is absent if reverting a file took back those of several turns. */
  turn?: number
  restored: string[]
  leftAlone: Changes['unsaved']
}

export type { FileTexts } from '@dsh-keel/dsh-checkpoints'

export interface StepDetail extends Omit<LoggedRequest, 'messages'> {
  messageCount: number
  /** From the step before, or for the first step from an empty request. Long lists of messages are cut short. */
  diff: RequestDiff & { addedCount: number; removedCount: number }
}
