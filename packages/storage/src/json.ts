import { readFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { decodeText, errorCode, errorMessage, isRecord, writeFileAtomic } from '@dsh-keel/dsh-common'
import {
  StorageError,
  storageBackendServiceKey,
  type StorageBackend,
  type StorageUnit,
  type UnitData,
} from './index.ts'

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
  readonly #root: string

  constructor(root: string) {
    this.#root = resolve(root)
  }

  async load(unit: StorageUnit): Promise<UnitData> {
    const path = this.#pathOf(unit)
    const malformed = (why: string): StorageError =>
      new StorageError('malformed-medium', `${path} cannot be read: ${why}`)
    let file: unknown
    try {
      file = JSON.parse(decodeText(await readFile(path)))
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return { global: null, tables: {} }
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
    return { global, tables: tables as UnitData['tables'] }
  }

  save({ name, version }: StorageUnit, data: UnitData): Promise<void> {
    return writeFileAtomic(
      this.#pathOf({ name, version }),
      `${JSON.stringify({ unit: { name, version }, ...data }, null, 2)}\n`,
      0o600,
    )
  }

  /** No file stays open between writes, so there is nothing to release. */
  async close(): Promise<void> {}

  #pathOf(unit: StorageUnit): string {
    return join(this.#root, `${encodeURIComponent(unit.name)}.json`)
  }
}
