import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { parseCommand, type CommandDefinition, type CommandDescriptor } from '@dsh-keel/dsh-commands'
import { didYouMean, HarnessError } from '@dsh-keel/dsh-common'
import { parseModelName } from '@dsh-keel/dsh-conversation'
import type {} from '@dsh-keel/dsh-skill'

/** The commands that the page adds to its agents. */
export function pageCommands(ctx: Context): CommandDefinition[] {
  return [
    {
      name: 'help',
      description: 'List the commands',
      async handler({ agent }) {
        const commands = await listCommands(ctx, agent.session.header.cwd, agent)
        const lines = commands.map(
          ({ name, input, description }) => `/${name}${input ? ` ${input.hint}` : ''}: ${description}`,
        )
        return { kind: 'success', text: lines.join('\n') }
      },
    },
    {
      name: 'model',
      description: 'Show the model, or switch to another',
      input: { hint: '[provider/id]' },
      handler({ agent, rawInput }) {
        if (rawInput.trim()) agent.selectModel(parseModelName(ctx.llm, rawInput.trim(), agent.options.provider))
        return { kind: 'success', text: `Model: ${agent.options.provider}/${agent.options.model}` }
      },
    },
  ]
}

/** What may follow a slash: commands, and the skills that a person may invoke. */
export async function listCommands(ctx: Context, cwd: string | undefined, agent?: Agent): Promise<CommandDescriptor[]> {
  const registered = ctx.get('commands')?.list(agent)
  const skills = (await ctx.get('skills')?.list({ cwd, scope: agent })) ?? []
  const all: CommandDescriptor[] = [
    ...skills.filter(({ invocation }) => invocation.userInvocable),
    ...(registered ? [...registered, ...pageCommands(ctx)] : []),
  ]
  const byName = new Map(all.map(({ name, description, input }) => [name, { name, description, input }]))
  return [...byName.values()].sort((a, b) => a.name.localeCompare(b.name))
}

/** A misspelt command should not cost a turn. */
export async function checkCommand(ctx: Context, text: string, cwd: string | undefined, agent?: Agent): Promise<void> {
  const name = parseCommand(text)?.name
  if (name === undefined) return
  const known = (await listCommands(ctx, cwd, agent)).map((command) => `/${command.name}`)
  if (known.includes(`/${name}`)) return
  const message = `There is no command /${name}.${didYouMean(`/${name}`, known)} To send it as text, start with a space.`
  throw new HarnessError(message, 'UNKNOWN_COMMAND')
}
