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

/** A command that needs the screen, such as /login. Unlike a conversation's commands, it is not logged. */
export interface ChatCommand extends CommandDescriptor {
  aliases?: readonly string[]
  /** Text that it returns is printed. */
  run(invocation: Invocation): Promise<string | void> | string | void
}
