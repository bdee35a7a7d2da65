import { displayText } from './log.ts'
import { fillIn, type Translate } from './text.ts'
import type { CallEntry } from './types.ts'

/** How a command went wrong. To the model that is an ordinary result, so the call itself has not failed. */
export interface CommandFault {
  kind: 'blocked' | 'timed-out' | 'killed' | 'exit'
  /** The sandbox's message, the time limit, the signal or the exit code. */
  detail: string
}

/** The markers near the end of a command's result, the most telling first. */
const MARKERS: [CommandFault['kind'], RegExp][] = [
  ['timed-out', /\n\[timed out after (\d+ms)\](?:\n\[.*\])?$/],
  ['blocked', /\n\[sandbox: (.*\b(?:denied|refused|blocked)\b.*)\](?:\n.*){0,8}$/],
  ['killed', /\n\[killed by signal: (\w+)\]$/],
  ['exit', /\n\[exit code: ([1-9]\d*)\]$/],
]
const SEARCHED_CHARS = 4000

export function commandFaultOf({ name, result }: Pick<CallEntry, 'name' | 'result'>): CommandFault | undefined {
  if (name !== 'bash' || !result) return undefined
  const end = displayText(result.content).slice(-SEARCHED_CHARS)
  for (const [kind, pattern] of MARKERS) {
    const detail = pattern.exec(end)?.[1]
    if (detail) return { kind, detail }
  }
  return undefined
}

export function describeCommandFault({ kind, detail }: CommandFault, t: Translate = fillIn): string {
  return {
    blocked: t('Blocked by the sandbox: {detail}', { detail: detail.replace(/\.$/, '') }),
    'timed-out': t('Timed out after {detail}', { detail }),
    killed: t('Killed by the signal {detail}', { detail }),
    exit: t('The command failed with exit code {detail}', { detail }),
  }[kind]
}
