import { displayText } from './log.ts'
import { fillIn, type Translate } from './text.ts'
import type { CallEntry } from './types.ts'

/** How a command or a fetch went wrong. To the model that is an ordinary result, so the call itself has not failed. */
export interface CallFault {
  kind: 'blocked' | 'timed-out' | 'killed' | 'exit' | 'http'
  /** The sandbox's message, the time limit, the signal, the exit code or the HTTP status. */
  detail: string
}

type Marker = [CallFault['kind'], RegExp]

const BLOCKED: Marker = ['blocked', /\n\[sandbox: (.*\b(?:denied|refused|blocked)\b.*)\](?:\n.*){0,8}$/]
const TERMINAL: Marker[] = [
  BLOCKED,
  ['killed', /\n\[\S+ was ended by (\w+)\]$/],
  ['exit', /\n\[\S+ exited with code ([1-9]\d*)\]$/],
]
/** By tool, the markers near the end of its result, the most telling first. */
const MARKERS = new Map<string, Marker[]>([
  [
    'bash',
    [
      ['timed-out', /\n\[timed out after (\d+ms)\](?:\n\[.*\])?$/],
      BLOCKED,
      ['killed', /\n\[killed by signal: (\w+)\]$/],
      ['exit', /\n\[exit code: ([1-9]\d*)\]$/],
    ],
  ],
  ['terminal_open', TERMINAL],
  ['terminal_send', TERMINAL],
])
const HTTP_ERROR = /^Fetched \S+ \(HTTP ([45]\d\d)\)/
const SEARCHED_CHARS = 4000

export function callFaultOf({ name, result }: Pick<CallEntry, 'name' | 'result'>): CallFault | undefined {
  if (!result) return undefined
  const status = name === 'web_fetch' && HTTP_ERROR.exec(displayText(result.content))?.[1]
  if (status) return { kind: 'http', detail: status }
  for (const [kind, pattern] of MARKERS.get(name) ?? []) {
    const detail = pattern.exec(displayText(result.content).slice(-SEARCHED_CHARS))?.[1]
    if (detail) return { kind, detail }
  }
  return undefined
}

export function describeCallFault({ kind, detail }: CallFault, t: Translate = fillIn): string {
  return {
    blocked: t('Blocked by the sandbox: {detail}', { detail: detail.replace(/\.$/, '') }),
    'timed-out': t('Timed out after {detail}', { detail }),
    killed: t('Killed by the signal {detail}', { detail }),
    exit: t('The command failed with exit code {detail}', { detail }),
    http: t('The server answered with HTTP {detail}', { detail }),
  }[kind]
}
