/** As much of a shell command as can be told without running it. */
export interface ShellScan {
  /** The words of each simple command, unquoted and without redirections. Those in substitutions are included. */
  readonly commands: string[][]
  /** It is one command of literal words on one line: no operator, redirection, `$`, backtick or comment. */
  readonly isPlain: boolean
}

/** The top level, or the inside of one pair of parentheses or backticks. */
interface Level {
  readonly closer?: string
  words: string[]
  word?: string
  quote?: string
  /** The next word is the target of a redirection. */
  redirecting?: boolean
}

export function scanShell(text: string): ShellScan {
  return new Scanner(text).scan()
}

class Scanner {
  readonly #text: string
  readonly #commands: string[][] = []
  readonly #outer: Level[] = []
  #level: Level = { words: [] }
  #at = 0
  #isPlain: boolean

  constructor(text: string) {
    this.#text = text
    this.#isPlain = !/[\n\r\0]/.test(text)
  }

  scan(): ShellScan {
    while (this.#at < this.#text.length) this.#take(this.#text[this.#at++]!)
    if (this.#level.quote) this.#isPlain = false
    while (this.#outer.length > 0) this.#leave()
    this.#endCommand()
    return { commands: this.#commands, isPlain: this.#isPlain }
  }

  #take(char: string): void {
    const level = this.#level
    if (char === level.quote) level.quote = undefined
    else if (level.quote === "'") this.#add(char)
    else if (char === '\\') this.#escape()
    else if (char === '$' || char === '`') this.#expand(char)
    else if (level.quote) this.#add(char)
    else if (char === '"' || char === "'") {
      level.quote = char
      this.#add('')
    } else if (char === ' ' || char === '\t') this.#endWord()
    else if (';&|\n()<>'.includes(char) || (char === '#' && level.word === undefined)) this.#operator(char)
    else this.#add(char)
  }

  #escape(): void {
    const char = this.#text[this.#at++] ?? '\\'
    if (char === '\n') return
    this.#add(this.#level.quote && !'$`"\\'.includes(char) ? `\\${char}` : char)
  }

  #expand(char: string): void {
    this.#isPlain = false
    const next = this.#text[this.#at]
    if (char === '`') return this.#level.closer === '`' ? this.#leave() : this.#enter('`')
    if (next === '(') {
      this.#at++
      return this.#enter(')')
    }
    // `$'…'` and `$"…"` are forms of quoting.
    if (this.#level.quote || (next !== "'" && next !== '"')) this.#add(char)
  }

  #operator(char: string): void {
    this.#isPlain = false
    const level = this.#level
    if (char === '#') {
      const end = this.#text.indexOf('\n', this.#at)
      this.#at = end < 0 ? this.#text.length : end
    } else if (char === '<' || char === '>') {
      // The number of a descriptor, as in `2>`, is no word of the command.
      if (/^\d+$/.test(level.word ?? '')) level.word = undefined
      this.#endWord()
      level.redirecting = true
      if (this.#text[this.#at] === '&') this.#at++
    } else if (char === ')' && level.closer === ')') {
      this.#leave()
    } else {
      this.#endCommand()
      if (char === '(') this.#enter(')')
    }
  }

  #enter(closer: string): void {
    this.#outer.push(this.#level)
    this.#level = { closer, words: [] }
  }

  #leave(): void {
    this.#endCommand()
    this.#level = this.#outer.pop()!
  }

  #add(text: string): void {
    this.#level.word = (this.#level.word ?? '') + text
  }

  #endWord(): void {
    const level = this.#level
    if (level.word === undefined) return
    if (!level.redirecting) level.words.push(level.word)
    level.word = undefined
    level.redirecting = false
  }

  #endCommand(): void {
    this.#endWord()
    const level = this.#level
    if (level.words.length > 0) this.#commands.push(level.words)
    level.words = []
    level.redirecting = false
  }
}
