import { Service, type Context } from '@deepseek-ai/cordis'
import { estimateTokens, type Message } from '@dsh-keel/dsh-llm'
import type { RequestHeader, Session } from '@dsh-keel/dsh-session'
import { gaugeOf, tokensOf } from './measure.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    tokenMeter: TokenMeter
  }
}

export interface TokenMeasurement {
  /** The size of the next request, corrected by what the provider counted for the last one. */
  readonly totalTokens: number
  /** The estimate for the messages alone. */
  readonly surfaceTokens: number
  /** What has been added since the baseline. It is negative after a compaction. */
  readonly surfaceDeltaTokens: number
  /** The number of events that were measured. */
  readonly logRevision: number
  /** The last request and its reply, as the provider counted them if it did. */
  readonly baseline: { kind: 'none' | 'estimated' | 'usage'; tokens: number }
  readonly nodes: readonly { seq: number; tokens: number }[]
}

/** `ctx.tokenMeter`: the size of a session's next request. Compaction goes by it. */
export class TokenMeter extends Service {
  constructor(ctx: Context) {
    super(ctx, 'tokenMeter')
  }

  estimateMessage(message: Message): number {
    return tokensOf(message)
  }

  /** @param header Measure with this system prompt and these tools instead of the session's. */
  measure(session: Session, header?: RequestHeader & { system?: string }): TokenMeasurement {
    const gauge = gaugeOf(session)
    const size = gauge.read()
    const fixed = header && estimateTokens(header.system ?? '') + estimateTokens(JSON.stringify(header.tools ?? []))
    const totalTokens = fixed === undefined ? size : Math.round(size + (fixed - gauge.fixedTokens) * gauge.scale)
    const baseline = baselineOf(session, totalTokens)
    const system = session.latest('system/message')
    const seqs = session.surface.nodes.slice()
    let nodes: TokenMeasurement['nodes'] | undefined
    return {
      totalTokens,
      surfaceTokens: gauge.messageTokens - (system ? tokensOf(system.data.message) : 0),
      surfaceDeltaTokens: totalTokens - baseline.tokens,
      logRevision: session.seq,
      baseline,
      // Compaction measures at every step, and must not pay for a walk through the history.
      get nodes() {
        return (nodes ??= seqs
          .filter((seq) => seq !== system?.seq)
          .map((seq) => ({ seq, tokens: tokensOf(session.messageAt(seq)!) })))
      },
    }
  }
}

function baselineOf(session: Session, estimate: number): TokenMeasurement['baseline'] {
  const reply = session.latest('assistant/message')?.data
  if (!reply?.usage) return reply ? { kind: 'estimated', tokens: estimate } : { kind: 'none', tokens: 0 }
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = reply.usage
  return { kind: 'usage', tokens: inputTokens + outputTokens + cacheReadTokens + cacheWriteTokens }
}

export default TokenMeter
