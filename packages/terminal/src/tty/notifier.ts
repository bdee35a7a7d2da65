import type { Input } from './keys.ts'

export const NOTIFY_WAYS = ['auto', 'bell', 'desktop', 'off'] as const
export type NotifyWay = (typeof NOTIFY_WAYS)[number]

/** Someone who has pressed no key for this long may have looked away. */
const AWAY_AFTER_MS = 10_000
/** The values of `TERM_PROGRAM` of the terminals that turn OSC 9 into a desktop notification. */
const DESKTOP_TERMINALS = ['iTerm.app', 'WezTerm', 'ghostty']

/** Calls the user back, unless they are plainly at the keyboard. */
export class Notifier {
  readonly #way: NotifyWay
  readonly #write: (bytes: string) => void
  #lastSeenAt = Date.now()

  constructor(way: NotifyWay, termProgram: string | undefined, write: (bytes: string) => void) {
    this.#way = way !== 'auto' ? way : DESKTOP_TERMINALS.includes(termProgram ?? '') ? 'desktop' : 'bell'
    this.#write = write
  }

  /** Takes note of a key or a change of focus, and returns whether it was a change of focus. */
  notice({ name }: Input): boolean {
    this.#lastSeenAt = name === 'blur' ? -Infinity : Date.now()
    return name === 'focus' || name === 'blur'
  }

  /** `text` goes into an escape sequence, so it must be the chat's own words. */
  notify(text: string): void {
    if (this.#way === 'off' || Date.now() - this.#lastSeenAt < AWAY_AFTER_MS) return
    this.#write(this.#way === 'desktop' ? `\x1b]9;Keel: ${text}\x07` : '\x07')
  }
}
