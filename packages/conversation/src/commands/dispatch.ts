// Finds the command that a line names, among the plugins' and the built-in ones, and runs it.
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import { untilTurnSaved, type Agent } from '@dsh-keel/dsh-agent'
import { parseCommand, type CommandDescriptor, type CommandId } from '@dsh-keel/dsh-commands'
import { didYouMean, errorMessage, HarnessError, untilAborted, usageError } from '@dsh-keel/dsh-common'
import type {} from '@dsh-keel/dsh-skill'
import type { CommandOutcome, Menu } from '../types.ts'
import { context } from './context.ts'
import { cost } from './cost.ts'
import { diff, redo, undo } from './files.ts'
import { jobs } from './jobs.ts'
import { addDir, mcp } from './resources.ts'
import { fork, resume, rewind, startAfresh } from './sessions.ts'
import { effort, model, permissionMenu } from './settings.ts'
import { init, review } from './tasks.ts'
import type { BuiltIn, CommandCall, Reply } from './types.ts'

const help: BuiltIn = {
  name: 'help',
  description: 'List the commands',
  async run({ ctx, chat: { agent } }) {
    const commands = await listCommands(ctx, agent.session.header.cwd, agent)
    return commands
      .map(({ name, input, description }) => `/${name}${input ? ` ${input.hint}` : ''}: ${description}`)
      .join('\n')
  },
}

const BUILT_INS: readonly BuiltIn[] = [
  help,
  model,
  effort,
  cost,
  fork,
  rewind,
  resume,
  startAfresh,
  undo,
  redo,
  diff,
  context,
  jobs,
  mcp,
  addDir,
  init,
  review,
]

/** Commands, and the skills that a person may invoke. Where names clash, a plugin's command wins. */
export async function listCommands(ctx: Context, cwd: string | undefined, agent?: Agent): Promise<CommandDescriptor[]> {
  const skills = (await ctx.get('skills')?.list({ cwd, scope: agent })) ?? []
  const all: CommandDescriptor[] = [
    ...BUILT_INS.filter(({ skillWins }) => skillWins),
    ...skills.filter(({ invocation }) => invocation.userInvocable),
    ...BUILT_INS.filter(({ skillWins }) => !skillWins),
    ...(ctx.get('commands')?.list(agent) ?? []),
  ]
  const byName = new Map(all.map(({ name, description, input }) => [name, { name, description, input }]))
  return [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1))
}

export async function checkCommand(
  ctx: Context,
  { agent }: CommandCall['chat'],
  name: string,
  ownCommands: readonly string[],
): Promise<boolean> {
  if (ctx.get('commands')?.find(agent, name) || (await builtIn(ctx, agent, name))) return true
  // A command file such as `fix_bug.md` becomes the skill `fix-bug`, and answers to both.
  if (await isSkill(ctx, agent, name.replaceAll('_', '-'))) return false
  const known = (await listCommands(ctx, agent.session.header.cwd, agent)).map((command) => command.name)
  const hint =
    didYouMean(
      `/${name}`,
      [...known, ...ownCommands].map((each) => `/${each}`),
    ) || ' /help lists them.'
  throw new HarnessError(
    `There is no command /${name}.${hint} To send it as a message, start with a space.`,
    'UNKNOWN_COMMAND',
  )
}

export async function menuFor(call: CommandCall, line: string): Promise<Menu | undefined> {
  if (line.trim() === '/permission') return permissionMenu(call)
  const { name = '', rawInput = '' } = parseCommand(line) ?? {}
  const command = await builtIn(call.ctx, call.chat.agent, name)
  return command?.needsIdle && (await isWorking(call)) ? undefined : command?.menu?.(call, rawInput.trim())
}

export async function runCommand(call: CommandCall, line: string, id?: CommandId): Promise<CommandOutcome | undefined> {
  const {
    ctx,
    chat: { agent },
    signal,
  } = call
  const { name = '', rawInput = '' } = parseCommand(line) ?? {}
  const command = await builtIn(ctx, agent, name)
  if (!command) return (await ctx.get('commands')?.execute(agent, line, [], signal, id))?.result

  const outcome = await untilAborted(perform(call, command, rawInput.trim()), signal).then(
    (reply): CommandOutcome => ({ kind: 'success', ...(typeof reply === 'string' ? { text: reply } : reply) }),
    (error: unknown): CommandOutcome => ({
      kind: 'error',
      text: signal.aborted ? `/${name} was cancelled.` : errorMessage(error),
    }),
  )
  // Writing to the session that is being left would make it the one that --continue takes.
  if (outcome.next) return outcome
  const commandId = id ?? `cmd-${randomUUID()}`
  // An argument that the command does not take may be a secret that was meant for another.
  agent.session.append('command/run', { commandId, name, args: command.input && rawInput, source: { kind: 'user' } })
  agent.session.append('command/done', { commandId, kind: outcome.kind, text: outcome.text })
  await ctx.get('sessions')?.flush(agent.session)
  return outcome
}

async function perform(call: CommandCall, command: BuiltIn, argument: string): Promise<Reply> {
  if (argument && !command.input) throw usageError(`/${command.name} takes no argument.`)
  if (command.needsIdle && (await isWorking(call))) {
    throw new HarnessError(`/${command.name} cannot run during a turn. Wait, or cancel it.`, 'AGENT_BUSY')
  }
  call.signal.throwIfAborted()
  const menu = await command.menu?.(call, argument)
  if (!menu) return command.run(call, argument)
  const rows = menu.options.map(({ line, label, detail, current }) => {
    const notes = [line.includes(label.replace(/…$/, '')) ? '' : label, detail].filter(Boolean)
    return `${current ? '*' : ' '} ${[line, ...notes].join('  ')}`
  })
  return [menu.title, ...rows].join('\n')
}

async function isSkill(ctx: Context, agent: Agent, name: string): Promise<boolean> {
  const skills = (await ctx.get('skills')?.list({ cwd: agent.session.header.cwd, scope: agent })) ?? []
  return skills.some((skill) => skill.name === name && skill.invocation.userInvocable)
}

async function builtIn(ctx: Context, agent: Agent, name: string): Promise<BuiltIn | undefined> {
  if (ctx.get('commands')?.find(agent, name)) return undefined
  const found = BUILT_INS.find((command) => command.name === name || command.aliases?.includes(name))
  return found?.skillWins && (await isSkill(ctx, agent, name)) ? undefined : found
}

async function isWorking({ chat, signal }: CommandCall): Promise<boolean> {
  await untilTurnSaved(chat.agent, signal)
  return chat.agent.status === 'running' || chat.subagents.length > 0
}
