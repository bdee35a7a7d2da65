import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { errorMessage } from './errors.ts'
import { sessionTempDir } from './files.ts'
import { randomUUID } from './ids.ts'
import { headOf, tailOf } from './text.ts'

/** Of an oversized text, this share of the limit is kept at each end. */
const EXCERPT_RATIO = 0.2

/** The text itself if it fits in `maxChars`. Otherwise its head, its tail, and the path of a file with all of it. */
export async function boundText(text: string, maxChars: number, sessionId: string): Promise<string> {
  if (text.length <= maxChars) return text
  const excerptChars = Math.floor(maxChars * EXCERPT_RATIO)
  const [head, tail] = [headOf(text, excerptChars), tailOf(text, excerptChars)]
  const omitted = text.length - head.length - tail.length
  return `${head}\n\n[${omitted} characters omitted. ${await spill(text, sessionId)}]\n\n${tail}`
}

/** Saves text in the session's temp folder, and returns a sentence that says where. */
export async function spill(text: string, sessionId: string): Promise<string> {
  try {
    const path = join(sessionTempDir(sessionId), `spill-${randomUUID()}.txt`)
    await writeFile(path, text, { flag: 'wx', mode: 0o600 })
    return `The full text is in ${path} `
  } catch (error) {
    return `They could not be saved: ${errorMessage(error)}`
  }
}
