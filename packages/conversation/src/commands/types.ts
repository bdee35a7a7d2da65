import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import type { CommandDescriptor } from '@dsh-keel/dsh-commands'
import type { Choices, CommandOutcome, Menu } from '../types.ts'

/** What a built-in command works with. `chat` is the part of a `Conversation` that commands need. */
export interface CommandCall {
  ctx: Context
  chat: {
    readonly agent: Agent
    readonly subagents: readonly Agent[]
    readonly choices: Choices
    configure(choices: Choices): Promise<void>
  }
  signal: AbortSignal
}

export type Reply = string | Omit<CommandOutcome, 'kind'>

/** A command that every front end has. A plugin's command of the same name replaces it. */
export interface BuiltIn extends CommandDescriptor {
  aliases?: readonly string[]
  /** A skill or command file of the same name replaces it, since projects often have their own. */
  skillWins?: true
  /** It leaves the session or restores files, so it is refused during a turn. */
  needsIdle?: true
  /** What to offer when `argument` does not yet name one thing. Where no menu can be shown, it is printed as a list. */
  menu?(call: CommandCall, argument: string): Promise<Menu | undefined>
  run(call: CommandCall, argument: string): Reply | Promise<Reply>
}
