import { randomUUID } from 'node:crypto'
import type { Agent } from '@dsh-keel/dsh-agent'
import { clip, errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import { createTextMessage, textOf, type LlmRuntime, type UserMessage } from '@dsh-keel/dsh-llm'
import { Gauge, tokensOf } from './measure.ts'
import { pruneResults } from './prune.ts'
import { oldSpan, shadowed, totalTokens, type Node, type Retention } from './span.ts'
import { summarize } from './summarize.ts'

export interface CompactionConfig {
  auto: boolean
  thresholdRatio: number
  retainRatio: number
  maxTokens: number
}

// Shares of the context window.
const LAST_EXCHANGE_SHARE = 0.5
const PIECE_SHARE = 0.5
const SUMMARY_SHARE = 0.15
const TASK_SHARE = 0.05
/** Less than this is not worth a broken cache, or another try after a failure. */
const WORTHWHILE_SHARE = 0.1

/** Pruning is enough if it gets this far below the threshold. Stopping just under it would break the cache at every step. */
const RELIEF_RATIO = 0.75

/** Compacts one agent's history. Each method prunes old results first, and summarises if that is not enough. */
export class Compactor {
  readonly #agent: Agent
  readonly #llm: LlmRuntime
  readonly #config: CompactionConfig
  readonly #gauge: Gauge
  #queue: Promise<unknown> = Promise.resolve()
  /** Where the last try left the size. One that did not help is not repeated until the history has grown. */
  #stuckAtTokens = -Infinity

  constructor(agent: Agent, llm: LlmRuntime, config: CompactionConfig) {
    this.#agent = agent
    this.#llm = llm
    this.#config = config
    this.#gauge = new Gauge(agent.session)
  }

  /** The size of the next request, in tokens. */
  get size(): number {
    return this.#gauge.read()
  }

  /** Before a step that adds `incoming`. It does nothing while the context window is unknown. */
  nearWindow(incoming: readonly UserMessage[], signal: AbortSignal): Promise<void> {
    return this.#exclusive(async () => {
      const window = this.#window()
      if (!window) return
      const threshold =
        window * this.#config.thresholdRatio - incoming.reduce((sum, message) => sum + tokensOf(message), 0)
      if (this.size < Math.max(threshold, this.#stuckAtTokens + window * WORTHWHILE_SHARE)) return
      try {
        await this.#compact(window, threshold * RELIEF_RATIO, signal)
      } finally {
        this.#stuckAtTokens = this.size < threshold ? -Infinity : this.size
      }
    })
  }

  /** After the provider refused the request as too long. Resolves to whether the history is smaller now. */
  afterOverflow(signal: AbortSignal): Promise<boolean> {
    return this.#exclusive(async () => {
      const before = this.size
      // Whatever the window was thought to be, the present size does not fit.
      const window = Math.min(this.#window() ?? Infinity, before)
      await this.#compact(window, window * this.#config.thresholdRatio * RELIEF_RATIO, signal)
      return this.size < before
    })
  }

  /** Summarises all but the last exchange. Resolves to false if there was nothing else. */
  now(signal: AbortSignal): Promise<boolean> {
    return this.#exclusive(async () => {
      const window = this.#window() ?? Math.max(this.size, this.#config.maxTokens) / PIECE_SHARE
      const span = this.#prunedSpan({ ...this.#retention(window), tokens: 0 })
      if (span.length > 0) await this.#summarize(span, window, signal, { mustShrink: false })
      return span.length > 0
    })
  }

  async #compact(window: number, targetTokens: number, signal: AbortSignal): Promise<void> {
    const span = this.#prunedSpan(this.#retention(window))
    if (this.size <= targetTokens || totalTokens(span) * this.#gauge.scale < window * WORTHWHILE_SHARE) return
    await this.#summarize(span, window, signal, { mustShrink: true })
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
  ): Promise<void> {
    const agent = this.#agent
    const { session } = agent
    const { provider = '', model = '' } =
      (agent.status === 'running' && session.requestHeader()?.config) || agent.options
    const maxTokens = Math.ceil(Math.min(this.#config.maxTokens, window * SUMMARY_SHARE))
    const request = { provider, model, maxTokens, purpose: 'compaction', sessionId: session.id, signal }
    const frame = { compactionId: randomUUID(), turn: session.openTurn ?? null }
    const { compactionId } = frame

    const start = session.append('compaction/start', frame)
    try {
      const { text, usage } = await summarize({
        messages: span.map((node) => node.message),
        pieceTokens: (window * PIECE_SHARE) / this.#gauge.scale,
        generate: (prompt) => this.#llm.generate({ ...request, ...prompt }, agent),
      })
      signal.throwIfAborted()
      const source = { kind: 'plugin', plugin: 'compact', compactionId } as const
      const message = createTextMessage(checkpoint(text, this.#taskIn(span, window)), source)
      if (mustShrink && tokensOf(message) >= totalTokens(span)) {
        throw new HarnessError('the summary is no shorter than what it would replace', 'USELESS_SUMMARY')
      }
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
      session.append('compaction/end', frame)
    } catch (error) {
      session.append('compaction/end', { ...frame, error: signal.aborted ? 'cancelled' : errorMessage(error) })
      throw error
    }
  }

  /** The person's last message, if it does not outlast this span. A summary of summaries would let it drift. */
  #taskIn(span: readonly Node[], window: number): string | undefined {
    const { session } = this.#agent
    const task = session.eventsOfType('user/message').findLast(({ data }) => data.source.kind === 'user')
    const kept = task && session.surface.nodes.includes(task.seq) && !span.some((node) => node.seq === task.seq)
    return task && !kept ? clip(textOf(task.data.content), Math.ceil(window * TASK_SHARE) * 2) : undefined
  }

  #window(): number | undefined {
    return this.#agent.session.latest('request/context')?.data.contextWindow
  }

  /** Spans are measured in estimated tokens, and the window in the provider's. */
  #retention(window: number): Retention {
    const estimated = window / this.#gauge.scale
    return { tokens: estimated * this.#config.retainRatio, lastExchangeTokens: estimated * LAST_EXCHANGE_SHARE }
  }

  #exclusive<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work)
    this.#queue = result.catch(() => {})
    return result
  }
}

function checkpoint(summary: string, task: string | undefined): string {
  const intro = 'The earlier part of this conversation was replaced by a summary. Carry on from it.'
  return `${intro}\n<compacted-summary>\n${summary}\n</compacted-summary>${task ? `\nThe user's last message was:\n${task}` : ''}`
}
