import { hostFlags, namesOf, runCommand } from '@dsh-keel/dsh-command-line'
import { usageError } from '@dsh-keel/dsh-common'
import { loadHomeEnv } from '@dsh-keel/dsh-credentials'
import { launcher, version } from 'keel:generated'
import { parseCommandLine, wantsJson, type CommandLine } from './args.ts'
import { COMMANDS } from './commands/index.ts'
import { Cli } from './cli.ts'
import { Lifetime } from './process/lifetime.ts'
import { runTree } from './run.ts'

export function main(argv: readonly string[]): void {
  const lifetime = new Lifetime()
  dispatch(argv, lifetime).catch((error) => {
    // Work that a shutdown cut short has not failed.
    if (lifetime.signal.aborted) return
    lifetime.abort(error)
  })
}

/** The commands that act on the folder's project or latest session, and so take `--worktree`. */
const WORKTREE_COMMANDS = ['diff', 'undo', 'redo', 'trust', 'doctor']

async function dispatch(argv: readonly string[], lifetime: Lifetime): Promise<void> {
  const output = lifetime.reporter
  output.emitsEvents = wantsJson(argv)
  let line = parseCommandLine(argv)
  const { worktree, help, version: wantsVersion } = line.flags
  const first = line.rest[line.firstWord] ?? ''
  const entersWorktree = !COMMANDS.has(first) || WORKTREE_COMMANDS.includes(first)
  if (worktree !== undefined && !help && !wantsVersion && entersWorktree) {
    const { enterWorktree } = await import('./commands/worktree.ts')
    line = parseCommandLine(enterWorktree(worktree, argv, (text) => output.say(text), !COMMANDS.has(first)))
  }
  const { flags, rest, firstWord } = line
  const word = rest[firstWord] ?? ''
  const entry = COMMANDS.get(word)
  const cli = new Cli(line, entry || word === 'web' ? rest.toSpliced(firstWord, 1) : rest, lifetime)
  output.verbose = !!flags.verbose
  // A subcommand's JSON is its own.
  if (entry) output.emitsEvents = false

  // Under a profile or wiring of the user's, these two words may be meant for its front end.
  const bareWord = flags.profile || flags.config ? '' : word
  const isHelp = bareWord === 'help' && rest.length <= 2
  const isVersion = flags.version || (bareWord === 'version' && rest.length === 1)
  if (isVersion || flags.help || isHelp) {
    cli.print(isVersion ? version : await (await import('./help.ts')).helpFor(isHelp ? rest[1] : word))
    return lifetime.exit(0)
  }

  if (line.json) output.reserveStdout()
  await loadHomeEnv(cli.places)
  if (entry) {
    const refused = hostFlags().find(
      ([key, flag]) => flag.notOnCommands && flags[key] && !(key === 'worktree' && entersWorktree),
    )
    if (refused) throw usageError(`${namesOf(...refused)[0]} does not apply to \`dsh ${word}\`.`)
    lifetime.onSuccess = () => launcher.saveCodeCache(word)
    return lifetime.exit(await runCommand(word, (await entry.load()).command, cli.args, cli))
  }

  const profile = word === 'web' ? 'web' : chooseProfile(line)
  const kind =
    flags.dumpConfig || flags.dumpDefaultConfig ? 'dump' : flags.config ? 'wiring' : (flags.profile ?? profile)
  lifetime.onSuccess = () => launcher.saveCodeCache(kind)
  await runTree(cli, line, profile)
}

/** A chat if a person is there and gave no task; otherwise one task. */
function chooseProfile({ firstWord, json }: CommandLine): string {
  return firstWord < 0 && !json && process.stdout.isTTY && process.stdin.isTTY ? 'terminal' : 'headless'
}
