import type { Context } from '@deepseek-ai/cordis'
import { estimateTokens, type Message, type ToolSchema } from '@dsh-keel/dsh-llm'
import type { Session } from '@dsh-keel/dsh-session'

const MESSAGE_OVERHEAD_TOKENS = 4

export function tokensOf(message: Message): number {
  return MESSAGE_OVERHEAD_TOKENS + estimateTokens(message.content)
}

const gauges = new WeakMap<Session, Gauge>()

export function gaugeOf(session: Session): Gauge {
  if (!gauges.has(session)) gauges.set(session, new Gauge(session))
  return gauges.get(session)!
}

/** The size of the next request. The stock meter only reads the gauge, so its row need not be loaded for this. */
export function requestSize(ctx: Context, session: Session): number {
  const meter = ctx.get('tokenMeter') as { measure(session: Session): { totalTokens: number } } | undefined
  return meter ? meter.measure(session).totalTokens : gaugeOf(session).read()
}

/** Keeps the size of a session's next request, at a cost that depends only on what was added since the last look. */
export class Gauge {
  readonly #session: Session
  #counted = { generation: -1, nodes: 0, tokens: 0 }
  #tools: { schemas: readonly ToolSchema[] | undefined; tokens: number } = { schemas: undefined, tokens: 0 }
  /** How many tokens the provider counts for each estimated one. Never below 1, as some report too few or none. */
  scale = 1

  constructor(session: Session) {
    this.#session = session
  }

  /** In the provider's tokens. */
  read(): number {
    const session = this.#session
    const { nodes, replaceGeneration: generation } = session.surface
    const fresh = this.#counted.generation === generation
    const counted = fresh ? this.#counted : { generation, nodes: 0, tokens: 0 }
    const reply = session.latest('assistant/message')
    // The usage of a reply says nothing about a history that has been rewritten since.
    const rewrittenAt = Math.max(
      session.latest('compaction/prune')?.seq ?? -1,
      session.latest('compaction/summary')?.seq ?? -1,
    )
    const toolTokens = this.#toolTokens()

    for (; counted.nodes < nodes.length; counted.nodes++) {
      const seq = nodes[counted.nodes]!
      if (seq === reply?.seq && seq > rewrittenAt && reply.data.usage) {
        const { inputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = reply.data.usage
        this.scale = Math.max(
          1,
          (inputTokens + cacheReadTokens + cacheWriteTokens) / (counted.tokens + toolTokens || 1),
        )
      }
      counted.tokens += tokensOf(session.messageAt(seq)!)
    }
    this.#counted = counted
    return Math.round((counted.tokens + toolTokens) * this.scale)
  }

  /** The estimate for the history at the last reading, with the system prompt. */
  get messageTokens(): number {
    return this.#counted.tokens
  }

  /** What compaction cannot free: the system prompt and the tools, in estimated tokens. */
  get fixedTokens(): number {
    return estimateTokens(this.#session.systemPrompt() ?? '') + this.#toolTokens()
  }

  #toolTokens(): number {
    const schemas = this.#session.latest('request/header')?.data.header.tools
    if (schemas !== this.#tools.schemas)
      this.#tools = { schemas, tokens: estimateTokens(JSON.stringify(schemas ?? [])) }
    return this.#tools.tokens
  }
}
