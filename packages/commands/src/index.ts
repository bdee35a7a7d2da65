import { Service, type Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import {
  Dispatcher,
  errorMessage,
  HarnessError,
  hasReplaceableNames,
  randomUUID,
  ScopedRegistry,
  untilAborted,
  type Branded,
} from '@dsh-keel/dsh-common'

declare module '@deepseek-ai/cordis' {
  interface Context {
    commands: CommandRuntime
  }
  interface Events {
    /** A command came or went. */
    'commands/change'(): void
  }
}

export type CommandId = Branded<'CommandId'>
export const CommandId = (id: string): CommandId => id as CommandId

export type CommandResult = { kind: 'success'; text?: string } | { kind: 'error'; text: string }

export interface CommandInvocation {
  commandId: CommandId
  agent: Agent
  /** Everything after the name, with its leading space. */
  rawInput: string
  attachments: readonly unknown[]
  signal: AbortSignal
}

export interface CommandDescriptor {
  name: string
  description: string
  input?: { hint: string }
}

export interface CommandDefinition extends CommandDescriptor {
  /** False keeps the arguments out of the log, as for a secret. */
  recordInput?: boolean
  handler(invocation: CommandInvocation): CommandResult | Promise<CommandResult>
}

const NAME = /^[a-z][a-z0-9_-]*$/

/** Splits `/name rest`. Undefined means the line is not a command, as with `/usr/bin`. */
export function parseCommand(line: string): { name: string; rawInput: string } | undefined {
  const name = /^\/(\S+)/.exec(line)?.[1]
  return name && NAME.test(name) ? { name, rawInput: line.slice(name.length + 1) } : undefined
}

/** `ctx.commands`: slash commands, which a person runs and the model never sees. */
export class CommandRuntime extends Service {
  private readonly commands: ScopedRegistry<CommandDefinition>
  /** Commands that another plugin's of the same name replaces. */
  private readonly fallbacks: ScopedRegistry<CommandDefinition>

  constructor(ctx: Context) {
    super(ctx, 'commands')
    const events = new Dispatcher(ctx)
    const changed = (): void => events.broadcast('commands/change')
    this.commands = new ScopedRegistry('command', changed)
    this.fallbacks = new ScopedRegistry('command', changed)
  }

  register(command: CommandDefinition): () => void {
    if (typeof command?.name !== 'string' || !NAME.test(command.name) || typeof command.handler !== 'function') {
      const message = `Command ${JSON.stringify(command?.name)} needs a handler, and a name that matches ${NAME}.`
      throw new HarnessError(message, 'INVALID_COMMAND')
    }
    return (hasReplaceableNames(this.ctx) ? this.fallbacks : this.commands).add(this.ctx, command.name, command)
  }

  /** The commands that an agent has, sorted by name. */
  list(agent?: Agent): CommandDescriptor[] {
    return [...new Map([...this.fallbacks.visible(agent), ...this.commands.visible(agent)]).values()]
      .map(({ value: { name, description, input } }) => ({ name, description, ...(input && { input }) }))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
  }

  find(agent: Agent | undefined, name: string): CommandDefinition | undefined {
    return (this.commands.get(name, agent) ?? this.fallbacks.get(name, agent))?.value
  }

  /** Runs and logs a line, if it names a command. A handler that throws gives an error result. */
  async execute(
    agent: Agent,
    line: string,
    attachments: readonly unknown[] = [],
    signal: AbortSignal = new AbortController().signal,
    commandId: CommandId = CommandId(`cmd-${randomUUID()}`),
  ): Promise<{ commandId: CommandId; result: CommandResult } | undefined> {
    const parsed = parseCommand(line)
    const command = parsed && this.find(agent, parsed.name)
    if (!command) return undefined

    const { name, rawInput } = parsed
    const args = command.recordInput === false ? undefined : rawInput
    agent.session.append('command/run', { commandId, name, args, source: { kind: 'user' } })
    const result = await invoke(command, { commandId, agent, rawInput, attachments, signal })
    agent.session.append('command/done', { commandId, ...result })
    await this.ctx.get('sessions')?.flush(agent.session)
    return { commandId, result }
  }
}

async function invoke(command: CommandDefinition, invocation: CommandInvocation): Promise<CommandResult> {
  const { signal } = invocation
  try {
    signal.throwIfAborted()
    const result = await untilAborted(command.handler(invocation), signal)
    if (result?.kind === 'error') return { kind: 'error', text: String(result.text) }
    if (result?.kind !== 'success')
      throw new TypeError(`/${command.name} must return a result of kind success or error.`)
    return result.text === undefined ? { kind: 'success' } : { kind: 'success', text: String(result.text) }
  } catch (error) {
    return { kind: 'error', text: signal.aborted ? `/${command.name} was cancelled.` : errorMessage(error) }
  }
}

export default CommandRuntime
