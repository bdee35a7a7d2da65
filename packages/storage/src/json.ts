import { readFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { decodeText, errorCode, errorMessage, isRecord, writeFileAtomic } from '@dsh-keel/dsh-common'
import {
  StorageError,
  storageBackendServiceKey,
  type StorageBackend,
  type KvFacet,
  type KvUnit,
  type KvUnitDescriptor,
  type UnitData,
} from './index.ts'
import { WriteQueue } from './queue.ts'

export const name = 'storage-json'
export const inject: string[] = ['storage']

export const Config: Schema<{ root: string }> = Schema.object({ root: Schema.string().required() })

export function apply(ctx: Context, { root }: { root: string }): void {
  const backend = new JsonStorageBackend(root)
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
      const unit = new JsonUnit(path, descriptor, await readUnit(path, descriptor), closed)
      this.#units.set(name, unit)
      return unit
    } catch (error) {
      closed()
      throw error
    }
  }
}

class JsonUnit implements KvUnit {
  readonly #path: string
  readonly #descriptor: KvUnitDescriptor
  readonly #queue: WriteQueue
  #data: UnitData

  constructor(path: string, descriptor: KvUnitDescriptor, stored: UnitData | undefined, closed: () => void) {
    const { name } = descriptor
    this.#path = path
    this.#descriptor = descriptor
    this.#queue = new WriteQueue(() => new StorageError('closed', `The storage unit "${name}" is closed.`), closed)
    this.#data = stored ?? withTables({ global: null, tables: {} }, descriptor)
  }

  loadAll(): Promise<UnitData> {
    return this.#queue.add(async () => JSON.parse(JSON.stringify(this.#data)))
  }

  putRecord(table: string, key: string, value: unknown): Promise<void> {
    return this.#writeTable(table, (records) => ({ ...records, [key]: value }))
  }

  deleteRecord(table: string, key: string): Promise<void> {
    return this.#writeTable(table, ({ [key]: _deleted, ...rest }) => rest)
  }

  setGlobal(global: unknown): Promise<void> {
    return this.#write((data) => ({ ...data, global }))
  }

  close(): Promise<void> {
    return this.#queue.close()
  }

  #writeTable(table: string, change: (records: Record<string, unknown>) => Record<string, unknown>): Promise<void> {
    return this.#write(({ global, tables }) => ({
      global,
      tables: { ...tables, [table]: change(tables[table] ?? {}) },
    }))
  }

  #write(change: (data: UnitData) => UnitData): Promise<void> {
    return this.#queue.add(async () => {
      // Another process, such as a second chat, may have written since.
      const data = change((await readUnit(this.#path, this.#descriptor)) ?? this.#data)
      const { name, version } = this.#descriptor
      await writeFileAtomic(this.#path, `${JSON.stringify({ unit: { name, version }, ...data }, null, 2)}\n`, {
        mode: 0o600,
      })
      this.#data = data
    })
  }
}

/** Tables that the descriptor does not name are kept as they were stored. */
function withTables(data: UnitData, { tables }: KvUnitDescriptor): UnitData {
  return { ...data, tables: { ...Object.fromEntries(tables.map((table) => [table, {}])), ...data.tables } }
}

/** Undefined if the unit was never written. */
async function readUnit(path: string, unit: KvUnitDescriptor): Promise<UnitData | undefined> {
  const malformed = (why: string): StorageError =>
    new StorageError('malformed-medium', `${path} cannot be read: ${why}`)
  let file: unknown
  try {
    file = JSON.parse(decodeText(await readFile(path)))
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined
    throw error instanceof SyntaxError ? malformed(errorMessage(error)) : error
  }
  if (!isRecord(file) || !isRecord(file.unit) || file.unit.name !== unit.name)
    throw malformed(`it is not the unit "${unit.name}".`)
  if (file.unit.version !== unit.version) {
    throw new StorageError(
      'version-mismatch',
      `${path} has version ${file.unit.version}, and its plugin expects ${unit.version}.`,
    )
  }
  const { global = null, tables = {} } = file
  if (!isRecord(tables) || !Object.values(tables).every(isRecord)) throw malformed('its tables are not objects.')
  return withTables({ global, tables: tables as UnitData['tables'] }, unit)
}
