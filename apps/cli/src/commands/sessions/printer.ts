import { clip, count, headOf } from '@dsh-keel/dsh-common'
import {
  describeCacheBreak,
  describeCompaction,
  describeRetry,
  describeSpend,
  describeTurnEnd,
  displayText,
  formatDuration,
  promptTokens,
  nameOfPart,
  SessionView,
  type CallEntry,
  type Entry,
  type LogEvent,
  type Spend,
  type ViewOptions,
} from '@dsh-keel/dsh-session-view'
import type { SessionHeader } from '@dsh-keel/dsh-session'

const EXCERPT_CHARS = 200
const INDENT = '    '

/** Local time, to the minute. */
export function formatTime(epochMs: number): string {
  const date = new Date(epochMs)
  if (Number.isNaN(date.getTime())) return 'unknown'
  return new Date(epochMs - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ')
}

export function headerLines({ id, cwd, createdAt, parentSession, origin }: SessionHeader): string[] {
  return [
    `Session ${id}`,
    ...(cwd ? [`Folder  ${cwd}`] : []),
    ...(createdAt ? [`Started ${formatTime(createdAt)}`] : []),
    ...(parentSession ? [`${origin === 'subagent' ? 'Subagent' : 'Fork'} of ${parentSession}`] : []),
  ]
}

/** Turns events into lines that are never taken back, so a finished log and a live one look the same. */
export class SessionPrinter {
  readonly #view: SessionView
  readonly #full: boolean
  readonly #begun = new WeakSet<Entry>()
  readonly #finished = new WeakSet<Entry>()
  #turns = 0
  #steps = 0
  #summedSteps = 0

  /** @param full Print every text whole, not just its start. */
  constructor(full: boolean, prices: ViewOptions) {
    this.#view = new SessionView([], prices)
    this.#full = full
  }

  linesFor(event: LogEvent): string[] {
    const { turns, steps } = this.#view
    const changed = this.#view.apply(event)
    const lines: string[] = []
    if (turns.length > this.#turns) lines.push('', `Turn ${turns.at(-1)!.turn}`)
    if (steps.length > this.#steps) lines.push(`  Step ${steps.at(-1)!.step}`)
    this.#turns = turns.length
    this.#steps = steps.length
    lines.push(...changed.flatMap((entry) => this.#entryLines(entry)))
    return event.type === 'step/end' ? lines.concat(this.#stepSummary()) : lines
  }

  totals(): string[] {
    const { turns, steps, status } = this.#view
    const calls = turns.reduce((sum, turn) => sum + turn.callCount, 0)
    const counts = [count(turns.length, 'turn'), count(steps.length, 'step'), count(calls, 'call')]
    const notes = [status.model, status.permission, status.turnOpen && 'the last turn has not ended']
    const parts =
      status.parts.length > 1 ? status.parts.map((part) => `  ${nameOfPart(part)}: ${describeSpend(part)}`) : []
    const unknown = status.unreported && !spendOf(status) ? 'tokens unknown' : !!status.unpriced && 'cost unknown'
    return ['', `Total: ${joined([...counts, spendOf(status), unknown, ...notes])}`, ...parts]
  }

  #stepSummary(): string[] {
    const step = this.#view.steps.at(-1)
    if (!step || this.#summedSteps === this.#steps) return []
    this.#summedSteps = this.#steps
    const firstToken = step.firstTokenMs !== undefined && `first token after ${formatDuration(step.firstTokenMs)}`
    const figures = joined([durationOf(step), firstToken, spendOf(step)])
    return [
      ...step.cacheBreaks.map((cause) => `${INDENT}cached prefix broken: ${describeCacheBreak(cause)}`),
      ...(figures ? [`${INDENT}(${figures})`] : []),
    ]
  }

  #entryLines(entry: Entry): string[] {
    if (this.#finished.has(entry)) return []
    if (entry.kind === 'call') return this.#callLines(entry)
    if ('state' in entry && (entry.state === 'running' || entry.state === 'streaming')) return []
    this.#finished.add(entry)

    switch (entry.kind) {
      case 'user':
        return this.#quote(entry.from ? `context from ${entry.from}` : 'user', entry.text, !entry.from)
      case 'assistant': {
        const label = entry.state === 'done' ? 'assistant' : `assistant (${entry.state})`
        return [...this.#quote('reasoning', entry.reasoning), ...this.#quote(label, entry.text, true)]
      }
      case 'retry':
        return [INDENT + describeRetry(entry)]
      case 'compaction':
        return [INDENT + describeCompaction(entry)]
      case 'command':
        return this.#quote(entry.line, entry.text || entry.state)
      case 'notice':
        return [`  ${entry.text}`]
      case 'turn-end': {
        const turn = this.#view.turns.findLast(({ reason }) => reason)!
        const figures = joined([count(turn.stepCount, 'step'), durationOf(turn), spendOf(turn)])
        return [`  ${describeTurnEnd(entry.reason)} (${figures})`]
      }
    }
  }

  #callLines(call: CallEntry): string[] {
    if (call.state === 'queued') return []
    const lines = this.#begun.has(call) ? [] : this.#quote(`call ${call.name} [${call.callId}]`, call.arguments || '{}')
    this.#begun.add(call)
    if (call.state === 'running') return lines
    if (call.state === 'waiting') return [...lines, `${INDENT}  ${call.name} waits for approval`]

    this.#finished.add(call)
    const outcome = call.state === 'failed' ? `failed with ${call.error?.code ?? 'an error'}` : call.state
    const approvals = call.approvals.map((approval) => `approval ${approval.outcome ?? 'unanswered'}`)
    const label = `  ${joined([`${call.name} ${outcome}`, durationOf(call), ...approvals, call.error?.reason])}`
    const output = this.#quote(label, displayText(call.result?.content))
    return lines.concat(output.length > 0 ? output : INDENT + label)
  }

  /** Later lines of a text are marked, so that they cannot pass for lines of the transcript. */
  #quote(label: string, text: string, whole = false): string[] {
    if (!text.trim()) return []
    if (whole || this.#full) return [`${INDENT}${label}: ${text.trim().replaceAll('\n', `\n${INDENT}  | `)}`]
    const start = headOf(text.trim(), EXCERPT_CHARS * 4).replace(/\s+/g, ' ')
    return [`${INDENT}${label}: ${clip(start, EXCERPT_CHARS)}`]
  }
}

function joined(parts: readonly (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(', ')
}

function durationOf({ durationMs }: { durationMs?: number }): string | undefined {
  return durationMs === undefined ? undefined : formatDuration(durationMs)
}

function spendOf(spend: Spend): string | undefined {
  return promptTokens(spend.usage) + spend.usage.outputTokens > 0 ? `tokens ${describeSpend(spend)}` : undefined
}
