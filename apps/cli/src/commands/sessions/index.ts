import { parseArgs } from 'node:util'
import { didYouMean, usageError } from '@dsh-keel/dsh-common'
import type { Cli } from '../index.ts'
import { checkOption } from '../options.ts'
import { fork, remove } from './change.ts'
import { repair, verify } from './check.ts'
import { exportSession } from './export.ts'
import { importSessions } from './import.ts'
import { Invocation, type Options } from './invocation.ts'
import { list, search } from './list.ts'
import { show } from './show.ts'

export const usage = `Usage: dsh sessions COMMAND [--json]

  list [--here] [--limit N]           Stored sessions, latest first. --here: only this folder's
  show [ID|FILE] [--full] [--follow]  Turns, steps, calls, timings and tokens. --follow: tail a live session
  search TEXT [--here] [--limit N]    Sessions whose messages, calls or results hold the text
  fork [ID|FILE] [--at-turn N]        Copy a session, or its turns 1 to N, and print the new id
  export [ID|FILE] [--output FILE]    --format markdown (the default), snapshot or jsonl
                                      --omit-prompt: a snapshot without the prompt and tool schemas
  import FILE|FOLDER|ID… [--cwd DIR]  Bring in logs, DeepSeek Harness's included. --cwd: move them to a folder
  verify [ID|FILE…]                   Read whole logs, by default all. Exits 1 if one cannot be loaded
  repair ID|FILE                      Make a damaged log loadable, keep the original and say what changed
  rm ID…                              Delete sessions

An ID may be any unique prefix. Without one, the latest session of this folder is meant.
To continue a session: dsh --continue, or dsh --resume ID.`

const OPTION_TYPES = {
  json: { type: 'boolean' },
  here: { type: 'boolean' },
  limit: { type: 'string' },
  full: { type: 'boolean' },
  follow: { type: 'boolean', short: 'f' },
  'at-turn': { type: 'string' },
  format: { type: 'string' },
  output: { type: 'string', short: 'o' },
  'omit-prompt': { type: 'boolean' },
  cwd: { type: 'string' },
} as const satisfies Record<keyof Options, object>

interface Action {
  run(call: Invocation): Promise<number>
  options?: readonly (keyof Options)[]
  /** What it cannot do without. */
  needs?: string
  maxWords: number
}

const ACTIONS: ReadonlyMap<string, Action> = new Map<string, Action>([
  ['list', { run: list, options: ['here', 'limit'], maxWords: 0 }],
  ['show', { run: show, options: ['full', 'follow'], maxWords: 1 }],
  ['search', { run: search, options: ['here', 'limit'], needs: 'the text to look for', maxWords: Infinity }],
  ['fork', { run: fork, options: ['at-turn'], maxWords: 1 }],
  ['export', { run: exportSession, options: ['format', 'output', 'omit-prompt'], maxWords: 1 }],
  ['import', { run: importSessions, options: ['cwd'], needs: 'a log file or a folder of them', maxWords: Infinity }],
  ['verify', { run: verify, maxWords: Infinity }],
  ['repair', { run: repair, needs: 'a session id or a log file', maxWords: 1 }],
  ['rm', { run: remove, needs: 'a session id', maxWords: Infinity }],
])

export async function run(cli: Cli): Promise<number> {
  const { values, positionals, tokens } = parseArgs({
    args: [...cli.args],
    options: OPTION_TYPES,
    strict: false,
    tokens: true,
  })
  const [name = 'list', ...words] = positionals
  const action = ACTIONS.get(name)
  if (!action) {
    const hint = didYouMean(name, ACTIONS.keys()) || ` Its commands are ${[...ACTIONS.keys()].join(', ')}.`
    throw usageError(`dsh sessions has no command "${name}".${hint}`)
  }

  const allowed = new Map(
    [...(action.options ?? []), 'json' as const].map((option) => [option, OPTION_TYPES[option].type]),
  )
  for (const token of tokens) if (token.kind === 'option') checkOption(`sessions ${name}`, token, allowed)
  if (action.needs && !words[0]) throw usageError(`dsh sessions ${name} needs ${action.needs}.`)
  if (words.length > action.maxWords) throw usageError(`dsh sessions ${name} did not expect "${words.at(-1)}".`)
  return action.run(new Invocation(cli, words, values as Options))
}
