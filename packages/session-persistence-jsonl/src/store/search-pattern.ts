// Patterns for the JSON text of a log, in the syntax that JavaScript and ripgrep share. Together they match every line
// that could hold the query. They may match more, since each line that matches is then parsed and searched properly.
import { headOf } from '@dsh-keel/dsh-common'

/** The start of a longer query rules out as many logs, and keeps the pattern small. */
const MAX_CHARS = 80
/** A title has one space for each run of white space in its message. */
const SPACES = String.raw`(?:\s|\\[tnrf]|\\u000b|${'\ufeff'})+`
/**
 * Another program may escape what Keel writes plainly, which could hide any text. Keel uses the long form only for
 * the control characters that have no short one.
 */
export const ODD_ESCAPE: string = String.raw`\\u(?:[^0]|0[^0]|00[^01]|000[89acdACD])|\\/`

/** Match it in any letter case. Undefined if the query has no bytes to look for, as with half of a surrogate pair. */
export function patternFor(query: string): string | undefined {
  // A long title ends in an ellipsis that its message does not have.
  const text = headOf(query.replace(/…$/, '').trim(), MAX_CHARS).trim()
  if (!text || /[\p{Surrogate}\ufffd]/u.test(text)) return undefined
  const inJson = (part: string): string =>
    part
      .split(/\s+/)
      .map((word) => literal(JSON.stringify(word).slice(1, -1)))
      .join(SPACES)
  // A search joins the blocks of a message with a newline, and a call's name and arguments with a space. If a match
  // crosses such joints, what follows the last one starts a string.
  const afterJoints = [...text.matchAll(/[ \n]/g)].map(({ 0: joint, index }) => {
    return String.raw`"${joint === ' ' ? 'arguments' : '(?:text|name)'}"\s*:\s*"${inJson(text.slice(index + 1))}`
  })
  return [inJson(text), ...afterJoints].join('|')
}

function literal(text: string): string {
  return text.replace(/[ -/:-@[-`{-\x7f]/g, (char) => `\\x${char.charCodeAt(0).toString(16)}`)
}
