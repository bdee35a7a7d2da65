// Moves the entries of a session into the scrollback as they settle, and renders the rest for the live rows.
import { count, errorMessage } from '@dsh-keel/dsh-common'
import {
  cardOf,
  describeCompaction,
  type AssistantEntry,
  type CallCard,
  type CallEntry,
  type Entry,
  type Presenter,
  type SessionView,
} from '@dsh-keel/dsh-session-view'
import type { StreamChunk } from '@dsh-keel/dsh-llm'
import type { StyledLine } from '@dsh-keel/dsh-styled-text'
import { fold, hang, truncate } from '../text/layout.ts'
import { BLANK, linesOf, span, type Line } from '../text/line.ts'
import type { Display } from '../tty/display.ts'
import { LIVE_OUTPUT_LINES, liveCallLine, liveOutputRows, renderCall, spinner } from './calls.ts'
import { renderEntry, renderError, renderNote } from './entries.ts'
import { ReplyPrinter } from './reply.ts'

/** How many of its last entries a resumed session shows. */
const RECAP_ENTRIES = 150
const LIVE_CALLS = 8
/** A program may make a thousand calls. After this many, the routine ones are only counted. */
const SHOWN_INNER_CALLS = 5
/** Calls and the thoughts between them follow each other with no blank line. */
const WORK = 'work'

const UNSETTLED: readonly string[] = ['streaming', 'queued', 'running', 'waiting']

export class Transcript {
  readonly #view: SessionView
  readonly #display: Display
  readonly #toolOf: (name: string) => Presenter | undefined
  readonly #replies = new Map<AssistantEntry, ReplyPrinter>()
  readonly #cards = new WeakMap<CallEntry, CallCard>()
  /** The latest lines of the commands that are running, by call id. */
  readonly output: Map<string, readonly StyledLine[]> = new Map()
  /** How many calls each running `run_code` program has made, by its call id. */
  readonly #innerCalls = new Map<string, number>()
  #next: number
  #unsettled: Entry[] = []

  constructor(view: SessionView, display: Display, toolOf: (name: string) => Presenter | undefined) {
    this.#view = view
    this.#display = display
    this.#toolOf = toolOf
    this.#next = recapStart(view.entries)
    if (this.#next > 0) {
      display.print(
        renderNote('… Earlier messages are left out. "dsh sessions show" has them all.', display.width, 'dim'),
      )
    }
  }

  /** What the model is thinking or preparing, while a reply streams. */
  get reply(): { thought: string | undefined; preparing: string | undefined } | undefined {
    const [entry, printer] = [...this.#replies].at(-1) ?? []
    return entry && { thought: printer?.thought, preparing: entry.preparing }
  }

  feed(entry: AssistantEntry, chunk: StreamChunk): void {
    this.#printerOf(entry).feed(chunk)
  }

  /** Prints what has settled since the last call. */
  flush(): void {
    const { entries } = this.#view
    const candidates = [...this.#unsettled, ...entries.slice(this.#next)]
    this.#next = entries.length
    this.#unsettled = candidates.filter((entry) => !isSettled(entry))
    // A program's entry comes before those of its calls, but it ends after them and is printed with their count.
    for (const entry of innerCallsFirst(candidates)) {
      try {
        this.#print(entry)
      } catch (error) {
        this.#display.print(renderError(`An entry cannot be shown: ${errorMessage(error)}`, this.#display.width))
      }
    }
  }

  /** The entries that are still changing, spaced as they will be in the scrollback. */
  liveRows(now: number): Line[] {
    const { width, height } = this.#display
    const rows: Line[] = []
    const add = (lines: readonly Line[], group?: string): void => {
      if (lines.length > 0 && (rows.length > 0 || !this.#display.continues(group))) rows.push(BLANK)
      rows.push(...lines)
    }
    for (const [entry, printer] of this.#replies) {
      const tail = printer.tail(width).slice(-height)
      add(
        tail.flatMap((line) => fold(line, width)),
        groupOf(entry),
      )
    }
    const calls = this.#unsettled.filter((entry) => entry.kind === 'call')
    const room = Math.max(1, Math.min(LIVE_OUTPUT_LINES, Math.floor(height / 3 / this.output.size)))
    const lines = calls
      .slice(0, LIVE_CALLS)
      .flatMap((call) => [
        liveCallLine(call, this.#liveCard(call), width, now),
        ...liveOutputRows(this.output.get(call.callId) ?? [], room, width),
      ])
    if (calls.length > LIVE_CALLS) lines.push([span(`  and ${count(calls.length - LIVE_CALLS, 'more call')}`, 'dim')])
    add(lines, WORK)
    for (const entry of this.#unsettled) {
      if (entry.kind === 'compaction') add([truncate([spinner(now), span(describeCompaction(entry))], width)])
    }
    return rows
  }

  /** Prints what the last turn folded away: its reasoning, and the whole output of its calls. */
  unfold(): void {
    this.flush()
    const { width } = this.#display
    const turn = this.#view.entries.slice(this.#view.turns.at(-1)?.firstEntry)
    const blocks = turn
      .slice(recapStart(turn))
      .map((entry) => {
        if (entry.kind === 'call' && isSettled(entry)) {
          const card = this.#card(entry)
          return renderCall(entry, card, width, { whole: !isRoutineInnerCall(entry, card) })
        }
        if (entry.kind !== 'assistant' || !entry.reasoning.trim()) return []
        return hang([span('∴ ', 'dim')], linesOf(entry.reasoning.trim(), 'dim', 'italic'), width)
      })
      .filter((block) => block.length > 0)
    const title = blocks.length > 0 ? 'The last turn in full:' : 'The last turn has nothing folded.'
    for (const block of [hang([], linesOf(title, 'bold'), width), ...blocks]) this.#display.print(block)
  }

  #print(entry: Entry): void {
    const display = this.#display
    const { width } = display
    if (entry.kind === 'assistant') {
      const printer = this.#printerOf(entry)
      display.print(printer.takeThought(width), WORK)
      display.print(printer.takeRows(width), groupOf(entry))
      if (isSettled(entry)) this.#replies.delete(entry)
    } else if (!isSettled(entry) || this.#isReportedByCommand(entry)) return
    else if (entry.kind === 'call') this.#printCall(entry)
    else display.print(renderEntry(entry, width), entry.kind === 'retry' ? 'retry' : undefined)
  }

  #printCall(call: CallEntry): void {
    const card = this.#card(call)
    if (call.parentCallId !== undefined) {
      const made = (this.#innerCalls.get(call.parentCallId) ?? 0) + 1
      this.#innerCalls.set(call.parentCallId, made)
      if (made > SHOWN_INNER_CALLS && isRoutineInnerCall(call, card)) return
    }
    const innerCalls = this.#innerCalls.get(call.callId)
    this.#innerCalls.delete(call.callId)
    this.#display.print(renderCall(call, card, this.#display.width, { innerCalls }), WORK)
  }

  /** `/compact` says itself how it went. */
  #isReportedByCommand(entry: Entry): boolean {
    const before = this.#view.entries[entry.index - 1]
    if (entry.kind !== 'compaction' || !before) return false
    return before.kind === 'command' ? /^\/compact\b/.test(before.line) : this.#isReportedByCommand(before)
  }

  #printerOf(entry: AssistantEntry): ReplyPrinter {
    if (!this.#replies.has(entry)) this.#replies.set(entry, new ReplyPrinter(entry))
    return this.#replies.get(entry)!
  }

  #card(call: CallEntry): CallCard {
    return cardOf(call, this.#toolOf(call.name))
  }

  /** Arguments can be large, so they are not parsed again for each frame. */
  #liveCard(call: CallEntry): CallCard {
    if (!this.#cards.has(call)) this.#cards.set(call, this.#card(call))
    return this.#cards.get(call)!
  }
}

function isSettled(entry: Entry): boolean {
  return !('state' in entry) || !UNSETTLED.includes(entry.state)
}

/** A program's call that succeeded, and that shows no change, command or approval. */
function isRoutineInnerCall({ parentCallId, state, approvals }: CallEntry, { diffs, command }: CallCard): boolean {
  const isPlain = diffs.length === 0 && command === undefined && approvals.length === 0
  return parentCallId !== undefined && state === 'done' && isPlain
}

function isInnerCall(entry: Entry | undefined): boolean {
  return entry?.kind === 'call' && entry.parentCallId !== undefined
}

/** Where the last entries start. A program's calls do not count, or one program would push out all the rest. */
function recapStart(entries: readonly Entry[]): number {
  let start = entries.length
  for (let left = RECAP_ENTRIES; start > 0 && left > 0;) if (!isInnerCall(entries[--start])) left--
  return start
}

function innerCallsFirst(entries: readonly Entry[]): readonly Entry[] {
  if (!entries.some(isInnerCall)) return entries
  const places = new Map<Entry, number>()
  const calls = new Map<string, number>()
  for (const [at, entry] of entries.entries()) {
    if (entry.kind !== 'call') continue
    const parentAt = entry.parentCallId === undefined ? undefined : calls.get(entry.parentCallId)
    if (parentAt === undefined) calls.set(entry.callId, at)
    else places.set(entry, parentAt - 0.5)
  }
  const placed = entries.map((entry, at) => ({ entry, place: places.get(entry) ?? at }))
  return placed.sort((a, b) => a.place - b.place).map(({ entry }) => entry)
}

function groupOf({ index }: AssistantEntry): string {
  return `reply ${index}`
}
