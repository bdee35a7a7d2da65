import type { Fiber } from '@deepseek-ai/cordis'
import { errorMessage, pluginNameOf, settlesWithin, sleep, untilAborted } from '@dsh-keel/dsh-common'
import type { Host, HostCommandContext as Cli } from '@dsh-keel/dsh-host'
import { isError, throwSite, type Problem } from '@dsh-keel/dsh-loader'
import { renderContexts, renderPrompt } from '@dsh-keel/dsh-system-prompt'
import { createRehearsalHost, withAgent } from '@dsh-keel/dsh-host/rehearsal'
import { EventLog } from './events.ts'
import type { Finding } from './finding.ts'
import { endLeaks, findLeaks } from './leaks.ts'
import { ResourceLog } from './resources.ts'
import { schemaFindings } from './schemas.ts'
import { filesOf, type Entry, type Target } from './target.ts'

const STAGE_TIMEOUT_MS = 10_000
/** For work that `apply` starts and does not await. */
const SETTLE_MS = 50

/** Takes the target's rows through their life twice, in a real tree. */
export async function examine(cli: Cli, { composition, rows }: Target): Promise<Finding[]> {
  const app = createRehearsalHost(cli, composition)
  const { ctx, tree } = app
  const entries = tree.entries.filter((entry) => rows.includes(entry.row))
  const findings: Finding[] = []
  const failed = (kind: Finding['kind'], problems: readonly Problem[]): boolean => {
    const lead = kind === 'remount' ? 'It loads once but not twice, so it cannot be reloaded. ' : ''
    for (const { source = '', message, severity } of problems) {
      const place = source.startsWith('command line') ? undefined : source || undefined
      findings.push({
        kind,
        source: place,
        message: lead + message + adviceFor(message),
        isNote: severity === 'warning',
      })
    }
    return problems.some(isError)
  }
  if (failed('load', composition.problems)) return findings

  await cli.importer.installHooks()
  const events = new EventLog(ctx)
  const log = new ResourceLog(ctx)
  cli.defer(async () => endLeaks(log.resources, filesOf(entries)))
  for (const event of ['uncaughtException', 'unhandledRejection']) {
    process.removeAllListeners(event).on(event, (error) => {
      findings.push({ kind: 'error', source: throwSite(error), message: `Nothing caught: ${errorMessage(error)}` })
    })
  }

  // A plugin that ended the process could not be reported on, and might even pass.
  const { exit } = process
  cli.signal.addEventListener('abort', () => (process.exit = exit))
  process.exit = () => {
    const error = new Error('It calls process.exit. Use ctx.appExit, which lets sessions be saved first.')
    findings.push({ kind: 'error', source: throwSite(error), message: error.message })
    throw error
  }

  const boot = async (signal: AbortSignal): Promise<Problem[]> => {
    await untilAborted(tree.import(entries), signal).catch(() => {})
    log.phase = 'mount'
    return tree.start(signal)
  }
  if (failed('load', await app.load(boot))) return findings
  app.announce()
  for (const { row } of entries.filter(({ state }) => state === 'disabled'))
    findings.push({ kind: 'load', source: `${row.origin}`, message: 'The row is disabled: not checked.', isNote: true })
  findings.push(...(await exercise(app, entries)))

  log.phase = 'unmount'
  const stuck = await unmount(app, entries, findings)
  if (!stuck) {
    findings.push(...(await findLeaks(log.resources, filesOf(entries))))
    log.phase = 'remount'
    const remount = async (signal: AbortSignal): Promise<Problem[]> => {
      tree.mount(entries)
      await untilAborted(tree.settled(), signal).catch(() => {})
      return tree.problems(entries)
    }
    if (!failed('remount', await app.load(remount))) findings.push(...(await exercise(app, entries)))
    log.phase = 'unmount'
    if (!(await unmount(app, entries, findings))) findings.push(...(await findLeaks(log.resources, filesOf(entries))))
  }
  return [...findings, ...events.findings(filesOf(entries))]
}

/** A plugin that is fine may still need more than the check gives it by default. */
function adviceFor(problem: string): string {
  if (problem.endsWith('No running plugin provides it.'))
    return ' Name its provider as a second PATH, or add a --patch.'
  return /^Row .* has an invalid/.test(problem) ? ' Give it a config with --with JSON.' : ''
}

/** Starts an agent and assembles its prompt, since plugins register much only then. No tool or model is called. */
async function exercise({ ctx }: Host, entries: readonly Entry[]): Promise<Finding[]> {
  await sleep(SETTLE_MS)
  const names = entries.flatMap(({ fiber }) => (fiber ? pluginNameOf(fiber.ctx) : []))
  const signal = AbortSignal.timeout(STAGE_TIMEOUT_MS)
  const findings: Finding[] = []
  const work = withAgent(ctx, { signal }, async (agent) => {
    const own = ctx
      .get('tools')
      ?.schemas(agent)
      .filter(({ name }) => names.includes(ctx.tools.ownerOf(name, agent)!))
    findings.push(...(own ?? []).flatMap(schemaFindings))
    const assembly = await ctx.get('systemPrompt')?.assemble({ agent, signal })
    if (assembly) for (const render of [renderPrompt, renderContexts]) render(assembly)
  })
  try {
    if (await settlesWithin(work, STAGE_TIMEOUT_MS)) await work
    else throw new Error(`a listener did not answer in ${STAGE_TIMEOUT_MS / 1000} s.`)
  } catch (error) {
    findings.push({ kind: 'error', source: throwSite(error), message: `No agent can start: ${errorMessage(error)}` })
  }
  return findings
}

/** Adds what goes wrong to `findings`, and returns whether a row is still unloading. */
async function unmount({ ctx, tree }: Host, entries: readonly Entry[], findings: Finding[]): Promise<boolean> {
  // The kernel logs a failed clean-up and goes on.
  const stopListening = ctx.logger.exporter({
    export: ({ type, args: [error] }) => {
      if (type === 'error' && error instanceof Error)
        findings.push({ kind: 'unload', source: throwSite(error), message: `Its clean-up failed: ${error.message}` })
    },
  })
  const fibers = entries.flatMap(({ fiber }): Fiber[] => (fiber ? [fiber] : []))
  const disposal = Promise.all(fibers.toReversed().map((fiber) => fiber.dispose())).then(() => tree.settled())
  const finished = await settlesWithin(disposal, STAGE_TIMEOUT_MS)
  stopListening()
  if (!finished) findings.push({ kind: 'unload', message: `It did not unload in ${STAGE_TIMEOUT_MS / 1000} s.` })
  return !finished
}
