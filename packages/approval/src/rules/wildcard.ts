/**
 * Matches a list against a pattern in which `star` stands for any run of items. Only the last star is
 * ever retried, so text from a model cannot make this slow, as it could a regular expression.
 */
export function matchesSequence(
  pattern: ArrayLike<string>,
  items: ArrayLike<string>,
  star: string,
  matchesItem: (part: string, item: string) => boolean,
): boolean {
  let [at, index, starAt, starIndex] = [0, 0, -1, 0]
  while (index < items.length) {
    if (pattern[at] === star) {
      starAt = at++
      starIndex = index
    } else if (at < pattern.length && matchesItem(pattern[at]!, items[index]!)) {
      at++
      index++
    } else if (starAt >= 0) {
      at = starAt + 1
      index = ++starIndex
    } else {
      return false
    }
  }
  while (pattern[at] === star) at++
  return at === pattern.length
}

/** `*` is any text. Everything else stands for itself. */
export function matchesText(pattern: string, text: string): boolean {
  return matchesSequence(pattern, text, '*', (a, b) => a === b)
}
