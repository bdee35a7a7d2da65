import { isRecord } from '@dsh-keel/dsh-common'
import type { Reply } from '@dsh-keel/dsh-llm'

export interface Verdict {
  decision: 'allow' | 'deny'
  /** Absent when no valid reply came. */
  risk?: 'low' | 'medium' | 'high'
  reason?: string
}

const PAIRINGS = new Set(['low allow', 'medium allow', 'medium deny', 'high deny'])

export function unclear(reason: string): Verdict {
  return { decision: 'deny', reason }
}

/** Reads a reviewer's reply. Anything but the exact format is a denial. */
export function verdictOf({ content, finish }: Pick<Reply, 'content' | 'finish'>): Verdict {
  if ('failure' in finish) return unclear(`The review failed: ${finish.failure.code}: ${finish.failure.message}`)
  if (finish.kind !== 'stop') return unclear(`The review ended with ${finish.kind}.`)
  const last = content.at(-1)
  if (last?.type !== 'text' || content.slice(0, -1).some(({ type }) => type !== 'reasoning')) {
    return unclear('The review was not one block of text.')
  }

  const fields = stringFields(last.text)
  const { risk, decision, reason, ...extra } = fields ?? {}
  const isValid =
    PAIRINGS.has(`${risk} ${decision}`) &&
    Object.keys(extra).length === 0 &&
    (reason === undefined || decision === 'deny')
  if (!isValid) return unclear('The review was not a valid {risk, decision} object.')
  return { decision, risk, ...(reason !== undefined && { reason }) } as Verdict
}

/** The text as a JSON object of strings with no repeated key, if it is one. */
function stringFields(text: string): Record<string, string> | undefined {
  try {
    const value: unknown = JSON.parse(text)
    if (!isRecord(value) || Object.values(value).some((field) => typeof field !== 'string')) return undefined
    // JSON.parse keeps the last of a repeated key. The others show as strings too many.
    const strings = text.match(/"(?:[^"\\]|\\.)*"/g) ?? []
    return strings.length === 2 * Object.keys(value).length ? (value as Record<string, string>) : undefined
  } catch {
    return undefined
  }
}
