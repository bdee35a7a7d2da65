import type { Action, Command } from '@dsh-keel/dsh-command-line'
import type { Cli } from '../../cli.ts'
import { fork, remove } from './change.ts'
import { repair, verify } from './check.ts'
import { exportSession } from './export.ts'
import { importSessions } from './import.ts'
import { FLAGS, Invocation } from './invocation.ts'
import { list, search } from './list.ts'
import { show } from './show.ts'

const { here, limit, full, follow, atTurn, format, output, omitPrompt, cwd } = FLAGS

const invoke =
  (action: (call: Invocation) => Promise<number>): Action<Cli>['run'] =>
  (cli, { words, flags }) =>
    action(new Invocation(cli, words, flags))

export const command: Command<Cli> = {
  defaultAction: 'list',
  help: `An ID may be any unique prefix. Without one, the latest session of this folder is meant.
To continue a session: dsh --continue, or dsh --resume ID.`,
  actions: {
    list: { help: 'Stored sessions, latest first', flags: { here, limit }, run: invoke(list) },
    show: {
      words: '[ID|FILE]',
      help: 'Turns, steps, calls, timings and tokens',
      flags: { full, follow },
      run: invoke(show),
    },
    search: {
      words: 'TEXT...',
      needs: 'the text to look for',
      help: 'Sessions whose messages, calls or results hold the text',
      flags: { here, limit },
      run: invoke(search),
    },
    fork: { words: '[ID|FILE]', help: 'Copy a session, and print the new id', flags: { atTurn }, run: invoke(fork) },
    export: {
      words: '[ID|FILE]',
      help: 'Write a session out',
      flags: { format, output, omitPrompt },
      run: invoke(exportSession),
    },
    import: {
      words: 'FILE|FOLDER|ID...',
      needs: 'a log file or a folder of them',
      help: "Bring in logs, DeepSeek Harness's included",
      flags: { cwd },
      run: invoke(importSessions),
    },
    verify: {
      words: '[ID|FILE...]',
      help: 'Read whole logs, by default all. Exits 1 if one cannot be loaded',
      run: invoke(verify),
    },
    repair: {
      words: 'ID|FILE',
      needs: 'a session id or a log file',
      help: 'Make a damaged log loadable, keep the original and say what changed',
      run: invoke(repair),
    },
    rm: { words: 'ID...', needs: 'a session id', help: 'Delete sessions', run: invoke(remove) },
  },
}
