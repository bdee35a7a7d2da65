/** The value, or undefined if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** `JSON.stringify` with each lone surrogate, which providers refuse, replaced by U+FFFD. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value)
  // Whole pairs are written as they are, so a surrogate in an escape is a lone one.
  if (!json.includes('\\ud')) return json
  return json.replace(/\\(?:\\|ud[89a-f][\da-f]{2})/g, (escape) => (escape === '\\\\' ? escape : '\uFFFD'))
}
