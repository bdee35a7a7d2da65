import { dirname } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Context, Fiber } from '@deepseek-ai/cordis'
import { untilAborted, type RowStatus } from '@dsh-keel/dsh-common'
import { isThirdParty, type Composition } from '../config/compose.ts'
import { labelOf, type Row } from '../config/rows.ts'
import type { Importer } from '../modules/importer.ts'
import { isPath } from '../modules/packages.ts'
import { canonicalName } from '../modules/table.ts'
import type { Problem } from '../problems.ts'
import { homePathOf } from './config.ts'
import { diagnose, rootCauses } from './diagnose.ts'
import { Entry, entryOf, LateConfig } from './entry.ts'
import { allFibers, errorOf } from './fibers.ts'
import { idleRowsNamedBy, mayWait } from './on-demand.ts'
import { statusOf } from './status.ts'
import { unloadEntries } from './unload.ts'

/** The part of the kernel's `loader` service that plugins use. */
export interface LoaderService {
  /** Resolves once no row is loading. Never await it inside `apply`. */
  await(): Promise<void>
  entries(): Iterable<LoaderEntry>
  /** Imports a module as a row of that name would. */
  import(name: string): Promise<object>
}

/** A row as plugins see it, in `loader.entries()` and as `ctx.fiber.entry`. */
export interface LoaderEntry {
  readonly id: string
  readonly disabled: boolean
  readonly fiber: Fiber | undefined
  readonly options: Pick<Row, 'id' | 'name' | 'config'>
  /** The file that was imported for it. A module of the installation has none. */
  readonly file: string | undefined
}

export interface TreeOptions {
  readonly importer: Importer
  /** Gets mistakes that do not stop a row, such as an unknown config key. */
  warn(problem: Problem): void
  /** Picks rows whose services and config are checked, but whose code does not run. */
  isInert?(row: Row): boolean
  /** Leave the rows that can wait unloaded until they are needed. */
  readonly onDemand?: boolean
}

/** The rows of a composition, running on a Cordis context. */
export class Tree {
  readonly ctx: Context
  readonly importer: Importer
  composition: Composition
  entries: Entry[]
  /** Why the latest reload was not applied. It is empty once one has been. */
  reloadProblems: readonly Problem[] = []
  readonly #options: TreeOptions
  readonly #realms = new Map<string, symbol>()

  constructor(ctx: Context, composition: Composition, options: TreeOptions) {
    this.ctx = ctx
    this.importer = options.importer
    this.composition = composition
    this.entries = entriesOf(composition.rows)
    this.#options = options
    ctx.baseUrl = pathToFileURL(`${composition.baseDir}/`).href
    ctx.on('internal/config', resolveLateConfig, { global: true })
    ctx.on('internal/plugin', attachEntry, { global: true })
    const wakeFor = ({ uid, inject, parent }: Fiber): void => {
      // What a row's own plugin injects is required. What a plugin inside it injects is optional.
      if (uid !== null) this.#wake(Object.keys(inject), parent.fiber === ctx.fiber)
    }
    ctx.on('internal/plugin', wakeFor, { global: true })
    ctx.provide('loader', this.#service())
    ctx.provide('dshHomePath', homePathOf(ctx))
  }

  /**
   * Imports and mounts rows, and waits until none is loading or `signal` aborts.
   * @param options.despiteFailures Mount the rest even if an import failed. By default no plugin runs then.
   * @returns the root causes of the rows that are not running.
   */
  async start(signal: AbortSignal, options: { despiteFailures?: boolean } = {}): Promise<Problem[]> {
    try {
      await untilAborted(this.import(this.entries), signal)
      const failed = this.entries.filter((entry) => entry.failure)
      if (failed.length && !options.despiteFailures) return this.problems(failed)
      const firstOther = this.entries.findIndex(({ row }) => row.layer.kind !== 'stock')
      const stock = firstOther < 0 ? this.entries : this.entries.slice(0, firstOther)
      this.mount(stock)
      await untilAborted(this.settled(), signal)
      this.mount(this.entries.slice(stock.length))
      await untilAborted(this.settled(), signal)
    } catch (error) {
      if (!signal.aborted) throw error
      const importing = this.entries.find((entry) => entry.state === 'loading' && !entry.module)
      if (importing) return this.problems([importing])
    }
    return this.problems(this.entries)
  }

  /** Imports in row order, so that what modules print or register at their top level has a fixed order. */
  async import(entries: readonly Entry[], revision = 0): Promise<void> {
    for (const entry of entries) {
      try {
        const { name, exports } = entry.row
        if (!entry.isWanted(this.ctx)) continue
        entry.isIdle = !entry.module && !!(this.#options.onDemand || entry.row.role.costly) && mayWait(entry.row)
        if (entry.isIdle) continue
        entry.module ??= exports
          ? { exports, files: () => [] }
          : await this.importer.import(name, this.#dirsFor(entry.row), revision)
      } catch (error) {
        entry.failure = { error }
      }
    }
    for (const entry of idleRowsNamedBy(entries, [...new Set([...this.entries, ...entries])])) {
      this.#load(entry)
      // The caller mounts the rows that it gave.
      if (!entries.includes(entry)) this.mount([entry])
    }
  }

  /** Starts the idle rows that provide a service, and resolves once they have loaded. */
  async need(service: string): Promise<void> {
    this.#wake([service], true)
    const providers = this.entries.filter(({ row }) => row.role.onDemand?.includes(service))
    // A row may wait for another that has just been woken, and the caller may itself be a plugin that is loading.
    for (;;) {
      const busy = this.entries.flatMap(({ row, fiber }) => (row.role.onDemand && fiber?.inertia) || [])
      if (busy.length === 0 || providers.every(({ state }) => state === 'active')) return
      await Promise.race(busy)
    }
  }

  mount(entries: readonly Entry[]): void {
    const { warn, isInert } = this.#options
    const realm = (name: string): symbol => this.#realms.get(name) ?? this.#realms.set(name, Symbol(name)).get(name)!
    // Mounting one row may wake, and so mount, an idle one further down the list.
    for (const entry of entries.filter(({ module }) => module)) {
      try {
        const isStock = this.importer.provides(entry.row.name)
        entry.mount(this.ctx, { realm, isStock, isInert: !!isInert?.(entry.row), warn })
      } catch (error) {
        entry.failure = { error }
      }
    }
  }

  /** Resolves once no plugin is loading or unloading. Nested plugins count, since a row may wait for their services. */
  async settled(): Promise<void> {
    for (;;) {
      const busy = allFibers(this.ctx).flatMap((fiber) => fiber.inertia ?? [])
      if (busy.length === 0) return
      await Promise.all(busy)
    }
  }

  /** Why the given rows are not running. Rows that only wait for a broken one are left out. */
  problems(entries: readonly Entry[]): Problem[] {
    const problems = entries.flatMap((entry) => {
      const avoidable = isThirdParty(entry.row, this.importer.installation)
      return diagnose(entry, this.entries).map((problem) => ({ ...problem, avoidable, row: entry.key }))
    })
    return rootCauses(problems)
  }

  /** Whether a value is what a row threw while loading, which `problems` reports better than the kernel's log. */
  isLoadFailure(fiber: Fiber, value: unknown): boolean {
    const entry = entryOf(fiber.ctx)
    if (entry?.fiber !== fiber && entry?.fiber !== fiber.parent.fiber) return false
    if (entry?.fiber !== fiber && !entry?.row.disabled) return false
    // The kernel logs each cause of an error as well.
    for (let error = errorOf(fiber); error; error = (error as Error).cause) if (error === value) return true
    return false
  }

  status(): RowStatus[] {
    return statusOf(this)
  }

  /** Configuration files, plugin files and all that they import. */
  files(): string[] {
    return [...this.composition.files, ...this.importer.files()]
  }

  /**
   * Unloads every row, dependants first.
   * @returns the name of a row that did not finish in time.
   */
  async unload(timeoutMs: number): Promise<string | undefined> {
    const stuck = await unloadEntries(this.ctx, this.entries, timeoutMs)
    return stuck && labelOf(stuck.row)
  }

  #wake(services: readonly string[], isRequired: boolean): void {
    for (const entry of this.entries) {
      if (!entry.isIdle || !entry.row.role.onDemand!.some((service) => services.includes(service))) continue
      if (entry.row.role.onlyIfRequired && !isRequired) continue
      this.#load(entry)
      this.mount([entry])
    }
  }

  #load(entry: Entry): void {
    entry.isIdle = false
    entry.module = { exports: this.importer.installation.load(canonicalName(entry.row.name)), files: () => [] }
  }

  #dirsFor(row: Row): string[] {
    const dirs = [dirname(row.origin.file), this.composition.baseDir]
    return isPath(row.name) ? dirs : dirs.reverse()
  }

  #service(): LoaderService {
    return {
      await: () => this.settled(),
      entries: () => this.entries.map(viewOf),
      import: async (name) => (await this.importer.import(name, [this.composition.baseDir])).exports,
    }
  }
}

function viewOf({ key, row: { id, name, config }, state, fiber, module }: Entry): LoaderEntry {
  return {
    id: key,
    disabled: state === 'disabled' || state === 'skipped',
    fiber,
    options: { id, name, config },
    get file() {
      return module?.files()[0]
    },
  }
}

function attachEntry(fiber: Fiber): void {
  const entry = entryOf(fiber.parent)
  if (entry) Object.defineProperty(fiber, 'entry', { get: () => viewOf(entry), configurable: true })
}

function resolveLateConfig(this: Fiber, _config: unknown, next: () => unknown): unknown {
  const config = next()
  return config instanceof LateConfig ? config.resolve(this.ctx) : config
}

/** The plugin rows, with their groups. A row without an id is known by its module and its place among its like. */
export function entriesOf(rows: readonly Row[]): Entry[] {
  const uses = new Map<string, number>()
  const visit = (row: Row, groups: readonly Row[]): Entry[] => {
    if (row.children) return row.children.flatMap((child) => visit(child, [...groups, row]))
    const label = labelOf(row)
    const use = uses.set(label, (uses.get(label) ?? 0) + 1).get(label)!
    return [new Entry(row, groups, use === 1 ? label : `${label}#${use}`)]
  }
  return rows.flatMap((row) => visit(row, []))
}
