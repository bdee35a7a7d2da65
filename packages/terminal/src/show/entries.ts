// How the entries of a session look, other than calls and replies.
import { count, clip } from '@dsh-keel/dsh-common'
import {
  describeCompaction,
  describeRetry,
  describeTurnEnd,
  type Entry,
  type SessionStatus,
  type TurnEndEntry,
} from '@dsh-keel/dsh-session-view'
import { PROMPT } from '../input/composer.ts'
import { hang, prefixRows, spaces, truncate } from '../text/layout.ts'
import { linesOf, span, type Line, type Style } from '../text/line.ts'
import { renderPatch } from './diff.ts'

/** More of a message than this is most likely a paste, which its author need not read again. */
const MESSAGE_ROWS = 20

const TODO_LOOK: Record<string, { box: string; styles: Style[] }> = {
  pending: { box: '☐', styles: [] },
  in_progress: { box: '▸', styles: ['cyan'] },
  completed: { box: '☑', styles: ['dim'] },
}

export function renderMessage(text: string, width: number): Line[] {
  const lines = text.trimEnd().split('\n')
  const rows = hang(PROMPT, linesOf(clip(lines.slice(0, MESSAGE_ROWS).join('\n'), 4000), 'bold'), width)
  const hidden = lines.length - MESSAGE_ROWS
  return hidden > 0 ? [...rows, [span(`  … ${count(hidden, 'more line')}`, 'dim')]] : rows
}

/** Text from the harness itself, indented under what it answers. */
export function renderNote(text: string, width: number, ...styles: Style[]): Line[] {
  return text ? hang([span('  ')], linesOf(text.trimEnd(), ...styles), width) : []
}

export function renderError(text: string, width: number): Line[] {
  return hang([span('✗ ', 'red')], linesOf(text.trimEnd(), 'red'), width)
}

export function renderEntry(entry: Exclude<Entry, { kind: 'call' | 'assistant' }>, width: number): Line[] {
  switch (entry.kind) {
    case 'user':
      // What plugins tell the model, such as instructions and reminders, is not part of the conversation.
      return entry.from ? [] : renderMessage(entry.text, width)
    case 'command':
      return [...renderMessage(entry.line, width), ...renderResult(entry.text, entry.state === 'failed', width)]
    case 'retry':
      return hang([span('↻ ', 'yellow')], linesOf(clip(describeRetry(entry), 400), 'yellow'), width)
    case 'compaction':
      if (entry.state === 'failed') return renderError(describeCompaction(entry), width)
      return renderNote(describeCompaction(entry), width, 'dim')
    case 'notice':
      // The commands that change the model or the permission report it themselves, and the status line shows both.
      return entry.topic === 'approval' ? renderNote(entry.text, width, 'dim') : []
    case 'turn-end':
      return renderTurnEnd(entry, width)
  }
}

function renderResult(text: string, failed: boolean, width: number): Line[] {
  if (failed) return renderError(text, width)
  return /^diff --git /m.test(text) ? prefixRows(renderPatch(text, width - 2), [spaces(2)]) : renderNote(text, width)
}

function renderTurnEnd({ reason }: TurnEndEntry, width: number): Line[] {
  if (reason.kind === 'completed') return []
  const text = describeTurnEnd(reason)
  if (reason.kind !== 'error') return hang([span('■ ', 'yellow')], linesOf(text, 'yellow'), width)
  const needsKey = ['AUTH', 'MISSING_CREDENTIAL'].includes(reason.error?.code)
  return [...renderError(text, width), ...renderNote(needsKey ? 'Use /login to store a key.' : '', width)]
}

/** At most `height` rows, starting near the first item that is not done. */
export function renderTodos(todos: SessionStatus['todos'], width: number, height: number = Infinity): Line[] {
  const fits = todos.length <= height
  const room = fits ? todos.length : height - 1
  const current = todos.findIndex(({ status }) => status !== 'completed')
  const start = Math.max(0, Math.min(current - 1, todos.length - room))
  const rows = todos.slice(start, start + room).map(({ content, status }) => {
    const { box, styles } = TODO_LOOK[status] ?? TODO_LOOK.pending!
    return truncate([span(`  ${box} ${clip(String(content), 500)}`, ...styles)], width)
  })
  const done = todos.filter(({ status }) => status === 'completed').length
  return fits ? rows : [...rows, [span(`  ${done} of ${todos.length} done`, 'dim')]]
}
