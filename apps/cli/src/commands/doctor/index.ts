import { relative } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { format } from 'node:util'
import type { Command } from '@dsh-keel/dsh-command-line'
import { printable, type RowStatus } from '@dsh-keel/dsh-common'
import { isError, isFrontEnd, BootError, type Problem } from '@dsh-keel/dsh-loader'
import { describeProject } from '@dsh-keel/dsh-project/report'
import { withGapsOfHalves } from '@dsh-keel/dsh-web/halves'
import type { Cli } from '../../cli.ts'
import { checkKeys, checkModel, checkSandbox } from './checks.ts'
import { renderReport, type Report } from './report.ts'

export const command: Command<Cli> = {
  help: `Boots the plugin tree without starting its front end, and shows each row's state and the line that it came from,
what a pending plugin waits for, the model, where keys come from, what the sandbox enforces, and which of the
project's own files are used.
It runs no task and prints no key. It exits 1 if the tree cannot boot.`,
  run,
}

async function run(cli: Cli): Promise<number> {
  const problems: Problem[] = []
  const found = await examine(cli, problems).catch((error) => {
    if (!(error instanceof BootError)) throw error
    problems.push(...error.problems)
    return { rows: [] as RowStatus[] }
  })
  const report: Report = {
    ok: !problems.some(isError),
    version: cli.installation.version,
    node: process.versions.node,
    home: cli.places.home,
    ...(cli.flags.config ? { config: cli.flags.config } : { profile: cli.flags.profile ?? 'headless' }),
    ...found,
    problems: problems.map(({ severity, source, message }) => ({ severity, source, message })),
  }
  const suggestsSafe = problems.some((problem) => isError(problem) && problem.avoidable)
  cli.print(cli.json ? JSON.stringify(report) : printable(renderReport(report, suggestsSafe)))
  return report.ok ? 0 : 1
}

async function examine(
  cli: Cli,
  problems: Problem[],
): Promise<Pick<Report, 'rows' | 'project' | 'model' | 'keys' | 'sandbox'>> {
  const composition = await cli.compose()
  problems.push(...composition.problems)
  const warn = (problem: Problem): void => {
    // A bad credentials file is found once for each provider.
    if (!problems.some(({ source, message }) => source === problem.source && message === problem.message))
      problems.push(problem)
  }
  let complaint = ''
  const exit = (code: number): void => {
    if (code !== 0)
      problems.push({
        severity: 'error',
        message: `A plugin stops the boot with exit code ${code}. ${complaint}`.trim(),
      })
  }
  const app = cli.create(composition, { warn, exit, isInert: isFrontEnd })
  app.ctx.logger.exporter({ levels: { default: 0 }, export: ({ args }) => (complaint = format(...args)) })
  problems.push(...(await app.load((signal) => app.tree.start(signal, { despiteFailures: true }))))

  if (!problems.some(isError)) {
    // Some plugins check their settings only once every row is up.
    app.announce()
    await nextTurn()
  }

  const model = checkModel(app.ctx, warn)
  const keys = await checkKeys(app.ctx, model?.provider, warn)
  const found = await describeProject(app.ctx, { trust: cli.flags.trustProject, safe: cli.flags.safe })
  const project = found.map((finding) => ({ ...finding, path: relative(cli.places.cwd, finding.path) || '.' }))
  return {
    rows: withGapsOfHalves(app.ctx, app.tree.status()),
    project,
    model,
    keys,
    sandbox: await checkSandbox(app.ctx, warn),
  }
}
