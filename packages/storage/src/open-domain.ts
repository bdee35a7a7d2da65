import { didYouMean, errorMessage } from '@dsh-keel/dsh-common'
import { DomainError, type DomainSpec, type TableKeyOf, type TableValueOf, type ValueSchema } from './domain-spec.ts'
import type { KvUnit, RecordChange, UnitData } from './index.ts'
import { WriteQueue } from './queue.ts'

/** Reads are immediate. A write is queued, and shows in reads once it is durable. */
export interface KvTable<Key extends string, Value> {
  readonly size: number
  get(key: Key): Value | undefined
  entries(): IterableIterator<[Key, Value]>
  keys(): IterableIterator<Key>
  put(key: Key, value: Value): Promise<void>
  delete(key: Key): Promise<boolean>
  update(key: Key, change: (value: Value) => Value): Promise<Value>
}

export interface DomainGlobal<Value> {
  get(): Value
  set(value: Value): Promise<void>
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
  unit: KvUnit
  changed(change: DomainChange): void
  closed(): void
}

/** One plugin's data, held in memory and written through. */
export class Domain<Spec extends DomainSpec = DomainSpec> {
  readonly name: string
  readonly global: DomainGlobal<GlobalOf<Spec>>
  readonly #host: Host
  readonly #queue: WriteQueue
  readonly #tables = new Map<string, KvTable<string, unknown>>()

  constructor(spec: Spec, stored: UnitData, host: Host) {
    this.name = spec.name
    this.#host = host
    const closedError = (): Error => new DomainError('closed', `Domain "${this.name}" is closed.`)
    this.#queue = new WriteQueue(closedError, () => host.unit.close().finally(host.closed))
    for (const [table, { valueSchema }] of Object.entries(spec.tables)) {
      const records = Object.entries(stored.tables[table] ?? {})
      const parsed = records.map(
        ([key, value]) => [key, this.#parse(valueSchema, value, `${table}["${key}"]`)] as const,
      )
      this.#tables.set(table, this.#tableOver(table, valueSchema, new Map(parsed)))
    }

    const isSet = stored.global !== null && stored.global !== undefined
    let global = isSet ? this.#parse(spec.global?.schema, stored.global, 'global value') : spec.global?.initial
    this.global = {
      get: () => (this.#queue.assertOpen(), global as GlobalOf<Spec>),
      set: (value) =>
        this.#queue.add(async () => {
          await host.unit.setGlobal(value)
          global = value
          host.changed({ domain: this.name, table: '', key: '', operation: 'put', value })
        }),
    }
  }

  table<Name extends keyof Spec['tables'] & string>(
    name: Name,
  ): KvTable<TableKeyOf<Spec, Name>, TableValueOf<Spec, Name>> {
    const table = this.#tables.get(name)
    if (table) return table as KvTable<TableKeyOf<Spec, Name>, TableValueOf<Spec, Name>>
    const hint = didYouMean(name, this.#tables.keys())
    throw new DomainError('invalid-spec', `Domain "${this.name}" has no table "${name}".${hint}`)
  }

  /** Resolves once the queued writes are done. */
  close(): Promise<void> {
    return this.#queue.close()
  }

  #tableOver(table: string, schema: ValueSchema, records: Map<string, unknown>): KvTable<string, unknown> {
    const { unit, changed } = this.#host
    const domain = this.name
    const queue = this.#queue
    const read = (): Map<string, unknown> => (queue.assertOpen(), records)
    const remember = (key: string, value: unknown): void => {
      records.set(key, value)
      changed({ domain, table, key, operation: 'put', value })
    }
    // Another process may have changed the record, so the back end's copy is used where it can give one atomically.
    const changeRecord = async (key: string, change: RecordChange): Promise<void> => {
      if (unit.changeRecord) return unit.changeRecord(table, key, change)
      const next = change(records.has(key) ? { value: records.get(key) } : undefined)
      if (next) await unit.putRecord(table, key, next.value)
      else if (records.has(key)) await unit.deleteRecord(table, key)
    }
    return {
      get size() {
        return read().size
      },
      get: (key) => read().get(key),
      entries: () => [...read()].values(),
      keys: () => [...read().keys()].values(),
      put: (key, value) =>
        queue.add(async () => {
          await unit.putRecord(table, key, value)
          remember(key, value)
        }),
      delete: (key) =>
        queue.add(async () => {
          let existed = false
          await changeRecord(key, (stored) => void (existed = stored !== undefined))
          records.delete(key)
          if (existed) changed({ domain, table, key, operation: 'deleted' })
          return existed
        }),
      update: (key, change) =>
        queue.add(async () => {
          let value: unknown
          await changeRecord(key, (stored) => {
            if (!stored) {
              throw new DomainError('missing-key', `Table "${table}" of domain "${domain}" has no key "${key}".`)
            }
            // What this process wrote is not parsed again, since a schema may transform what it parses.
            const isOwn = records.has(key) && JSON.stringify(stored.value) === JSON.stringify(records.get(key))
            value = change(isOwn ? records.get(key) : this.#parse(schema, stored.value, `${table}["${key}"]`))
            return { value }
          })
          remember(key, value)
          return value
        }),
    }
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
}
