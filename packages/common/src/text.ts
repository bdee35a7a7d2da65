const isLowSurrogate = (unit: number): boolean => unit >= 0xdc00 && unit <= 0xdfff

/** At most `max` UTF-16 units from the start, never splitting a code point. */
export function headOf(text: string, max: number): string {
  if (text.length <= max) return text
  return text.slice(0, Math.max(0, isLowSurrogate(text.charCodeAt(max)) ? max - 1 : max))
}

/** At most `max` UTF-16 units from the end, never splitting a code point. */
export function tailOf(text: string, max: number): string {
  if (text.length <= max) return text
  const start = text.length - max
  return text.slice(isLowSurrogate(text.charCodeAt(start)) ? start + 1 : start)
}

/** The text itself if it fits in `max` units, else its start and an ellipsis. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${headOf(text, max - 1)}…`
}

/** "1 step", "2 steps". */
export function count(amount: number, noun: string, plural: string = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`
}

// Controls other than tab and newline, and the marks that reorder bidirectional text.
// oxlint-disable-next-line no-control-regex
const UNPRINTABLE = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]/g

/** Spells out what a terminal would act on, so that untrusted text can be shown safely. */
export function printable(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNPRINTABLE, (char) => {
    const hex = char.charCodeAt(0).toString(16)
    return hex.length <= 2 ? `\\x${hex.padStart(2, '0')}` : `\\u${hex.padStart(4, '0')}`
  })
}
