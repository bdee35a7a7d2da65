// Rules judge commands, while a terminal takes keys. A command can arrive in pieces and with corrections.
import { HarnessError } from '@dsh-keel/dsh-common'

/** The kernel silently drops the rest of a longer line, and the program would run what is left. */
const MAX_LINE_BYTES = process.platform === 'linux' ? 4095 : 1000
const MAX_TEXT_CHARS = 100_000

/**
 * Applies keys to the unfinished command, as a terminal does.
 * @returns `typed`, which is all the text that the keys complete or continue, and the part of it that is still `unfinished`.
 * @throws HarnessError `TERMINAL_INPUT_TOO_LONG`
 */
export function typeKeys(unfinished: string, keys: string): { typed: string; unfinished: string } {
  if (unfinished.length + keys.length > MAX_TEXT_CHARS) throw tooLong(`${MAX_TEXT_CHARS} characters at once`)
  const lines = unfinished.split('\n')
  let line = [...lines.pop()!]
  for (const key of keys.replace(/\r\n?/g, '\n')) {
    if (key === '\x7f') line.pop()
    else if (key === '\x17') eraseWord(line)
    else if (key === '\x15') line = []
    else if (key === '\n' || INTERRUPTS.includes(key)) {
      lines.push(line.join(''))
      line = []
    } else if (!SWALLOWED.includes(key)) line.push(key)
  }
  lines.push(line.join(''))
  if (lines.some((each) => Buffer.byteLength(each) > MAX_LINE_BYTES)) throw tooLong(`${MAX_LINE_BYTES} bytes on a line`)
  // A line that ends in a backslash goes on in the next.
  const lastFinished = lines.findLastIndex((each, index) => index < lines.length - 1 && !each.endsWith('\\'))
  return { typed: lines.join('\n').trim(), unfinished: lines.slice(lastFinished + 1).join('\n') }
}

/** Ctrl-C, Ctrl-Z and Ctrl-\ abandon the line. */
const INTERRUPTS = '\x03\x1a\x1c'
/** The terminal acts on these keys, and they do not become part of the line. */
const SWALLOWED = '\0\x04\x11\x12\x13\x16'

/** Ctrl-W, as Linux does it: first whatever follows the last word, and then the word. */
function eraseWord(line: string[]): void {
  const endsInWord = (): boolean => /[\p{L}\p{N}_]/u.test(line.at(-1) ?? '')
  while (line.length > 0 && !endsInWord()) line.pop()
  while (endsInWord()) line.pop()
}

function tooLong(limit: string): HarnessError {
  const message = `Nothing was typed, since a terminal takes at most ${limit}. Write the text to a file, and use that.`
  return new HarnessError(message, 'TERMINAL_INPUT_TOO_LONG')
}
