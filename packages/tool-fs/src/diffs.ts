import { clip } from '@dsh-keel/dsh-common'

/** The most text that the diffs of one call add to the log. */
const MAX_DIFF_CHARS = 20_000
/** Beyond this many changed lines, looking for a short diff costs more than it is worth. */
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
  const { structuredPatch } = await import('diff')
  const options = { context: CONTEXT_LINES, maxEditLength: MAX_CHANGED_LINES }
  const patch = structuredPatch('', '', before, after, '', '', options)
  if (!patch) return [{ path, line: 1, oldText: before, newText: after }]
  return patch.hunks.map(({ newStart, lines }) => ({
    path,
    line: newStart,
    oldText: sideOf(lines, '-'),
    newText: sideOf(lines, '+'),
  }))
}

function sideOf(lines: readonly string[], sign: '-' | '+'): string {
  return lines
    .filter((line) => line[0] === ' ' || line[0] === sign)
    .map((line) => line.slice(1).replace(/\r$/, ''))
    .join('\n')
}
