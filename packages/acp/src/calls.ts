// A tool call as the protocol describes it.
import { resolve } from 'node:path'
import type { ToolCall, ToolCallContent, ToolCallStatus, ToolKind } from '@agentclientprotocol/sdk'
import { printable } from '@dsh-keel/dsh-common'
import { cardOf, parseArguments, type CallEntry, type CardDiff, type Presenter } from '@dsh-keel/dsh-session-view'
import { plainText, renderOutput } from '@dsh-keel/dsh-styled-text'
import type { ToolCallView } from '@dsh-keel/dsh-tools'
import { verbatim } from './content.ts'

const STATUSES: Record<CallEntry['state'], ToolCallStatus> = {
  queued: 'pending',
  waiting: 'pending',
  running: 'in_progress',
  done: 'completed',
  failed: 'failed',
  unfinished: 'failed',
}

export function describeCall(call: CallEntry, tool: Presenter | undefined, cwd: string): Omit<ToolCall, 'toolCallId'> {
  const rawInput = parseArguments(call.arguments)
  const view = presentCall(tool, rawInput)
  const { title, command, diffs, output, diagnostics } = cardOf(call, tool)
  const kind: ToolKind | undefined =
    command !== undefined
      ? 'execute'
      : view?.card === 'generic'
        ? view.kind
        : view?.card === 'diff'
          ? 'edit'
          : undefined
  const named = view && view.card !== 'terminal' ? (view.locations ?? []) : []
  const places: readonly { path: string; line?: number }[] = diffs.length > 0 ? diffs : named
  // An editor shows this as text, so a command's colours are dropped and its progress bars are drawn.
  const shown = command === undefined ? output : renderOutput(output).map(plainText).join('\n')
  return {
    title: printable(command ?? `${call.name} ${title}`.trim()),
    kind: kind ?? (diffs.length > 0 ? 'edit' : 'other'),
    status: STATUSES[call.state],
    content: diffs.length > 0 ? [...diffContent(diffs, cwd), ...verbatim(diagnostics)] : verbatim(shown),
    // The model chose these arguments, and they have not been checked yet.
    locations: places
      .filter(({ path }) => typeof path === 'string')
      .map(({ path, line = 0 }) => ({ path: resolve(cwd, path), ...(Number.isInteger(line) && line > 0 && { line }) })),
    rawInput,
  }
}

export function diffContent(diffs: readonly CardDiff[], cwd: string): ToolCallContent[] {
  return diffs.map(({ path, oldText, newText }) => ({ type: 'diff', path: resolve(cwd, path), oldText, newText }))
}

/** A plugin's presenter may throw on arguments that its tool will refuse. */
function presentCall(tool: Presenter | undefined, args: unknown): ToolCallView | undefined {
  try {
    return tool?.presentCall?.(args)
  } catch {
    return undefined
  }
}
