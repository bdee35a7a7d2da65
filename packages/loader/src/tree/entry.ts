import { readFileSync } from 'node:fs'
import { Inject, type Context, type Fiber, type Plugin } from '@deepseek-ai/cordis'
import { didYouMean, HarnessError, withPluginName, withReplaceableNames, type RowStatus } from '@dsh-keel/dsh-common'
import { configLayers, isKeelOnlyRow, labelOf, originOf, type Row } from '../config/rows.ts'
import { isExpression } from '../config/values.ts'
import type { ImportedModule } from '../modules/importer.ts'
import type { Problem } from '../problems.ts'
import { evaluate, resolveConfig } from './config.ts'
import { errorOf, missingServices } from './fibers.ts'

const ENTRY = Symbol('dsh.entry')

/** The kernel's `FiberState` is a const enum, so it cannot be imported. */
const STATES = ['pending', 'loading', 'active', 'failed', 'disabled', 'loading'] as const

/** Stands for a row's config until the row's services exist and its expressions can be evaluated. */
export class LateConfig {
  readonly resolve: (ctx: Context) => unknown

  constructor(resolve: (ctx: Context) => unknown) {
    this.resolve = resolve
  }
}

/** The plugin in a module: its default export, or else the module itself if it exports `apply`. */
export function pluginOf(exports: object): Plugin {
  let plugin = (exports as { default?: unknown }).default ?? exports
  // A module compiled to CommonJS is wrapped twice.
  if ((plugin as { __esModule?: boolean }).__esModule) plugin = (plugin as { default?: unknown }).default ?? plugin
  for (const candidate of [plugin, exports]) {
    if (typeof candidate === 'function' || typeof (candidate as Plugin.Object).apply === 'function')
      return candidate as Plugin
  }
  const typo = Object.keys(exports).find((name) => didYouMean(name, ['apply']))
  const message = `The module is not a plugin: it must export \`apply\`, or a function or class as its default.${typo ? ` It exports "${typo}".` : ''}`
  throw new HarnessError(message, 'NOT_A_PLUGIN')
}

/** The row whose plugin owns a context, however deeply nested. */
export function entryOf(ctx: Context): Entry | undefined {
  return Reflect.get(ctx, ENTRY)
}

interface MountOptions {
  /** Gives the symbol under which isolated rows share a service. */
  realm(name: string): symbol
  /** Stock plugins declare all their keys, so one without a schema takes none. */
  readonly isStock: boolean
  readonly isInert: boolean
  warn(problem: Problem): void
}

/** One plugin row while it runs. */
export class Entry {
  row: Row
  /** The groups around the row, outermost first. */
  groups: readonly Row[]
  /** Identifies the row from one composition to the next. */
  readonly key: string
  module: ImportedModule | undefined
  fiber: Fiber | undefined
  /** Set when the row failed before the kernel had it. */
  failure: { readonly error: unknown } | undefined
  /** It has been left unloaded until one of its services is needed. */
  isIdle = false
  #disabled = false

  constructor(row: Row, groups: readonly Row[], key: string) {
    this.row = row
    this.groups = groups
    this.key = key
  }

  get state(): RowStatus['state'] {
    if (this.row.skipped) return 'skipped'
    if (this.failure) return 'failed'
    if (this.#disabled) return 'disabled'
    if (this.isIdle) return 'idle'
    return this.fiber ? STATES[this.fiber.state]! : 'loading'
  }

  /** What a failed row threw. */
  get error(): unknown {
    return this.failure ? this.failure.error : this.fiber && errorOf(this.fiber)
  }

  get waitingFor(): string[] {
    return this.fiber && this.state === 'pending' ? missingServices(this.fiber) : []
  }

  /** The row or group whose `disabled` turned this one off. */
  get disabledBy(): Row | undefined {
    return this.#disabled ? this.#chain.find((row) => row.disabled) : undefined
  }

  /** Changes whenever the row has to be mounted again. */
  get fingerprint(): string {
    return JSON.stringify(
      this.#chain.map((row) => [
        row.name,
        row.config,
        row.overlays.map(({ config }) => config),
        row.disabled,
        row.inject,
        row.isolate,
        row.intercept,
        row.skipped,
      ]),
    )
  }

  /** Decides whether the module is needed. A `disabled` that reads `ctx` has to wait for the row's services. */
  isWanted(root: Context): boolean {
    if (this.row.skipped) return false
    this.#disabled = this.#isDisabled(
      root,
      this.#chain.filter((row) => !readsContext(row)),
    )
    return !this.#disabled
  }

  mount(root: Context, { realm, isStock, isInert, warn }: MountOptions): void {
    const plugin = pluginOf(this.module!.exports)
    const inject = Inject.resolve(plugin.inject)
    let ctx = withPluginName(root, this.#nameOf(plugin)).extend({ [ENTRY]: this })
    // Once the user has configured such a row, a clash is theirs to settle.
    const isUntouched = configLayers(this.row).every((layer) => layer.config === undefined)
    if (isKeelOnlyRow(this.row) && isUntouched) ctx = withReplaceableNames(ctx)
    for (const row of this.#chain) {
      Inject.resolve(row.inject as Inject, inject)
      for (const [service, label] of Object.entries(row.isolate ?? {})) {
        if (label)
          ctx = ctx.isolate(
            service,
            realm(label === true ? `${service}#${row.id ?? row.origin}` : `${service}@${label}`),
          )
      }
      for (const [service, options] of Object.entries(row.intercept ?? {})) ctx = ctx.intercept(service, options)
    }

    const apply = isInert ? () => {} : typeof plugin === 'function' ? plugin : plugin.apply
    const mounted = { name: plugin.name, Config: plugin.Config, inject, apply } as Plugin.Object
    const schema = plugin.Config ?? (isStock ? { type: 'object' } : undefined)
    const config = new LateConfig((own) => resolveConfig(isStock ? this.row : this.#rowForPlugin(), own, schema, warn))
    const gate = async (own: Context): Promise<void> => {
      this.#disabled = this.#isDisabled(own, this.#chain)
      if (!this.#disabled) await own.plugin(mounted, config)
    }
    this.failure = undefined
    this.fiber = (this.#chain.some(readsContext) ? ctx.inject(inject, gate) : ctx.plugin(mounted, config)).ctx.fiber
  }

  /** A plugin that uses the `settings` service reads its saved section there, so it must not get it as config too. */
  #rowForPlugin(): Row {
    const { row, module } = this
    const overlays = row.overlays.filter(({ isSaved }) => !isSaved)
    const usesService = (file: string): boolean => /\/dsh-settings|(['"`])settings\1/.test(readFileSync(file, 'latin1'))
    return overlays.length < row.overlays.length && module!.files().some(usesService) ? { ...row, overlays } : row
  }

  get #chain(): Row[] {
    return [...this.groups, this.row]
  }

  #isDisabled(ctx: Context, rows: readonly Row[]): boolean {
    return rows.some((row) => row.disabled && evaluate(row.disabled, ctx, originOf(row, 'disabled')))
  }

  /** The name of a class or function is an accident of its code; an exported `name` was chosen. */
  #nameOf(plugin: Plugin): string {
    return typeof plugin !== 'function' && typeof plugin.name === 'string' && plugin.name
      ? plugin.name
      : labelOf(this.row)
  }
}

function readsContext({ disabled }: Row): boolean {
  return isExpression(disabled) && /\bctx\b/.test(disabled.__jsExpr)
}
