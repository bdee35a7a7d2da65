// The one parser of flags. It reads the host's flags, the front ends' and those of every subcommand.
import { didYouMean, usageError } from '@dsh-keel/dsh-common'
import { readNumber, type NumberKind } from './values.ts'

/** One flag. Its key in a table is its name in camel case: `maxSteps` is `--max-steps`. */
export interface Flag {
  /** One line for the help, without a final full stop. */
  readonly help: string
  /** What the help calls its value, such as `FILE`. A flag without one is a switch. */
  readonly value?: string
  /** The value may be left out, and is then empty. The next argument is taken as the value only if it is a single word. */
  readonly optional?: boolean
  /** Its spellings, the usual one first, if they are not just the key. */
  readonly names?: readonly string[]
  /** `all` collects the values in a list, and `refuse` allows only one. By default the last one counts. */
  readonly repeat?: 'all' | 'refuse'
  /** Ends the sentence "--flag needs ..." when the value is missing. */
  readonly needs?: string
  /** Values for a shell to offer. They are not checked. */
  readonly choices?: readonly string[]
  /** The value is a number of this kind. By default it is text. */
  readonly number?: NumberKind
}

export type FlagTable = Readonly<Record<string, Flag>>

type OneValue<F> = F extends { number: string } ? number : F extends { value: string } ? string : boolean

/** What a command line gave for the flags of a table. */
export type FlagValues<Table> = {
  -readonly [Key in keyof Table]?: Table[Key] extends { repeat: 'all' } ? OneValue<Table[Key]>[] : OneValue<Table[Key]>
}

export interface ParsedArgs<Table> {
  readonly flags: FlagValues<Table>
  /** The arguments that are not the table's flags or their values, in order, up to `--`. */
  readonly others: string[]
  /** What follows `--`, or `undefined` if there is no `--`. */
  readonly literal: string[] | undefined
}

export function namesOf(key: string, { names }: Flag): readonly string[] {
  return names ?? [`--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`]
}

/** Every spelling of every flag in a table. */
export function allNames(table: FlagTable): string[] {
  return Object.entries(table).flatMap(([key, flag]) => namesOf(key, flag))
}

/** The flag that an argument names, if any. A task may start with a dash too, but it is not a single word. */
export function flagNameOf(arg: string): string | undefined {
  return /^--?[a-z][\w-]*(?==|$)/i.exec(arg)?.[0]
}

/** The key and the flag that have this spelling. */
export function findFlag<Table extends FlagTable>(table: Table, name: string): [string, Table[string]] | undefined {
  return Object.entries(table).find(([key, flag]) => namesOf(key, flag).includes(name)) as [string, Table[string]]
}

/**
 * Takes a table's flags out of the arguments. Flags that it lacks stay among `others`.
 * @throws HarnessError `USAGE`
 */
export function takeFlags<Table extends FlagTable>(args: readonly string[], table: Table): ParsedArgs<Table> {
  const flags: Record<string, unknown> = {}
  const others: string[] = []
  const end = args.indexOf('--')
  const queue = end < 0 ? [...args] : args.slice(0, end)
  for (let arg = queue.shift(); arg !== undefined; arg = queue.shift()) {
    const name = flagNameOf(arg)
    const found = name && findFlag(table, name)
    if (!found) {
      others.push(arg)
      continue
    }
    const [key, flag] = found
    const inline = arg === name ? undefined : arg.slice(name.length + 1)
    if (!flag.value) {
      if (inline !== undefined) throw usageError(`${name} takes no value.`)
      flags[key] = true
      continue
    }
    const isLeftOut = inline === undefined && flag.optional && /^-|\s/.test(queue[0] ?? '-')
    const text = isLeftOut ? '' : (inline ?? (queue[0]?.startsWith('--') ? undefined : queue.shift()) ?? '')
    if (!text && !isLeftOut) throw usageError(`${name} needs ${flag.needs ?? 'a value'}.`)
    if (flag.repeat === 'refuse' && key in flags) throw usageError(`Give ${namesOf(key, flag).join(' or ')} only once.`)
    const value = flag.number ? readNumber(flag.number, text, name) : text
    flags[key] = flag.repeat === 'all' ? [...((flags[key] as unknown[]) ?? []), value] : value
  }
  return { flags: flags as FlagValues<Table>, others, literal: end < 0 ? undefined : args.slice(end + 1) }
}

/** Where the first argument stands that is neither a flag nor the value of one in `table`, or -1. */
export function firstWordAt(args: readonly string[], table: FlagTable): number {
  return args.findIndex((arg, at) => !flagNameOf(arg) && !findFlag(table, args[at - 1] ?? '')?.[1].value)
}

/** @throws HarnessError `USAGE` for the first flag among `args`, with the nearest of `known` or else the advice. */
export function refuseFlags(args: readonly string[], known: readonly string[], advice: string): void {
  const name = args.map(flagNameOf).find(Boolean)
  if (!name) return
  const others = known.filter((other) => other !== name && other.startsWith('--'))
  throw usageError(`Unknown option ${name}.${didYouMean(name, others) || ` ${advice}`}`)
}
