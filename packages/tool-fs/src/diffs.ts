import { clip } from '@dsh-keel/dsh-common'

/** The most text that the diffs of one call add to the log. */
const MAX_DIFF_CHARS = 20_000
// Beyond these, looking for a short diff would hold up the process.
const MAX_COMPARED_CHARS = 1_000_000
const MAX_CHANGED_LINES = 1000
const CONTEXT_LINES = 3

/** A changed region with its context. `line` is where it starts in the new text. */
export type Hunk = { path: string; line: number; oldText: string; newText: string }

/** The regions that differ, for display. `truncated` says that some of the change is left out. */
export async function diffsOf(
  path: string,
  before: string,
  after: string,
): Promise<{ diffs: Hunk[]; truncated: boolean }> {
  const diffs: Hunk[] = []
  let room = MAX_DIFF_CHARS
  for (const hunk of await hunksOf(path, before, after)) {
    const size = hunk.oldText.length + hunk.newText.length + path.length
    if (size > room) {
      const half = MAX_DIFF_CHARS / 2
      const start = { ...hunk, oldText: clip(hunk.oldText, half), newText: clip(hunk.newText, half) }
      return { diffs: diffs.length > 0 ? diffs : [start], truncated: true }
    }
    diffs.push(hunk)
    room -= size
  }
  return { diffs, truncated: false }
}

async function hunksOf(path: string, before: string, after: string): Promise<Hunk[]> {
  const region = { path, ...changedRegion(before, after) }
  const { line, oldText, newText } = region
  if (oldText.length + newText.length > MAX_COMPARED_CHARS) return [region]

  const { structuredPatch } = await import('diff')
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_CHANGED_LINES }
  const hunks = structuredPatch('', '', oldText, newText, '', '', options)?.hunks.map(({ newStart, lines }) => ({
    path,
    line: line + newStart - 1,
    oldText: sideOf(lines, '-'),
    newText: sideOf(lines, '+'),
  }))
  return hunks ?? [region]
}

/** Drops the lines that both texts start and end with, apart from some context. */
function changedRegion(before: string, after: string): Omit<Hunk, 'path'> {
  const shorter = Math.min(before.length, after.length)
  const starts = [0]
  let line = 1
  let head = 0
  for (; head < shorter && before[head] === after[head]; head++) {
    if (before[head] !== '\n' || starts.push(head + 1) <= CONTEXT_LINES + 1) continue
    starts.shift()
    line++
  }
  let tail = 0
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++
  let end = before.length - tail
  for (let kept = 0; kept <= CONTEXT_LINES; kept++) end = before.indexOf('\n', end) + 1 || before.length

  const newEnd = end + after.length - before.length
  return { line, oldText: before.slice(starts[0], end), newText: after.slice(starts[0], newEnd) }
}

function sideOf(lines: readonly string[], sign: '-' | '+'): string {
  return lines
    .filter((line) => line[0] === ' ' || line[0] === sign)
    .map((line) => line.slice(1).replace(/\r$/, ''))
    .join('\n')
}
