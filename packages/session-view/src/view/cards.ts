import type { ContentBlock } from '@dsh-keel/dsh-llm'
import type { FileDiff, ToolCallView, ToolDefinition, ToolResultView } from '@dsh-keel/dsh-tools'
import { fieldsOf, type Fields } from './fields.ts'
import { displayText } from './log.ts'
import type { CallEntry } from './types.ts'

/** `line` is where the two texts start, if they are only a part of the file. */
export type CardDiff = FileDiff & { line?: number }

/** How to show a call. All of it is untrusted text. */
export interface CallCard {
  /** One line to follow the tool's name, such as a path or a command. It may be long or empty. */
  title: string
  /** The exact command, for a call that runs one. */
  command?: string
  /** Before the result, the change that the call proposes. After a failure, none. */
  diffs: CardDiff[]
  /** The result's text. */
  output: string
  exitCode?: number
  /** The errors that a language server found in a change. They are also the end of `output`. */
  diagnostics?: string
}

export type Presenter = Pick<ToolDefinition, 'presentCall' | 'presentResult'>

/** The arguments that say most about a call, best first. */
const TELLING_KEYS = ['command', 'pattern', 'file_path', 'path', 'url', 'query', 'description', 'name']

/**
 * Pass the tool, from `ctx.tools.get(call.name, agent)`, to let it present its own call.
 * Without it, or where its presenter throws, the card is made from the log alone.
 */
export function cardOf(call: Pick<CallEntry, 'name' | 'arguments' | 'result' | 'error'>, tool?: Presenter): CallCard {
  const { name, result, error } = call
  const args = parseArguments(call.arguments)
  const fields = fieldsOf(args)
  const outcome = result && { ...result, content: [...result.content], isError: error !== undefined }
  const before = attempt(() => tool?.presentCall?.(args))
  const after = outcome && attempt(() => tool?.presentResult?.(args, outcome))

  const title = stringOf(after?.title) ?? stringOf(before?.title) ?? titleOf(args)
  const runs = before?.card === 'terminal' || name === 'bash'
  const diffs = [diffsIn(after), diffsIn(result?.meta), diffsIn(before), proposedDiffs(name, fields)]
  const added = displayText(outcome?.content.slice(1))
  const diagnosticsAt = added.indexOf('\n[diagnostics: ')
  return {
    ...(diagnosticsAt >= 0 && { diagnostics: added.slice(diagnosticsAt + 1) }),
    title: withoutName(title.replace(/\s+/g, ' ').trim(), name, runs),
    command: runs ? (stringOf(fields.command) ?? stringOf(before?.title)) : undefined,
    diffs: error ? [] : (diffs.find((list) => list.length > 0) ?? []),
    output:
      ((after?.card === 'generic' || after?.card === 'read') &&
        attempt(() => displayText(after.content as ContentBlock[] | undefined))) ||
      displayText(result?.content),
    exitCode: after?.card === 'terminal' && typeof after.exitCode === 'number' ? after.exitCode : undefined,
  }
}

/** The arguments as the tool got them: empty text is `{}`, and text that is not JSON stays text. */
export function parseArguments(text: string): unknown {
  return text.trim() ? (attempt(() => JSON.parse(text) as unknown) ?? text) : {}
}

function titleOf(args: unknown): string {
  if (typeof args === 'string') return args
  const fields = fieldsOf(args)
  const telling = TELLING_KEYS.map((key) => stringOf(fields[key])).find(Boolean)
  return telling ?? (Object.keys(fields).length > 0 ? JSON.stringify(args) : '')
}

/** Tools title their calls as in "Read a.txt", and front ends already show the name. */
function withoutName(title: string, name: string, isCommand: boolean): string {
  const repeats = !isCommand && title.toLowerCase().startsWith(`${name.toLowerCase()} `)
  return repeats ? title.slice(name.length + 1) : title
}

function diffsIn(view: ToolCallView | ToolResultView | unknown): CardDiff[] {
  const { diffs } = fieldsOf(view)
  return (Array.isArray(diffs) ? diffs : []).map(fieldsOf).flatMap(({ path, oldText, newText, line }) => {
    if (typeof path !== 'string' || typeof newText !== 'string') return []
    return [{ path, oldText: stringOf(oldText) ?? null, newText, ...(typeof line === 'number' && { line }) }]
  })
}

function proposedDiffs(name: string, args: Fields): CardDiff[] {
  if (name !== 'edit' && name !== 'write') return []
  return diffsIn({
    diffs: [{ path: args.file_path, oldText: args.old_string, newText: args.new_string ?? args.content }],
  })
}

function stringOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined
}

function attempt<Value>(work: () => Value): Value | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}
