import { Service, type Context } from '@deepseek-ai/cordis'
import { didYouMean, HarnessError } from '@dsh-keel/dsh-common'

declare module '@deepseek-ai/cordis' {
  interface Context {
    storage: Storage
  }
}

/** Codes: `version-mismatch`, `malformed-medium`, `backend-not-found`, `duplicate-backend`. */
export class StorageError extends HarnessError {
  override name = 'StorageError'

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, code, options)
  }
}

/** Names everything that one domain stores. */
export interface StorageUnit {
  name: string
  version: number
}

export interface UnitData {
  /** Null when it has never been set. */
  global: unknown
  tables: Record<string, Record<string, unknown>>
}

export interface StorageBackend {
  /** A unit that was never saved is empty. */
  load(unit: StorageUnit): Promise<UnitData>
  /** Replaces the unit whole, and resolves once that is durable. */
  save(unit: StorageUnit, data: UnitData): Promise<void>
  close(): Promise<void>
}

/** The service that exists while a back end is registered. Inject it to wait for that. */
export function storageBackendServiceKey(name: string): string {
  return `storage.backend.${name}`
}

export interface BackendRegistry {
  register(name: string, backend: StorageBackend): () => void
  get(name: string): StorageBackend
  names(): string[]
}

/** `ctx.storage`: the back ends that domains can be kept in. */
export class Storage extends Service {
  readonly backend: BackendRegistry

  constructor(ctx: Context) {
    super(ctx, 'storage')
    const backends = new Map<string, StorageBackend>()
    this.backend = {
      register(name, backend) {
        if (backends.has(name))
          throw new StorageError('duplicate-backend', `The storage back end "${name}" is already registered.`)
        backends.set(name, backend)
        return () => void (backends.get(name) === backend && backends.delete(name))
      },
      get(name) {
        const backend = backends.get(name)
        if (backend) return backend
        throw new StorageError(
          'backend-not-found',
          `There is no storage back end "${name}".${didYouMean(name, backends.keys())}`,
        )
      },
      names: () => [...backends.keys()],
    }
  }
}

export default Storage
