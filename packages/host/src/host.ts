import { Context, type Message } from '@deepseek-ai/cordis'
import { onAbort, pluginNameOf, settlesWithin, usageError, type Launch, type Places } from '@dsh-keel/dsh-common'
import { Tree, type Composition, type TreeOptions } from '@dsh-keel/dsh-loader'
import type { Reporter } from './reporter.ts'

const BOOT_TIMEOUT_MS = 20_000
const CLOSE_TIMEOUT_MS = 15_000
/** A row that is stuck loading cannot be unloaded, so closing gives up on it sooner. */
const STUCK_CLEANUP_MS = 500

/** The program that a host runs in. `dsh` gives all of this; a program that embeds a host need give only a reporter. */
export interface HostOwner {
  readonly reporter: Reporter
  /** Tells plugins to stop their work. */
  readonly signal?: AbortSignal
  /** Where a front end writes its answer. */
  readonly stdout?: Launch['stdout']
  /** Runs `cleanup` before the process exits, unless the returned function is called first. */
  defer?(cleanup: (timeoutMs: number) => Promise<void>): () => void
  /** Calls `listener` when nothing is left that could wake the process, until the returned function is called. */
  onStall?(listener: () => void): () => void
}

export interface HostSettings extends TreeOptions {
  readonly owner: HostOwner
  readonly places: Places
  /** What plugins get from `ctx.cmdlineArgs`. */
  readonly args: readonly string[]
  readonly permission: string | undefined
  /** Serves `ctx.appExit`. */
  exit(code: number): void
}

/** One tree of plugins on a Cordis context of its own, with the services that tell them where and how they run. */
export class Host {
  readonly ctx: Context = new Context()
  readonly places: Places
  readonly tree: Tree
  /** Aborts when the host begins to close, or when its owner's signal does. */
  readonly signal: AbortSignal
  /** Whether a plugin has asked for the command line. */
  argsWereRead = false
  /** While set, a row's failure to load is reported by whoever is loading it, and not logged as well. */
  #isLoading = true
  readonly #owner: HostOwner
  readonly #stopping = new AbortController()
  readonly #detach: () => void
  #resolveReady: (() => void) | undefined
  #closing: Promise<void> | undefined

  constructor(composition: Composition, { owner, places, args, permission, exit, ...treeOptions }: HostSettings) {
    const { ctx } = this
    const { verbose } = owner.reporter
    this.places = places
    this.signal = this.#stopping.signal
    this.#owner = owner
    const undefer = owner.defer?.((timeoutMs) => this.close(timeoutMs))
    const unlisten = onAbort(owner.signal, () => this.#stopping.abort(owner.signal?.reason))
    this.#detach = () => (undefer?.(), unlisten())

    const ready = new Promise<void>((resolve) => (this.#resolveReady = resolve))
    let installed: readonly string[] | undefined
    const launch: Launch = {
      places,
      profile: composition.profile,
      verbose,
      stdout: owner.stdout ?? { write: (text) => process.stdout.write(text) },
      signal: this.signal,
      permission,
      ready: () => ready,
      need: (service) => this.tree.need(service),
      rows: () => this.tree.status(),
      loadedFiles: () => [...this.tree.files(), ...(installed ??= this.tree.importer.installation.folders())],
    }
    ctx.provide('keelLaunch', launch)
    ctx.provide('cmdlineArgs', { get: () => ((this.argsWereRead = true), args) })
    ctx.provide('appExit', (code = 0) => exit(Number.isInteger(code) && code >= 0 && code < 256 ? code : 1))
    ctx.logger.exporter({ levels: { default: 3 }, export: (message) => this.#log(message) })
    this.tree = new Tree(ctx, composition, treeOptions)
  }

  /** Runs work that loads plugins. Its signal aborts at the boot deadline, or once the work can no longer finish. */
  async load<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const controller = new AbortController()
    const giveUp = (): void => controller.abort()
    const timer = setTimeout(giveUp, bootTimeoutMs(this.places))
    // Only the owner of the process notices that it has run out of work. Any other must be kept alive for the deadline.
    const stopListening = this.#owner.onStall ? this.#owner.onStall(giveUp) : onAbort(this.signal, giveUp)
    if (this.#owner.onStall) timer.unref()
    this.#isLoading = true
    try {
      return await work(controller.signal)
    } finally {
      this.#isLoading = false
      clearTimeout(timer)
      stopListening()
    }
  }

  /** Resolves `keelLaunch.ready()`. After a failed boot that stays pending, so that no plugin starts its work. */
  announce(): void {
    this.#resolveReady?.()
  }

  /** Lets agents close their turns, then unloads the rows, dependants first. */
  close(timeoutMs: number = CLOSE_TIMEOUT_MS): Promise<void> {
    this.#closing ??= Promise.resolve().then(() => this.#unload(timeoutMs).finally(this.#detach))
    this.#stopping.abort(new DOMException('The host is closed.', 'AbortError'))
    return this.#closing
  }

  async #unload(timeoutMs: number): Promise<void> {
    const { ctx, tree } = this
    const startedAt = performance.now()
    const stopping = ctx.parallel('launch/stopping').catch((error) => ctx.logger.error(error))
    await settlesWithin(stopping, timeoutMs / 2)
    const isStuck = !this.#isLoading && tree.entries.some((entry) => entry.fiber?.inertia)
    const late = await tree.unload(isStuck ? STUCK_CLEANUP_MS : timeoutMs - (performance.now() - startedAt))
    if (late && !isStuck) this.#owner.reporter.say(`warning: Plugin "${late}" did not finish unloading in time.`)
  }

  #log(message: Message): void {
    const fiber = message.fiber?.deref()
    const show = (): void => this.#owner.reporter.log(message, fiber?.runtime ? pluginNameOf(fiber.ctx) : '')
    if (!this.#isLoading || !fiber || message.type !== 'error') return show()
    // The kernel logs a failure just before it records it, so whether this is one is known only a moment later.
    queueMicrotask(() => void (this.tree.isLoadFailure(fiber, message.args[0]) || show()))
  }
}

/** How long plugins get to load. */
export function bootTimeoutMs({ env }: Places): number {
  const text = env.DSH_BOOT_TIMEOUT_MS
  if (!text) return BOOT_TIMEOUT_MS
  if (!/^[1-9]\d{0,8}$/.test(text))
    throw usageError(`DSH_BOOT_TIMEOUT_MS needs a number of milliseconds, not "${text}".`)
  return Number(text)
}
