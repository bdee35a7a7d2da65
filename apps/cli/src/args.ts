import { didYouMean, usageError } from '@dsh-keel/dsh-common'
import { SESSION_FLAGS } from '@dsh-keel/dsh-conversation'

/** The flags that `dsh` itself acts on. They may stand anywhere before `--`. */
export interface Flags {
  profile?: string
  config?: string
  patch: string[]
  model?: string
  'base-url'?: string
  permission?: string
  'max-steps'?: string
  'max-tokens'?: string
  'max-cost'?: string
  timeout?: string
  network?: boolean
  safe?: boolean
  watch?: boolean
  verbose?: boolean
  help?: boolean
  version?: boolean
  'dump-config'?: boolean
  'dump-default-config'?: boolean
}

export interface CommandLine {
  readonly flags: Flags
  /** Everything else, in order, for a subcommand or the front end. */
  readonly rest: readonly string[]
  /** Where in `rest` the first argument stands that is neither a flag nor a flag's value, or -1. */
  readonly firstWord: number
  readonly json: boolean
}

const VALUE_FLAGS = [
  'profile',
  'config',
  'patch',
  'model',
  'base-url',
  'permission',
  'max-steps',
  'max-tokens',
  'max-cost',
  'timeout',
]
const SWITCHES = ['network', 'safe', 'watch', 'verbose', 'help', 'version', 'dump-config', 'dump-default-config']
const SHORT_FLAGS: ReadonlyMap<string, string> = new Map([
  ['-h', '--help'],
  ['-V', '--version'],
  ['-v', '--version'],
])

/** The front ends' flags that take a value, which must not be mistaken for a task or a subcommand. */
const FRONT_END_VALUE_FLAGS = ['--session-id', '--resume', '--at-turn', '--preset', '--output-schema', '--port']
const FRONT_END_FLAGS = [...SESSION_FLAGS, '--json', '--output-schema', '--port', '--no-open']

export const HOST_FLAGS: readonly string[] = [...VALUE_FLAGS, ...SWITCHES].map((name) => `--${name}`)

export function parseCommandLine(argv: readonly string[]): CommandLine {
  const flags: Flags = { patch: [] }
  const rest: string[] = []
  let firstWord = -1
  for (let index = 0; index < argv.length; index++) {
    const arg = argv[index]!
    if (arg === '--') {
      if (firstWord < 0 && index + 1 < argv.length) firstWord = rest.length
      rest.push(...argv.slice(index))
      break
    }
    const [, name = '', inline] = /^--([a-z-]+)(?:=(.*))?$/s.exec(SHORT_FLAGS.get(arg) ?? arg) ?? []
    if (SWITCHES.includes(name)) {
      if (inline !== undefined) throw usageError(`--${name} takes no value.`)
      Object.assign(flags, { [name]: true })
    } else if (VALUE_FLAGS.includes(name)) {
      const value = inline ?? argv[++index]
      if (!value || (inline === undefined && value.startsWith('--'))) throw usageError(`--${name} needs a value.`)
      if (name === 'patch') flags.patch.push(value)
      else Object.assign(flags, { [name]: value })
    } else {
      const isWord = !/^--?[a-z]/i.test(arg) && !FRONT_END_VALUE_FLAGS.includes(rest.at(-1) ?? '')
      if (isWord && firstWord < 0) firstWord = rest.length
      rest.push(arg)
    }
  }
  if (flags.profile && flags.config) {
    throw usageError('--profile and --config each name a whole tree. Use one, and --patch to change it.')
  }
  return { flags, rest, firstWord, json: wantsJson(argv) }
}

/** Known even of a command line that does not parse, whose error is then an event too. */
export function wantsJson(argv: readonly string[]): boolean {
  return optionsIn(argv).includes('--json')
}

/** Whether the arguments ask to go on with an earlier session. */
export function namesSession(args: readonly string[]): boolean {
  return optionsIn(args).some((option) => ['--continue', '--resume', '--session-id', '--fork'].includes(option))
}

/** Refuses a misspelling of one of `dsh`'s own flags. The front end that would get it does not know them. */
export function checkSpelling(args: readonly string[]): void {
  const known = [...HOST_FLAGS, ...FRONT_END_FLAGS]
  for (const option of optionsIn(args)) {
    const hint = !known.includes(option) && didYouMean(option, known)
    if (hint) throw usageError(`Unknown option ${option}.${hint}`)
  }
}

/** The long options before `--`, without their values. */
function optionsIn(args: readonly string[]): string[] {
  const end = args.indexOf('--')
  return (end < 0 ? args : args.slice(0, end)).flatMap((arg) => /^--[\w-]+(?==|$)/.exec(arg) ?? [])
}
