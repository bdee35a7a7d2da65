import { didYouMean, usageError } from '@dsh-keel/dsh-common'

/** Which session a front end wants. The empty request asks for a new one. */
export interface SessionRequest {
  /** The latest session of this folder. */
  continue?: boolean
  /** An id, or a prefix that only one id has. */
  sessionId?: string
  /** Work on a copy. With no `sessionId`, it is a copy of the latest session of this folder. */
  fork?: boolean
  /** The last turn that the fork keeps. By default, all of them. */
  atTurn?: number
  /** The agent preset of a new session or a fork. */
  preset?: string
}

export const SESSION_FLAGS: readonly string[] = [
  '--continue',
  '--session-id',
  '--resume',
  '--fork',
  '--at-turn',
  '--preset',
]

/** Whether the request starts from an earlier session. */
export function continuesSession(request: SessionRequest): boolean {
  return Boolean(request.continue || request.fork) || request.sessionId !== undefined
}

/**
 * Takes the session flags out of a command line. Other words, and everything from `--` on, stay in `rest`.
 * @throws HarnessError `USAGE`
 */
export function takeSessionFlags(args: readonly string[]): { request: SessionRequest; rest: string[] } {
  const request: SessionRequest = {}
  const rest: string[] = []
  const words = [...args]
  while (words.length > 0 && words[0] !== '--') {
    const word = words.shift()!
    const [, flag, inline] = /^(--[a-z-]+)(?:=(.*))?$/s.exec(word) ?? []
    const value = (what: string): string => {
      const given = inline ?? (words[0]?.startsWith('--') ? undefined : words.shift())
      if (!given) throw usageError(`${flag} needs ${what}.`)
      return given
    }

    if (flag === '--continue' || flag === '--fork') {
      if (inline !== undefined) throw usageError(`${flag} takes no value. Name a session with --resume ID.`)
      request[flag === '--fork' ? 'fork' : 'continue'] = true
    } else if (flag === '--session-id' || flag === '--resume') {
      if (request.sessionId !== undefined) throw usageError('Give --resume or --session-id only once.')
      request.sessionId = value('a session id, as "dsh sessions list" shows them. --continue takes the latest')
    } else if (flag === '--at-turn') {
      const turn = value('a turn number')
      if (!/^\d+$/.test(turn)) throw usageError(`--at-turn needs a turn number, not "${turn}".`)
      request.atTurn = Number(turn)
    } else if (flag === '--preset') {
      request.preset = value('the name of an agent preset')
    } else {
      rest.push(word)
    }
  }
  checkRequest(request)
  return { request, rest: [...rest, ...words] }
}

/** A task may start with a dash, as a Markdown list does. Only a single word can be a flag. */
const FLAG = /^--?[a-z][\w-]*(?==|$)/i

/**
 * For a word that would otherwise become part of the task.
 * @param known The front end's own flags, for the hint.
 */
export function refuseUnknownFlag(word: string, known: readonly string[] = []): void {
  const [flag] = FLAG.exec(word) ?? []
  if (!flag) return
  const hint =
    didYouMean(flag, [...known, ...SESSION_FLAGS]) || ' See dsh --help, or put -- before a task that holds it.'
  throw usageError(`Unknown option ${flag}.${hint}`)
}

export function checkRequest(request: SessionRequest): void {
  if (request.continue && request.sessionId !== undefined) {
    throw usageError('--continue takes the latest session and --resume names one. Give only one of them.')
  }
  if (request.fork) return
  if (request.atTurn !== undefined) throw usageError('--at-turn needs --fork: a session is never cut short in place.')
  if (request.preset !== undefined && continuesSession(request)) {
    throw usageError('A session keeps the preset that it started with. Add --fork to go on with another.')
  }
}
