// What the command hands to whichever runs the tasks: this machine, or a fleet.
import { join } from 'node:path'
import { errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import { parseModelName } from '@dsh-keel/dsh-conversation'
import type {} from '@dsh-keel/dsh-budget'
import type { HostCommandContext } from '@dsh-keel/dsh-host'
import pMap from 'p-map'
import type { BatchLimits } from './budget.ts'
import type { Git } from './git.ts'
import type { Output } from './output.ts'
import type { Progress } from './progress.ts'
import { checkRemote } from './sources/copy-repository.ts'
import { openMirror, type Mirror } from './sources/mirror.ts'
import { bootTaskHost } from './task-host.ts'
import { hashOf, type RowProblem, type Source, type Task } from './tasks.ts'

const CHECKS_AT_ONCE = 8

export interface Batch {
  readonly cli: HostCommandContext
  readonly output: Output
  readonly limits: BatchLimits
  readonly progress: Progress
  readonly git: Git
  /** Aborts at a signal, or when the batch's time is up. */
  readonly signal: AbortSignal
}

export function mirrorDirOf({ output }: Batch, source: Source): string {
  return join(output.stateDir, 'sources', hashOf(source))
}

export function mirrorOf(batch: Batch, source: Source): Promise<Mirror> {
  const { git, cli } = batch
  return openMirror(source, mirrorDirOf(batch, source), {
    git,
    userHome: cli.places.userHome,
    allowHosts: cli.flags.allowHost ?? [],
  })
}

/** Mirrors the folders and repositories of this machine as they are now, and asks the others whether they exist. */
export function checkSources(batch: Batch): Promise<RowProblem[]> {
  return checkEach(
    batch,
    ({ source }) => source,
    ({ source }) => (source.kind === 'remote' ? checkRemote(source, batch.git) : mirrorOf(batch, source)),
  )
}

/** The model of the rows that name none, as flags, settings and patches choose it. A server's own model goes by the server. */
export async function defaultModelOf(cli: HostCommandContext, cwd: string): Promise<string | undefined> {
  const { host, ctx } = await bootTaskHost(cli, { id: 'batch', patches: [], limits: {} }, cwd)
  const chosen = ctx.get('agentDefaultModel')?.currentSelection()
  await host.close()
  const server = chosen?.model === 'auto' && cli.flags.baseUrl ? ` at ${URL.parse(cli.flags.baseUrl)?.host}` : ''
  return chosen && `${chosen.provider}/${chosen.model}${server}`
}

/** Boots each combination of model and patches once. */
export function checkSetups(batch: Batch): Promise<RowProblem[]> {
  async function check(task: Task): Promise<void> {
    const { host, ctx } = await bootTaskHost(batch.cli, task, batch.output.stateDir)
    try {
      const [llm, chosen] = [ctx.get('llm'), ctx.get('agentDefaultModel')?.currentSelection()]
      if (!llm || !chosen) return
      const { provider, model } = parseModelName(llm, `${chosen.provider}/${chosen.model}`)
      if (needsPrice(task) && model !== 'auto' && !ctx.keelBudget.priceOf(provider, model)) {
        throw new HarnessError(
          `A cost limit is set, but ${provider}/${model} has no price. Add one under "prices" in the budget row's config.`,
          'NO_PRICE',
        )
      }
    } finally {
      await host.close()
    }
  }
  const needsPrice = ({ limits }: Task): boolean => Boolean(batch.limits.maxCost || limits.maxCost)
  return checkEach(batch, (task) => [task.model, task.patches, needsPrice(task)], check)
}

/** Checks one of the unfinished tasks that have the same key, and gives its problem to all of them. */
async function checkEach(
  batch: Batch,
  keyOf: (task: Task) => unknown,
  check: (task: Task) => Promise<unknown>,
): Promise<RowProblem[]> {
  const groups = new Map<string, Task[]>()
  for (const task of batch.output.unfinished) {
    const key = JSON.stringify(keyOf(task))
    if (!groups.get(key)?.push(task)) groups.set(key, [task])
  }
  const problemsOf = (tasks: Task[]): Promise<RowProblem[]> =>
    check(tasks[0]!).then(
      () => [],
      (error) => tasks.map(({ line }) => ({ line, message: errorMessage(error) })),
    )
  const problems = await pMap(groups.values(), problemsOf, { concurrency: CHECKS_AT_ONCE, signal: batch.signal })
  return problems.flat()
}
