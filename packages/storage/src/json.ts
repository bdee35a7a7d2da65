import { join, resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { placesOf } from '@dsh-keel/dsh-common'
import {
  StorageError,
  storageBackendServiceKey,
  type KvFacet,
  type KvUnit,
  type KvUnitDescriptor,
  type StorageBackend,
} from './index.ts'

export const name = 'storage-json'
export const inject: string[] = ['storage']

export const Config: Schema<{ root: string }> = Schema.object({
  /** The folder of plugins' data. */
  root: Schema.string().required(),
})

export function apply(ctx: Context, { root }: { root: string }): void {
  const backend = new JsonStorageBackend(resolve(placesOf(ctx).cwd, root))
  ctx.effect(() => ctx.storage.backend.register('json', backend), 'storage back end')
  ctx.provide(storageBackendServiceKey('json'), backend)
}

/** Keeps each unit in `<root>/<name>.json`, which every write replaces atomically. */
export class JsonStorageBackend implements StorageBackend {
  readonly kv: KvFacet = { open: (descriptor) => this.#open(descriptor) }
  readonly #root: string
  /** A name maps to undefined while its unit is being opened. */
  readonly #units = new Map<string, KvUnit | undefined>()

  constructor(root: string) {
    this.#root = resolve(root)
  }

  /** Resolves once the queued writes are done. */
  async close(): Promise<void> {
    await Promise.all([...this.#units.values()].map(async (unit) => unit?.close()))
  }

  async #open(descriptor: KvUnitDescriptor): Promise<KvUnit> {
    const { name } = descriptor
    if (this.#units.has(name)) throw new StorageError('already-open', `The storage unit "${name}" is already open.`)
    this.#units.set(name, undefined)
    const closed = (): void => void this.#units.delete(name)
    try {
      const path = join(this.#root, `${encodeURIComponent(name)}.json`)
      const { openJsonUnit } = await import('./json-unit.ts')
      const unit = await openJsonUnit(path, descriptor, closed)
      this.#units.set(name, unit)
      return unit
    } catch (error) {
      closed()
      throw error
    }
  }
}
