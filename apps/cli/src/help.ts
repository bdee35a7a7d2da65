import { align, hostFlags } from '@dsh-keel/dsh-command-line'
import { commandHelp, flagHelp } from '@dsh-keel/dsh-command-line/help'
import { COMMANDS } from './commands/index.ts'

/** The help of a subcommand, or of `dsh` itself if there is none of that name. */
export async function helpFor(name = ''): Promise<string> {
  const entry = COMMANDS.get(name)
  if (entry) return commandHelp(name, (await entry.load()).command)
  const commands = [...COMMANDS].map(([own, { summary }]) => [own, summary])
  return `Keel: an agent harness in which everything is a plugin, compatible with DeepSeek Harness.

Usage
  dsh                           Chat in this terminal
  dsh "task"                    Run one task, print the answer and exit
  dsh -- task                   The same, for a task that looks like a command or a flag
  tests | dsh "fix this" -      Attach piped text to the task (without a task, it is the task)
  dsh web                       Chat and inspect sessions in the browser
  dsh COMMAND [--help]          One of the commands below

Commands
${align(commands, '  ').join('\n')}

${flagHelp()}

Environment
  DEEPSEEK_API_KEY, DSH_HOME (default ~/.dsh), ${hostFlags()
    .flatMap(([, { variable }]) => variable ?? [])
    .join(', ')}

Exit codes
  0 finished, 1 failed, 3 a limit was reached, 128+n a signal`
}
