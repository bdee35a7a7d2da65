import { findAction } from '@dsh-keel/dsh-command-line'
import { nearestName, usageError } from '@dsh-keel/dsh-common'
import type { CommandLine } from './args.ts'
import { COMMANDS } from './commands/index.ts'

/**
 * Keeps a mistyped subcommand from going to the model as a task. Only a bare first word can be one: a task in quotes
 * has spaces, and what follows `--` is always a task.
 * @throws HarnessError `USAGE`, which names the nearest command.
 */
export async function refuseMistypedCommand({ rest, firstWord }: CommandLine): Promise<void> {
  const [word = '', next] = firstWord < 0 ? [] : rest.slice(firstWord)
  if (!/^[a-z][\w:-]*$/i.test(word)) return
  const meant = await nearestCommand(word.toLowerCase(), next)
  if (!meant) return
  throw usageError(`There is no command "${word}". Did you mean "${meant}"? To run it as a task, put -- before it.`)
}

async function nearestCommand(word: string, next: string | undefined): Promise<string | undefined> {
  const near = nearestName(word, [...COMMANDS.keys(), 'web', 'help', 'version'])
  if (near) return near
  // `sess list` and `session-list` are commands too, but `set up CI` is a task: the second word tells them apart.
  const [head = '', action = next] = word.split(/[-_:]/)
  for (const [name, { load }] of action ? COMMANDS : []) {
    if (!name.startsWith(head) && !nearestName(head, [name])) continue
    const { command } = await load()
    if ('actions' in command && findAction(command, action!)) return `${name} ${action}`
  }
  return undefined
}
