import type { Context } from '@deepseek-ai/cordis'
import type { Conversation, OpenRequest } from '@dsh-keel/dsh-conversation'
import type { Dialogs } from './dialogs/dialogs.ts'
import type { Line } from './text/line.ts'

/** What commands and prompts may do with the chat. */
export interface Ui {
  readonly ctx: Context
  readonly conversation: Conversation
  readonly dialogs: Dialogs
  readonly width: number
  readonly height: number
  /** Adds lines to the scrollback, after whatever the session has produced so far. */
  print(lines: readonly Line[], group?: string): void
  /** Puts text in the editor, before what is there. */
  offerDraft(text: string): void
  /** Opens text in the user's editor. Undefined means that this failed, which has been reported. */
  edit(text: string): Promise<string | undefined>
  /** Sends the terminal an escape sequence that draws nothing. */
  signalTerminal(bytes: string): void
  cancelTurn(): void
  /** Opens another session and closes this one. If it cannot be opened, this one stays. */
  switchTo(request: OpenRequest, heading: string): Promise<void>
  exit(): void
}
