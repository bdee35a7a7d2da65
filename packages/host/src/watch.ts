import type { Agent } from '@dsh-keel/dsh-agent'
import { errorMessage } from '@dsh-keel/dsh-common'
import { BootError, reload, statOf, type Composition, type Row } from '@dsh-keel/dsh-loader'
import type {} from '@dsh-keel/dsh-session'
import type {} from '@dsh-keel/dsh-system-prompt'
import type { HostBuilder } from './builder.ts'
import type { Host } from './host.ts'

/** Polling sees editors that save by renaming, and files that do not exist yet, alike on every system. */
const POLL_MS = 200

function needsRestart({ role }: Row): boolean {
  return Boolean(role.frontEnd || role.holdsState)
}

function signatureOf(file: string): string {
  const stats = statOf(file)
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : 'absent'
}

/** `--watch`: reloads changed plugins and patches, but never while a step is under way. */
export class Watcher {
  readonly #builder: HostBuilder
  readonly #host: Host
  readonly #compose: () => Promise<Composition>
  readonly #signatures = new Map<string, string>()
  /** Changed since the last reload that worked. */
  readonly #changedFiles = new Set<string>()
  readonly #inStep = new WeakSet<object>()
  #reloading: Promise<void> | undefined

  constructor(builder: HostBuilder, host: Host, compose: () => Promise<Composition>) {
    this.#builder = builder
    this.#host = host
    this.#compose = compose
  }

  /** @param keepAlive Whether watching alone keeps the process running. */
  start(keepAlive: boolean): void {
    const { ctx } = this.#host
    this.#scan()
    const timer = setInterval(() => void this.#check(), POLL_MS)
    if (!keepAlive) timer.unref()
    ctx.on('launch/stopping', () => {
      clearInterval(timer)
      return this.#reloading
    })
    ctx.on('session/event', (session, { type }) => {
      if (type === 'step/start') this.#inStep.add(session)
      if (type === 'step/end') this.#inStep.delete(session)
    })
    // A step begins by assembling its prompt and tools, so a reload has to come before that result is used.
    ctx.on(
      'system-prompt/assemble',
      async (_assembly, context, next) => {
        const reloading = context.agent && this.#check(context.agent)
        if (!reloading) return next()
        await reloading
        return ctx.systemPrompt.assemble(context)
      },
      { prepend: true },
    )
  }

  /** Returns the reload under way, if there is one. `waiting` is an agent that will await it. */
  #check(waiting?: Agent): Promise<void> | undefined {
    if (this.#reloading) return this.#reloading
    const isBusy = (agent: Agent): boolean =>
      agent === waiting ? this.#inStep.has(agent.session) : agent.status === 'running'
    if (this.#host.ctx.get('agents')?.list().some(isBusy) || !this.#scan()) return undefined
    return (this.#reloading = this.#reload().finally(() => (this.#reloading = undefined)))
  }

  /** Whether any file has changed since the last scan. */
  #scan(): boolean {
    let changed = false
    for (const file of this.#host.tree.files()) {
      if (file.includes('/node_modules/')) continue
      const [before, now] = [this.#signatures.get(file), signatureOf(file)]
      this.#signatures.set(file, now)
      if (before === undefined || before === now) continue
      this.#changedFiles.add(file)
      changed = true
    }
    return changed
  }

  async #reload(): Promise<void> {
    const { reporter } = this.#builder.owner
    const changedFiles = this.#changedFiles
    try {
      const composition = await this.#compose()
      this.#builder.check(composition.problems)
      const rows = await this.#host.load((signal) =>
        reload(this.#host.tree, composition, { changedFiles, needsRestart, signal }),
      )
      changedFiles.clear()
      this.#host.tree.reloadProblems = []
      this.#noteNewFiles()
      if (rows.length > 0) reporter.say(`Reloaded ${rows.join(', ')}.`)
    } catch (error) {
      this.#noteNewFiles()
      this.#host.tree.reloadProblems =
        error instanceof BootError ? error.problems : [{ severity: 'error', message: errorMessage(error) }]
      if (error instanceof BootError) for (const problem of error.problems) reporter.problem(problem)
      else reporter.say(errorMessage(error), error)
      reporter.say('The change was not applied. The plugins run as before.')
    }
  }

  #noteNewFiles(): void {
    for (const file of this.#host.tree.files()) {
      if (!this.#signatures.has(file)) this.#signatures.set(file, signatureOf(file))
    }
  }
}
