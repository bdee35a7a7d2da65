import type { Context } from '@deepseek-ai/cordis'
import { count } from '@dsh-keel/dsh-common'
import { defineTool, ToolArgsError, type ToolDefinition } from '@dsh-keel/dsh-tools'
import { exactPath } from '../access.ts'
import { MAX_PAGE_BYTES } from '../page.ts'
import { findMatches, type Match } from './matches.ts'
import { MAX_ITEMS_FOR_PROGRAM, saveOverflow, scopeOf } from './scope.ts'
import { searchView } from './view.ts'

const MAX_MATCHES = 250

const MAX_NAMED_FILES = 10

const MATCHES = {
  type: 'object',
  additionalProperties: false,
  properties: {
    matches: {
      type: 'array',
      required: true,
      items: {
        type: 'object',
        additionalProperties: false,
        properties: {
          path: { type: 'string', required: true },
          lineNumber: { type: 'integer', required: true },
          line: { type: 'string', required: true },
        },
      },
    },
    total: { type: 'integer' },
    /** Where the matches past the cap are. */
    overflow: { type: 'string' },
    /** Files in which text outside ASCII may have been missed. */
    unsure: { type: 'array', items: { type: 'string' } },
  },
} as const

export function grepTool(ctx: Context, timeoutMs: number): ToolDefinition {
  return defineTool({
    name: 'grep',
    description: `Search file contents with ripgrep, and get up to ${MAX_MATCHES} matching lines. Files that git ignores are skipped, unless path names them.`,
    parameters: {
      pattern: {
        type: 'string',
        required: true,
        description: 'A regular expression for one line, with no look-around. Start with (?i) to ignore case.',
      },
      path: { type: 'string', description: 'The file or folder to search. By default, the working folder.' },
      include: { type: 'string', description: 'Search only files that match this glob, such as *.{ts,tsx}.' },
    },
    output: {
      schema: MATCHES,
      render(_args, { matches, total = matches.length, overflow, unsure = [] }) {
        if (matches.length === 0) return [{ type: 'text', text: `No matches found${unsureNote(unsure)}` }]
        const footer = overflow ? `\n\n(Showing ${matches.length} of ${total} matches. ${overflow})` : ''
        return [
          {
            type: 'text',
            text: `Found ${count(total, 'match', 'matches')}\n\n${listOf(matches)}${footer}${unsureNote(unsure)}`,
          },
        ]
      },
      presentationMeta: (_args, { matches, total = matches.length }) => ({
        shape: 'matches',
        files: byFile(matches),
        truncated: total > matches.length,
        total,
      }),
    },
    prepareArguments: exactPath(ctx, 'path'),
    async execute({ pattern, path, include }, exec) {
      if (pattern === '') throw new ToolArgsError(['pattern is empty'])
      const scope = await scopeOf(ctx, path, exec)
      const {
        matches: all,
        complete,
        unsure,
      } = await findMatches(ctx, { scope, pattern, include, timeoutMs, signal: exec.signal })
      const matches = exec.parent ? all.slice(0, MAX_ITEMS_FOR_PROGRAM) : firstPage(all)
      const overflow = matches.length < all.length ? await saveOverflow(listOf(all), complete, exec) : undefined
      return { matches, total: all.length, overflow, ...(unsure.length > 0 && { unsure }) }
    },
    presentCall: ({ pattern, path, include }) => ({
      card: 'generic',
      title: `Grep ${pattern}${path ? ` in ${path}` : ''}${include ? ` (${include})` : ''}`,
      kind: 'search',
      rawInput: pattern,
    }),
    presentResult: searchView,
  })
}

function unsureNote(paths: readonly string[]): string {
  if (paths.length === 0) return ''
  const named = paths.slice(0, MAX_NAMED_FILES).join(', ') + (paths.length > MAX_NAMED_FILES ? ', …' : '')
  return `\n\n(Text outside ASCII may have been missed in ${count(paths.length, 'file')} of uncertain encoding: ${named})`
}

function firstPage(matches: readonly Match[]): Match[] {
  let bytes = 0
  return matches
    .slice(0, MAX_MATCHES)
    .filter(({ path, line }) => (bytes += Buffer.byteLength(path + line)) <= MAX_PAGE_BYTES)
}

function byFile(matches: readonly Match[]): { path: string; matches: Omit<Match, 'path'>[] }[] {
  const files: ReturnType<typeof byFile> = []
  for (const { path, ...match } of matches) {
    if (files.at(-1)?.path !== path) files.push({ path, matches: [] })
    files.at(-1)!.matches.push(match)
  }
  return files
}

function listOf(matches: readonly Match[]): string {
  return byFile(matches)
    .map((file) => [file.path, ...file.matches.map(({ lineNumber, line }) => `Line ${lineNumber}: ${line}`)].join('\n'))
    .join('\n\n')
}
