import { parseArgs } from 'node:util'
import { didYouMean, printable, usageError } from '@dsh-keel/dsh-common'
import { HOST_FLAGS } from '../args.ts'
import type { Cli } from './index.ts'

/** An option of type `strings` may be repeated. */
export type OptionTypes = Readonly<Record<string, keyof OptionValues>>

interface OptionValues {
  boolean: boolean
  string: string
  strings: string[]
}

export interface ParsedOptions<Types extends OptionTypes> {
  readonly words: string[]
  readonly options: { [Name in keyof Types]?: OptionValues[Types[Name]] }
}

/** Splits a subcommand's arguments into words and the given options. `--json` is always allowed. */
export function parseOptions<const Types extends OptionTypes>(
  command: string,
  args: readonly string[],
  given: Types,
): ParsedOptions<Types> {
  const types = new Map(Object.entries<OptionTypes[string]>({ ...given, json: 'boolean' }))
  const options = Object.fromEntries(
    [...types].map(([name, type]) => [
      name,
      { type: type === 'boolean' ? type : ('string' as const), multiple: type === 'strings' },
    ]),
  )
  const { values, positionals, tokens } = parseArgs({ args: [...args], options, strict: false, tokens: true })
  for (const token of tokens) if (token.kind === 'option') checkOption(command, token, types)
  return { words: positionals, options: values as ParsedOptions<Types>['options'] }
}

/** @throws HarnessError `USAGE` unless the option is among `types`, with a value if and only if it takes one. */
export function checkOption(
  command: string,
  { name, rawName, value }: { name: string; rawName: string; value?: string },
  types: ReadonlyMap<string, OptionTypes[string]>,
): void {
  if (!types.has(name)) {
    const flags = [...types.keys()].map((known) => `--${known}`)
    const hint = didYouMean(rawName, [...flags, ...HOST_FLAGS]) || ` It takes ${flags.join(', ')}.`
    throw usageError(`dsh ${command} has no option ${rawName}.${hint}`)
  }
  const takesValue = types.get(name) !== 'boolean'
  if (!takesValue && value !== undefined) throw usageError(`${rawName} takes no value.`)
  if (takesValue && (!value || value.startsWith('--'))) throw usageError(`${rawName} needs a value.`)
}

/** Runs the action that the first word names, with the other arguments. */
export function runAction(
  cli: Cli,
  command: string,
  actions: Readonly<Record<string, (cli: Cli, args: string[]) => Promise<number>>>,
): Promise<number> {
  const index = cli.args.findIndex((arg) => !arg.startsWith('-'))
  const name = cli.args[index] ?? 'list'
  if (Object.hasOwn(actions, name))
    return actions[name]!(
      cli,
      cli.args.filter((_, at) => at !== index),
    )
  const hint = didYouMean(name, Object.keys(actions)) || ` See \`dsh ${command} --help\`.`
  throw usageError(`dsh ${command} has no command "${name}".${hint}`)
}

export function refuseExtraWords(command: string, words: readonly string[], max: number): void {
  if (words.length > max) throw usageError(`dsh ${command} did not expect "${words[max]}".`)
}

/** Prints `data` under `--json`, and otherwise the lines, which may hold anybody's text. */
export function report(cli: Cli, data: unknown, lines: readonly string[]): void {
  if (cli.json) cli.print(JSON.stringify(data))
  else if (lines.length > 0) cli.print(printable(lines.join('\n')))
}
