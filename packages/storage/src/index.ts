import { Service, type Context } from '@deepseek-ai/cordis'
import { didYouMean, HarnessError } from '@dsh-keel/dsh-common'
import type { DomainFacility } from './domain.ts'

export { WriteQueue } from './queue.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    storage: Storage
  }
}

/**
 * Codes: `version-mismatch`, `malformed-medium`, `backend-not-found`, `duplicate-backend`, `duplicate-mount`,
 * `form-not-mounted`, `already-open`, `closed`.
 */
export class StorageError extends HarnessError {
  override name = 'StorageError'

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, code, options)
  }
}

/** Names everything that one domain stores. */
export interface KvUnitDescriptor {
  name: string
  version: number
  tables: readonly string[]
  hasGlobal: boolean
}

export interface UnitData {
  /** Null when it has never been set. */
  global: unknown
  tables: Record<string, Record<string, unknown>>
}

/** Given the stored record, if there is one, returns the record to store, or undefined to delete it. */
export type RecordChange = (stored: { value: unknown } | undefined) => { value: unknown } | undefined

/** One domain's place in a back end. Each write resolves once it is durable. */
export interface KvUnit {
  /** A unit that was never written is empty. */
  loadAll(): Promise<UnitData>
  putRecord(table: string, key: string, value: unknown): Promise<void>
  deleteRecord(table: string, key: string): Promise<void>
  /** Reads and writes a record as one step, among all processes. Without it, `update` is atomic only in this one. */
  changeRecord?(table: string, key: string, change: RecordChange): Promise<void>
  setGlobal(value: unknown): Promise<void>
  close(): Promise<void>
}

export interface KvFacet {
  open(descriptor: KvUnitDescriptor): Promise<KvUnit>
}

export interface StorageBackend {
  readonly kv: KvFacet
  close(): Promise<void>
}

/** What a unit or a table may be called. */
export const UNIT_NAME_RE: RegExp = /^[a-z][a-z0-9_]*$/

/** The service that exists while a back end is registered. Inject it to wait for that. */
export function storageBackendServiceKey(name: string): string {
  return `storage.backend.${name}`
}

export class BackendRegistry {
  readonly #backends = new Map<string, StorageBackend>()

  register(name: string, backend: StorageBackend): () => void {
    if (this.#backends.has(name))
      throw new StorageError('duplicate-backend', `The storage back end "${name}" is already registered.`)
    this.#backends.set(name, backend)
    return () => void (this.#backends.get(name) === backend && this.#backends.delete(name))
  }

  get(name: string): StorageBackend {
    const backend = this.#backends.get(name)
    if (backend) return backend
    throw new StorageError(
      'backend-not-found',
      `There is no storage back end "${name}".${didYouMean(name, this.names())}`,
    )
  }

  names(): string[] {
    return [...this.#backends.keys()]
  }
}

/** The ways of keeping data that are built on the back ends. Each adds its key by merging into this interface. */
export interface StorageForms {
  domain: DomainFacility
}

/** `ctx.storage`: the back ends that data can be kept in, and the forms that use them. */
export class Storage extends Service {
  readonly backend: BackendRegistry = new BackendRegistry()
  private readonly forms = new Map<keyof StorageForms, unknown>()

  constructor(ctx: Context) {
    super(ctx, 'storage')
  }

  /** The same object as `ctx.storageDomain`. */
  get domain(): DomainFacility {
    return this.form('domain')
  }

  mount<Name extends keyof StorageForms>(name: Name, form: StorageForms[Name]): () => void {
    const { forms } = this
    if (forms.has(name)) throw new StorageError('duplicate-mount', `The storage form "${name}" is already mounted.`)
    forms.set(name, form)
    return () => void (forms.get(name) === form && forms.delete(name))
  }

  form<Name extends keyof StorageForms>(name: Name): StorageForms[Name] {
    if (this.forms.has(name)) return this.forms.get(name) as StorageForms[Name]
    throw new StorageError('form-not-mounted', `No plugin has mounted the storage form "${name}".`)
  }
}

export default Storage
