import { readFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import {
  decodeSettings,
  errorCode,
  errorMessage,
  HarnessError,
  isRecord,
  removeAbandonedDrafts,
  withFileLock,
  writeFileAtomic,
} from '@dsh-keel/dsh-common'
import { StorageError, type KvUnit, type KvUnitDescriptor, type RecordChange, type UnitData } from './index.ts'
import { WriteQueue } from './queue.ts'

export async function openJsonUnit(path: string, descriptor: KvUnitDescriptor, closed: () => void): Promise<KvUnit> {
  removeAbandonedDrafts(dirname(path))
  return new JsonUnit(path, descriptor, await readUnit(path, descriptor), closed)
}

/** One file. Each write takes its lock and starts from what is stored then, so that processes can share it. */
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
    return this.changeRecord(table, key, () => ({ value }))
  }

  deleteRecord(table: string, key: string): Promise<void> {
    return this.changeRecord(table, key, () => undefined)
  }

  changeRecord(table: string, key: string, change: RecordChange): Promise<void> {
    return this.#write(({ global, tables }) => {
      const records = new Map(Object.entries(Object.hasOwn(tables, table) ? tables[table]! : {}))
      const next = change(records.has(key) ? { value: records.get(key) } : undefined)
      if (next) records.set(key, next.value)
      else records.delete(key)
      return { global, tables: { ...tables, [table]: Object.fromEntries(records) } }
    })
  }

  setGlobal(global: unknown): Promise<void> {
    return this.#write((data) => ({ ...data, global }))
  }

  close(): Promise<void> {
    return this.#queue.close()
  }

  #write(change: (data: UnitData) => UnitData): Promise<void> {
    const { name, version } = this.#descriptor
    return this.#queue.add(() =>
      withFileLock(this.#path, async () => {
        const data = change((await readUnit(this.#path, this.#descriptor)) ?? this.#data)
        const text = `${JSON.stringify({ unit: { name, version }, ...data }, null, 2)}\n`
        await writeFileAtomic(this.#path, text, { mode: 0o600, durable: true })
        this.#data = data
      }),
    )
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
    const { text, check } = decodeSettings(await readFile(path), path)
    check((file = JSON.parse(text)))
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined
    throw error instanceof SyntaxError || error instanceof HarnessError ? malformed(errorMessage(error)) : error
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
