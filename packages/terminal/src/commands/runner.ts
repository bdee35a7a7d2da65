// Decides what a submitted line is (the chat's command, a plugin's, a skill or a message), and runs commands.
import { parseCommand, type CommandDescriptor } from '@dsh-keel/dsh-commands'
import { didYouMean, errorMessage, HarnessError, untilAborted, usageError } from '@dsh-keel/dsh-common'
import type {} from '@dsh-keel/dsh-skill'
import { Picker } from '../dialogs/picker.ts'
import { renderError, renderMessage, renderNote } from '../show/entries.ts'
import type { Ui } from '../ui.ts'
import { cost, renderHelp } from './info.ts'
import { login } from './login.ts'
import { model } from './model.ts'
import { resume, rewind, startAfresh } from './sessions.ts'
import type { ChatCommand, Invocation } from './types.ts'

/** A `message` is for the model. A `private` line may hold a secret: its command is unknown, or does not log it. */
export type LineKind = 'message' | 'command' | 'private'

/** The lines of one command follow each other with no blank line. */
const groupOf = (serial: number): string => `command ${serial}`

export class CommandRunner {
  readonly #ui: Ui
  readonly #own: readonly ChatCommand[]
  #running: { name: string; controller: AbortController } | undefined
  #skills: readonly CommandDescriptor[] = []
  #serial = 0

  constructor(ui: Ui) {
    this.#ui = ui
    const help: ChatCommand = {
      name: 'help',
      description: 'List commands and keys',
      run: () => ui.print(renderHelp(this.list(), ui.width), groupOf(this.#serial)),
    }
    const exit: ChatCommand = { name: 'exit', aliases: ['quit'], description: 'Leave the chat', run: () => ui.exit() }
    this.#own = [help, model, resume, rewind, startAfresh, cost, login, exit]
  }

  /** The name of the command that is running. */
  get running(): string | undefined {
    return this.#running?.name
  }

  /** Everything that can follow a slash, by name. A plugin's command replaces one of the chat's. */
  list(): CommandDescriptor[] {
    const all = [...this.#skills, ...this.#own, ...this.#registered()]
    return [...new Map(all.map((command) => [command.name, command])).values()].sort((a, b) =>
      a.name < b.name ? -1 : 1,
    )
  }

  async refreshSkills(): Promise<void> {
    const { ctx, conversation } = this.#ui
    const { agent } = conversation
    const skills = (await ctx.get('skills')?.list({ cwd: agent.session.header.cwd, scope: agent })) ?? []
    this.#skills = skills.filter(({ invocation }) => invocation.userInvocable)
  }

  cancel(): void {
    this.#running?.controller.abort()
  }

  /** Runs the line if it is a command. */
  async run(line: string): Promise<LineKind> {
    const parsed = parseCommand(line)
    if (!parsed) return 'message'
    const { name, rawInput } = parsed
    const registered = this.#registered().some((command) => command.name === name)
    const own = this.#own.find((command) => command.name === name || command.aliases?.includes(name))
    if (registered) return this.#runRegistered(name, line)
    if (own) {
      this.#ui.print(renderMessage(own.input ? line : `/${name}`, this.#ui.width), groupOf(++this.#serial))
      await this.perform(own, rawInput.trim())
      return own.input || !rawInput.trim() ? 'command' : 'private'
    }

    await this.refreshSkills()
    if (this.#skills.some((skill) => skill.name === name)) return 'message'
    const names = this.list().map((command) => command.name)
    const hint = didYouMean(name, names) || ' /help lists them. To send it as a message, start with a space.'
    this.#ui.print(renderError(`There is no command /${name}.${hint}`, this.#ui.width))
    return 'private'
  }

  /** Runs one of the chat's own commands, and prints its result or its failure. */
  async perform(command: ChatCommand, argument = ''): Promise<void> {
    const ui = this.#ui
    await this.#track(command.name, async (invocation) => {
      if (command.needsIdle && ui.conversation.busy) {
        throw new HarnessError(`/${command.name} cannot run during a turn. Wait, or cancel it with Esc.`, 'AGENT_BUSY')
      }
      if (argument && !command.input) throw usageError(`/${command.name} takes no argument.`)
      const text = await command.run({ ...invocation, argument })
      ui.print(renderNote(text ?? '', ui.width), groupOf(this.#serial))
    })
  }

  async #runRegistered(name: string, typed: string): Promise<LineKind> {
    const { ctx, conversation } = this.#ui
    const { agent } = conversation
    await this.#track(name, async (invocation) => {
      const line = typed.trim() === '/permission' ? await choosePermission(invocation) : typed
      // The log shows the command and its result.
      if (line) await ctx.get('commands')?.execute(agent, line, [], invocation.signal)
    })
    const logged = agent.session.latest('command/run')?.data
    return typed.trim() === `/${name}` || (logged?.name === name && logged.args !== undefined) ? 'command' : 'private'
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

/** A bare `/permission` only lists the presets, so the chat offers them as a menu. */
async function choosePermission({ ui, show }: Invocation): Promise<string | undefined> {
  const presets = ui.ctx.get('permissionPresets')?.list()
  if (!presets) return '/permission'
  const choices = presets.map(({ name, description }) => ({ value: name, label: name, detail: description }))
  const selected = presets.findIndex(({ name }) => name === ui.conversation.permission)
  const [name] = (await show(new Picker('What may the agent do?', choices, { selected }))) ?? []
  return name && `/permission ${name}`
}
