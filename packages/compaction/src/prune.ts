import { headOf, tailOf } from '@dsh-keel/dsh-common'
import { contentHasImage, textOf, type ContentBlock, type ToolResultMessage } from '@dsh-keel/dsh-llm'
import type { Session } from '@dsh-keel/dsh-session'
import { shadowed, type Node } from './span.ts'

const PRUNE_ABOVE_CHARS = 1500
const KEEP_HEAD_CHARS = 600
const KEEP_TAIL_CHARS = 400

/** Replaces each long tool result in the span with its two ends, and returns how many there were. */
export function pruneResults(session: Session, span: readonly Node[]): number {
  let pruned = 0
  for (const node of span) {
    const event = node.message.source.kind === 'tool' ? session.eventAt(node.seq) : undefined
    if (event?.type !== 'tool/result') continue
    const [result] = event.data.message.content
    const content = shorten(result.content)
    if (!content) continue

    const { seq } = node
    const message: ToolResultMessage = { ...event.data.message, content: [{ ...result, content }] }
    session.append('compaction/prune', shadowed([node]))
    session.append(
      'tool/result',
      { ...event.data, message },
      { surfaceOp: { op: 'replace', startSeq: seq, endSeq: seq }, sourceEventSeqs: [seq] },
    )
    pruned++
  }
  return pruned
}

function shorten(content: readonly ContentBlock[]): ContentBlock[] | undefined {
  const text = textOf(content, '\n')
  if (text.length > PRUNE_ABOVE_CHARS) {
    const note = '[The middle of this result was pruned to save room. Repeat the call if you need it.]'
    return [{ type: 'text', text: `${headOf(text, KEEP_HEAD_CHARS)}\n${note}\n${tailOf(text, KEEP_TAIL_CHARS)}` }]
  }
  return contentHasImage(content) ? [{ type: 'text', text: `${text}\n[An image was pruned to save room.]` }] : undefined
}
