import type { CommandDescriptor } from '@dsh-keel/dsh-commands'
import type { Dialog } from '../dialogs/dialogs.ts'
import type { Ui } from '../ui.ts'

export interface Invocation {
  ui: Ui
  /** What follows the name, trimmed. */
  argument: string
  signal: AbortSignal
  show<T>(dialog: Dialog<T>): Promise<T | undefined>
}

/** A command of the chat itself. Unlike those of `ctx.commands`, it is not logged and may close the session. */
export interface ChatCommand extends CommandDescriptor {
  aliases?: readonly string[]
  /** It closes the session, so it waits for the turn to end. */
  needsIdle?: true
  /** Text that it returns is printed. */
  run(invocation: Invocation): Promise<string | void> | string | void
}
