import { HarnessError, isRecord } from '@dsh-keel/dsh-common'
import { isContent } from '@dsh-keel/dsh-llm'
import { isCoreEventType, isSurfaceEvent, messageOf, type SessionEvent } from './events.ts'

/** An event that cannot be part of a log. `seq` is the place where it stands or would stand. */
export class InvalidEventError extends HarnessError {
  readonly seq: number

  constructor(seq: number, problem: string) {
    super(`Event ${seq} ${problem}.`, 'INVALID_EVENT')
    this.seq = seq
  }
}

/**
 * The one check that both writing and loading apply, so that whatever is written can be loaded.
 * It asks only for what the harness itself reads: extra fields and unknown types pass.
 */
export function checkEvent(event: SessionEvent, seq: number): void {
  const problem = findProblem(event, seq)
  if (problem) throw new InvalidEventError(seq, problem)
}

function findProblem(event: SessionEvent, seq: number): string | undefined {
  if (!isRecord(event) || typeof event.type !== 'string' || !event.type) return 'has no type'
  if (event.seq !== seq) return `has seq ${JSON.stringify(event.seq)}, but sequence numbers must count up without gaps`
  if (typeof event.time !== 'number') return 'has no time'
  if (isCoreEventType(event.type) && !hasRequiredData(event)) return `is a malformed ${event.type}`
  if (!isSurfaceEvent(event)) return event.surfaceOp === undefined ? undefined : `is a ${event.type} with a surfaceOp`

  if (!isMessage(messageOf(event))) return `is a ${event.type} without a valid message`
  const { surfaceOp, sourceEventSeqs: sources = [] } = event
  if (surfaceOp !== 'append' && surfaceOp?.op !== 'replace') return `is a ${event.type} without a valid surfaceOp`
  if (!Array.isArray(sources) || !sources.every((source) => Number.isInteger(source) && source >= 0 && source < seq)) {
    return 'cites an event that does not come before it'
  }
  return undefined
}

function hasRequiredData(event: SessionEvent): boolean {
  if (!isRecord(event.data)) return false
  switch (event.type) {
    case 'turn/start':
      return Number.isInteger(event.data.turn)
    case 'turn/end':
      return typeof event.data.reason?.kind === 'string'
    case 'step/start':
      return Number.isInteger(event.data.turn) && Number.isInteger(event.data.step)
    case 'request/header':
      return isRecord(event.data.header?.config)
    case 'agent/inbox/spliced': {
      const { target, start, inserted } = event.data
      const known = target === 'next-turn' || target === 'next-step'
      return known && Number.isInteger(start) && Array.isArray(inserted) && inserted.every(isMessage)
    }
    default:
      return true
  }
}

function isMessage(value: unknown): boolean {
  return isRecord(value) && typeof value.role === 'string' && isContent(value.content) && isRecord(value.source)
}
