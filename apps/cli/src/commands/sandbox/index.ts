import type { Command } from '@dsh-keel/dsh-command-line'
import { usageError } from '@dsh-keel/dsh-common'
import type { Cli } from '../../cli.ts'
import { checkSandbox } from './check.ts'
import { runInSandbox } from './run.ts'

export const command: Command<Cli> = {
  actions: {
    check: {
      help: `Try each limit with real commands on scratch files, and print what holds on this machine
Exits 1 if there is no sandbox, or if it breaks a limit that it declares`,
      run: checkSandbox,
    },
    run: {
      words: '-- COMMAND...',
      help: `Run one command as the agent's shell would, and exit as it does
A single word is a line of bash; several are a program and its arguments`,
      run(cli, { words }) {
        // Without the `--`, dsh would take the command's flags for its own.
        if (cli.args[1] === '--' && words.length > 0) return runInSandbox(cli, words)
        throw usageError('Give the command after --, as in: dsh sandbox run -- npm test.')
      },
    },
  },
}
