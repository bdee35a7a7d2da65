import { SESSION_FORMAT_VERSION, type SessionEvent, type SessionHeader } from '../events.ts'

/** One line of a log, parsed but not checked. */
type LogRecord = Record<string, unknown>

export const LOG_NAME = 'session.v3.jsonl'

/** A run of this many sequence numbers is written as `[first, last]`. */
const MIN_RUN = 3

export function encodeHeader(header: SessionHeader): string {
  return `${JSON.stringify({ type: 'session', ...header })}\n`
}

export function encodeEvent(event: SessionEvent): string {
  const seqs = event.sourceEventSeqs
  return `${JSON.stringify(seqs && seqs.length >= MIN_RUN ? { ...event, sourceEventSeqs: packRuns(seqs) } : event)}\n`
}

export function encodeLog(header: SessionHeader, events: readonly SessionEvent[]): string {
  return encodeHeader(header) + events.map(encodeEvent).join('')
}

/** The header in today's form, with what an older or abridged one leaves out. Extra fields stay. */
export function decodeHeader({ type: _type, seedLength, ...fields }: LogRecord): SessionHeader | undefined {
  const { id, cwd } = fields
  if (typeof id !== 'string' || !id || (cwd !== undefined && typeof cwd !== 'string')) return undefined
  return {
    ...fields,
    version: SESSION_FORMAT_VERSION,
    createdAt: typeof fields.createdAt === 'number' ? fields.createdAt : 0,
    isSeeded: fields.isSeeded === true || Boolean(seedLength),
    delegationDepth: typeof fields.delegationDepth === 'number' ? fields.delegationDepth : 0,
    agentPreset: fields.agentPreset === 'code' && fields.version === 0 ? 'ptc' : (fields.agentPreset ?? 'standard'),
  } as SessionHeader
}

/** Takes the record over. It is not checked here: `Session.restore` does that, by the rules for appending. */
export function decodeEvent(record: LogRecord, line: number): SessionEvent {
  const seqs = record.sourceEventSeqs
  if (Array.isArray(seqs) && seqs.some(Array.isArray)) record.sourceEventSeqs = unpackRuns(seqs, line)
  return record as unknown as SessionEvent
}

function packRuns(seqs: readonly number[]): (number | [number, number])[] {
  const packed: (number | [number, number])[] = []
  for (let start = 0, end = 1; start < seqs.length; start = end++) {
    while (seqs[end] === seqs[end - 1]! + 1) end++
    if (end - start >= MIN_RUN) packed.push([seqs[start]!, seqs[end - 1]!])
    else packed.push(...seqs.slice(start, end))
  }
  return packed
}

/** A run that is longer than the log so far stays packed, and fails the check instead of filling the memory. */
function unpackRuns(packed: unknown[], line: number): unknown[] {
  return packed.flatMap((item) => {
    const length = Array.isArray(item) ? item[1] - item[0] + 1 : 0
    return Array.isArray(item) && length > 0 && length < line ? Array.from({ length }, (_, k) => item[0] + k) : [item]
  })
}
