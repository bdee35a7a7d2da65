// Turns what a terminal sends into keys, typed text and pastes.
import { startTimer } from '@dsh-keel/dsh-common'

/** A `name` is like `enter`, `ctrl+a` or `alt+left`, with modifiers in the order ctrl, alt, shift. */
export type Input = { name: 'text' | 'paste'; text: string } | { name: string; text?: undefined }

/** How long a lone escape byte may wait for the rest of a sequence. */
const ESCAPE_WAIT_MS = 40
/** A paste or sequence whose end never comes must not swallow the keyboard. */
const REST_WAIT_MS = 1000

const PASTE_START = '\x1b[200~'
const PASTE_END = '\x1b[201~'

/* oxlint-disable no-control-regex */
const TEXT = /^[^\x00-\x1f\x7f]+/
const SEQUENCE = /^\x1b(?:\[([0-?]*)[ -/]*([@-~])|O([A-Z]))/
const UNFINISHED = /^\x1b(?:\[[0-?]*[ -/]*|O)?$/
/* oxlint-enable no-control-regex */

const BY_LETTER: Record<string, string> = { A: 'up', B: 'down', C: 'right', D: 'left', H: 'home', F: 'end', M: 'enter' }
const BY_NUMBER: Record<string, string> = {
  1: 'home',
  3: 'delete',
  4: 'end',
  5: 'pageup',
  6: 'pagedown',
  7: 'home',
  8: 'end',
}
const BY_CODE: Record<number, string> = {
  8: 'backspace',
  9: 'tab',
  13: 'enter',
  27: 'escape',
  31: 'ctrl+_',
  127: 'backspace',
}

export class KeyDecoder {
  readonly #emit: (input: Input) => void
  #buffer = ''
  #pasted: string | undefined
  #stopTimer = (): void => {}

  constructor(emit: (input: Input) => void) {
    this.#emit = emit
  }

  /** Takes text in pieces that may be cut anywhere. */
  feed(data: string): void {
    this.#stopTimer()
    this.#buffer += data
    while (this.#buffer && this.#step());
    const inPaste = this.#pasted !== undefined
    if (!this.#buffer && !inPaste) return
    this.#stopTimer = startTimer(inPaste || this.#buffer.length > 2 ? REST_WAIT_MS : ESCAPE_WAIT_MS, () =>
      this.#giveUp(),
    )
  }

  dispose(): void {
    this.#stopTimer()
  }

  /** Decodes one input. False means that more bytes are needed. */
  #step(): boolean {
    const buffer = this.#buffer
    if (this.#pasted !== undefined) return this.#stepPaste()
    if (buffer.startsWith(PASTE_START)) {
      this.#pasted = ''
      return this.#take(PASTE_START.length)
    }
    const text = TEXT.exec(buffer)?.[0]
    if (text) return this.#take(text.length, { name: 'text', text })
    if (buffer[0] !== '\x1b') return this.#take(1, { name: nameOfCode(buffer.charCodeAt(0)) })
    if (UNFINISHED.test(buffer)) return false

    const sequence = SEQUENCE.exec(buffer)
    if (sequence) {
      const name = nameOfSequence(sequence[1] ?? '', sequence[2] ?? sequence[3]!)
      return this.#take(sequence[0].length, name ? { name } : undefined)
    }
    // Only the Alt keys that mean something are read as such. Anything else was Esc, and then another key.
    if (!'bfd\r\x7f'.includes(buffer[1]!)) return this.#take(1, { name: 'escape' })
    return this.#take(2, { name: `alt+${nameOfCode(buffer.charCodeAt(1))}` })
  }

  #stepPaste(): boolean {
    const end = this.#buffer.indexOf(PASTE_END)
    const length = end >= 0 ? end : Math.max(0, this.#buffer.length - PASTE_END.length)
    this.#pasted += this.#buffer.slice(0, length)
    this.#buffer = this.#buffer.slice(end >= 0 ? end + PASTE_END.length : length)
    if (end >= 0) this.#endPaste('')
    return end >= 0
  }

  #endPaste(rest: string): void {
    const text = (this.#pasted + rest).replace(/\r\n?/g, '\n')
    this.#pasted = undefined
    this.#emit({ name: 'paste', text })
  }

  #giveUp(): void {
    const rest = this.#buffer
    this.#buffer = ''
    if (this.#pasted !== undefined) this.#endPaste(rest)
    else if (rest === '\x1b') this.#emit({ name: 'escape' })
  }

  #take(length: number, input?: Input): true {
    this.#buffer = this.#buffer.slice(length)
    if (input) this.#emit(input)
    return true
  }
}

function nameOfCode(code: number): string {
  return BY_CODE[code] ?? (code < 32 ? `ctrl+${String.fromCharCode(code + 96)}` : String.fromCharCode(code))
}

function nameOfSequence(parameters: string, final: string): string | undefined {
  if (final === 'Z') return 'shift+tab'
  if (final === 'I' || final === 'O') return final === 'I' ? 'focus' : 'blur'
  const [first = '', modifiers = '1', third] = parameters.split(';')
  // `CSI code ; modifiers u` and `CSI 27 ; modifiers ; code ~` are how some terminals send Shift-Enter.
  const code = final === 'u' ? first : final === '~' && first === '27' ? third : undefined
  const key = code ? nameOfCode(parseInt(code)) : final === '~' ? BY_NUMBER[first] : BY_LETTER[final]
  const held = parseInt(modifiers) - 1
  return key && `${held & 4 ? 'ctrl+' : ''}${held & 2 ? 'alt+' : ''}${held & 1 ? 'shift+' : ''}${key}`
}
