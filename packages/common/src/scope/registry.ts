import type { Context } from '@deepseek-ai/cordis'
import { HarnessError } from '../errors.ts'
import { pluginNameOf, scopeOf, type Scope } from './scope.ts'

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
