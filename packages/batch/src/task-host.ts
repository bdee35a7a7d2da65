// Each task has a host of its own, since its folder, patches, model and limits are its own.
import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { HostFlags } from '@dsh-keel/dsh-command-line'
import { usageError } from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import { HostBuilder, missingRow, Reporter, type Host, type HostCommandContext } from '@dsh-keel/dsh-host'
import type { Problem } from '@dsh-keel/dsh-loader'
import type { Task } from './tasks.ts'

export type TaskSetup = Pick<Task, 'id' | 'model' | 'patches' | 'limits'>

/** Puts the task's id before its plugins' messages. A problem of the configuration is the same for all, and is said once. */
class TaskReporter extends Reporter {
  readonly #shared: Reporter

  constructor(shared: Reporter, id: string) {
    super((text) => shared.say(`${id}: ${text}`))
    this.#shared = shared
    this.verbose = shared.verbose
  }

  override problem(problem: Problem): void {
    this.#shared.problem(problem)
  }
}

/** The command's flags with their paths made absolute, so that they mean the same in a checkout. */
export function absoluteFlags({ flags, places }: Pick<HostCommandContext, 'flags' | 'places'>): HostFlags {
  const locate = (path: string): string => resolve(places.cwd, expandTilde(path, places.userHome))
  return {
    ...flags,
    patches: flags.patches?.map(locate),
    addDir: flags.addDir?.map(locate),
    config: flags.config && locate(flags.config),
  }
}

/** Boots the user's plugins for a task. The `ctx` beside the host has injected `agents` and `keelBudget`. */
export async function bootTaskHost(
  cli: HostCommandContext,
  task: TaskSetup,
  cwd: string,
): Promise<{ host: Host; ctx: Context }> {
  const given = absoluteFlags(cli)
  const flags: HostFlags = {
    ...given,
    // These three limit the whole batch.
    maxTokens: undefined,
    maxCost: undefined,
    timeoutMs: undefined,
    ...task.limits,
    model: task.model ?? given.model,
    patches: [...(given.patches ?? []), ...task.patches],
  }
  const reporter = new TaskReporter(cli.owner.reporter, task.id)
  const builder = new HostBuilder(cli.installation, { ...cli.places, cwd }, flags, { reporter })
  let ctx: Context | undefined
  const plugin = { name: 'batch', inject: ['agents', 'keelBudget'], apply: (own: Context) => void (ctx = own) }
  const [row] = builder.makeRows([{ name: 'batch' }], 'dsh batch')
  // Every stock profile has a budget, but a flat wiring need not.
  const budget = flags.config ? missingRow(builder, (await builder.compose()).rows, 'budget', 'dsh batch') : []
  // The batch keeps each task's diff itself, and there is nothing to undo in a checkout that is thrown away.
  const host = await builder.boot({
    only: ({ id }) => id !== 'checkpoints',
    madeRows: [...budget, { ...row!, exports: plugin }],
  })
  if (ctx) return { host, ctx }
  await host.close()
  throw usageError('A batch needs the rows "agent" and "budget".')
}
