const PLACEHOLDER = /\$ARGUMENTS\[(\d+)\]|\$ARGUMENTS\b|\$(\d)(?![\d.,]?\d)/g
const WORD = /(?:"[^"]*"|'[^']*'|\S)+/g

/**
 * Fills a skill's text with what was typed after its name. `$ARGUMENTS` is all of it, and `$ARGUMENTS[0]` or `$0` its
 * first word, where quotes hold words together. What is filled in is never searched for placeholders again.
 * @param byPosition Whether single words are filled in too.
 */
export function withArguments(content: string, typed: string, byPosition: boolean): string {
  const words = ((byPosition && typed.match(WORD)) || []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
  return content.replace(PLACEHOLDER, (placeholder, long?: string, short?: string) => {
    const index = long ?? short
    return index === undefined ? typed : (words[Number(index)] ?? placeholder)
  })
}
