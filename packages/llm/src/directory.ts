import type { Context } from '@deepseek-ai/cordis'
import { ScopedRegistry } from '@dsh-keel/dsh-common'
import { LlmError } from './failure.ts'

/** A provider that a plugin could serve once it is configured, and where its settings are. */
export interface LlmConfigurableProvider {
  provider: string
  displayName: string
  settingsNs: string
  settingsPath: readonly string[]
}

/** An endpoint to ask for its models. It need not be configured yet. */
export interface LlmModelDiscoveryRequest {
  provider?: string
  baseURL?: string
  api?: string
  apiKey?: string
  signal?: AbortSignal
}

export interface LlmDiscoveredModel {
  id: string
  name?: string
  contextWindow?: number
  maxTokens?: number
}

export type ModelDiscovery = (request: LlmModelDiscoveryRequest) => Promise<readonly LlmDiscoveredModel[]>

/** Ends a registration. `replace` changes what it holds. */
export interface Replaceable<Item> {
  (): void
  replace(items: readonly Item[]): void
}

/** What adapter plugins declare for the plugins that set providers up. Requests never consult it. */
export class ProviderDirectory {
  readonly #lists = new Set<{ entries: readonly LlmConfigurableProvider[] }>()
  readonly #discoveries = new ScopedRegistry<ModelDiscovery>('model discovery')
  readonly #changed: () => void

  constructor(changed: () => void) {
    this.#changed = changed
  }

  add(ctx: Context, entries: readonly LlmConfigurableProvider[]): Replaceable<LlmConfigurableProvider> {
    const list = { entries: [...entries] }
    const dispose = ctx.effect(() => {
      this.#lists.add(list)
      return () => {
        this.#lists.delete(list)
        this.#changed()
      }
    }, 'configurable providers')
    this.#changed()
    const replace = (next: readonly LlmConfigurableProvider[]): void => {
      list.entries = [...next]
      this.#changed()
    }
    return Object.assign(() => void dispose(), { replace })
  }

  list(): LlmConfigurableProvider[] {
    return [...this.#lists].flatMap(({ entries }) => entries.map((entry) => ({ ...entry })))
  }

  addDiscovery(ctx: Context, settingsNs: string, discover: ModelDiscovery): () => void {
    return this.#discoveries.add(ctx, settingsNs, discover)
  }

  async discover(settingsNs: string, request: LlmModelDiscoveryRequest): Promise<LlmDiscoveredModel[]> {
    const discover = this.#discoveries.get(settingsNs)?.value
    if (!discover) throw new LlmError(`No plugin discovers models for "${settingsNs}".`, 'NO_DISCOVERY')
    return [...(await discover(request))]
  }
}
