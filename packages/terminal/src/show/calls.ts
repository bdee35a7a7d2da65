// How a tool call looks: one line, and under it a diff or the start of an error.
import { clip, count, isRecord, tailOf } from '@dsh-keel/dsh-common'
import {
  diffLines,
  formatDuration,
  parseArguments,
  type SessionStatus,
  type CallCard,
  type CallEntry,
  type CardDiff,
} from '@dsh-keel/dsh-session-view'
import { renderOutput, type StyledLine } from '@dsh-keel/dsh-styled-text'
import { fromStyled } from '../text/code.ts'
import { fold, hang, lineWidth, prefixRows, spaces, truncate } from '../text/layout.ts'
import { linesOf, plainText, span, type Line, type Span } from '../text/line.ts'
import { diffStat, moreLines, renderDiff } from './diff.ts'
import { renderTodos } from './entries.ts'

const RUN_CODE = 'run_code'
const DIFF_LINES = 40
const ERROR_ROWS = 3
const OUTPUT_LINES = 3
/** A cancelled command keeps as many lines on the screen as it had while it ran. */
export const LIVE_OUTPUT_LINES = 8
const TAIL_CHARS = 16_000
/** A quicker call does not show its time. */
const NOTABLE_MS = 1000
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏'
export const SPINNER_FRAME_MS = 100

export function spinner(now: number): Span {
  return span(`${SPINNER[Math.floor(now / SPINNER_FRAME_MS) % SPINNER.length]} `, 'cyan')
}

/** The line of a call that has not ended. */
export function liveCallLine(call: CallEntry, card: CallCard, width: number, now: number): Line {
  if (call.state === 'queued') return headline(span('· ', 'dim'), call, card, [], width)
  if (call.state === 'waiting') {
    return headline(span('? ', 'yellow'), call, card, [span(' · needs approval', 'yellow')], width)
  }
  return headline(spinner(now), call, card, timeNote(now - (call.time ?? now) - (call.waitedMs ?? 0)), width)
}

/** The latest lines of a running command, indented under it. */
export function liveOutputRows(lines: readonly StyledLine[], height: number, width: number): Line[] {
  return lines.slice(-height).map((line) => truncate([spaces(4), ...outputLine(line)], width))
}

/**
 * A call that has ended.
 * @param options `whole` adds all of its output and diff. `innerCalls` is how many calls its program made.
 */
export function renderCall(
  call: CallEntry,
  card: CallCard,
  width: number,
  { whole = false, innerCalls }: { whole?: boolean; innerCalls?: number } = {},
): Line[] {
  const diffs = card.diffs.map((diff) => ({ diff, lines: diffLines(diff) }))
  const cancelled = call.state === 'unfinished' || call.error?.code.startsWith('ABORTED') === true
  const failed = call.state === 'failed' || Boolean(card.exitCode)
  const notes = [
    ...diffStat(diffs.flatMap(({ lines }) => lines)),
    ...(call.parentCallId === undefined ? [] : [span(` · in ${RUN_CODE}`, 'dim')]),
    ...(innerCalls ? [span(` · ${count(innerCalls, 'call')}`, 'dim')] : []),
    ...(cancelled ? [span(' · cancelled', 'dim')] : []),
    ...(card.exitCode ? [span(` · exit ${card.exitCode}`, 'red')] : []),
    ...timeNote(call.durationMs ?? 0),
  ]
  // The user's answer stands just above, and is no failure.
  if (call.error?.code === 'PLAN_REFUSED')
    return [headline(span('- ', 'dim'), call, card, [span(' · not accepted', 'dim')], width)]
  const mark = cancelled ? span('- ', 'dim') : failed ? span('✗ ', 'red') : span('✓ ', 'green')
  const head = headline(mark, call, card, notes, width)
  if (cancelled) {
    // The first line says that it was cancelled. What the command had printed follows.
    const printed = card.command === undefined ? '' : card.output.replace(/^.*\n?/, '')
    return [head, ...prefixRows(commandRows(printed, whole ? Infinity : LIVE_OUTPUT_LINES, width - 4), [spaces(4)])]
  }
  if (call.name === 'todo_write' && !failed) return [head, ...finishedTodos(call, width)]

  const room = width - 4
  const changes: Line[] = []
  let allowance = whole ? Infinity : DIFF_LINES
  for (const [index, { diff, lines }] of diffs.entries()) {
    const shown = lines.slice(0, Math.max(0, allowance))
    allowance -= lines.length
    if (shown.length === 0) continue
    if (diff.path === diffs[index - 1]?.diff.path) changes.push([span('⋮', 'dim')])
    else if (diffs.some((other) => other.diff.path !== diff.path))
      changes.push(truncate([span(diff.path, 'bold')], room))
    const clipped = whole ? shown : shown.map((line) => ({ ...line, text: clip(line.text, 500) }))
    for (const row of renderDiff(clipped, diff.path, hasLineNumbers(diff), room)) changes.push(row)
  }
  if (allowance < 0) changes.push(moreLines(-allowance))
  if (card.diagnostics) changes.push(...hang([], linesOf(card.diagnostics, 'yellow'), room))
  const body = changes.length > 0 ? changes : outputRows(call, card, room, whole)
  return [head, ...prefixRows([...(whole ? programRows(call, room) : []), ...body], [spaces(4)])]
}

function programRows(call: CallEntry, width: number): Line[] {
  const args = call.name === RUN_CODE && parseArguments(call.arguments)
  return isRecord(args) && typeof args.code === 'string' ? hang([], linesOf(args.code.trimEnd()), width) : []
}

/** The texts of an edit may be a part of a file, whose place is not known. */
export function hasLineNumbers({ line, oldText }: CardDiff): boolean {
  return line !== undefined || oldText === null
}

/** An open list is shown in the live rows. It goes to the scrollback once, when it is done. */
function finishedTodos(call: CallEntry, width: number): Line[] {
  const args = parseArguments(call.arguments)
  const todos = isRecord(args) && Array.isArray(args.todos) ? (args.todos as SessionStatus['todos']) : []
  return todos.every((todo) => todo?.status === 'completed') ? renderTodos(todos, width) : []
}

function outputRows(
  { name, error }: CallEntry,
  { output, command, exitCode }: CallCard,
  width: number,
  whole: boolean,
): Line[] {
  const text = [output.trimEnd(), error?.reason && !output.includes(error.reason) ? error.reason : '']
    .filter(Boolean)
    .join('\n')
  if (!text) return []
  if ((command !== undefined || name === RUN_CODE) && !error) {
    // A result has stderr last. After a success that is mostly progress, and the outcome is at the end of stdout.
    const ordered = whole || exitCode ? text : text.replace(/^([^]*?)\n\[stderr\]\n([^]*)$/, '$2\n$1')
    return commandRows(/^\[sandbox: /m.test(text) ? text : ordered, whole ? Infinity : OUTPUT_LINES, width)
  }
  if (whole) return hang([], linesOf(text, 'dim'), width)
  if (!error) return []
  const rows = hang([], linesOf(clip(text, 2000), 'red'), width)
  return rows.length > ERROR_ROWS + 1 ? [...rows.slice(0, ERROR_ROWS), moreLines(rows.length - ERROR_ROWS)] : rows
}

/** The last `height` lines of a command's output, which say how it went, or with `Infinity` all of it. */
function commandRows(text: string, height: number, width: number): Line[] {
  if (height === Infinity) return renderOutput(text).flatMap((line) => fold(outputLine(line), width))
  const tail = tailOf(text, TAIL_CHARS)
  const lines = renderOutput(tail).filter((line) => !/^(\s*|\[(stderr|exit code: \d+)\])$/.test(plainText(line)))
  const last = lines.slice(lines.length > height + 1 ? -height : 0)
  const hidden = lines.length - last.length + text.slice(0, -tail.length).split('\n').length - 1
  const rows = last.map((line) => truncate(outputLine(line), width))
  return hidden > 0 ? [moreLines(hidden), ...rows] : rows
}

/** Output that has no colour of its own is dim. */
function outputLine(line: StyledLine): Line {
  return fromStyled(line.map(({ text, styles }) => ({ text, styles: styles.length > 0 ? styles : ['dim'] })))
}

function timeNote(workedMs: number): Span[] {
  return workedMs >= NOTABLE_MS ? [span(` · ${formatDuration(workedMs)}`, 'dim')] : []
}

/** The title gives way, so that the notes always fit. */
function headline(mark: Span, { name }: CallEntry, { title }: CallCard, notes: Line, width: number): Line {
  const start = [mark, span(clip(name, 100), 'bold'), span(title && ` ${clip(title, 1000)}`)]
  return truncate([...truncate(start, Math.max(width >> 1, width - lineWidth(notes))), ...notes], width)
}
