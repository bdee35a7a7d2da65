import { didYouMean, usageError } from '@dsh-keel/dsh-common'
import type { Cli } from '../index.ts'
import { checkSandbox } from './check.ts'
import { runInSandbox } from './run.ts'

export const usage = `Usage: dsh sandbox check [--json]
       dsh sandbox run -- COMMAND [ARGUMENT...]

  check  Try each limit with real commands on scratch files, and print what holds on this machine.
         Exits 1 if there is no sandbox, or if it breaks a limit that it declares.
  run    Run one command as the agent's shell would, and exit as it does.
         A single word is a line of bash; several are a program and its arguments.

Both take --profile, --config and --patch; run also takes --permission and --network.`

export async function run(cli: Cli): Promise<number> {
  const [action, ...rest] = cli.args[0] === '--json' ? cli.args.slice(1) : cli.args
  if (action === 'check') {
    const extra = rest.find((word) => word !== '--json')
    if (extra !== undefined) throw usageError(`dsh sandbox check does not take "${extra}".`)
    return checkSandbox(cli)
  }
  if (action === 'run') {
    if (rest[0] !== '--' || rest.length < 2 || cli.json)
      throw usageError('Give the command after --, as in: dsh sandbox run -- npm test.')
    return runInSandbox(cli, rest.slice(1))
  }
  if (!action) throw usageError('Say check or run. See dsh sandbox --help.')
  const hint = didYouMean(action, ['check', 'run']) || ' See dsh sandbox --help.'
  throw usageError(`dsh sandbox has no command "${action}".${hint}`)
}
