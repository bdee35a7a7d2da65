// How a subcommand is declared and run. Its code can live in any package, since it needs only what is here.
import type { Context } from '@deepseek-ai/cordis'
import { didYouMean, printable, usageError, type Places } from '@dsh-keel/dsh-common'
import { HOST_FLAGS, type HostFlags } from './flags.ts'
import { allNames, firstWordAt, refuseFlags, takeFlags, type FlagTable, type FlagValues } from './parse.ts'

/** How a subcommand wants the user's plugins changed. The front end is always left out. */
export interface BootRequest {
  /** Keep only the rows with these ids. */
  readonly only?: readonly string[]
  /** Rows to append, as in a `cordis.yml`. Relative names start at the working folder. */
  readonly rows?: readonly object[]
  /** Keys to merge over a row's config, by id, above all flags. An absent row is ignored. */
  readonly overrides?: Readonly<Record<string, Record<string, unknown>>>
  /** The working folder of these plugins, if it is not the command's own. */
  readonly cwd?: string
}

/** One run of `dsh`, as a subcommand sees it. */
export interface CommandContext {
  readonly flags: HostFlags
  /** With `--json`, only what goes through `print` reaches stdout. */
  readonly json: boolean
  readonly places: Places
  /** Aborts when the process begins to shut down. */
  readonly signal: AbortSignal
  /** Writes a line to stdout, as it is. */
  print(text: string): void
  /** Writes `dsh: text` to stderr, with control codes spelt out. */
  say(text: string): void
  /** Sends whatever plugins print to stderr from now on, and returns the real stdout. */
  reserveStdout(): { write(data: string | Uint8Array): unknown }
  /** Runs `cleanup` before the process exits, unless the returned function is called first. */
  defer(cleanup: () => Promise<void>): () => void
  /** Boots the user's plugins. They unload at exit, or earlier by `close()`. A failed boot throws. */
  boot(request?: BootRequest): Promise<{ readonly ctx: Context; close(): Promise<void> }>
}

export interface ActionArgs<Flags = FlagTable> {
  /** Those after `--` are included. */
  readonly words: string[]
  readonly flags: FlagValues<Flags>
}

/** Something that `dsh` does: a whole subcommand such as `doctor`, or a part of one such as `sessions list`. */
export interface Action<Cli = CommandContext, Flags extends FlagTable = FlagTable> {
  readonly help: string
  /** Its words as the help shows them, such as `NAME [JSON]`. It takes that many at most, or any number with `...`. */
  readonly words?: string
  /** Set if it needs a word. It ends the sentence "dsh COMMAND needs ...". */
  readonly needs?: string
  /** Its own flags. It also takes `--json` and the host's flags. */
  readonly flags?: Flags
  readonly aliases?: readonly string[]
  /** Resolves to the exit code. A thrown error is printed as one line, and exits 1. */
  run(cli: Cli, args: ActionArgs<Flags>): Promise<number>
}

export interface ActionGroup<Cli = CommandContext> {
  readonly actions: Readonly<Record<string, Action<Cli>>>
  /** The action that runs if none is named. */
  readonly defaultAction?: string
  /** The last paragraph of its help. */
  readonly help?: string
}

export type Command<Cli = CommandContext> = Action<Cli> | ActionGroup<Cli>

const JSON_FLAG: FlagTable = { json: { help: 'Print JSON' } }

/** Gives `run` the types of the action's own flags. */
export function defineAction<Cli = CommandContext, const Flags extends FlagTable = {}>(
  action: Action<Cli, Flags>,
): Action<Cli> {
  return action as unknown as Action<Cli>
}

/** The action of a group that has this name or alias. */
export function findAction<Cli>({ actions }: ActionGroup<Cli>, name: string): Action<Cli> | undefined {
  return Object.entries(actions).find(([own, { aliases }]) => own === name || aliases?.includes(name))?.[1]
}

/** Checks the arguments against what the command declares, and runs it. */
export function runCommand<Cli>(
  name: string,
  command: Command<Cli>,
  args: readonly string[],
  cli: Cli,
): Promise<number> {
  if ('actions' in command) {
    const at = firstWordAt(args, Object.assign({}, ...Object.values(command.actions).map(({ flags }) => flags)))
    const chosen = at < 0 || args[at] === '--' ? undefined : args[at]
    const word = chosen ?? command.defaultAction
    const action = word && findAction(command, word)
    if (action) return runCommand(`${name} ${word}`, action, chosen ? args.toSpliced(at, 1) : args, cli)
    const names = Object.keys(command.actions)
    const hint = didYouMean(word ?? '', names) || ` Its commands are ${names.join(', ')}.`
    throw usageError(`dsh ${name} ${word === undefined ? 'needs a command' : `has no command "${word}"`}.${hint}`)
  }

  const table = { ...command.flags, ...JSON_FLAG }
  const { flags, others, literal = [] } = takeFlags(args, table)
  refuseFlags(others, allNames({ ...HOST_FLAGS, ...table }), `dsh ${name} takes ${allNames(table).join(', ')}.`)
  const words = [...others, ...literal]
  const maxWords = command.words?.includes('...') ? Infinity : (command.words?.split(' ').length ?? 0)
  if (command.needs && !words[0]) throw usageError(`dsh ${name} needs ${command.needs}.`)
  if (words.length > maxWords) throw usageError(`dsh ${name} did not expect "${words[maxWords]}".`)
  return command.run(cli, { words, flags })
}

/** Prints `data` under `--json`, and otherwise the lines, which may hold anybody's text. */
export function report(cli: CommandContext, data: unknown, lines: readonly string[]): void {
  if (cli.json) cli.print(JSON.stringify(data))
  else if (lines.length > 0) cli.print(printable(lines.join('\n')))
}
