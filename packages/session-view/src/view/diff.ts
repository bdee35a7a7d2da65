import { diffArrays } from 'diff'

/** Beyond this many changed lines, the texts are shown as wholly replaced rather than searched further. */
const MAX_CHANGED_LINES = 1000

/** A `gap` stands for unchanged lines that are left out, and its text says how many. */
export interface DiffLine {
  kind: 'same' | 'added' | 'removed' | 'gap'
  text: string
  /** In the old text for a removed line, else in the new text. */
  line?: number
}

/** The changed lines with `context` lines around them. `line` is the number of the texts' first line. */
export function diffLines(
  { oldText, newText, line = 1 }: { oldText: string | null; newText: string; line?: number },
  context = 3,
): DiffLine[] {
  const [before, after] = [linesOf(oldText ?? ''), linesOf(newText)]
  const changes = diffArrays(before, after, { maxEditLength: MAX_CHANGED_LINES }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ]
  let [oldLine, newLine] = [line, line]
  return changes.flatMap(({ value, added, removed }, place) => {
    const kind = added ? 'added' : removed ? 'removed' : 'same'
    const lines = value.map((text, offset): DiffLine => ({ kind, text, line: (removed ? oldLine : newLine) + offset }))
    if (!added) oldLine += lines.length
    if (!removed) newLine += lines.length
    if (kind !== 'same') return lines

    const head = place === 0 ? 0 : context
    const tail = place === changes.length - 1 ? 0 : context
    const hidden = lines.length - head - tail
    if (hidden < 2) return lines
    return lines.toSpliced(head, hidden, { kind: 'gap', text: `${hidden} unchanged lines` })
  })
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/)
}
