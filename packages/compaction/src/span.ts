import { HarnessError } from '@dsh-keel/dsh-common'
import type { Message } from '@dsh-keel/dsh-llm'
import type { Session, Shadowed } from '@dsh-keel/dsh-session'
import { tokensOf } from './measure.ts'

export interface Node {
  seq: number
  message: Message
  tokens: number
}

export interface Retention {
  /** The newest exchanges are kept as they are while they fit in this many estimated tokens. */
  tokens: number
  /** The very last exchange is kept even if it is larger, up to this many. */
  lastExchangeTokens: number
}

/** Piped text and subagents' reports. Instructions would only be sent again. */
const DATA_FORMS: readonly unknown[] = ['attachment', 'report']

/** The old part of the history. It never ends between a call and its result, nor takes in input that awaits a reply. */
export function oldSpan(session: Session, retention: Retention): Node[] {
  const { nodes, settled } = historyOf(session)
  const cuts = safeCuts(nodes.slice(0, settled))

  let cut = cuts.pop()!
  let kept = totalTokens(nodes.slice(cut))
  for (let limit = retention.lastExchangeTokens; cuts.length > 0; limit = retention.tokens) {
    const earlier = cuts.pop()!
    kept += totalTokens(nodes.slice(earlier, cut))
    if (kept > limit) break
    cut = earlier
  }
  return nodes.slice(0, cut)
}

/** The span from the seq `start` through the seq `end`. @throws HarnessError `INVALID_REGION` */
export function spanBetween(session: Session, start: number, end: number): Node[] {
  const { nodes } = historyOf(session)
  const from = nodes.findIndex(({ seq }) => seq === start)
  const to = nodes.findIndex(({ seq }) => seq === end) + 1
  const refuse = (why: string): HarnessError =>
    new HarnessError(`The region ${start} to ${end} ${why}.`, 'INVALID_REGION')
  if (from < 0 || to <= from) throw refuse('is not a part of the history')
  const cuts = safeCuts(nodes)
  if (!cuts.includes(from) || !cuts.includes(to)) throw refuse('would part a tool call from its result')
  return nodes.slice(from, to)
}

/** The largest piece of data that awaits a reply, as a span of its own. Empty if there is none. */
export function largestPendingData(session: Session): Node[] {
  const { nodes, settled } = historyOf(session)
  return nodes
    .slice(settled)
    .filter(({ message: { source } }) => source.kind === 'plugin' && DATA_FORMS.includes(source.form))
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, 1)
}

/**
 * The nodes after the system prompt, and how many of them await no reply. That includes the input of a
 * turn that failed, or one message that is too long would fail every turn after it.
 */
function historyOf(session: Session): { nodes: Node[]; settled: number } {
  const { nodes: seqs } = session.surface
  const nodes = seqs.slice(seqs.indexOf(session.latest('system/message')?.seq ?? -1) + 1).map((seq) => {
    const message = session.messageAt(seq)!
    return { seq, message, tokens: tokensOf(message) }
  })
  const turnStart = session.openTurn === undefined ? Infinity : session.latest('turn/start')!.seq
  const last = nodes.findLastIndex(
    ({ seq, message }) => seq < turnStart || message.role === 'assistant' || message.source.kind === 'tool',
  )
  return { nodes, settled: last + 1 }
}

/** The positions at which no call is waiting for its result. */
function safeCuts(nodes: readonly Node[]): number[] {
  const cuts = [0]
  const waiting = new Set<string>()
  for (const [index, { message }] of nodes.entries()) {
    // A call that an imported log never answered must not block every later cut.
    if (message.role === 'assistant') waiting.clear()
    for (const block of message.content) {
      if (block.type === 'tool-call') waiting.add(block.id)
      if (block.type === 'tool-result') waiting.delete(block.toolCallId)
    }
    if (waiting.size === 0) cuts.push(index + 1)
  }
  return cuts
}

export function totalTokens(nodes: readonly Node[]): number {
  return nodes.reduce((sum, node) => sum + node.tokens, 0)
}

export function shadowed(nodes: readonly Node[]): Shadowed {
  const shadowedSeqs = nodes.map((node) => node.seq)
  const shadowedRange = { start: shadowedSeqs[0]!, end: shadowedSeqs.at(-1)! }
  return { shadowedRange, shadowedSeqs, shadowedTokenCount: totalTokens(nodes) }
}
