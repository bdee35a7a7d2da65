// Patterns for the JSON text of a log, in the syntax that JavaScript and ripgrep share. They match every line that
// could hold the query, and perhaps some more, since each line that matches is then parsed and searched properly.
import { headOf } from '@dsh-keel/dsh-common'

/** The start of a longer query rules out as many logs, and keeps the pattern small. */
const MAX_CHARS = 80
/** A title has one space for each run of white space in its message. */
const SPACES = String.raw`(?:\s|\\[tnrf]|\\u000b|${'\ufeff'})+`
/** Another program may escape what Keel writes plainly, which could hide any text. Keel escapes only controls. */
const ODD_ESCAPE = String.raw`\\u(?:[^0]|0[^0]|00[^01])|\\/`
/** The controls that have a short escape, which another program may write in the long form. */
const LONG_ESCAPE = String.raw`\\u000[89acd]`

const TYPE_KEY = '{"type":"'
const SEARCHED_TYPES = ['user/message', 'assistant/message', 'tool/result']
/** A title comes from one of these. */
const TITLE_TYPES = ['session/title', 'agent/inbox']

/** The start of a line that is of a type that matters, or whose keys are in another order than Keel's. */
export const LINE_START: string = `^(?:${[
  `${literal(TYPE_KEY)}(?:${[...SEARCHED_TYPES, ...TITLE_TYPES].join('|')})`,
  // ripgrep has no lookahead, so "does not begin with" is spelt out.
  ...[...TYPE_KEY].map((char, at) => `${literal(TYPE_KEY.slice(0, at))}[^${literal(char)}\\n]`),
  String.raw`${literal(TYPE_KEY)}[a-z]*\\`,
].join('|')})`

/** Undefined if the query has no bytes to look for, as with half of a surrogate pair. */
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
  return [inJson(text), ...afterJoints, ODD_ESCAPE, LONG_ESCAPE].join('|')
}

function literal(text: string): string {
  return text.replace(/[ -/:-@[-`{-\x7f]/g, (char) => `\\x${char.charCodeAt(0).toString(16)}`)
}
