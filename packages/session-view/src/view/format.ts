import type { TurnEndReason } from '@dsh-keel/dsh-session'
import { cacheHitRate, promptTokens, type Spend, type SpendPart } from '../spend.ts'
import { fillIn, type Translate } from './text.ts'
import type { Approval, CacheBreak, CompactionEntry, RetryEntry } from './types.ts'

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
export function describeCost(
  { cost, knownCost }: Pick<Spend, 'cost' | 'knownCost'>,
  t: Translate = fillIn,
): string | undefined {
  if (cost !== undefined) return formatCost(cost)
  return knownCost ? t('over {cost}', { cost: formatCost(knownCost) }) : undefined
}

/** "12.3k in (80% cached), 450 out, $0.0042". Counts that leave out a request are never shown as the whole. */
export function describeSpend(spend: Spend, t: Translate = fillIn): string {
  const { usage, unreported } = spend
  const sizes = { input: formatTokens(promptTokens(usage)), output: formatTokens(usage.outputTokens) }
  const tokens =
    usage.cacheReadTokens > 0
      ? t('{input} in ({share}% cached), {output} out', { ...sizes, share: Math.floor(cacheHitRate(usage) * 100) })
      : t('{input} in, {output} out', sizes)
  const atLeast = promptTokens(usage) > 0 ? t('unknown, more than {tokens}', { tokens }) : t('unknown')
  return [unreported ? atLeast : tokens, describeCost(spend, t)].filter(Boolean).join(', ')
}

/** The label of a row of the account, such as "Subagent (Find the parser)". */
export function nameOfPart({ kind, name }: SpendPart, t: Translate = fillIn): string {
  const label = {
    agent: t('Agent'),
    compaction: t('Compaction'),
    review: t('Auto review'),
    subagent: t('Subagent'),
    plugin: t('Plugin'),
  }[kind]
  return typeof name === 'string' ? `${label} (${name})` : label
}

export function describeTurnEnd(end: TurnEndReason, t: Translate = fillIn): string {
  switch (end.kind) {
    case 'completed':
      return t('Completed')
    case 'blocked':
      return t('Blocked by a plugin')
    case 'max-tokens':
      return t('Cut short by the output limit')
    case 'interrupted':
      return t('Interrupted before it finished')
    case 'aborted':
      if (end.reason?.kind === 'hook') return t('Cancelled by a plugin: {reason}', { reason: end.reason.reason })
      if (end.reason?.kind === 'parent') return t('Cancelled with its parent')
      return end.reason?.kind === 'disposed' ? t('Cancelled when the agent was closed') : t('Cancelled')
    case 'limit':
      return end.message
    case 'error':
      return end.error ? `${end.error.code}: ${end.error.message}` : t('Failed')
    default:
      return t('Ended as {kind}', { kind: (end as { kind: string }).kind })
  }
}

export function describeRetry({ retry, maxRetries, delayMs, failure }: RetryEntry, t: Translate = fillIn): string {
  const attempt =
    maxRetries === undefined ? t('Retry {retry}', { retry }) : t('Retry {retry} of {maxRetries}', { retry, maxRetries })
  const timed = delayMs ? t('{attempt} after {delay}', { attempt, delay: formatDuration(delayMs) }) : attempt
  return `${timed}${failure ? `: ${failure.code}: ${failure.message}` : ''}`
}

export function describeCompaction(entry: CompactionEntry, t: Translate = fillIn): string {
  const { method, state, messages: n, text } = entry
  if (state === 'running') return t('Summarising the history')
  if (state === 'failed') return t('Compaction failed: {text}', { text })
  const tokens = formatTokens(entry.tokens)
  return method === 'prune'
    ? t('Shortened {n} old {n|result|results} ({tokens} tokens)', { n, tokens })
    : t('Summarised {n} {n|message|messages} ({tokens} tokens)', { n, tokens })
}

/** Such as `plugin clock changed the prompt section "time"`. */
export function describeCacheBreak({ part, name, change, plugin }: CacheBreak, t: Translate = fillIn): string {
  if (part === 'model') return t('the model changed to {name}', { name })
  const what = {
    system: t('the system prompt'),
    section: t('the prompt section "{name}"', { name }),
    tool: t('the tool "{name}"', { name }),
    history: t('earlier messages'),
  }[part]
  const values = { who: plugin === undefined ? t('something') : t('plugin {plugin}', { plugin }), what }
  return {
    added: t('{who} added {what}', values),
    removed: t('{who} removed {what}', values),
    changed: t('{who} changed {what}', values),
    moved: t('{who} moved {what}', values),
  }[change]
}

/** What was decided, by whom and why, such as "Refused by you in the page: use glob". */
export function describeApproval({ outcome, by, note, lasts }: Approval, t: Translate = fillIn): string {
  const who = deciderOf(by, t)
  const allowed = {
    once: by?.endsWith('-grant') ? t('Allowed by {who}', { who }) : t('Allowed once by {who}', { who }),
    session: t('Allowed for the session by {who} ({covers})', { who, covers: lasts?.covers }),
    project: t('Allowed for the project by {who} ({covers})', { who, covers: lasts?.covers }),
  }[lasts?.scope ?? 'once']
  const decision = {
    'allowed-once': allowed,
    rejected: t('Refused by {who}', { who }),
    cancelled: t('Withdrawn before it was answered'),
    unavailable: t('Nobody answered the approval'),
    open: t('Not answered'),
  }[outcome ?? 'open']
  return note ? t('{fact}: {reason}', { fact: decision ?? outcome, reason: note }) : (decision ?? `${outcome}`)
}

/** The log names the plugin that answered, which for a front end means the person who used it. */
function deciderOf(by: string | undefined, t: Translate): string {
  switch (by) {
    case 'web-app':
      return t('you in the page')
    case 'terminal':
      return t('you in the terminal')
    case 'acp':
      return t('you in the editor')
    case 'policy':
      return t('the approval policy')
    case 'session-grant':
      return t('an earlier answer in this session')
    case 'project-grant':
      return t('a saved answer of this project')
    case undefined:
      return t('someone whom the log does not name')
    default:
      return t('plugin {plugin}', { plugin: by })
  }
}
