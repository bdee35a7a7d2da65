import type { Agent } from '@dsh-keel/dsh-agent'
import { errorMessage } from '@dsh-keel/dsh-common'
import { BootError, canonicalName, isPolicyRow, reload, statOf, type Composition, type Row } from '@dsh-keel/dsh-loader'
import type {} from '@dsh-keel/dsh-session'
import type {} from '@dsh-keel/dsh-system-prompt'
import type { App } from './host/app.ts'
import { isFrontEnd, type Cli } from './host/cli.ts'

/** Polling sees editors that save by renaming, and files that do not exist yet, alike on every system. */
const POLL_MS = 200

/** These hold the state of live sessions. */
const STATEFUL = ['@dsh-keel/dsh-agent/loop', '@dsh-keel/dsh-session-persistence-jsonl', '@dsh-keel/dsh-budget']

function isVital(row: Row): boolean {
  const module = canonicalName(row.name)
  return isFrontEnd(row) || STATEFUL.includes(module) || (isPolicyRow(row) && !module.endsWith('/rules'))
}

function signatureOf(file: string): string {
  const stats = statOf(file)
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : 'absent'
}

/** `--watch`: reloads changed plugins and patches, but never while a step is under way. */
export class Watcher {
  readonly #cli: Cli
  readonly #app: App
  readonly #compose: () => Promise<Composition>
  readonly #signatures = new Map<string, string>()
  /** Changed since the last reload that worked. */
  readonly #changedFiles = new Set<string>()
  readonly #inStep = new WeakSet<object>()
  #reloading: Promise<void> | undefined

  constructor(cli: Cli, app: App, compose: () => Promise<Composition>) {
    this.#cli = cli
    this.#app = app
    this.#compose = compose
  }

  /** @param keepAlive Whether watching alone keeps the process running. */
  start(keepAlive: boolean): void {
    const { ctx } = this.#app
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
    if (this.#app.ctx.get('agents')?.list().some(isBusy) || !this.#scan()) return undefined
    return (this.#reloading = this.#reload().finally(() => (this.#reloading = undefined)))
  }

  /** Whether any file has changed since the last scan. */
  #scan(): boolean {
    let changed = false
    for (const file of this.#app.tree.files()) {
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
    const cli = this.#cli
    const changedFiles = this.#changedFiles
    try {
      const composition = await this.#compose()
      cli.check(composition.problems)
      const rows = await this.#app.load((signal) =>
        reload(this.#app.tree, composition, { changedFiles, isVital, signal }),
      )
      changedFiles.clear()
      this.#noteNewFiles()
      if (rows.length > 0) cli.say(`Reloaded ${rows.join(', ')}.`)
    } catch (error) {
      this.#noteNewFiles()
      if (error instanceof BootError) for (const problem of error.problems) cli.output.problem(problem)
      else cli.output.say(errorMessage(error), error)
      cli.say('The change was not applied. The plugins run as before.')
    }
  }

  #noteNewFiles(): void {
    for (const file of this.#app.tree.files()) {
      if (!this.#signatures.has(file)) this.#signatures.set(file, signatureOf(file))
    }
  }
}
