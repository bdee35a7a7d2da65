import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { errorMessage } from '@dsh-keel/dsh-common'
import { defineDomain, descriptorOf, DomainError, type DomainSpec } from './domain-spec.ts'
import { storageBackendServiceKey, type KvUnit } from './index.ts'
import type { Domain, DomainChange } from './open-domain.ts'

export * from './domain-spec.ts'
export type { Domain, DomainChange, DomainChange as DomainChanged, DomainGlobal, KvTable } from './open-domain.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    storageDomain: DomainFacility
  }
  interface Events {
    /** Emitted once a write is durable. */
    'domain/changed'(change: DomainChange): void
  }
}

export const name = 'storage-domain'
export const inject: string[] = ['storage']

export interface Config {
  /** Where plugins' data is kept, unless `routes` says otherwise. */
  backend: string
  /** Another back end for some domains, by domain name. */
  routes?: Record<string, string>
}

export const Config: Schema<Config> = Schema.object({
  backend: Schema.string().required(),
  routes: Schema.dict(Schema.string()),
})

/** Provides `ctx.storageDomain` once its back ends are there. */
export async function apply(ctx: Context, config: Config): Promise<void> {
  const backends = new Set([config.backend, ...Object.values(config.routes ?? {})])
  await ctx.inject([...backends].map(storageBackendServiceKey), (ready) => {
    const facility = new DomainFacility(ready, config)
    // Disposal runs backwards, so the plugins that use domains have unloaded before any is closed for them.
    ready.effect(function* () {
      yield () => facility.closeAll()
      yield ready.storage.mount('domain', facility)
      yield ready.provide('storageDomain', facility)
    }, 'storage domains')
  })
}

/** Opens domains: typed, durable key-value tables. */
export class DomainFacility {
  readonly #ctx: Context
  readonly #config: Config
  /** A name maps to undefined while its domain is being opened. */
  readonly #domains = new Map<string, Domain | undefined>()

  constructor(ctx: Context, config: Config) {
    this.#ctx = ctx
    this.#config = config
  }

  /** The opener must `close` the domain. */
  async open<Spec extends DomainSpec>(spec: Spec): Promise<Domain<Spec>> {
    const { name } = defineDomain(spec)
    if (this.#domains.has(name)) throw new DomainError('already-open', `Domain "${name}" is already open.`)
    this.#domains.set(name, undefined)
    const closed = (): void => void this.#domains.delete(name)
    let unit: KvUnit | undefined
    try {
      const backend = this.#ctx.storage.backend.get(this.#config.routes?.[name] ?? this.#config.backend)
      unit = await backend.kv.open(descriptorOf(spec))
      const { Domain } = await import('./open-domain.ts')
      const domain = new Domain(spec, await unit.loadAll(), {
        unit,
        closed,
        changed: (change) => this.#announce(change),
      })
      this.#domains.set(name, domain as unknown as Domain)
      return domain
    } catch (error) {
      closed()
      await unit?.close()
      throw error
    }
  }

  get(name: string): Domain | undefined {
    return this.#domains.get(name)
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#domains.values()].map(async (domain) => domain?.close()))
  }

  /** The write has happened, so a failing listener must not make it look failed. */
  #announce(change: DomainChange): void {
    try {
      this.#ctx.emit('domain/changed', change)
    } catch (error) {
      this.#ctx.logger.warn('A domain/changed listener failed: %s', errorMessage(error))
    }
  }
}
