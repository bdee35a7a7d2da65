import { printable, usageError } from '@dsh-keel/dsh-common'
import { FRONT_END_FLAGS, frontEndFlags, HOST_FLAGS, type FrontEndFlags, type FrontEndName } from './flags.ts'
import { allNames, namesOf, refuseFlags, takeFlags } from './parse.ts'

export interface FrontEndArgs {
  readonly flags: FrontEndFlags
  /** The words, joined. Empty if there are none. */
  readonly task: string
  /** A lone `-` was given. */
  readonly wantsStdin: boolean
}

const USED_BY: Record<FrontEndName, string> = {
  headless: 'scripts. Add --profile headless',
  terminal: 'the chat. Add --profile terminal',
  web: 'dsh web',
}

/**
 * Reads `ctx.cmdlineArgs.get()` for one of Keel's own front ends.
 * @throws HarnessError `USAGE` for a flag that is unknown, or that belongs to another front end.
 */
export function readFrontEndArgs(frontEnd: FrontEndName, args: readonly string[]): FrontEndArgs {
  const { flags, others, literal = [] } = takeFlags(args, FRONT_END_FLAGS)
  const known = allNames({ ...FRONT_END_FLAGS, ...HOST_FLAGS })
  refuseFlags(others, known, 'See dsh --help, or put -- before a task that holds it.')
  for (const [key, flag] of frontEndFlags()) {
    if (key in flags && flag.only && !flag.only.includes(frontEnd))
      throw usageError(`${namesOf(key, flag)[0]} is for ${USED_BY[flag.only[0]!]}.`)
  }
  if (flags.sessionId === '' && (frontEnd !== 'terminal' || flags.fork || flags.continue))
    throw usageError(`--resume needs ${FRONT_END_FLAGS.sessionId.needs}.`)
  if (flags.plan && flags.noPlan) throw usageError('Give only one of --plan and --no-plan.')
  if (flags.noPlan) flags.plan = false
  const wantsStdin = others.includes('-')
  if (wantsStdin && frontEnd !== 'headless') throw usageError(`- is for ${USED_BY.headless}.`)
  const words = [...others.filter((word) => word !== '-'), ...literal]
  if (frontEnd === 'web' && words.length > 0)
    throw usageError(printable(`dsh web does not take "${words[0]}". Type tasks in the page.`))
  return { flags, task: words.join(' '), wantsStdin }
}
