// What the `lsp` tool does.
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { clip, count, HarnessError, type JsonValue } from '@dsh-keel/dsh-common'
import { ToolArgsError, type ToolExecution } from '@dsh-keel/dsh-tools'
import { pathOf } from './documents.ts'
import type { LspService } from './index.ts'
import { serviceOf, shownPath } from './shown.ts'
import type { Location, LspOperation, Position } from './types.ts'

interface Args {
  operation: LspOperation
  file_path: string
  line: number
  character?: number
  symbol?: string
}

const MAX_LOCATIONS = 100
const MAX_LINE_CHARS = 200
const MAX_HOVER_CHARS = 8000

const linesOf = (text: string): string[] => text.split(/\r\n?|\n/)

/** The value is the service's result, with the `text` that the model reads. */
export async function runQuery(ctx: Context, args: Args, exec: ToolExecution): Promise<Record<string, JsonValue>> {
  const lsp = await serviceOf(ctx)
  if (!lsp)
    throw new HarnessError('Language servers are not available: the "lsp" row is not loaded.', 'LSP_UNAVAILABLE')
  const { operation, file_path: filePath } = args
  if (!filePath.trim() || filePath.includes('\0')) throw new ToolArgsError(['file_path must name a file'])
  const agent = exec.agent as Agent | undefined
  const lines = linesOf(await lsp.readText(agent, filePath))
  const result = await lsp.query({ operation, filePath, position: positionOf(args, lines), agent }, exec.signal)

  const nothing = `Nothing was found. Line ${args.line} is: ${clip(lines[args.line - 1]!.trim(), MAX_LINE_CHARS)}`
  if (result.kind === 'hover')
    return { ...result, text: result.hover ? clip(result.hover.contents, MAX_HOVER_CHARS) : nothing }
  const locations = result.locations.filter(({ uri }) => !ctx.bail('tools/hides-file', exec, pathOf(uri) ?? uri))
  return { ...result, locations, text: (await listLocations(ctx, lsp, exec, locations)) || nothing }
}

function positionOf({ line, character, symbol }: Args, lines: readonly string[]): Position {
  const text = lines[line - 1]
  if (text === undefined) throw new ToolArgsError([`line must be from 1 to ${lines.length}`])
  if (symbol) {
    const escaped = symbol.replace(/[^\p{L}\p{N}_ ]/gu, (sign) => `\\u{${sign.codePointAt(0)!.toString(16)}}`)
    const found = [...text.matchAll(new RegExp(`(?<![\\p{L}\\p{N}_$])${escaped}(?![\\p{L}\\p{N}_$])`, 'gu'))]
    const match = found.find(({ index }) => index + symbol.length >= (character ?? 0)) ?? found.at(-1)
    if (!match)
      throw new ToolArgsError([`"${symbol}" is not on line ${line}, which is: ${clip(text.trim(), MAX_LINE_CHARS)}`])
    // Of a name such as `user.save`, the last part is meant.
    return { line: line - 1, character: match.index + symbol.lastIndexOf('.') + 1 }
  }
  if (character === undefined) throw new ToolArgsError(['give symbol or character'])
  if (character < 1 || character > text.length + 1)
    throw new ToolArgsError([`character must be from 1 to ${text.length + 1} on line ${line}`])
  return { line: line - 1, character: character - 1 }
}

/** Each place with its line of code, which usually saves the model a `read`. */
async function listLocations(
  ctx: Context,
  lsp: LspService,
  exec: ToolExecution,
  locations: readonly Location[],
): Promise<string> {
  const files = new Map<string, string[]>()
  const listed: string[] = []
  for (const {
    uri,
    range: { start },
  } of locations.slice(0, MAX_LOCATIONS)) {
    const path = pathOf(uri)
    if (path && !files.has(uri))
      files.set(uri, await lsp.readText(exec.agent as Agent | undefined, path).then(linesOf, () => []))
    const code = clip(files.get(uri)?.[start.line]?.trim() ?? '', MAX_LINE_CHARS)
    listed.push(
      `${path ? shownPath(ctx, exec, path) : uri}:${start.line + 1}:${start.character + 1}${code && `: ${code}`}`,
    )
  }
  if (locations.length > MAX_LOCATIONS) listed.push(`[and ${count(locations.length - MAX_LOCATIONS, 'more place')}]`)
  return listed.join('\n')
}
