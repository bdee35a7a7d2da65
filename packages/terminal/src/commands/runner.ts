// Runs a submitted line as one of the chat's own commands, or passes it to the conversation's.
import { parseCommand, type CommandDescriptor } from '@dsh-keel/dsh-commands'
import { errorMessage, untilAborted, usageError } from '@dsh-keel/dsh-common'
import { OutputTail } from '@dsh-keel/dsh-styled-text'
import { renderError, renderMessage, renderNote } from '../show/entries.ts'
import type { Ui } from '../ui.ts'
import { copy } from './copy.ts'
import { renderHelp } from './info.ts'
import { login } from './login.ts'
import { completeByMenu } from './menu.ts'
import { runShell } from './shell.ts'
import type { ChatCommand, Invocation } from './types.ts'

/** A `message` is for the model. A `private` line may hold a secret: its command does not log it. */
export type LineKind = 'message' | 'command' | 'private'

/** The lines of one command follow each other with no blank line. */
const groupOf = (serial: number): string => `command ${serial}`

export class CommandRunner {
  readonly #ui: Ui
  readonly #own: readonly ChatCommand[]
  #running: { name: string; controller: AbortController } | undefined
  #shared: readonly CommandDescriptor[] = []
  #serial = 0
  /** What a running `!command` has printed. */
  shellOutput: OutputTail | undefined

  constructor(ui: Ui) {
    this.#ui = ui
    const help: ChatCommand = {
      name: 'help',
      description: 'List commands and keys',
      run: () => this.refresh().then(() => ui.print(renderHelp(this.list(), ui.width), groupOf(this.#serial))),
    }
    const exit: ChatCommand = { name: 'exit', aliases: ['quit'], description: 'Leave the chat', run: () => ui.exit() }
    this.#own = [help, login, copy, exit]
  }

  /** The command that is running, such as `/compact` or `!ls`. */
  get running(): string | undefined {
    return this.#running?.name
  }

  /** Everything that can follow a slash, by name. A plugin's command replaces one of the chat's. */
  list(): CommandDescriptor[] {
    const all = [...this.#shared, ...this.#own, ...this.#registered()]
    return [...new Map(all.map((command) => [command.name, command])).values()].sort((a, b) =>
      a.name < b.name ? -1 : 1,
    )
  }

  /** Reads the conversation's commands and skills again, since completion cannot wait for them. */
  async refresh(): Promise<void> {
    const registered = this.#registered().map(({ name }) => name)
    this.#shared = (await this.#ui.conversation.commands()).filter(({ name }) => !registered.includes(name))
  }

  cancel(): void {
    this.#running?.controller.abort()
  }

  /** Runs the line if it is a command. It throws for a command that does not exist. */
  async run(line: string): Promise<LineKind> {
    if (/^!\s*\S/.test(line)) return this.#runShell(line.slice(1).trim()).then(() => 'command')
    const parsed = parseCommand(line)
    if (!parsed) return 'message'
    const { name, rawInput } = parsed
    const ui = this.#ui
    const isReplaced = this.#registered().some((command) => command.name === name)
    const own = this.#own.find((command) => command.name === name || command.aliases?.includes(name))
    if (own && !isReplaced) {
      ui.print(renderMessage(own.input ? line : `/${name}`, ui.width), groupOf(++this.#serial))
      await this.perform(own, rawInput.trim())
      return own.input || !rawInput.trim() ? 'command' : 'private'
    }

    const { conversation } = ui
    if (
      !(await conversation.isCommand(
        line,
        this.#own.map((command) => command.name),
      ))
    )
      return 'message'
    let hasMoved = false
    await this.#track(`/${name}`, async (invocation) => {
      const picked = await completeByMenu(invocation, line)
      // The log shows the command and its result, unless it leads to another session.
      const {
        next,
        text = '',
        draft = '',
      } = (picked && (await conversation.command(picked, { signal: invocation.signal }))) || {}
      if (!next) return
      hasMoved = true
      await ui.switchTo(next, text)
      ui.offerDraft(draft)
    })
    const logged = conversation.session.latest('command/run')?.data
    return hasMoved || !rawInput.trim() || (logged?.name === name && logged.args !== undefined) ? 'command' : 'private'
  }

  /** Runs one of the chat's own commands, and prints its result or its failure. */
  async perform(command: ChatCommand, argument = ''): Promise<void> {
    const ui = this.#ui
    await this.#track(`/${command.name}`, async (invocation) => {
      if (argument && !command.input) throw usageError(`/${command.name} takes no argument.`)
      const text = await command.run({ ...invocation, argument })
      ui.print(renderNote(text ?? '', ui.width), groupOf(this.#serial))
    })
  }

  /** Unlike other commands it is awaited after a cancel too, so that what it printed is kept. */
  async #runShell(command: string): Promise<void> {
    const controller = new AbortController()
    this.#running = { name: `!${command}`, controller }
    this.shellOutput = new OutputTail()
    try {
      await runShell(this.#ui, command, this.shellOutput, controller.signal)
    } finally {
      this.#running = this.shellOutput = undefined
    }
  }

  async #track(name: string, work: (invocation: Invocation) => Promise<void>): Promise<void> {
    const ui = this.#ui
    const controller = new AbortController()
    const { signal } = controller
    const show: Invocation['show'] = (dialog) => ui.dialogs.run(signal, (open) => open(dialog))
    this.#running = { name, controller }
    try {
      await untilAborted(work({ ui, argument: '', signal, show }), signal)
    } catch (error) {
      if (!signal.aborted) ui.print(renderError(errorMessage(error), ui.width), groupOf(this.#serial))
    } finally {
      this.#running = undefined
    }
  }

  #registered(): CommandDescriptor[] {
    return this.#ui.ctx.get('commands')?.list(this.#ui.conversation.agent) ?? []
  }
}
