import { isRecord } from '@dsh-keel/dsh-common'
import { textOf, type ContentBlock, type Message, type ToolSchema } from '@dsh-keel/dsh-llm'
import { structuredPatch } from 'diff'
import { wasCutShort, wasStopped, type RecordedCall, type RecordedStep, type RecordedTurn } from './recording.ts'
import type { Mask } from './volatile.ts'

/** The first place where a replay left the record. */
export interface Difference {
  turn: number
  /** Absent for the ending of a turn. */
  step?: number
  /** Such as `the result of greet (call-1)`. */
  subject: string
  recorded: string
  replayed: string
  /** A unified diff from `recorded` to `replayed`. */
  diff: string
}

type Pair = [subject: string, recorded: string, replayed: string]

const NOTHING = '(nothing)'
const MAX_DIFF_MS = 2000

export function firstDifference(
  record: readonly RecordedTurn[],
  replay: readonly RecordedTurn[],
  mask: Mask,
): Difference | undefined {
  const notes = [new Notes(), new Notes()] as const
  const differing = (pairs: Iterable<Pair>): Omit<Difference, 'turn'> | undefined => {
    for (const [subject, ...texts] of pairs) {
      if (texts[0] === texts[1]) continue
      const [recorded, replayed] = [mask(texts[0]), mask(texts[1])]
      if (recorded !== replayed) return { subject, recorded, replayed, diff: unifiedDiff(recorded, replayed) }
    }
    return undefined
  }

  for (let index = 0; index < Math.max(record.length, replay.length); index++) {
    const [was, is] = [record[index], replay[index]]
    for (const [position, step] of (was?.steps ?? []).entries()) {
      const again = is?.steps[position]
      const found = again && differing(stepPairs(step, again, notes))
      if (found) return { turn: index + 1, step: position + 1, ...found }
    }
    const found = differing([['how the turn ends', ending(was), ending(is)]])
    if (found) return { turn: index + 1, ...found }
  }
  return undefined
}

function* stepPairs(was: RecordedStep, is: RecordedStep, notes: readonly [Notes, Notes]): Iterable<Pair> {
  // A crash can cut a step before its request is logged, and a snapshot may leave out the prompt and the schemas.
  if (was.system !== undefined && was.system !== '{{system}}') yield ['the system prompt', was.system, is.system ?? '']
  if (Array.isArray(was.tools)) yield* schemaPairs(was.tools, is.tools ?? [])
  const [before = [], after = []] = [was, is].map(({ entered }) =>
    was.system === '{{system}}' ? entered.filter((message) => !isRuntimeContext(message)) : entered,
  )
  if (was.chunks) yield ['the messages added to the prompt', notes[0].fresh(before), notes[1].fresh(after)]
  for (const call of was.calls.filter((each) => !wasCutShort(each) && !dependsOnTiming(each))) {
    yield [`the result of ${call.name} (${call.id})`, outcome(call), outcome(is.calls.find(({ id }) => id === call.id))]
  }
}

const schemaTexts = new WeakMap<readonly ToolSchema[], Map<string, string>>()

function* schemaPairs(was: readonly ToolSchema[], is: readonly ToolSchema[]): Iterable<Pair> {
  const [before, after] = [was, is].map((tools) => {
    if (!schemaTexts.has(tools))
      schemaTexts.set(tools, new Map(tools.map((tool) => [tool.name, JSON.stringify(tool, null, 2)])))
    return schemaTexts.get(tools)!
  }) as [Map<string, string>, Map<string, string>]
  for (const name of new Set([...before.keys(), ...after.keys()])) {
    yield [`the schema of tool ${name}`, before.get(name) ?? NOTHING, after.get(name) ?? NOTHING]
  }
}

/** The messages of the record or of the replay, without those that differ whatever the plugins do. */
class Notes {
  readonly #seen = new Set<string>()

  fresh(messages: readonly Message[]): string {
    return messages.flatMap((message) => this.#textOf(message) ?? []).join('\n\n') || NOTHING
  }

  #textOf(message: Message): string | undefined {
    const { source, content } = message
    if (source.kind === 'user') return shown(content)
    // These notices are not compared. A background job ends at a different moment in each run, no language server runs,
    // and the notice of an undo may list files that a subagent changed, which does not run either.
    if (source.kind === 'plugin' && ['tool-jobs', 'tool-lsp', 'checkpoints'].includes(source.plugin)) return undefined
    // The line about the sandbox is left out, since a replay sets its own. So is a repeated message: plugins send
    // theirs again after a compaction, and a replay does not compact.
    const text = isRuntimeContext(message) ? shown(content).replace(/^Sandbox: .*\n*/m, '') : shown(content)
    if (!text || this.#seen.has(text)) return undefined
    this.#seen.add(text)
    return text
  }
}

/** The part of the prompt that is sent as a message, because it changes. */
function isRuntimeContext({ source }: Message): boolean {
  return source.kind === 'plugin' && source.form === 'snapshot'
}

function shown(content: readonly ContentBlock[]): string {
  return content.map((block) => (block.type === 'text' ? block.text : `[${block.type}]`)).join('\n')
}

function outcome(call: RecordedCall | undefined): string {
  const block = call?.result?.message.content[0]
  if (!block) return NOTHING
  if (block.isError) return `[${call.result?.error?.code ?? 'TOOL_ERROR'}] ${textOf(block.content, '\n')}`
  const text = shown(block.content.filter((each, index) => index === 0 || !isDiagnostics(each)))
  // A full-screen program pads its rows to the window, so the gaps in a row that names the workspace follow that path's length.
  const { meta } = call.result!
  return isRecord(meta) && meta.isFullScreen === true ? text.replace(/(?<=\S) {2,}/g, '  ') : text
}

/** What a language server added to the result of an edit. */
function isDiagnostics(block: ContentBlock): boolean {
  return block.type === 'text' && block.text.startsWith('\n[diagnostics: ')
}

/** The tool says that the clock chose the moment of its result, as for a terminal whose program was still working. */
function dependsOnTiming({ result }: RecordedCall): boolean {
  return isRecord(result?.meta) && result.meta.dependsOnTiming === true
}

function ending(turn: RecordedTurn | undefined): string {
  if (!turn) return '(no such turn)'
  const replies = turn.steps.filter((step) => step.chunks).length
  const { reason } = turn
  const how = wasStopped(turn)
    ? 'is stopped'
    : reason?.kind === 'error'
      ? `fails (${reason.error.code}: ${reason.error.message})`
      : `ends as ${reason?.kind}`
  return `It ${how} after ${replies} of the model's replies.`
}

function unifiedDiff(recorded: string, replayed: string): string {
  const patch = structuredPatch('', '', `${recorded}\n`, `${replayed}\n`, '', '', { context: 3, timeout: MAX_DIFF_MS })
  const whole = (sign: string, text: string): string => text.replace(/^/gm, sign)
  const body =
    patch?.hunks.map(({ lines }) => lines.join('\n')).join('\n…\n') ??
    `${whole('-', recorded)}\n${whole('+', replayed)}`
  return `--- recorded\n+++ replayed\n${body}`
}
