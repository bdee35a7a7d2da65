import { isRecord } from '@dsh-keel/dsh-common'
import type { SessionEvent } from '@dsh-keel/dsh-session'

/** New sequence numbers by old. An event that was dropped has no entry. */
export type SeqMap = ReadonlyMap<unknown, number>

/** A copy of the event that cites other events by their new numbers, and no longer cites dropped ones. */
export function remapCitations(event: SessionEvent, seqs: SeqMap): SessionEvent {
  const one = (seq: unknown): number => seqs.get(seq) ?? -1
  const many = (list: unknown[]): number[] => list.map(one).filter((seq) => seq >= 0)
  const { surfaceOp, sourceEventSeqs } = event
  const copy: Record<string, unknown> = { ...event }

  if (Array.isArray(sourceEventSeqs)) copy.sourceEventSeqs = many(sourceEventSeqs)
  if (isRecord(surfaceOp)) {
    copy.surfaceOp = { op: surfaceOp.op, startSeq: one(surfaceOp.startSeq), endSeq: one(surfaceOp.endSeq) }
  }
  if (isRecord(event.data)) {
    const data: Record<string, unknown> = (copy.data = { ...event.data })
    const { shadowedRange, shadowedSeqs, messageSeqs, sourceEventSeq } = data
    if (isRecord(shadowedRange)) data.shadowedRange = { start: one(shadowedRange.start), end: one(shadowedRange.end) }
    if (Array.isArray(shadowedSeqs)) data.shadowedSeqs = many(shadowedSeqs)
    if (Array.isArray(messageSeqs)) data.messageSeqs = many(messageSeqs)
    if (sourceEventSeq !== undefined) data.sourceEventSeq = seqs.get(sourceEventSeq)
  }
  return copy as unknown as SessionEvent
}
