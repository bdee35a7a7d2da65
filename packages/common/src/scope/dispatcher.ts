import type { Context, EventOptions, Events, Hook } from '@deepseek-ai/cordis'
import { settlesWithin } from '../async.ts'
import { errorMessage, HarnessError } from '../errors.ts'
import { pluginNameOf, scopeOf, type Scope } from './scope.ts'

type Args<K extends keyof Events> = Events[K] extends (...args: infer A) => unknown ? A : never
type Result<K extends keyof Events> = Events[K] extends (...args: never) => infer R ? R : never
/** A waterfall's arguments without the final `next`. */
type Inputs<K extends keyof Events> = Args<K> extends [...infer A, unknown] ? A : never

/** What one waterfall listener did. */
export interface ListenerReport<T> {
  readonly plugin: string
  /** Time spent in the listener itself, without the rest of the chain. */
  readonly ms: number
  /** `passed`: returned what `next()` gave. `answered`: returned a value without calling `next()`. */
  readonly action: 'passed' | 'changed' | 'answered' | 'forgot-next' | 'threw'
  readonly value?: T
}

export interface WaterfallOptions<T> {
  /** `undefined` is a valid answer to this event, and no sign of a forgotten `next()`. */
  readonly optional?: boolean
  /** Called as each listener returns, so innermost first. */
  readonly report?: (listener: ListenerReport<T>) => void
}

/** A context's scope never changes, and reading it goes through a proxy. */
const hookScopes = new WeakMap<Hook, Scope | undefined>()

/** The key under which a hook keeps its listener as it was written. */
const UNWRAPPED = Symbol.for('dsh.unwrappedListener')

/**
 * `ctx.on`, for a listener that runs often and gets no service or context as an argument. Cordis wraps each listener in
 * a proxy that looks for such arguments, which takes 6% of the benchmark's `steps 2000`. A `Dispatcher` skips that proxy
 * for a listener that was added here.
 */
export function onUnwrapped<K extends keyof Events>(
  ctx: Context,
  name: K,
  listener: Events[K],
  options?: EventOptions,
): () => boolean {
  return ctx.on(name, listener, { ...options, [UNWRAPPED]: listener } as EventOptions)
}

function callbackOf(hook: Hook & { [UNWRAPPED]?: Hook['callback'] }): Hook['callback'] {
  return hook[UNWRAPPED] ?? hook.callback
}

/**
 * Dispatches Cordis events for a service. It differs from `ctx.emit` and its kin in three ways:
 * a listener added through `agent.ctx` hears only that agent's events, a failing observer cannot
 * break the caller, and faults name the plugin. It also avoids the context's proxies on hot paths.
 */
export class Dispatcher {
  readonly #ctx: Context
  readonly #hooks: Record<string, Hook[] | undefined>

  constructor(ctx: Context) {
    this.#ctx = ctx
    // This table is private to Cordis. Its public `dispatch` costs 7% of the benchmark's `chunks 100000`, and does not
    // say which plugin a listener belongs to, which `dsh explain` and the errors about listeners need.
    this.#hooks = ctx.events._hooks
  }

  hasListeners(name: keyof Events): boolean {
    return (this.#hooks[name]?.length ?? 0) > 0
  }

  /** Names of the plugins that would hear the event. */
  listenerNames(scope: Scope | undefined, name: keyof Events): string[] {
    return this.#listeners(scope, name).map((hook) => pluginNameOf(hook.ctx))
  }

  /** Tells observers. One that throws or rejects is logged, and the others still run. */
  emit<K extends keyof Events>(scope: Scope | undefined, name: K, ...args: Args<K>): void {
    this.#tell(this.#listeners(scope, name), name, args)
  }

  /** Like `emit`, for news that concerns every agent: listeners added through any `agent.ctx` hear it too. */
  broadcast<K extends keyof Events>(name: K, ...args: Args<K>): void {
    this.#tell([...(this.#hooks[name] ?? [])], name, args)
  }

  /** Awaits each listener in turn. The first failure rejects. */
  async serial<K extends keyof Events>(scope: Scope | undefined, name: K, ...args: Args<K>): Promise<void> {
    for (const hook of this.#listeners(scope, name)) await callbackOf(hook)(...args)
  }

  /** Like `serial`, but a listener that takes longer than `patienceMs` is named, and left to finish by itself. */
  async serialWithin<K extends keyof Events>(
    patienceMs: number,
    scope: Scope | undefined,
    name: K,
    ...args: Args<K>
  ): Promise<void> {
    for (const hook of this.#listeners(scope, name)) {
      const returned: unknown = callbackOf(hook)(...args)
      if (!(returned instanceof Promise)) continue
      if (await settlesWithin(returned, patienceMs)) {
        await returned
        continue
      }
      const message = `Plugin "${pluginNameOf(hook.ctx)}" is still in its ${name} listener after ${patienceMs} ms. Going on without it.`
      this.#ctx.logger.warn('%s', message)
      returned.catch((error) => this.#warn(hook, name, error))
    }
  }

  /** Awaits all listeners at once, then rejects with the first failure, if any. */
  async parallel<K extends keyof Events>(scope: Scope | undefined, name: K, ...args: Args<K>): Promise<void> {
    const outcomes = await Promise.allSettled(
      this.#listeners(scope, name).map(async (hook) => callbackOf(hook)(...args)),
    )
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason
  }

  /** A waterfall whose listeners return their value directly, as those of `llm/stream` do. */
  waterfallSync<K extends keyof Events>(
    scope: Scope | undefined,
    name: K,
    args: Inputs<K>,
    last: () => Result<K>,
  ): Result<K> {
    const hooks = this.#listeners(scope, name)
    const run = (index: number): Result<K> => {
      const hook = hooks[index]
      if (!hook) return last()
      const value = callbackOf(hook)(...args, () => run(index + 1))
      if (value === undefined) throw forgotNext(hook, name)
      return value
    }
    return run(0)
  }

  /**
   * Runs listeners outermost first, with `last` at the centre. A listener that returns nothing
   * passes on what `next()` gave it. If it never called `next()`, the event fails and names it.
   */
  waterfall<K extends keyof Events>(
    scope: Scope | undefined,
    name: K,
    args: Inputs<K>,
    last: () => Result<K> | Awaited<Result<K>>,
    { optional, report }: WaterfallOptions<Awaited<Result<K>>> = {},
  ): Promise<Awaited<Result<K>>> {
    type Value = Awaited<Result<K>>
    const hooks = this.#listeners(scope, name)

    const run = async (index: number): Promise<Value> => {
      const hook = hooks[index]
      if (!hook) return await last()

      const startedAt = performance.now()
      let inner: Promise<Value> | undefined
      let innerMs = 0
      let innerOutcome: unknown
      const next = (): Promise<Value> => {
        const calledAt = performance.now()
        const settled = (outcome: unknown): void => {
          innerMs += performance.now() - calledAt
          innerOutcome = outcome
        }
        inner = run(index + 1)
        inner.then(settled, settled)
        return inner
      }
      const tell = (action: ListenerReport<Value>['action'], value?: Value): void =>
        report?.({ plugin: pluginNameOf(hook.ctx), ms: performance.now() - startedAt - innerMs, action, value })

      let value: Value
      try {
        value = await callbackOf(hook)(...args, next)
        if (value === undefined && inner && !optional) value = await inner
      } catch (error) {
        tell(inner && error === innerOutcome ? 'passed' : 'threw')
        throw error
      }
      if (value === undefined && !inner && !optional) {
        tell('forgot-next')
        throw forgotNext(hook, name)
      }
      tell(!inner ? 'answered' : value === innerOutcome ? 'passed' : 'changed', value)
      return value
    }
    return run(0)
  }

  #listeners(scope: Scope | undefined, name: keyof Events): Hook[] {
    return (this.#hooks[name] ?? []).filter((hook) => {
      if (!hookScopes.has(hook)) hookScopes.set(hook, scopeOf(hook.ctx))
      const own = hookScopes.get(hook)
      return own === undefined || own === scope || hook.global
    })
  }

  #tell(hooks: readonly Hook[], name: string, args: unknown[]): void {
    for (const hook of hooks) {
      try {
        const returned: unknown = callbackOf(hook)(...args)
        if (returned instanceof Promise) returned.catch((error) => this.#warn(hook, name, error))
      } catch (error) {
        this.#warn(hook, name, error)
      }
    }
  }

  #warn(hook: Hook, name: string, error: unknown): void {
    const message = `Plugin "${pluginNameOf(hook.ctx)}" failed in its ${name} listener: ${errorMessage(error)}`
    this.#ctx.logger.warn('%s', message)
  }
}

function forgotNext(hook: Hook, name: string): HarnessError {
  const message = `Plugin "${pluginNameOf(hook.ctx)}" returned nothing from its ${name} listener. Return next() to pass the event on.`
  return new HarnessError(message, 'LISTENER_FORGOT_NEXT')
}
