import { printable, usageError } from '@dsh-keel/dsh-common'
import type { SessionPersistence } from '@dsh-keel/dsh-session/persistence'
import type { Cli } from '../index.ts'
import { openStore } from './sources.ts'

export interface Options {
  json?: boolean
  here?: boolean
  limit?: string
  full?: boolean
  follow?: boolean
  'at-turn'?: string
  format?: string
  output?: string
  'omit-prompt'?: boolean
  cwd?: string
}

/** One `dsh sessions` command, with its arguments. */
export class Invocation {
  readonly cli: Cli
  readonly words: readonly string[]
  readonly options: Options

  constructor(cli: Cli, words: readonly string[], options: Options) {
    this.cli = cli
    this.words = words
    this.options = options
  }

  store(): Promise<SessionPersistence> {
    return openStore(this.cli)
  }

  count(name: 'limit' | 'at-turn'): number | undefined {
    const text = this.options[name]
    if (text !== undefined && !/^\d+$/.test(text)) throw usageError(`--${name} needs a whole number, not "${text}".`)
    return text === undefined ? undefined : Number(text)
  }

  /** Prints `data` under `--json`, and otherwise the lines, which may hold anybody's text. */
  report(data: unknown, lines: () => readonly string[]): void {
    if (this.cli.json) this.cli.print(JSON.stringify(data))
    else this.print(lines())
  }

  print(lines: readonly string[]): void {
    if (lines.length > 0) this.cli.print(printable(lines.join('\n')))
  }
}
