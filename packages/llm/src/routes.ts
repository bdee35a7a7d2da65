import type { Context } from '@deepseek-ai/cordis'
import { didYouMean, hasReplaceableNames, pluginNameOf } from '@dsh-keel/dsh-common'
import type { LlmAdapter } from './adapter.ts'
import type { Replaceable } from './directory.ts'
import { LlmError } from './failure.ts'

interface Route {
  adapter: LlmAdapter
  plugin: string
}

/** Which adapter serves each provider. */
export class Routes {
  readonly #routes = new Map<string, Route>()
  /** Routes that serve a name only while no other does. */
  readonly #fallbacks = new Map<string, Route>()
  readonly #changed: () => void

  constructor(changed: () => void) {
    this.#changed = changed
  }

  add(ctx: Context, providers: readonly string[], adapter: LlmAdapter, isFallback = false): Replaceable<string> {
    const routes = isFallback || hasReplaceableNames(ctx) ? this.#fallbacks : this.#routes
    const route: Route = { adapter, plugin: pluginNameOf(ctx) }
    let registered = true
    const serve = (names: readonly string[]): void => {
      if (!Array.isArray(names) || typeof adapter?.stream !== 'function') {
        throw new LlmError('registerAdapter takes a list of provider names and an LlmAdapter.', 'INVALID_ADAPTER')
      }
      for (const name of names) {
        const taken = routes.get(name)
        if (!taken || taken === route) continue
        const message = `Provider "${name}" is already served by plugin "${taken.plugin}". Disable that row, or use another name.`
        throw new LlmError(message, 'DUPLICATE_ADAPTER')
      }
      // An adapter that wraps another notes the policy when it is asked, and registers again until it has been.
      if (registered && !isFallback) for (const name of names) adapter.providerRetryPolicy?.(name)
      for (const [name, other] of routes) if (other === route) routes.delete(name)
      if (registered) for (const name of names) routes.set(name, route)
      this.#changed()
    }
    const dispose = ctx.effect(() => {
      serve(providers)
      return () => {
        registered = false
        serve([])
      }
    }, 'model adapter')
    return Object.assign(() => void dispose(), { replace: serve })
  }

  providers(): string[] {
    return [...new Set([...this.#routes.keys(), ...this.#fallbacks.keys()])]
  }

  find(provider: string): LlmAdapter | undefined {
    return (this.#routes.get(provider) ?? this.#fallbacks.get(provider))?.adapter
  }

  /** @throws LlmError `NO_ADAPTER` */
  get(provider: string): LlmAdapter {
    const adapter = this.find(provider)
    if (adapter) return adapter
    const known = this.providers()
    const hint = known.length > 0 ? ` Known providers: ${known.join(', ')}.` : ' Mount a plugin that registers one.'
    throw new LlmError(
      `No adapter serves provider "${provider}".${didYouMean(`${provider}`, known) || hint}`,
      'NO_ADAPTER',
    )
  }
}
