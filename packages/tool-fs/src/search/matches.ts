// ripgrep searches a file's bytes as UTF-8. A file that `read` shows differently is searched again, as `read` shows it.
import { join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { FsError } from '@dsh-keel/dsh-fs'
import { displayLine, MAX_LINE_CHARS } from '../page.ts'
import { byFolderThenName, ripgrep, SearchError, WHOLE_PROJECT } from './ripgrep.ts'
import type { SearchScope } from './scope.ts'

const LINE_FLAGS = [
  '--line-number',
  '--with-filename',
  '--no-heading',
  '--crlf',
  // In bytes, and enough for one character more than is shown.
  `--max-columns=${(MAX_LINE_CHARS + 1) * 4}`,
  '--max-columns-preview',
]
/** Lists the files that have a line that is not valid UTF-8. */
const NOT_UTF8_FLAGS = ['--files-with-matches', '--invert-match', '--regexp=^.*$']
/** A pattern that names a character outside ASCII. */
const NAMES_OTHER_TEXT = /[^\p{ASCII}]|\\[pPxuU]/u
/** A pattern with a part, such as `.` or `\w`, that could match one. */
const HAS_WILDCARD = /(?<!\\)\.|\[\^|\\[wWSD]/
/** Decoded files are searched together, up to about this many characters at a time. */
const BATCH_CHARS = 16_000_000
const MAX_DECODED_BYTES = 64 * 1024 * 1024

export type Match = { path: string; lineNumber: number; line: string }

export interface Search {
  scope: SearchScope
  pattern: string
  include: string | undefined
  timeoutMs: number
  signal: AbortSignal
}

export interface Matches {
  matches: Match[]
  complete: boolean
  /** The files whose encoding is in doubt, if that could have hidden a match. */
  unsure: string[]
}

export async function findMatches(ctx: Context, search: Search): Promise<Matches> {
  const { scope, pattern, include, timeoutMs, signal } = search
  const filter = include ? [`--glob=${include.replace(/^\.\//, '/')}`] : []
  // In a binary file that it was asked for by name, ripgrep would otherwise report no lines.
  const where = scope.file ? ['--text', `./${scope.file}`] : ['.']
  const walk = (flags: string[]): ReturnType<typeof ripgrep> =>
    ripgrep(ctx, { ...scope, args: [...flags, ...filter, ...WHOLE_PROJECT, ...where], timeoutMs, signal })
  const [direct, notUtf8] = await Promise.all([
    walk([...LINE_FLAGS, `--regexp=${pattern}`]),
    NAMES_OTHER_TEXT.test(pattern) || HAS_WILDCARD.test(pattern) ? walk(NOT_UTF8_FLAGS) : undefined,
  ])

  // The keys are paths as ripgrep prints them.
  const found = new Map<string, Omit<Match, 'path'>[]>()
  const again = new Set(notUtf8?.text.split('\0').slice(0, -1))
  for (const { path, lineNumber, line } of parseLines(direct.text)) {
    if (!found.has(path)) found.set(path, [])
    found.get(path)!.push({ lineNumber, line })
    if (line.includes('\ufffd') || (lineNumber === 1 && line.includes('\r'))) again.add(path)
  }
  // Not every back end can put the clean copy in the file's place.
  for (const path of [...found.keys()].filter(scope.isMasked)) {
    found.delete(path)
    again.add(path)
  }
  const decoded = await searchDecoded(ctx, search, [...again].filter(scope.show), found)

  const matches = [...found.keys()].sort(byFolderThenName).flatMap((each) => {
    const path = scope.show(each)
    return path === undefined ? [] : found.get(each)!.map((match) => ({ path, ...match }))
  })
  const unsure = NAMES_OTHER_TEXT.test(pattern) ? decoded.unsure.map((path) => scope.show(path)!) : []
  return { matches, complete: direct.complete && decoded.complete, unsure }
}

/** Pipes the text of these files through ripgrep, so that the pattern means the same, and updates `found`. */
async function searchDecoded(
  ctx: Context,
  { scope, pattern, timeoutMs, signal }: Search,
  paths: readonly string[],
  found: Map<string, Omit<Match, 'path'>[]>,
): Promise<Omit<Matches, 'matches'>> {
  const deadline = Date.now() + timeoutMs
  const unsure: string[] = []
  let complete = true
  for (let next = 0; next < paths.length && complete;) {
    const batch: { path: string; linesBefore: number }[] = []
    let [stdin, linesBefore] = ['', 0]
    while (next < paths.length && stdin.length < BATCH_CHARS) {
      if (Date.now() > deadline) {
        throw new SearchError(`The search took over ${timeoutMs}ms. Give a narrower path.`, 'SEARCH_TIMEOUT')
      }
      const path = paths[next++]!
      const file = await readLines(ctx, scope, path, signal)
      if (!file) continue
      if (file.isGuess) unsure.push(path)
      found.set(path, [])
      batch.push({ path, linesBefore })
      stdin += file.lines.map((line) => `${line}\n`).join('')
      linesBefore += file.lines.length
    }
    if (stdin === '') continue
    const args = [...LINE_FLAGS, '--text', `--regexp=${pattern}`, '-']
    const output = await ripgrep(ctx, { ...scope, args, stdin, timeoutMs, signal })
    let at = 0
    for (const { lineNumber, line } of parseLines(output.text)) {
      while (lineNumber > (batch[at + 1]?.linesBefore ?? Infinity)) at++
      found.get(batch[at]!.path)!.push({ lineNumber: lineNumber - batch[at]!.linesBefore, line })
    }
    complete = output.complete
  }
  return { complete, unsure }
}

/** Undefined for a file that `read` refuses, such as a binary one. */
async function readLines(
  ctx: Context,
  { workdir, policy }: SearchScope,
  path: string,
  signal: AbortSignal,
): Promise<{ lines: string[]; isGuess: boolean } | undefined> {
  try {
    const target = await ctx.fs.resolve(join(workdir, path), { signal, policy })
    if (((await ctx.fs.stat(target, signal, policy))?.size ?? 0) > MAX_DECODED_BYTES) return undefined
    const stream = await ctx.fs.streamText(target, signal, policy)
    let text = ''
    for await (const chunk of stream) text += chunk
    const lines = text.split(text.includes('\n') ? '\n' : '\r')
    if (lines.at(-1) === '') lines.pop()
    return { lines, isGuess: stream.encoding?.confident === false }
  } catch (error) {
    if (error instanceof FsError && !signal.aborted) return undefined
    throw error
  }
}

/** A match is `./path` or `<stdin>`, NUL, `number:text` and a newline. Any other line is a note about a binary file. */
function* parseLines(output: string): Iterable<Match> {
  // oxlint-disable-next-line no-control-regex
  const records = output.matchAll(/(?<=^|\n)(<stdin>|\.\/(?:(?!\n\.\/)[^\0])*)\0(\d+):([^\n]*)\n/g)
  for (const [, path, number, line] of records)
    yield { path: path!, lineNumber: Number(number), line: displayLine(line!) }
}
