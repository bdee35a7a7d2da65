import { boundText, clip } from '@dsh-keel/dsh-common'
import { textOf, type ContentBlock } from '@dsh-keel/dsh-llm'
import type { ToolResult } from './types.ts'

/** Keeps a result's text, and a failure's message, within `maxChars`. */
export async function boundResult(result: ToolResult, maxChars: number, sessionId: string): Promise<ToolResult> {
  const bounded = result.isError
    ? { ...result, error: { ...result.error, message: clip(result.error.message, maxChars) } }
    : result
  const text = textOf(result.content, '\n')
  if (text.length <= maxChars) return bounded
  const excerpt: ContentBlock = { type: 'text', text: await boundText(text, maxChars, sessionId) }
  return { ...bounded, content: [excerpt, ...result.content.filter((block) => block.type !== 'text')] }
}
