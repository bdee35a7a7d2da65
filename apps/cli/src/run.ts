import type {} from '@dsh-keel/dsh-agent'
import { allRows, dumpRows, makeRows, type Composition, type Row } from '@dsh-keel/dsh-loader'
import { namesSession, type CommandLine } from './args.ts'
import type { App } from './host/app.ts'
import { isFrontEnd, type Cli } from './host/cli.ts'
import { STALLED } from './host/lifetime.ts'
import { refuseMistypedCommand } from './mistyped.ts'
import { missingRow } from './overrides.ts'

/** The runner, and a budget so that the default step cap holds, for a tree that has a task but no front end. */
function runnerRows(rows: readonly Row[]): Row[] {
  if (allRows(rows).some(isFrontEnd)) return []
  const runner = makeRows([{ id: 'headless-runner', name: '@deepseek-ai/dsh-headless' }], 'the task')
  return [...missingRow(rows, 'budget', 'the task'), ...runner]
}

/** Boots a profile or a flat wiring with its front end. The front end, a signal or idleness ends the process. */
export async function runTree(cli: Cli, line: CommandLine, defaultProfile: string): Promise<void> {
  const hasTask = line.firstWord >= 0 || namesSession(line.rest)
  const { flags, lifetime } = cli
  const compose = (): Promise<Composition> =>
    cli.compose(defaultProfile, flags.config && hasTask ? runnerRows : undefined)
  const composition = await compose()
  if (flags.dumpConfig || flags.dumpDefaultConfig) {
    cli.check(composition.problems)
    cli.output.stdout.write(await dumpRows(composition.rows))
    return lifetime.exit(0)
  }

  // A plugin that reads the command line itself may take any words.
  const hasOurFrontEnd = allRows(composition.rows).some((row) => isFrontEnd(row) && !row.disabled)
  if (hasOurFrontEnd && defaultProfile !== 'web') await refuseMistypedCommand(line)
  const app = cli.createApp(composition, { args: cli.args, exit: (code) => lifetime.exit(code) })
  lifetime.unfinished = () => whatIsUnfinished(app, cli.args)
  await cli.start(app)
  if (cli.signal.aborted) return
  if (flags.watch) {
    const { Watcher } = await import('./watch.ts')
    new Watcher(cli, app, compose).start(!hasFrontEnd(app))
  }
  app.announce()
}

function hasFrontEnd(app: App): boolean {
  return app.tree.entries.some(({ row, state }) => isFrontEnd(row) && state !== 'disabled')
}

/** A front end ends the process itself. Without one, a tree is done when its plugins and agents are idle. */
function whatIsUnfinished(app: App, args: readonly string[]): string | undefined {
  const agents = app.ctx.get('agents')?.list() ?? []
  if (hasFrontEnd(app) || agents.some(({ status }) => status === 'running')) return STALLED
  if (args.length === 0 || app.argsWereRead) return undefined
  return `No plugin took the arguments (${args.join(' ')}). To run a task, the tree needs a row { name: '@deepseek-ai/dsh-headless' }.`
}
