import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent } from '@dsh-keel/dsh-agent'
import { errorMessage, HarnessError, onUnwrapped } from '@dsh-keel/dsh-common'
import { CONTEXT_WINDOW_EXCEEDED_CODE, type UserMessage } from '@dsh-keel/dsh-llm'
import { Compactor, type CompactionConfig } from './compactor.ts'
import { CompactionEngine, ManualCompactionError, type CompactionResult, type CompactionTrigger } from './engine.ts'

export * from './engine.ts'

export type Config = CompactionConfig

export const Config: Schema<Partial<Config>, Config> = Schema.object({
  /** Summarize the history when it nears the window. With `false`, only `/compact` does. */
  auto: Schema.boolean().default(true),
  /** The share of the window at which the history is summarized. */
  thresholdRatio: Schema.number().min(0).max(1).default(0.8),
  /** The share of the window that is kept word for word. */
  retainRatio: Schema.number().min(0).max(1).default(0.16),
  /** The longest summary. */
  maxTokens: Schema.natural().min(1).default(8192),
})

/** The stock engine: it prunes old results, and summarises with the agent's own model if that is not enough. */
export class BasicCompactionEngine extends CompactionEngine {
  static inject: string[] = ['llm']
  static Config: typeof Config = Config

  private readonly compactorOf: (agent: Agent) => Compactor

  constructor(ctx: Context, given: Partial<Config> = {}) {
    super(ctx)
    // A subclass may have a schema of its own, which lacks these defaults.
    const config = Config(given)
    if (config.retainRatio >= config.thresholdRatio) {
      const message = 'retainRatio must be below thresholdRatio, or compaction could free nothing.'
      throw new HarnessError(message, 'INVALID_CONFIG')
    }
    const compactors = new WeakMap<Agent, Compactor>()
    this.compactorOf = (agent) => {
      if (!compactors.has(agent)) compactors.set(agent, new Compactor(ctx, agent, config))
      return compactors.get(agent)!
    }
    if (config.auto) this.compactAutomatically(ctx)
  }

  /** @param incoming Messages that the next step will add. */
  compactIfNeeded(
    agent: Agent,
    trigger: CompactionTrigger,
    signal: AbortSignal,
    incoming: readonly UserMessage[] = [],
  ): Promise<CompactionResult | null> {
    const compactor = this.compactorOf(agent)
    return trigger === 'pressure' ? compactor.nearWindow(incoming, signal) : compactor.afterOverflow(signal)
  }

  async compactNow(agent: Agent, signal: AbortSignal): Promise<CompactionResult | null> {
    if (agent.status === 'running')
      throw new ManualCompactionError('busy', 'Wait for the turn to end, or cancel it, then compact.')
    return this.compactorOf(agent)
      .now(signal)
      .catch((cause) => {
        throw new ManualCompactionError(signal.aborted ? 'cancelled' : 'summary', errorMessage(cause), { cause })
      })
  }

  compactRegion(start: number, end: number, agent: Agent, signal?: AbortSignal): Promise<CompactionResult> {
    return this.compactorOf(agent).region(start, end, signal ?? new AbortController().signal)
  }

  private compactAutomatically(ctx: Context): void {
    const warn = (error: unknown, signal: AbortSignal): void => {
      if (!signal.aborted) ctx.logger.warn('Could not summarise the history, so it stays: %s', errorMessage(error))
    }
    // Before `next()`, so that listeners which resend what the history lacks see it compacted.
    onUnwrapped(ctx, 'agent/pre-step', async ({ agent, messages, signal }, next) => {
      await this.compactIfNeeded(agent, 'pressure', signal, messages).catch((error) => warn(error, signal))
      return next()
    })

    // Each retry has a smaller history than the last, so this ends.
    ctx.on('agent/request-error', async ({ agent, failure, signal }, next) => {
      if (failure.code !== CONTEXT_WINDOW_EXCEEDED_CODE) return next()
      const compactor = this.compactorOf(agent)
      const before = compactor.size
      // Pruning may have been enough, even if the summary fails.
      await this.compactIfNeeded(agent, 'context-overflow', signal).catch((error) => warn(error, signal))
      return compactor.size < before ? { kind: 'retry' } : next()
    })
  }
}

export default BasicCompactionEngine
