import { randomUUID } from 'node:crypto'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { clip, errorMessage, headOf, sessionTempDir, tailOf } from '@dsh-keel/dsh-common'
import { textOf, type ContentBlock } from '@dsh-keel/dsh-llm'
import type { ToolResult } from './types.ts'

/** Of an oversized text, this share of the limit is kept at each end. */
const EXCERPT_RATIO = 0.2

/** Replaces text over `maxChars` with its head, its tail and the path of a file that holds all of it. */
export async function boundResult(result: ToolResult, maxChars: number, sessionId: string): Promise<ToolResult> {
  const bounded = result.isError
    ? { ...result, error: Object.freeze({ ...result.error, message: clip(result.error.message, maxChars) }) }
    : result
  const text = textOf(result.content, '\n')
  if (text.length <= maxChars) return bounded

  const excerptChars = Math.floor(maxChars * EXCERPT_RATIO)
  const [head, tail] = [headOf(text, excerptChars), tailOf(text, excerptChars)]
  const note = `[${text.length - head.length - tail.length} characters omitted. ${await spill(text, sessionId)}]`
  const excerpt: ContentBlock = { type: 'text', text: `${head}\n\n${note}\n\n${tail}` }
  return { ...bounded, content: [excerpt, ...result.content.filter((block) => block.type !== 'text')] }
}

async function spill(text: string, sessionId: string): Promise<string> {
  try {
    const path = join(sessionTempDir(sessionId), `result-${randomUUID()}.txt`)
    await writeFile(path, text, { flag: 'wx', mode: 0o600 })
    return `The whole result is in ${path}`
  } catch (error) {
    return `They could not be saved: ${errorMessage(error)}`
  }
}
