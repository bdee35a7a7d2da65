import { clip, headOf, isRecord } from '@dsh-keel/dsh-common'
import { isContent } from '@dsh-keel/dsh-llm'

const MAX_TITLE_CHARS = 120

/** The text of the message that opens a turn, as opposed to context that a plugin slipped in. */
export function firstMessageIn({ type, data }: { type?: unknown; data?: unknown }): string | undefined {
  if (!isRecord(data)) return undefined
  const message: unknown = type === 'user/message' ? data : Array.isArray(data.inserted) && data.inserted[0]
  if (!isRecord(message) || !isContent(message.content)) return undefined
  if (data.target !== 'next-turn' && !(isRecord(message.source) && message.source.kind === 'user')) return undefined
  return message.content.find((block) => block.type === 'text')?.text
}

/** A title or a first message as a list of sessions shows it. */
export function titleLine(text: string): string {
  const start = headOf(text.trimStart(), MAX_TITLE_CHARS * 4)
  return clip(start.replace(/\s+/g, ' ').trimEnd(), MAX_TITLE_CHARS)
}
