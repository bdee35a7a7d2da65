import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { clip, errorMessage, HarnessError, randomUUID, untilAborted } from '@dsh-keel/dsh-common'
import {
  createTextMessage,
  textOf,
  type LlmResolvedModelInfo,
  type LlmRuntime,
  type Reply,
  type TokenUsage,
  type UserMessage,
} from '@dsh-keel/dsh-llm'
import { compactCheckpointSource, type CompactionResult } from './engine.ts'
import { gaugeOf, requestSize, tokensOf, type Gauge } from './measure.ts'
import { pruneResults } from './prune.ts'
import { largestPendingData, oldSpan, shadowed, spanBetween, totalTokens, type Node, type Retention } from './span.ts'
import { summarize } from './summarize.ts'

declare module '@dsh-keel/dsh-session' {
  interface SessionEventMap {
    /** A request of a compaction that its `compaction/summary` does not count. With no `usage`, the cost is unknown. */
    'compaction/spent': { compactionId: string; provider: string; model: string; usage?: TokenUsage }
  }
}

export interface CompactionConfig {
  auto: boolean
  thresholdRatio: number
  retainRatio: number
  maxTokens: number
}

// Shares of the context window.
const LAST_EXCHANGE_SHARE = 0.5
const REPLY_SHARE = 0.125
const PIECE_SHARE = 0.5
const SUMMARY_SHARE = 0.15
const TASK_SHARE = 0.05
/** Less than this is not worth a broken cache, or another try after a failure. */
const WORTHWHILE_SHARE = 0.1

/** Pruning is enough if it gets this far below the threshold. Stopping just under it would break the cache at every step. */
const RELIEF_RATIO = 0.75

const LIGHT_EFFORTS = new Set(['off', 'minimal', 'low'])

/** Compacts one agent's history. Each method prunes old results first, and summarises if that is not enough. */
export class Compactor {
  readonly #ctx: Context
  readonly #agent: Agent
  readonly #llm: LlmRuntime
  readonly #config: CompactionConfig
  readonly #gauge: Gauge
  #queue: Promise<unknown> = Promise.resolve()
  /** Where the last try left the size. One that did not help is not repeated until the history has grown. */
  #stuckAtTokens = -Infinity

  constructor(ctx: Context, agent: Agent, config: CompactionConfig) {
    this.#agent = agent
    this.#ctx = ctx
    this.#llm = ctx.llm
    this.#config = config
    this.#gauge = gaugeOf(agent.session)
  }

  /** The size of the next request, in tokens. */
  get size(): number {
    // Reading also brings the gauge's scale up to date, which is needed whichever meter gives the size.
    this.#gauge.read()
    return requestSize(this.#ctx, this.#agent.session)
  }

  /** Before a step that adds `incoming`. It does nothing while the context window is unknown. */
  nearWindow(incoming: readonly UserMessage[], signal: AbortSignal): Promise<CompactionResult | null> {
    return this.#exclusive(async () => {
      const window = await this.#window(signal)
      if (!window) return null
      const threshold =
        window * this.#config.thresholdRatio - incoming.reduce((sum, message) => sum + tokensOf(message), 0)
      if (this.size < Math.max(threshold, this.#stuckAtTokens + window * WORTHWHILE_SHARE)) return null
      try {
        return await this.#compact(window, threshold * RELIEF_RATIO, signal)
      } finally {
        this.#stuckAtTokens = this.size < threshold ? -Infinity : this.size
      }
    })
  }

  /** After the provider refused the request as too long. It leaves the history smaller if anything can. */
  afterOverflow(signal: AbortSignal): Promise<CompactionResult | null> {
    return this.#exclusive(async () => {
      const before = this.size
      // The adapter may have learnt the window from the error. Whatever it says, the present size does not fit.
      const window = Math.min((await this.#describeModel(signal))?.context?.contextWindow || Infinity, before)
      const result = await this.#compact(window, window * this.#config.thresholdRatio * RELIEF_RATIO, signal)
      if (this.size < before) return result

      // What is too long is what we would rather keep: the last exchange, or data that the model has yet to read.
      const old = this.#prunedSpan({ tokens: 0, lastExchangeTokens: 0 })
      const data = largestPendingData(this.#agent.session)
      const span = totalTokens(data) > totalTokens(old) ? data : old
      if (this.size < before || span.length === 0) return null
      return this.#summarize(span, window, signal, { mustShrink: true })
    })
  }

  /** Summarises all but the last exchange. Resolves to null if there was nothing else. */
  now(signal: AbortSignal): Promise<CompactionResult | null> {
    return this.#exclusive(async () => {
      const window = await this.#windowOrGuess(signal)
      const span = this.#prunedSpan({ ...this.#retention(window), tokens: 0 })
      return span.length > 0 ? this.#summarize(span, window, signal, { mustShrink: false }) : null
    })
  }

  region(start: number, end: number, signal: AbortSignal): Promise<CompactionResult> {
    return this.#exclusive(async () => {
      const window = await this.#windowOrGuess(signal)
      return this.#summarize(spanBetween(this.#agent.session, start, end), window, signal, { mustShrink: false })
    })
  }

  async #windowOrGuess(signal: AbortSignal): Promise<number> {
    return (await this.#window(signal)) ?? Math.max(this.size, this.#config.maxTokens) / PIECE_SHARE
  }

  async #compact(window: number, targetTokens: number, signal: AbortSignal): Promise<CompactionResult | null> {
    const span = this.#prunedSpan(this.#retention(window))
    if (this.size <= targetTokens || totalTokens(span) * this.#gauge.scale < window * WORTHWHILE_SHARE) return null
    return this.#summarize(span, window, signal, { mustShrink: true })
  }

  #prunedSpan(retention: Retention): Node[] {
    const { session } = this.#agent
    const span = oldSpan(session, retention)
    return pruneResults(session, span) > 0 ? oldSpan(session, retention) : span
  }

  async #summarize(
    span: Node[],
    window: number,
    signal: AbortSignal,
    { mustShrink }: { mustShrink: boolean },
  ): Promise<CompactionResult> {
    const agent = this.#agent
    const { session } = agent
    const info = await this.#describeModel(signal)
    const { provider, model: asked } = this.#model()
    const model = asked === 'auto' ? (info?.id ?? asked) : asked
    // Reasoning counts towards the output limit, and could leave no room for the summary.
    const effort = info?.reasoning?.efforts?.find(({ id }) => LIGHT_EFFORTS.has(id))
    const maxTokens = Math.ceil(Math.min(this.#config.maxTokens, window * SUMMARY_SHARE))
    const settings = { provider, model, maxTokens, ...(effort && { reasoningEffort: effort.id }) }
    const request = { ...settings, purpose: 'compaction', sessionId: session.id, signal }
    const frame = { compactionId: randomUUID(), turn: session.openTurn ?? null }
    const { compactionId } = frame

    const start = session.append('compaction/start', frame)
    // One entry for each request that was billed, since a price can depend on the size of a request.
    const billed: (TokenUsage | undefined)[] = []
    const noteFailure = ({ usage, content }: Reply): void => void ((usage || content.length > 0) && billed.push(usage))
    try {
      const text = await summarize({
        messages: span.map((node) => node.message),
        pieceTokens: (window * PIECE_SHARE) / this.#gauge.scale,
        generate: async (prompt) => {
          const reply = await this.#llm.generate({ ...request, ...prompt }, agent, noteFailure)
          billed.push(reply.usage)
          return reply
        },
      })
      signal.throwIfAborted()
      const source = compactCheckpointSource(compactionId)
      const message = createTextMessage(checkpoint(text, this.#taskIn(span, window)), source)
      if (mustShrink && tokensOf(message) >= totalTokens(span)) {
        throw new HarnessError('the summary is no shorter than what it would replace', 'USELESS_SUMMARY')
      }
      const usage = billed.pop()
      const replaced = shadowed(span)
      const summary = session.append('compaction/summary', {
        compactionId,
        summary: [{ type: 'text', text }],
        ...replaced,
        provider,
        model,
        usage,
      })
      session.append('user/message', message, {
        surfaceOp: { op: 'replace', startSeq: replaced.shadowedRange.start, endSeq: replaced.shadowedRange.end },
        sourceEventSeqs: [start.seq, summary.seq, ...replaced.shadowedSeqs],
      })
      const end = session.append('compaction/end', frame)
      const seqs = { startSeq: start.seq, summarySeq: summary.seq, endSeq: end.seq }
      return { compactionId, ...seqs, summary: summary.data.summary, ...replaced }
    } catch (error) {
      session.append('compaction/end', { ...frame, error: signal.aborted ? 'cancelled' : errorMessage(error) })
      throw error
    } finally {
      for (const usage of billed) session.append('compaction/spent', { compactionId, provider, model, usage })
    }
  }

  /** The person's last message, or a subagent's task, if it does not outlast this span. A summary of summaries would let it drift. */
  #taskIn(span: readonly Node[], window: number): string | undefined {
    const { session } = this.#agent
    const task = session.eventsOfType('user/message').findLast(({ data }) => setsTask(data))
    const kept = task && session.surface.nodes.includes(task.seq) && !span.some((node) => node.seq === task.seq)
    return task && !kept ? clip(textOf(task.data.content), Math.ceil(window * TASK_SHARE) * 2) : undefined
  }

  /** The model of the next request. Between turns the user may have chosen another than the one in the log. */
  #model(): { provider: string; model: string } {
    const { session, options } = this.#agent
    const inTurn = session.latest('step/start')?.data.turn === session.openTurn
    const { provider = '', model = '' } = (inTurn && session.requestHeader()?.config) || options
    return { provider, model }
  }

  /** A failure is left for the request to meet. */
  #describeModel(signal: AbortSignal): Promise<LlmResolvedModelInfo | undefined> {
    const { provider, model } = this.#model()
    return untilAborted(
      this.#llm.resolveModelInfo(provider, model, signal).catch(() => undefined),
      signal,
    )
  }

  async #window(signal: AbortSignal): Promise<number | undefined> {
    const logged = this.#agent.session.latest('request/context')?.data
    const { provider, model } = this.#model()
    if (!logged || (logged.provider === provider && logged.model === model)) return logged?.contextWindow
    return (await this.#describeModel(signal))?.context?.contextWindow
  }

  /** Spans are measured in estimated tokens, and the window in the provider's. */
  #retention(window: number): Retention {
    const estimated = window / this.#gauge.scale
    // In a small window, the prompt and the tools take most of the room. If they take all, the window is wrong.
    const free = estimated * (1 - REPLY_SHARE) - this.#gauge.fixedTokens
    const room = free > 0 ? free : Infinity
    return {
      tokens: Math.min(room, estimated * this.#config.retainRatio),
      lastExchangeTokens: Math.min(room, estimated * LAST_EXCHANGE_SHARE),
    }
  }

  #exclusive<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work)
    this.#queue = result.catch(() => {})
    return result
  }
}

function setsTask({ source }: UserMessage): boolean {
  return source.kind === 'user' || (source.kind === 'plugin' && source.form === 'task')
}

function checkpoint(summary: string, task: string | undefined): string {
  const intro = 'Part of this conversation was replaced by a summary. Carry on from it.'
  return `${intro}\n<compacted-summary>\n${summary}\n</compacted-summary>${task ? `\nThe user's last message was:\n${task}` : ''}`
}
