import { isRecord } from '@dsh-keel/dsh-common'
import { holdsCommand, isCommand } from './commands.ts'
import { holdsPath, isPath, type Folders } from './paths.ts'
import { matchesText } from './wildcard.ts'

export type RuleAction = 'allow' | 'ask' | 'deny'

export interface Rule {
  /** Its place in the list, from 1. */
  readonly number: number
  readonly action: RuleAction
  readonly tools: readonly string[]
  /** Every named argument must fit one of its patterns. */
  readonly args: readonly (readonly [name: string, patterns: readonly string[]])[]
  /** The escalations that an `allow` grants. */
  readonly escalate: readonly string[]
  readonly reason?: string
}

export interface Call extends Folders {
  readonly name: string
  readonly arguments?: unknown
}

/** An argument's name says how its patterns are read. */
export function kindOfArgument(name: string): 'command' | 'path' | 'text' {
  if (name === 'command' || name === 'cmd') return 'command'
  const lastWord = name.split(/_|(?=[A-Z])/).at(-1)!
  return /^(?:cwd|workdir|filename|(?:path|file|dir|directory|folder)s?)$/i.test(lastWord) ? 'path' : 'text'
}

export function firstMatch(rules: readonly Rule[], call: Call): Rule | undefined {
  const args = isRecord(call.arguments) ? call.arguments : {}
  return rules.find(
    (rule) =>
      rule.tools.some((tool) => matchesText(tool, call.name)) &&
      rule.args.every(([name, patterns]) => {
        if (!Object.hasOwn(args, name)) return false
        const values = [args[name]].flat().map((value) => (typeof value === 'string' ? value : JSON.stringify(value)))
        const { exactly, loosely } = MATCHERS[kindOfArgument(name)]
        // An allow must be sure of every value, while any one of them is enough to ask or deny.
        return rule.action === 'allow'
          ? values.length > 0 && values.every((value) => patterns.some((each) => exactly(each, value, call)))
          : values.some((value) => patterns.some((each) => loosely(each, value, call)))
      }),
  )
}

type Matcher = (pattern: string, value: string, folders: Folders) => boolean

const MATCHERS: Record<ReturnType<typeof kindOfArgument>, { exactly: Matcher; loosely: Matcher }> = {
  command: { exactly: isCommand, loosely: holdsCommand },
  path: { exactly: isPath, loosely: holdsPath },
  text: { exactly: matchesText, loosely: matchesText },
}

export { scanShell } from './shell.ts'
