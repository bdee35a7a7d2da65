import type { Context } from '@deepseek-ai/cordis'
import { HarnessError } from './errors.ts'

const SCOPE = Symbol.for('dsh.scope')
const YIELDING = Symbol.for('dsh.yielding')
const PLUGIN_NAME = Symbol.for('dsh.pluginName')

/** The agent package merges `agent: Agent` into this, so that packages below it can name the type. */
export interface ScopeTypes {}

/** What a registration can be limited to: an agent. */
export type Scope = ScopeTypes extends { agent: infer Agent } ? Agent : object

/** A child context whose registrations and listeners affect only `scope`. */
export function withScope(ctx: Context, scope: Scope): Context {
  return ctx.extend({ [SCOPE]: scope })
}

export function scopeOf(ctx: Context): Scope | undefined {
  return Reflect.get(ctx, SCOPE)
}

/** A child context whose plugins go by `name` in diagnostics. The loader names each row this way. */
export function withPluginName(ctx: Context, name: string): Context {
  return ctx.extend({ [PLUGIN_NAME]: name })
}

/** The name to blame or credit for something registered through `ctx`. */
export function pluginNameOf(ctx: Context): string {
  return Reflect.get(ctx, PLUGIN_NAME) ?? ctx.fiber.name
}

/**
 * A child context whose provider and command names go to any other plugin that asks for them. The loader gives it to
 * stock rows that upstream lacks, since plugins written for upstream take those names to be free.
 */
export function withYielding(ctx: Context): Context {
  return ctx.extend({ [YIELDING]: true })
}

export function isYielding(ctx: Context): boolean {
  return Reflect.get(ctx, YIELDING) === true
}

/**
 * The service behind a context's proxy, whose calls are many times cheaper. It no longer knows who calls it,
 * so use it on hot paths to read, and never to register.
 */
export function direct<T extends object>(service: T): T {
  return (Reflect.get(service, Symbol.for('cordis.original')) as T | undefined) ?? service
}

export interface Registration<T> {
  readonly value: T
  readonly plugin: string
  readonly scope: Scope | undefined
}

/** Named values, each global or limited to one scope, where it shadows a global of the same name. */
export class ScopedRegistry<T> {
  readonly #kind: string
  readonly #changed: () => void
  readonly #global = new Map<string, Registration<T>>()
  readonly #scoped = new WeakMap<Scope, Map<string, Registration<T>>>()

  /**
   * @param kind What the values are called in error messages, such as `tool`.
   * @param changed Called after each addition and removal.
   */
  constructor(kind: string, changed: () => void = () => {}) {
    this.#kind = kind
    this.#changed = changed
  }

  /** Registers in the scope of `ctx`, until the returned function is called or the plugin unloads. */
  add(ctx: Context, name: string, value: T): () => void {
    const scope = scopeOf(ctx)
    const layer = this.#layer(scope)
    const taken = layer.get(name)
    if (taken) {
      const message = `The ${this.#kind} "${name}" is already registered by plugin "${taken.plugin}". Rename one of them.`
      throw new HarnessError(message, 'DUPLICATE_NAME')
    }
    const remove = ctx.effect(() => {
      layer.set(name, { value, plugin: pluginNameOf(ctx), scope })
      return () => {
        layer.delete(name)
        this.#changed()
      }
    }, `${this.#kind} "${name}"`)
    this.#changed()
    return remove
  }

  get(name: string, scope?: Scope): Registration<T> | undefined {
    return (scope && this.#scoped.get(scope)?.get(name)) ?? this.#global.get(name)
  }

  /** Everything that `scope` sees, by name, in order of registration. */
  visible(scope?: Scope): ReadonlyMap<string, Registration<T>> {
    const own = scope && this.#scoped.get(scope)
    return own?.size ? new Map([...this.#global, ...own]) : this.#global
  }

  #layer(scope: Scope | undefined): Map<string, Registration<T>> {
    if (!scope) return this.#global
    if (!this.#scoped.has(scope)) this.#scoped.set(scope, new Map())
    return this.#scoped.get(scope)!
  }
}
