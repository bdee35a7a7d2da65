import { didYouMean, printable, usageError } from '@dsh-keel/dsh-common'
import { takeSessionFlags, type SessionRequest } from '@dsh-keel/dsh-conversation'

export interface WebFlags {
  port?: number
  open: boolean
  session: SessionRequest
}

/** @throws HarnessError `USAGE` */
export function readFlags(args: readonly string[]): WebFlags {
  const { request, rest } = takeSessionFlags(args)
  const flags: WebFlags = { open: true, session: request }
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--no-open') flags.open = false
    else if (word === '--port') flags.port = readPort(rest.shift() ?? '')
    else if (word.startsWith('--port=')) flags.port = readPort(word.slice('--port='.length))
    else {
      const fix = word.startsWith('-') ? didYouMean(word, ['--port', '--no-open']) : ' Type tasks in the page.'
      throw usageError(printable(`dsh web does not take "${word}".${fix}`))
    }
  }
  return flags
}

function readPort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text)
  throw usageError(printable(`--port needs a number up to 65535, or 0 for any free port, not "${text}".`))
}
