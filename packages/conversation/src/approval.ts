// What a person must see before vouching for a call.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { decodeBytes } from '@dsh-keel/dsh-common'
import type {} from '@dsh-keel/dsh-fs'
import type { CardDiff } from '@dsh-keel/dsh-session-view'

const MAX_COMPARED_BYTES = 1024 * 1024

/** A call that writes a whole file names only the new text, but what it would destroy matters as much. */
export async function withReplacedText(
  ctx: Context,
  { agent, signal }: { agent: Agent; signal: AbortSignal },
  diff: CardDiff,
): Promise<CardDiff> {
  const fs = ctx.get('fs')
  if (diff.oldText !== null || !fs) return diff
  try {
    const target = await fs.resolve(diff.path, { cwd: agent.session.header.cwd, signal })
    if (!(await fs.stat(target, signal))) return diff
    const old = decodeBytes(await fs.readBytes(target, signal, MAX_COMPARED_BYTES))
    return { ...diff, oldText: old?.text ?? '(binary data)', line: 1 }
  } catch {
    return { ...diff, path: `${diff.path} (what it holds now cannot be shown)` }
  }
}

/** Spells out characters that take no room. */
export function revealHidden(text: string): string {
  return text.replace(/[\r\p{Default_Ignorable_Code_Point}]/gu, (char) =>
    char === '\r' ? '\\r' : `\\u{${char.codePointAt(0)!.toString(16)}}`,
  )
}
