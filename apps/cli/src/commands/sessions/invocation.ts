import type { FlagValues } from '@dsh-keel/dsh-command-line'
import { printable } from '@dsh-keel/dsh-common'
import type { SessionPersistence } from '@dsh-keel/dsh-session/persistence'
import type { Cli } from '../../cli.ts'
import { openStore } from './sources.ts'

export const FLAGS = {
  here: { help: "Only this folder's" },
  limit: { value: 'N', number: 'whole', help: 'At most N' },
  full: { help: 'Without shortening anything' },
  follow: { names: ['--follow', '-f'], help: 'Go on as a live session grows' },
  atTurn: { value: 'N', number: 'whole', help: 'Only its turns 1 to N' },
  format: {
    value: 'FORMAT',
    choices: ['markdown', 'snapshot', 'jsonl'],
    help: 'markdown (the default), snapshot or jsonl',
  },
  output: { names: ['--output', '-o'], value: 'FILE', help: 'To a file instead of stdout' },
  omitPrompt: { help: 'A snapshot without the prompt and tool schemas' },
  cwd: { value: 'DIR', help: 'Move them to this folder' },
} as const

type Options = FlagValues<typeof FLAGS>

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

  /** Prints `data` under `--json`, and otherwise the lines, which may hold anybody's text. */
  report(data: unknown, lines: () => readonly string[]): void {
    if (this.cli.json) this.cli.print(JSON.stringify(data))
    else this.print(lines())
  }

  print(lines: readonly string[]): void {
    if (lines.length > 0) this.cli.print(printable(lines.join('\n')))
  }
}
