import {
  firstWordAt,
  flagNameOf,
  FRONT_END_FLAGS,
  HOST_FLAGS,
  takeFlags,
  type HostFlags,
} from '@dsh-keel/dsh-command-line'

export interface CommandLine {
  /** The flags that `dsh` itself acts on. They may stand anywhere before `--`. */
  readonly flags: HostFlags
  /** Everything else, in order, for a subcommand or the front end. */
  readonly rest: readonly string[]
  /** Where in `rest` the first argument stands that is neither a flag nor a flag's value, or -1. */
  readonly firstWord: number
  readonly json: boolean
}

export function parseCommandLine(argv: readonly string[]): CommandLine {
  const { flags, others, literal } = takeFlags(argv, HOST_FLAGS)
  const rest = literal ? [...others, '--', ...literal] : others
  const firstWord = firstWordAt(literal?.length ? rest : others, FRONT_END_FLAGS)
  return { flags, rest, firstWord, json: wantsJson(argv) }
}

/** Known even of a command line that does not parse, whose error is then an event too. */
export function wantsJson(argv: readonly string[]): boolean {
  return flagsIn(argv).includes('--json')
}

/** Whether the arguments ask to go on with an earlier session. */
export function namesSession(args: readonly string[]): boolean {
  return flagsIn(args).some((name) => ['--continue', '--resume', '--session-id', '--fork'].includes(name))
}

function flagsIn(args: readonly string[]): string[] {
  const end = args.indexOf('--')
  return (end < 0 ? args : args.slice(0, end)).flatMap((arg) => flagNameOf(arg) ?? [])
}
