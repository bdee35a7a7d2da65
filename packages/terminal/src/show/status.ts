// The rows around the editor: what is going on, what is waiting, and the state of the session.
import { clip, count } from '@dsh-keel/dsh-common'
import { describeCost, formatDuration, formatTokens, promptTokens } from '@dsh-keel/dsh-session-view'
import type { ShownSession } from '../session.ts'
import { lineWidth, truncate } from '../text/layout.ts'
import { BLANK, span, type Line } from '../text/line.ts'
import { spinner } from './calls.ts'
import { renderTodos } from './entries.ts'

const TODO_ROWS = 7
const QUEUED_ROWS = 3
const NEARLY_FULL = 0.8

/** Model, permission, context use and cost. A narrow window loses the provider's name, and then gets two rows. */
export function statusRows(
  { model, permission, view, conversation, runningJobs: jobs }: ShownSession,
  width: number,
): Line[] {
  const { contextTokens, contextWindow, usage, unreported } = view.status
  const { plan, effort } = conversation.choices
  const share = contextWindow ? contextTokens / contextWindow : 0
  const context = `${contextWindow ? `${Math.round(share * 100)}%` : formatTokens(contextTokens)} context`
  const tokens = `${unreported ? 'over ' : ''}${formatTokens(promptTokens(usage) + usage.outputTokens)} tokens`
  const facts = [
    ...(plan ? [span('plan mode', 'magenta', 'bold')] : []),
    ...(permission && !plan ? [span(permission, permission === 'danger-full-access' ? 'red' : 'dim')] : []),
    ...(jobs > 0 ? [span(count(jobs, 'job'), 'cyan')] : []),
    span(context, share >= NEARLY_FULL ? 'yellow' : 'dim'),
    span(describeCost(view.status) ?? tokens, 'dim'),
  ].flatMap((fact) => [span(' · ', 'dim'), fact])

  const names = [model, model.replace(/^.*?\//, '')].map((name) =>
    span(`  ${name}${effort ? ` ${effort}` : ''}`, 'dim'),
  )
  const row = names.map((name) => [name, ...facts]).find((candidate) => lineWidth(candidate) <= width)
  return row ? [row] : [[names[1]!], [span('  '), ...facts.slice(1)]].map((part) => truncate(part, width))
}

const SAVING = 'Saving'

/**
 * Whether there is work to cancel: a turn, a subagent, or a queued message or round of a goal that is about to start one.
 * Saving the turn that has ended is not such work. It cannot be cancelled, and an exit waits for it.
 */
export function isAtWork({ busy, session, subagents, agent: { inbox } }: ShownSession['conversation']): boolean {
  const queued = inbox.nextStep.length + inbox.nextTurn.length
  return busy && (session.openTurn !== undefined || queued > 0 || subagents.length > 0)
}

/** What the agent is doing and for how long, or undefined if it is idle. */
export function activityOf(
  { conversation, view, transcript, cancelling }: ShownSession,
  now: number,
): string | undefined {
  if (conversation.agent.status !== 'running') return undefined
  if (!isAtWork(conversation)) return SAVING
  if (cancelling) return 'Cancelling'
  const { thought, preparing } = transcript.reply ?? {}
  const verb = preparing ? `Preparing ${clip(preparing, 60)}` : thought ? 'Thinking' : 'Working'
  const elapsedMs = view.status.turnOpen ? now - (view.turns.at(-1)?.time ?? now) : 0
  const time = elapsedMs < 60_000 ? `${Math.floor(elapsedMs / 1000)} s` : formatDuration(elapsedMs)
  return elapsedMs < 1000 ? verb : `${verb} ${time}`
}

/** `untaken` are the lines that wait for a command to end. */
export function progressRows(
  shown: ShownSession,
  activity: string | undefined,
  untaken: readonly string[],
  width: number,
): Line[] {
  const { todos } = shown.view.status
  const queued = [...shown.view.status.queued, ...untaken]
  const thought = shown.transcript.reply?.thought
  const rows: Line[] = [
    ...(activity
      ? [[spinner(Date.now()), span(activity), span(activity === SAVING ? '' : ' · Esc cancels', 'dim')]]
      : []),
    ...(activity && thought ? [[span(`  ${thought}`, 'dim', 'italic')]] : []),
    ...(todos.some(({ status }) => status !== 'completed') ? renderTodos(todos, width, TODO_ROWS) : []),
    ...queued.slice(0, QUEUED_ROWS).map((text) => [span('  Queued: ', 'yellow'), span(clip(text, 500))]),
    ...(queued.length > QUEUED_ROWS
      ? [[span(`  and ${count(queued.length - QUEUED_ROWS, 'more message')}`, 'dim')]]
      : []),
  ]
  return rows.length > 0 ? [BLANK, ...rows.map((row) => truncate(row, width))] : []
}
