import type { TokenUsage } from '@dsh-keel/dsh-llm'
import type { SessionEventMap } from './events.ts'
import type { StreamRecord } from './stream.ts'

/** Keel's own event types that record a model request if they name a model, even without token counts. */
const ALWAYS_PAID = ['compaction/summary', 'compaction/spent', 'subagent/spent', 'auto-review/verdict']

/** A model request that was paid for. Without `usage`, the provider did not say how large it was. */
export interface PaidRequest {
  provider?: string
  model?: string
  usage?: TokenUsage
}

/**
 * The request that an event records, if it records one. A plugin has its own request counted by logging
 * any event with `provider`, `model` and `usage`. A failed attempt names no model: it is that of the last header.
 */
export function paidRequestOf({
  type,
  data,
  surfaceOp,
}: {
  type: string
  data?: unknown
  surfaceOp?: unknown
}): PaidRequest | undefined {
  // A replacement repeats a reply that has been counted.
  if (typeof surfaceOp === 'object' || typeof data !== 'object' || data === null) return undefined
  const { provider, model, usage, message, stream } = data as PaidRequest &
    Partial<SessionEventMap['assistant/message']>
  if (type === 'assistant/attempt') return attemptOf(Array.isArray(stream) ? stream : [])
  if (type === 'assistant/message') {
    return { provider: message?.source?.provider, model: message?.source?.model, usage: reported(usage) }
  }
  const isRequest = typeof model === 'string' && (ALWAYS_PAID.includes(type) || reported(usage))
  return isRequest ? { provider, model, usage: reported(usage) } : undefined
}

/** An attempt that failed before the model wrote anything, as with a rate limit, costs nothing. */
function attemptOf(stream: readonly StreamRecord[]): PaidRequest | undefined {
  const usage = stream
    .flatMap((record) => (record?.type === 'chunk' && record.chunk?.type === 'usage' ? [record.chunk.usage] : []))
    .at(-1)
  return reported(usage) || stream.some((record) => record?.type !== 'chunk') ? { usage: reported(usage) } : undefined
}

/** Some servers report zeros when they do not count. */
function reported(usage: TokenUsage | undefined): TokenUsage | undefined {
  return usage && usage.inputTokens + (usage.outputTokens ?? 0) + (usage.cacheReadTokens ?? 0) > 0 ? usage : undefined
}
