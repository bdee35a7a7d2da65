import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import type { Agent } from '@dsh-keel/dsh-agent'
import type { CommandResult } from '@dsh-keel/dsh-commands'
import { errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import { CONTEXT_WINDOW_EXCEEDED_CODE } from '@dsh-keel/dsh-llm'
import { Compactor, type CompactionConfig } from './compactor.ts'

export const name = 'compaction'
export const inject: string[] = ['llm']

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

export function apply(ctx: Context, config: Config): void {
  if (config.retainRatio >= config.thresholdRatio) {
    throw new HarnessError(
      'retainRatio must be below thresholdRatio, or compaction could free nothing.',
      'INVALID_CONFIG',
    )
  }
  const compactors = new WeakMap<Agent, Compactor>()
  const compactorOf = (agent: Agent): Compactor => {
    if (!compactors.has(agent)) compactors.set(agent, new Compactor(agent, ctx.llm, config))
    return compactors.get(agent)!
  }
  const warn = (error: unknown, signal: AbortSignal): void => {
    if (!signal.aborted) ctx.logger.warn('Could not summarise the history, so it stays: %s', errorMessage(error))
  }

  ctx.inject(['commands'], ({ commands }) => {
    const description = 'Summarise the conversation to free up context'
    commands.register({
      name: 'compact',
      description,
      handler: ({ agent, signal }) => compactNow(agent, compactorOf(agent), signal),
    })
  })
  if (!config.auto) return

  // Before `next()`, so that listeners which resend what the history lacks see it compacted.
  ctx.on('agent/pre-step', async ({ agent, messages, signal }, next) => {
    await compactorOf(agent)
      .nearWindow(messages, signal)
      .catch((error) => warn(error, signal))
    return next()
  })

  // Each retry has a smaller history than the last, so this ends.
  ctx.on('agent/request-error', async ({ agent, failure, signal }, next) => {
    if (failure.code !== CONTEXT_WINDOW_EXCEEDED_CODE) return next()
    const compactor = compactorOf(agent)
    const before = compactor.size
    // Pruning may have been enough, even if the summary fails.
    await compactor.afterOverflow(signal).catch((error) => warn(error, signal))
    return compactor.size < before ? { kind: 'retry' } : next()
  })
}

async function compactNow(agent: Agent, compactor: Compactor, signal: AbortSignal): Promise<CommandResult> {
  if (agent.status === 'running')
    return { kind: 'error', text: 'Wait for the turn to end, or cancel it, then compact.' }
  const before = compactor.size
  try {
    if (!(await compactor.now(signal))) return { kind: 'success', text: 'There is nothing to compact yet.' }
    return { kind: 'success', text: `Compacted from about ${before} to ${compactor.size} tokens.` }
  } catch (error) {
    return { kind: 'error', text: `Could not summarise the history, so it stays: ${errorMessage(error)}` }
  }
}
