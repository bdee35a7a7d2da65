import { nearestName, usageError } from '@dsh-keel/dsh-common'
import { loadHomeEnv } from '@dsh-keel/dsh-credentials'
import { launcher, version } from 'keel:generated'
import { namesSession, parseCommandLine, wantsJson, type CommandLine } from './args.ts'
import { COMMANDS } from './commands/index.ts'
import { Cli } from './host/cli.ts'
import { Lifetime } from './host/lifetime.ts'
import { runTree } from './run.ts'

export function main(argv: readonly string[]): void {
  const lifetime = new Lifetime()
  dispatch(argv, lifetime).catch((error) => {
    // Work that a shutdown cut short has not failed.
    if (lifetime.signal.aborted) return
    lifetime.abort(error)
  })
}

async function dispatch(argv: readonly string[], lifetime: Lifetime): Promise<void> {
  const { output } = lifetime
  output.emitsEvents = wantsJson(argv)
  const line = parseCommandLine(argv)
  const { flags, rest, firstWord } = line
  const word = rest[firstWord] ?? ''
  const load = COMMANDS.get(word)
  const cli = new Cli(line, load || word === 'web' ? rest.toSpliced(firstWord, 1) : rest, lifetime)
  output.verbose = !!flags.verbose
  // A subcommand's JSON is its own.
  if (load) output.emitsEvents = false

  const isHelp = word === 'help' && rest.length <= 2 && !flags.profile && !flags.config
  if (flags.version || flags.help || isHelp) {
    const topic = isHelp ? COMMANDS.get(rest[1] ?? '') : load
    cli.print(flags.version ? version : topic ? (await topic()).usage.trimEnd() : (await import('./help.ts')).HELP)
    return lifetime.exit(0)
  }

  if (line.json) output.reserveStdout()
  await loadHomeEnv()
  if (load) {
    const flag = (['watch', 'dump-config', 'dump-default-config'] as const).find((name) => flags[name])
    if (flag) throw usageError(`--${flag} does not apply to \`dsh ${word}\`.`)
    lifetime.onSuccess = () => launcher.saveCodeCache(word)
    return lifetime.exit(await (await load()).run(cli))
  }

  const profile = word === 'web' ? 'web' : chooseProfile(line)
  const kind =
    flags['dump-config'] || flags['dump-default-config'] ? 'dump' : flags.config ? 'wiring' : (flags.profile ?? profile)
  lifetime.onSuccess = () => launcher.saveCodeCache(kind)
  await runTree(cli, profile, firstWord >= 0 || namesSession(rest))
}

/** A chat if a person is there and gave no task; otherwise one task. */
function chooseProfile({ flags, rest, firstWord, json }: CommandLine): string {
  const word = rest[firstWord]
  if (word === undefined) return process.stdout.isTTY && !json && process.stdin.isTTY ? 'terminal' : 'headless'
  // A mistyped subcommand would otherwise go to the model as a task.
  const meant = !flags.profile && !flags.config && /^[a-z]+$/.test(word) && nearestName(word, COMMANDS.keys())
  if (meant)
    throw usageError(`There is no command "${word}". Did you mean "${meant}"? To run it as a task, put -- before it.`)
  return 'headless'
}
