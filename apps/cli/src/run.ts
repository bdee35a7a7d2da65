import type {} from '@dsh-keel/dsh-agent'
import { missingRow, type Host } from '@dsh-keel/dsh-host'
import { allRows, dumpRows, isFrontEnd, type Composition, type Row } from '@dsh-keel/dsh-loader'
import { findSetupFiles } from '@dsh-keel/dsh-project'
import { namesSession, type CommandLine } from './args.ts'
import type { Cli } from './cli.ts'
import { refuseMistypedCommand } from './mistyped.ts'
import { STALLED } from './process/lifetime.ts'

/** The runner, and a budget so that the default step cap holds, for a tree that has a task but no front end. */
function runnerRows(cli: Cli, rows: readonly Row[]): Row[] {
  if (allRows(rows).some(isFrontEnd)) return []
  const runner = cli.makeRows([{ id: 'headless-runner', name: '@deepseek-ai/dsh-headless' }], 'the task')
  return [...missingRow(cli, rows, 'budget', 'the task'), ...runner]
}

/** Boots a profile or a flat wiring with its front end. The front end, a signal or idleness ends the process. */
export async function runTree(cli: Cli, line: CommandLine, defaultProfile: string): Promise<void> {
  const hasTask = line.firstWord >= 0 || namesSession(line.rest)
  const { flags, lifetime } = cli
  const compose = (): Promise<Composition> =>
    cli.compose(defaultProfile, flags.config && hasTask ? (rows) => runnerRows(cli, rows) : undefined)
  if (defaultProfile !== 'headless') await askAboutProject(cli)
  const composition = await compose()
  if (flags.dumpConfig || flags.dumpDefaultConfig) {
    cli.check(composition.problems)
    lifetime.stdout.write(await dumpRows(composition.rows))
    return lifetime.exit(0)
  }

  // A plugin that reads the command line itself may take any words.
  const hasOurFrontEnd = allRows(composition.rows).some(
    (row) => isFrontEnd(row) && !row.disabled && cli.importer.provides(row.name),
  )
  if (hasOurFrontEnd && defaultProfile !== 'web') await refuseMistypedCommand(line)
  const host = cli.create(composition, { onDemand: true, args: cli.args, exit: (code) => lifetime.exit(code) })
  lifetime.unfinished = () => whatIsUnfinished(host, cli.args)
  await cli.start(host)
  if (cli.signal.aborted) return
  if (flags.watch) {
    const { Watcher } = await import('@dsh-keel/dsh-host/watch')
    new Watcher(cli, host, compose).start(!hasFrontEnd(host))
  }
  host.announce()
}

/** Before a chat starts at a terminal, asks about the project's files that would run code or widen access. */
async function askAboutProject({ flags, places, signal }: Cli): Promise<void> {
  const needsNoAnswer = flags.trustProject || flags.safe || flags.config || flags.dumpConfig || flags.dumpDefaultConfig
  if (needsNoAnswer || findSetupFiles(places).length === 0 || !process.stdin.isTTY || !process.stderr.isTTY) return
  const { askForTrust } = await import('@dsh-keel/dsh-project/ask')
  await askForTrust(places, { input: process.stdin, output: process.stderr, signal })
}

function hasFrontEnd(host: Host): boolean {
  return host.tree.entries.some(({ row, state }) => isFrontEnd(row) && state !== 'disabled')
}

/** A front end ends the process itself. Without one, a tree is done when its plugins and agents are idle. */
function whatIsUnfinished(host: Host, args: readonly string[]): string | undefined {
  const agents = host.ctx.get('agents')?.list() ?? []
  if (hasFrontEnd(host) || agents.some(({ status }) => status === 'running')) return STALLED
  if (args.length === 0 || host.argsWereRead) return undefined
  return `No plugin took the arguments (${args.join(' ')}). To run a task, the tree needs a row { name: '@deepseek-ai/dsh-headless' }.`
}
