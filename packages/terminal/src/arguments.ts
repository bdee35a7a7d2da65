import { didYouMean, HarnessError } from '@dsh-keel/dsh-common'
import { SESSION_FLAGS, takeSessionFlags, type SessionRequest } from '@dsh-keel/dsh-frontend/open'

export interface ChatArguments {
  session: SessionRequest
  /** The first message. Empty if there is none. */
  task: string
}

const HEADLESS_ONLY = /^(?:-|--json|--output-schema(?:=.*)?)$/
/** A task may start with a dash, as a Markdown list does. Only a single word can be a flag. */
const FLAG = /^--?[a-z][\w-]*(?==|$)/i

export function parseArguments(args: readonly string[]): ChatArguments {
  const { request, rest } = takeSessionFlags(args)
  const end = rest.includes('--') ? rest.indexOf('--') : rest.length
  for (const arg of rest.slice(0, end)) {
    if (HEADLESS_ONLY.test(arg)) throw new HarnessError(`${arg} is for scripts. Add --profile headless.`, 'USAGE')
    const flag = FLAG.exec(arg)?.[0]
    const hint = flag && (didYouMean(flag, SESSION_FLAGS) || ' See dsh --help, or put -- before a task that holds it.')
    if (hint) throw new HarnessError(`Unknown option ${flag}.${hint}`, 'USAGE')
  }
  return { session: request, task: rest.toSpliced(end, 1).join(' ').trim() }
}
