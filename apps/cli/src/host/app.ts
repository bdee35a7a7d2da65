import { Context, type Message } from '@deepseek-ai/cordis'
import { pluginNameOf, processPlaces, usageError, type Launch } from '@dsh-keel/dsh-common'
import { settlesWithin, Tree, type Composition, type TreeOptions } from '@dsh-keel/dsh-loader'
import { installationFolders } from '../installation.ts'
import type { Lifetime } from './lifetime.ts'

const BOOT_TIMEOUT_MS = 20_000
/** A row that is stuck loading cannot be unloaded, and its dependencies wait for it. */
const STUCK_CLEANUP_MS = 500

export interface AppOptions extends TreeOptions {
  readonly lifetime: Lifetime
  /** What plugins get from `ctx.cmdlineArgs`. */
  readonly args: readonly string[]
  readonly permission: string | undefined
  /** Serves `ctx.appExit`. */
  exit(code: number): void
}

/** One tree on a context of its own, with the services that the host gives to plugins. */
export class App {
  readonly ctx: Context = new Context()
  readonly tree: Tree
  /** Whether a plugin has asked for the command line. */
  argsWereRead = false
  /** While set, a row's failure to load is reported by whoever is loading it, and not logged as well. */
  isLoading = true
  readonly #lifetime: Lifetime
  readonly #release: () => void
  readonly #ready: Promise<void>
  #resolveReady: (() => void) | undefined
  #disposal: Promise<void> | undefined

  constructor(composition: Composition, { lifetime, args, permission, exit, ...treeOptions }: AppOptions) {
    const { ctx } = this
    const { output, signal } = lifetime
    this.#lifetime = lifetime
    this.#release = lifetime.defer((timeoutMs) => this.close(timeoutMs))
    this.#ready = new Promise((resolve) => (this.#resolveReady = resolve))
    this.tree = new Tree(ctx, composition, { ...treeOptions, verbose: output.verbose })

    let folders: string[] | undefined
    const launch: Launch = {
      places: processPlaces(),
      profile: composition.profile,
      verbose: output.verbose,
      stdout: output.stdout,
      signal,
      permission,
      ready: () => this.#ready,
      rows: () => this.tree.status(),
      loadedFiles: () => [...this.tree.files(), ...(folders ??= installationFolders())],
    }
    ctx.provide('keelLaunch', launch)
    ctx.provide('cmdlineArgs', { get: () => ((this.argsWereRead = true), args) })
    ctx.provide('appExit', (code = 0) => exit(Number.isInteger(code) && code >= 0 && code < 256 ? code : 1))
    ctx.logger.exporter({ levels: { default: 3 }, export: (message) => this.#log(message) })
  }

  /** Runs loading work, and aborts its signal at the boot deadline or when it can no longer finish. */
  async load<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController()
    const giveUp = (): void => controller.abort()
    const timer = setTimeout(giveUp, bootTimeoutMs()).unref()
    const stopListening = this.#lifetime.onStall(giveUp)
    this.isLoading = true
    try {
      return await work(controller.signal)
    } finally {
      this.isLoading = false
      clearTimeout(timer)
      stopListening()
    }
  }

  /** Resolves `launch.ready()`. After a failed boot it stays pending, so that nothing starts. */
  announce(): void {
    this.#resolveReady?.()
  }

  /** Lets agents close their turns, then unloads the rows, dependants first. */
  close(timeoutMs = 15_000): Promise<void> {
    return (this.#disposal ??= this.#unload(timeoutMs).finally(this.#release))
  }

  async #unload(timeoutMs: number): Promise<void> {
    const { ctx, tree } = this
    const startedAt = performance.now()
    const stopping = ctx.parallel('launch/stopping').catch((error) => ctx.logger.error(error))
    await settlesWithin(stopping, timeoutMs / 2)
    const isStuck = !this.isLoading && tree.entries.some((entry) => entry.fiber?.inertia)
    const late = await tree.unload(isStuck ? STUCK_CLEANUP_MS : timeoutMs - (performance.now() - startedAt))
    if (late && !isStuck) this.#lifetime.output.say(`warning: Plugin "${late}" did not finish unloading in time.`)
  }

  #log(message: Message): void {
    const fiber = message.fiber?.deref()
    const show = (): void => this.#lifetime.output.log(message, fiber?.runtime ? pluginNameOf(fiber.ctx) : '')
    if (!this.isLoading || !fiber || message.type !== 'error') return show()
    // The kernel logs a failure just before it records it.
    queueMicrotask(() => void (this.tree.isLoadFailure(fiber, message.args[0]) || show()))
  }
}

function bootTimeoutMs(): number {
  const text = process.env.DSH_BOOT_TIMEOUT_MS
  if (!text) return BOOT_TIMEOUT_MS
  if (!/^[1-9]\d{0,8}$/.test(text))
    throw usageError(`DSH_BOOT_TIMEOUT_MS needs a number of milliseconds, not "${text}".`)
  return Number(text)
}
