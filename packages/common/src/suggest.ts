/** The candidate that `name` is most likely a misspelling of, if any is close enough. */
export function nearestName(name: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined
  const limit = Math.min(4, Math.max(1, Math.floor(name.length / 3))) + 1
  let bestDistance = limit
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - name.length) >= limit) continue
    // A slip in punctuation is the likeliest: "opus-55" is nearer to "opus-5-5" than to "opus-5".
    const discount = lettersOf(candidate) === lettersOf(name) ? 0.5 : 0
    const edits = editDistance(name.toLowerCase(), candidate.toLowerCase())
    const distance = edits < limit ? edits - discount : edits
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance]
  }
  return best
}

/** ` Did you mean "x"?`, or the empty string: a suffix for an error message. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const nearest = nearestName(name, candidates)
  return nearest === undefined ? '' : ` Did you mean "${nearest}"?`
}

function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[-_.]/g, '')
}

/** Insertions, deletions, substitutions and swaps of neighbours each cost 1. */
function editDistance(a: string, b: string): number {
  let beforeLast: number[] = []
  let last = Array.from({ length: b.length + 1 }, (_, j) => j)
  for (let i = 1; i <= a.length; i++) {
    const row = [i]
    for (let j = 1; j <= b.length; j++) {
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]
      const substitution = last[j - 1]! + (a[i - 1] === b[j - 1] ? 0 : 1)
      row[j] = Math.min(last[j]! + 1, row[j - 1]! + 1, substitution, swapped ? beforeLast[j - 2]! + 1 : Infinity)
    }
    beforeLast = last
    last = row
  }
  return last[b.length]!
}
