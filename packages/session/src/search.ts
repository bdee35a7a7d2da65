import type { ContentBlock } from '@dsh-keel/dsh-llm'
import { isSurfaceEvent, messageOf, type SessionEvent } from './events.ts'

export interface TextMatch {
  readonly seq: number
  readonly turn: number
  /** The type of the event that matched. */
  readonly type: string
  /** One line around the match. */
  readonly excerpt: string
}

export const MAX_MATCHES = 3
const CONTEXT_CHARS = 40

/** The first places where the conversation holds `query`. The system prompt and context from plugins are no part of it. */
export function findText(events: Iterable<SessionEvent>, query: string): TextMatch[] {
  const pattern = patternOf(query)
  const matches: TextMatch[] = []
  let turn = 0
  for (const event of events) {
    if (event.type === 'turn/start') turn = event.data.turn
    const text = searchableTextOf(event)
    if (text === undefined) continue
    const at = text.search(pattern)
    if (at < 0) continue
    matches.push({ seq: event.seq, turn, type: event.type, excerpt: excerpt(text, at, at + query.length) })
    if (matches.length === MAX_MATCHES) break
  }
  return matches
}

export function patternOf(query: string): RegExp {
  return new RegExp(query.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'i')
}

/** What a search looks at in an event. Undefined if the event is no part of the conversation. */
export function searchableTextOf(event: SessionEvent): string | undefined {
  if (!isSurfaceEvent(event) || event.type === 'system/message' || isContext(event)) return undefined
  return messageOf(event).content.map(searchableText).join('\n')
}

/**
 * The text in one letter case, for an index. Wherever {@link findText} finds a query, the folded text holds the folded
 * query, because upper case, unlike lower case, never depends on the letters around.
 */
export function foldCase(text: string): string {
  // A query may hold half of a surrogate pair, so the letters that are written as pairs stay as they are.
  return text.replace(/[^\ud800-\udfff]+/g, (run) => run.toUpperCase())
}

/** A plugin wrote it, and it is not the task of a subagent. */
function isContext({ type, data }: SessionEvent): boolean {
  return type === 'user/message' && data.source.kind === 'plugin' && data.source.form !== 'task'
}

function searchableText(block: ContentBlock): string {
  if (block.type === 'tool-call') return `${block.name} ${block.arguments}`
  if (block.type === 'tool-result') return (block.content ?? []).map(searchableText).join('\n')
  return block.type === 'text' || block.type === 'reasoning' ? block.text : ''
}

function excerpt(text: string, start: number, end: number): string {
  const [from, to] = [Math.max(0, start - CONTEXT_CHARS), end + CONTEXT_CHARS]
  const line = text
    .slice(from, to)
    .replace(/^\p{Surrogate}|\p{Surrogate}$/gu, '')
    .replace(/\s+/g, ' ')
  return `${from > 0 ? '…' : ''}${line.trim()}${to < text.length ? '…' : ''}`
}
