import type { Context } from '@deepseek-ai/cordis'
import { count } from '@dsh-keel/dsh-common'
import { defineTool, ToolArgsError, type ToolDefinition } from '@dsh-keel/dsh-tools'
import { exactPath } from '../access.ts'
import { displayLine, MAX_LINE_CHARS, MAX_PAGE_BYTES } from '../page.ts'
import { ripgrep, WHOLE_PROJECT } from './ripgrep.ts'
import { saveOverflow, scopeOf, type SearchScope } from './scope.ts'
import { searchView } from './view.ts'

const MAX_MATCHES = 250

const FLAGS = [
  '--line-number',
  '--with-filename',
  '--no-heading',
  '--crlf',
  // In bytes, and enough for one character more than is shown.
  `--max-columns=${(MAX_LINE_CHARS + 1) * 4}`,
  '--max-columns-preview',
]

type Match = { path: string; lineNumber: number; line: string }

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
      render(_args, { matches, total = matches.length, overflow }) {
        if (matches.length === 0) return [{ type: 'text', text: 'No matches found' }]
        const footer = overflow ? `\n\n(Showing ${matches.length} of ${total} matches. ${overflow})` : ''
        return [{ type: 'text', text: `Found ${count(total, 'match', 'matches')}\n\n${listOf(matches)}${footer}` }]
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
      const filter = include ? [`--glob=${include.replace(/^\.\//, '/')}`] : []
      // In a binary file that it was asked for by name, ripgrep would otherwise report no lines.
      const where = scope.file ? ['--text', `./${scope.file}`] : ['.']
      const args = [...FLAGS, ...filter, ...WHOLE_PROJECT, `--regexp=${pattern}`, ...where]
      const { text, complete } = await ripgrep(ctx, { ...scope, args, timeoutMs, signal: exec.signal })

      const all = parseMatches(text, scope)
      const matches = firstPage(all)
      const overflow = matches.length < all.length ? await saveOverflow(listOf(all), complete, exec) : undefined
      return { matches, total: all.length, overflow }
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

/** A match is `./path`, NUL, `number:text` and a newline. Any other line is a note about a binary file. */
function parseMatches(output: string, scope: SearchScope): Match[] {
  const shown = new Map<string, string | undefined>()
  const matches: Match[] = []
  // oxlint-disable-next-line no-control-regex
  for (const [, found, number, line] of output.matchAll(/(?<=^|\n)(\.\/(?:(?!\n\.\/)[^\0])*)\0(\d+):([^\n]*)\n/g)) {
    if (!shown.has(found!)) shown.set(found!, scope.show(found!))
    const path = shown.get(found!)
    if (path !== undefined) matches.push({ path, lineNumber: Number(number), line: displayLine(line!) })
  }
  return matches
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
