import { didYouMean, errorMessage } from '@dsh-keel/dsh-common'
import { DomainError, type DomainSpec, type ValueSchema } from './domain-spec.ts'
import type { StorageBackend, UnitData } from './index.ts'

/** Reads are immediate. A write is queued, and shows in reads once it is durable. */
export interface DomainTable<Value> {
  readonly size: number
  get(key: string): Value | undefined
  entries(): IterableIterator<[string, Value]>
  keys(): IterableIterator<string>
  put(key: string, value: Value): Promise<void>
  delete(key: string): Promise<boolean>
  update(key: string, change: (value: Value) => Value): Promise<Value>
}

/** `table` and `key` are empty for the global value. */
export interface DomainChange {
  domain: string
  table: string
  key: string
  operation: 'put' | 'deleted'
  value?: unknown
}

type ValueOf<Schema> = Schema extends ValueSchema<infer Value> ? Value : unknown
type GlobalOf<Spec extends DomainSpec> = ValueOf<NonNullable<Spec['global']>['schema']>

interface Host {
  backend: StorageBackend
  changed(change: DomainChange): void
  closed(): void
}

/** One plugin's data, held in memory and written through. */
export class Domain<Spec extends DomainSpec = DomainSpec> {
  readonly name: string
  readonly global: { get(): GlobalOf<Spec>; set(value: GlobalOf<Spec>): Promise<void> }
  readonly #spec: Spec
  readonly #host: Host
  /** Tables that the spec does not name are kept as they were stored. */
  readonly #tables = new Map<string, Map<string, unknown>>()
  #global: unknown
  #queue: Promise<unknown> = Promise.resolve()
  #closing: Promise<void> | undefined

  constructor(spec: Spec, stored: UnitData, host: Host) {
    this.name = spec.name
    this.#spec = spec
    this.#host = host
    for (const table of Object.keys({ ...spec.tables, ...stored.tables })) {
      const records = Object.entries(stored.tables[table] ?? {})
      const schema = spec.tables[table]?.valueSchema
      this.#tables.set(
        table,
        new Map(records.map(([key, value]) => [key, this.#parse(schema, value, `${table}["${key}"]`)])),
      )
    }
    this.#global = stored.global === null ? null : this.#parse(spec.global?.schema, stored.global, 'global value')
    this.global = {
      get: () => (this.#whileOpen().#global ?? spec.global?.initial) as GlobalOf<Spec>,
      set: (value) => this.#enqueue(() => this.#write({ table: '', key: '', operation: 'put', value })),
    }
  }

  table<Name extends keyof Spec['tables'] & string>(
    table: Name,
  ): DomainTable<ValueOf<Spec['tables'][Name]['valueSchema']>> {
    type Value = ValueOf<Spec['tables'][Name]['valueSchema']>
    const known = Object.keys(this.#spec.tables)
    if (!known.includes(table))
      throw new DomainError('invalid-spec', `Domain "${this.name}" has no table "${table}".${didYouMean(table, known)}`)
    const stored = (): Map<string, Value> => this.#tables.get(table) as Map<string, Value>
    const records = (): Map<string, Value> => this.#whileOpen() && stored()
    return {
      get size() {
        return records().size
      },
      get: (key) => records().get(key),
      entries: () => [...records()].values(),
      keys: () => [...records().keys()].values(),
      put: (key, value) => this.#enqueue(() => this.#write({ table, key, operation: 'put', value })),
      delete: (key) =>
        this.#enqueue(async () => {
          if (!stored().has(key)) return false
          await this.#write({ table, key, operation: 'deleted' })
          return true
        }),
      update: (key, change) =>
        this.#enqueue(async () => {
          if (!stored().has(key))
            throw new DomainError('missing-key', `Table "${table}" of domain "${this.name}" has no key "${key}".`)
          const value = change(stored().get(key)!)
          await this.#write({ table, key, operation: 'put', value })
          return value
        }),
    }
  }

  /** Resolves once the queued writes are done. */
  close(): Promise<void> {
    return (this.#closing ??= this.#queue.then(() => this.#host.closed()))
  }

  async #enqueue<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#whileOpen().#queue.then(work)
    this.#queue = result.catch(() => {})
    return result
  }

  async #write(change: Omit<DomainChange, 'domain'>): Promise<void> {
    const { table, key, operation, value } = change
    const records = new Map(this.#tables.get(table))
    if (operation === 'put') records.set(key, value)
    else records.delete(key)

    const tables = [...this.#tables].map(([name, rows]) => [name, Object.fromEntries(name === table ? records : rows)])
    await this.#host.backend.save(this.#spec, {
      global: table ? this.#global : value,
      tables: Object.fromEntries(tables),
    })
    if (table) this.#tables.set(table, records)
    else this.#global = value
    this.#host.changed({ domain: this.name, ...change })
  }

  #parse(schema: ValueSchema | undefined, value: unknown, place: string): unknown {
    try {
      return schema ? schema.parse(value) : value
    } catch (cause) {
      throw new DomainError(
        'invalid-record',
        `The stored ${place} of domain "${this.name}" is invalid: ${errorMessage(cause)}`,
        { cause },
      )
    }
  }

  #whileOpen(): this {
    if (this.#closing) throw new DomainError('closed', `Domain "${this.name}" is closed.`)
    return this
  }
}
