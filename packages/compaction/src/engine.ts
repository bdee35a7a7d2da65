import { Service, type Context } from '@deepseek-ai/cordis'
import { untilTurnSaved, type Agent } from '@dsh-keel/dsh-agent'
import type { CommandInvocation, CommandResult } from '@dsh-keel/dsh-commands'
import { errorCode, errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import type { ContentBlock, MessageSource } from '@dsh-keel/dsh-llm'
import type { Shadowed } from '@dsh-keel/dsh-session'
import { requestSize } from './measure.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    compaction: CompactionEngine
  }
}

export type CompactionTrigger = 'pressure' | 'context-overflow'

/** The summary, what it replaced, and where its three events are in the log. */
export interface CompactionResult extends Shadowed {
  compactionId: string
  startSeq: number
  summarySeq: number
  endSeq: number
  summary: ContentBlock[]
}

export class ManualCompactionError extends HarnessError {
  override name = 'ManualCompactionError'

  constructor(
    code: 'busy' | 'cancelled' | 'changed' | 'summary' | 'commit' | 'persistence',
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, code, options)
  }
}

export const CompactionId = (id: string): string => id

/** The source of the message that stands for a summarised part of the history. */
export function compactCheckpointSource(compactionId: string, sourceCommandId?: string): MessageSource {
  return { kind: 'plugin', plugin: 'compact', compactionId, ...(sourceCommandId !== undefined && { sourceCommandId }) }
}

export function isCompactCheckpointSource(source: MessageSource): boolean {
  return source.kind === 'plugin' && source.plugin === 'compact'
}

/** `ctx.compaction`: makes an agent's history shorter. Whichever engine is mounted serves `/compact`. */
export abstract class CompactionEngine extends Service {
  constructor(ctx: Context) {
    super(ctx, 'compaction')
    ctx.inject(['commands'], ({ commands }) => {
      const description = 'Summarise the conversation to free up context'
      commands.register({ name: 'compact', description, handler: (invocation) => runCommand(ctx, this, invocation) })
    })
  }

  /** Resolves to null if no summary was needed, though results may have been pruned. */
  abstract compactIfNeeded(
    agent: Agent,
    trigger: CompactionTrigger,
    signal: AbortSignal,
  ): Promise<CompactionResult | null>

  /**
   * Compacts between turns, whatever the size. Resolves to null if there is nothing to compact.
   * @throws ManualCompactionError
   */
  abstract compactNow(agent: Agent, signal: AbortSignal, commandId?: string): Promise<CompactionResult | null>

  /** Summarises the messages from the seq `start` through the seq `end`, in the order of the history. */
  abstract compactRegion(start: number, end: number, agent: Agent, signal?: AbortSignal): Promise<CompactionResult>
}

async function runCommand(
  ctx: Context,
  engine: CompactionEngine,
  { agent, signal, commandId }: CommandInvocation,
): Promise<CommandResult> {
  const before = requestSize(ctx, agent.session)
  try {
    await untilTurnSaved(agent, signal)
    signal.throwIfAborted()
    if (!(await engine.compactNow(agent, signal, commandId)))
      return { kind: 'success', text: 'There is nothing to compact yet.' }
    return { kind: 'success', text: `Compacted from about ${before} to ${requestSize(ctx, agent.session)} tokens.` }
  } catch (error) {
    const lead = errorCode(error) === 'busy' ? '' : 'Could not summarise the history, so it stays: '
    return { kind: 'error', text: lead + errorMessage(error) }
  }
}

export default CompactionEngine
