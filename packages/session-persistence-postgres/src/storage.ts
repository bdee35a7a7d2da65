// Plugins' data, as a back end of `ctx.storage`: one row for each record.
import { createHash } from 'node:crypto'
import {
  StorageError,
  WriteQueue,
  type KvFacet,
  type KvUnit,
  type KvUnitDescriptor,
  type RecordChange,
  type StorageBackend,
  type UnitData,
} from '@dsh-keel/dsh-storage'
import type { Database, Query } from './database.ts'
import { fromColumn, toColumn } from './text.ts'

/** The global value is the record with an empty table name and key. No table can have that name. */
const GLOBAL = ''

export class PostgresStorageBackend implements StorageBackend {
  readonly kv: KvFacet = { open: (descriptor) => this.#open(descriptor) }
  readonly #database: Database
  readonly #local: () => StorageBackend | undefined
  readonly #units = new Map<string, KvUnit>()

  /** @param local The back end that was used before. A unit that is new to the database starts with its data from there. */
  constructor(database: Database, local: () => StorageBackend | undefined) {
    this.#database = database
    this.#local = local
  }

  async close(): Promise<void> {
    await Promise.all([...this.#units.values()].map((unit) => unit.close()))
  }

  async #open(descriptor: KvUnitDescriptor): Promise<KvUnit> {
    const { name } = descriptor
    if (this.#units.has(name)) throw new StorageError('already-open', `The storage unit "${name}" is already open.`)
    const unit = new PostgresUnit(this.#database, descriptor, () => void this.#units.delete(name))
    this.#units.set(name, unit)
    try {
      if (!(await unit.isStored(this.#database.query))) await unit.adopt(await this.#loadLocal(descriptor))
      return unit
    } catch (error) {
      await unit.close()
      throw error
    }
  }

  async #loadLocal(descriptor: KvUnitDescriptor): Promise<UnitData | undefined> {
    const unit = await this.#local()?.kv.open(descriptor)
    return unit?.loadAll().finally(() => unit.close())
  }
}

class PostgresUnit implements KvUnit {
  readonly #database: Database
  readonly #descriptor: KvUnitDescriptor
  readonly #queue: WriteQueue

  constructor(database: Database, descriptor: KvUnitDescriptor, closed: () => void) {
    const closedError = (): Error => new StorageError('closed', `The storage unit "${descriptor.name}" is closed.`)
    this.#database = database
    this.#descriptor = descriptor
    this.#queue = new WriteQueue(closedError, closed)
  }

  /** Whether the unit was ever written. @throws StorageError `version-mismatch` */
  async isStored(query: Query): Promise<boolean> {
    const { name, version } = this.#descriptor
    const [row] = (await query('SELECT version FROM dsh.storage_units WHERE name = $1', [name])).rows
    if (!row || Number(row.version) === version) return Boolean(row)
    const message = `The storage unit "${name}" in ${this.#database.label} has version ${row.version}, and its plugin expects ${version}.`
    throw new StorageError('version-mismatch', message)
  }

  /** Stores this data, unless another process has written the unit meanwhile. */
  async adopt({ global, tables }: UnitData = { global: null, tables: {} }): Promise<void> {
    const records = Object.entries(tables).flatMap(([table, values]) =>
      Object.entries(values).map(([key, value]) => ({ table, key, value })),
    )
    if (global !== null) records.push({ table: GLOBAL, key: GLOBAL, value: global })
    if (records.length === 0) return
    await this.#database.transaction(async (query) => {
      if (!(await this.#register(query))) return
      for (const { table, key, value } of records) await this.#write(query, table, key, { value })
    })
  }

  loadAll(): Promise<UnitData> {
    return this.#queue.add(async () => {
      const { rows } = await this.#database.query(
        'SELECT table_name, key, value FROM dsh.storage_records WHERE unit = $1 ORDER BY position',
        [this.#descriptor.name],
      )
      const tables = new Map(this.#descriptor.tables.map((table) => [table, [] as [string, unknown][]]))
      let global: unknown = null
      for (const row of rows) {
        const [table, value] = [fromColumn(row.table_name), JSON.parse(row.value)]
        if (table === GLOBAL) global = value
        else (tables.get(table) ?? tables.set(table, []).get(table)!).push([fromColumn(row.key), value])
      }
      return { global, tables: Object.fromEntries([...tables].map(([name, all]) => [name, Object.fromEntries(all)])) }
    })
  }

  putRecord(table: string, key: string, value: unknown): Promise<void> {
    return this.changeRecord(table, key, () => ({ value }))
  }

  deleteRecord(table: string, key: string): Promise<void> {
    return this.changeRecord(table, key, () => undefined)
  }

  setGlobal(value: unknown): Promise<void> {
    return this.putRecord(GLOBAL, GLOBAL, value)
  }

  changeRecord(table: string, key: string, change: RecordChange): Promise<void> {
    const work = async (query: Query): Promise<void> => {
      const record = [this.#descriptor.name, hashOf(table, key)]
      await this.#register(query)
      // A record that does not exist yet has no row to lock.
      await query("SELECT pg_advisory_xact_lock(hashtext($1), hashtext(encode($2, 'hex')))", record)
      const [row] = (await query('SELECT value FROM dsh.storage_records WHERE unit = $1 AND hash = $2', record)).rows
      await this.#write(query, table, key, change(row && { value: JSON.parse(row.value) }))
    }
    return this.#queue.add(() => this.#database.transaction(work))
  }

  close(): Promise<void> {
    return this.#queue.close()
  }

  /** Resolves to whether the unit is new. */
  async #register(query: Query): Promise<boolean> {
    const { name, version } = this.#descriptor
    const added = await query('INSERT INTO dsh.storage_units VALUES ($1, $2) ON CONFLICT DO NOTHING', [name, version])
    return added.rowCount === 1 || !(await this.isStored(query))
  }

  async #write(query: Query, table: string, key: string, next: { value: unknown } | undefined): Promise<void> {
    const record = [this.#descriptor.name, hashOf(table, key)]
    const json = JSON.stringify(next?.value)
    if (json === undefined)
      return void (await query('DELETE FROM dsh.storage_records WHERE unit = $1 AND hash = $2', record))
    await query(
      `INSERT INTO dsh.storage_records (unit, hash, table_name, key, value) VALUES ($1, $2, $3, $4, $5)
       ON CONFLICT (unit, hash) DO UPDATE SET value = $5`,
      [...record, toColumn(table), toColumn(key), json],
    )
  }
}

/** A key may be longer than an index allows. */
function hashOf(table: string, key: string): Buffer {
  return createHash('sha256')
    .update(JSON.stringify([table, key]))
    .digest()
}
