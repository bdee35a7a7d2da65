import type { Context } from '@deepseek-ai/cordis'
import { clip } from '@dsh-keel/dsh-common'
import {
  cardOf,
  callFaultOf,
  fieldsOf,
  imagesIn,
  parseArguments,
  type CallCard,
  type CallEntry,
  type Entry,
} from '@dsh-keel/dsh-session-view'
import { renderOutput } from '@dsh-keel/dsh-styled-text'
import type {} from '@dsh-keel/dsh-tools'
import type { CallRow, Row } from '../protocol.ts'

const PREVIEW_CHARS = 200
const MAX_INLINE_DIFF_CHARS = 3000
const LAST_LINES = 8
const LAST_LINES_CHARS = 2000

export type CardMaker = (call: CallEntry) => CallCard

/** Lets today's tools present a session's calls. Each is looked up once, so make a new one for each batch. */
export function cardMaker(ctx: Context, sessionId: string): CardMaker {
  const [tools, agent] = [ctx.get('tools'), ctx.agents.get(sessionId)]
  const found = new Map<string, Parameters<typeof cardOf>[1]>()
  return (call) => {
    if (!found.has(call.name)) found.set(call.name, tools?.get(call.name, agent))
    return cardOf(call, found.get(call.name))
  }
}

/** Leaves out what is shown only on request, so that a long session is small enough to send whole. */
export function rowOf(entry: Entry, makeCard: CardMaker, output?: CallRow['output']): Row {
  switch (entry.kind) {
    case 'call':
      return callRow(entry, makeCard(entry), output)
    case 'assistant':
      return entry.state === 'streaming' ? entry : { ...entry, reasoning: clip(entry.reasoning, PREVIEW_CHARS) }
    case 'user':
      return entry.from ? { ...entry, text: clip(entry.text, PREVIEW_CHARS) } : entry
    case 'compaction':
      return { ...entry, text: clip(entry.text, PREVIEW_CHARS) }
    default:
      return entry
  }
}

function callRow(call: CallEntry, card: CallCard, output: CallRow['output']): CallRow {
  const { title, diffs, diagnostics } = card
  const fault = callFaultOf(call)
  const { kind, index, time, turn, step, name, state, durationMs, waitedMs, parent, error } = call
  const approvals = call.approvals.filter(({ outcome }) => outcome)
  const diffChars = diffs.reduce((sum, { oldText, newText }) => sum + (oldText?.length ?? 0) + newText.length, 0)
  return {
    kind,
    index,
    time,
    turn,
    step,
    name,
    state,
    durationMs,
    waitedMs,
    parent,
    fault,
    diagnostics,
    output,
    lastLines: fault || error?.code === 'ABORTED' ? lastLinesOf(card) : undefined,
    approvals: approvals.length > 0 ? approvals : undefined,
    answers: name === 'ask_user_question' && state === 'done' ? answersIn(card.output) : undefined,
    verdict: name === 'exit_plan_mode' ? verdictIn(card.output) : undefined,
    title: clip(title, PREVIEW_CHARS),
    errorCode: error?.code,
    images: imagesIn(call.result?.content),
    diffs: state === 'done' && diffs.length > 0 && diffChars <= MAX_INLINE_DIFF_CHARS ? diffs : undefined,
  }
}

function lastLinesOf({ command, output }: CallCard): CallRow['lastLines'] {
  if (command === undefined || !output) return undefined
  return renderOutput(output.slice(-LAST_LINES_CHARS).trimEnd()).slice(-LAST_LINES)
}

function verdictIn(result: string): CallRow['verdict'] {
  if (result.startsWith('The user accepted')) return { isAccepted: true }
  if (!result.includes('The user did not accept')) return undefined
  return { isAccepted: false, wish: /They said: (.*)/s.exec(result)?.[1] }
}

function answersIn(result: string): string[] {
  const { answers } = fieldsOf(parseArguments(result))
  return (Array.isArray(answers) ? answers : [])
    .map(fieldsOf)
    .map(({ selected, custom }) => [selected, custom].flat().filter(Boolean).join(', '))
}
