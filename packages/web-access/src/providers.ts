import { WebError, type WebProvider } from './types.ts'

/** The providers of one kind, and the rule that picks one. */
export class Providers<Provider extends WebProvider> {
  readonly #kind: 'search' | 'fetch'
  readonly #stock: readonly Provider[]
  readonly #added = new Map<string, Provider>()

  /** @param stock Keel's own providers, best first. Those of plugins go before them, and may take their ids. */
  constructor(kind: 'search' | 'fetch', stock: readonly Provider[]) {
    this.#kind = kind
    this.#stock = stock
  }

  add(provider: Provider): () => void {
    const { id } = provider
    if (this.#added.has(id)) {
      throw new WebError(`A web ${this.#kind} provider "${id}" is already registered.`, 'WEB_DUPLICATE_PROVIDER')
    }
    this.#added.set(id, provider)
    return () => void this.#added.delete(id)
  }

  /** Whether the chosen provider is available or, without a choice, any is. */
  hasAny(chosenId: string | undefined): boolean {
    return this.#all().some((provider) => (!chosenId || provider.id === chosenId) && provider.available())
  }

  /** The chosen provider, or else the only one that is available. */
  pick(chosenId: string | undefined): Provider {
    const setting = `${this.#kind}Provider of the "web" row`
    if (chosenId) {
      const chosen = this.#all().find(({ id }) => id === chosenId)
      if (chosen?.available()) return chosen
      const subject = `The web ${this.#kind} provider "${chosenId}"`
      if (chosen) {
        const message = `${subject} is not set up. Give it its address or key, or change ${setting}.`
        throw new WebError(message, 'WEB_PROVIDER_CONFIGURED_UNAVAILABLE')
      }
      const message = `${subject} does not exist. Set ${setting} to one of: ${idsOf(this.#all())}.`
      throw new WebError(message, 'WEB_PROVIDER_CONFIGURED_MISSING')
    }
    const added = [...this.#added.values()].filter((provider) => provider.available())
    if (added.length > 1) {
      const message = `Several web ${this.#kind} providers are available. Set ${setting} to one of: ${idsOf(added)}.`
      throw new WebError(message, 'WEB_PROVIDER_AMBIGUOUS')
    }
    const provider = added[0] ?? this.#stock.find((each) => each.available())
    if (!provider) throw new WebError(`No web ${this.#kind} provider is set up.`, 'WEB_PROVIDER_UNAVAILABLE')
    return provider
  }

  #all(): Provider[] {
    return [...this.#added.values(), ...this.#stock]
  }
}

const idsOf = (providers: readonly WebProvider[]): string => providers.map(({ id }) => id).join(', ')
