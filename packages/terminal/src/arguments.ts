import { usageError } from '@dsh-keel/dsh-common'
import { refuseUnknownFlag, takeSessionFlags, type SessionRequest } from '@dsh-keel/dsh-conversation'

export interface ChatArguments {
  session: SessionRequest
  /** The first message. Empty if there is none. */
  task: string
}

const HEADLESS_ONLY = /^(?:-|--json|--output-schema(?:=.*)?)$/

export function parseArguments(args: readonly string[]): ChatArguments {
  const { request, rest } = takeSessionFlags(args)
  const end = rest.includes('--') ? rest.indexOf('--') : rest.length
  for (const arg of rest.slice(0, end)) {
    if (HEADLESS_ONLY.test(arg)) throw usageError(`${arg} is for scripts. Add --profile headless.`)
    refuseUnknownFlag(arg)
  }
  return { session: request, task: rest.toSpliced(end, 1).join(' ').trim() }
}
