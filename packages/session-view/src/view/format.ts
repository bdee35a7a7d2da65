import type { TurnEndReason } from '@dsh-keel/dsh-session'
import { cacheHitRate, promptTokens, type Spend, type SpendPart } from '../spend.ts'
import type { CacheBreak, CompactionEntry, RetryEntry } from './types.ts'

/** "0.4 ms", "850 ms", "12.3 s", "4 min 5 s", "2 h 10 min". */
export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${ms < 10 ? Number(ms.toFixed(1)) : Math.round(ms)} ms`
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`
  const seconds = Math.round(ms / 1000)
  const minutes = Math.floor(seconds / 60)
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`
}

/** "950", "12.3k", "1.25M". */
export function formatTokens(tokens: number): string {
  if (tokens < 1000) return String(Math.round(tokens))
  return tokens < 999_950 ? `${Number((tokens / 1000).toFixed(1))}k` : `${Number((tokens / 1e6).toFixed(2))}M`
}

/** "$0.0042", "$1.25". */
export function formatCost(dollars: number): string {
  return `$${dollars.toFixed(dollars > 0 && dollars < 1 ? 4 : 2)}`
}

/** "$0.0042", or "over $0.0042" once a request is unaccounted for. Undefined if no cost is known at all. */
export function describeCost({ cost, knownCost }: Spend): string | undefined {
  return cost !== undefined ? formatCost(cost) : knownCost ? `over ${formatCost(knownCost)}` : undefined
}

/** "12.3k in (80% cached), 450 out, $0.0042". Counts that leave out a request are never shown as the whole. */
export function describeSpend(spend: Spend): string {
  const { usage, unreported } = spend
  const cached = usage.cacheReadTokens > 0 ? ` (${Math.floor(cacheHitRate(usage) * 100)}% cached)` : ''
  const tokens = `${formatTokens(promptTokens(usage))} in${cached}, ${formatTokens(usage.outputTokens)} out`
  const counted = !unreported ? tokens : promptTokens(usage) > 0 ? `unknown, more than ${tokens}` : 'unknown'
  return [counted, describeCost(spend)].filter(Boolean).join(', ')
}

/** The label of a row of the account, such as "Subagent (Find the parser)". */
export function nameOfPart({ kind, name }: SpendPart): string {
  const label = {
    agent: 'Agent',
    compaction: 'Compaction',
    review: 'Auto review',
    subagent: 'Subagent',
    plugin: 'Plugin',
  }[kind]
  return typeof name === 'string' ? `${label} (${name})` : label
}

export function describeTurnEnd(end: TurnEndReason): string {
  switch (end.kind) {
    case 'completed':
      return 'Completed'
    case 'blocked':
      return 'Blocked by a plugin'
    case 'max-tokens':
      return 'Cut short by the output limit'
    case 'interrupted':
      return 'Interrupted before it finished'
    case 'aborted':
      if (end.reason?.kind === 'hook') return `Cancelled by a plugin: ${end.reason.reason}`
      if (end.reason?.kind === 'parent') return 'Cancelled with its parent'
      return end.reason?.kind === 'disposed' ? 'Cancelled when the agent was closed' : 'Cancelled'
    case 'limit':
      return end.message
    case 'error':
      return end.error ? `${end.error.code}: ${end.error.message}` : 'Failed'
    default:
      return `Ended as ${(end as { kind: string }).kind}`
  }
}

export function describeRetry({ retry, maxRetries, delayMs, failure }: RetryEntry): string {
  const attempt = `Retry ${retry}${maxRetries === undefined ? '' : ` of ${maxRetries}`}`
  const delay = delayMs ? ` after ${formatDuration(delayMs)}` : ''
  return `${attempt}${delay}${failure ? `: ${failure.code}: ${failure.message}` : ''}`
}

export function describeCompaction({ method, state, messages, tokens, text }: CompactionEntry): string {
  if (state === 'running') return 'Summarising the history'
  if (state === 'failed') return `Compaction failed: ${text}`
  const what = method === 'prune' ? `Shortened ${messages} old result` : `Summarised ${messages} message`
  return `${what}${messages === 1 ? '' : 's'} (${formatTokens(tokens)} tokens)`
}

/** Such as `plugin clock changed the prompt section "time"`. */
export function describeCacheBreak({ part, name, change, plugin }: CacheBreak): string {
  if (part === 'model') return `the model changed to ${name}`
  const what = {
    system: 'the system prompt',
    section: `the prompt section "${name}"`,
    tool: `the tool "${name}"`,
    history: 'earlier messages',
  }[part]
  return `${plugin === undefined ? 'something' : `plugin ${plugin}`} ${change} ${what}`
}
