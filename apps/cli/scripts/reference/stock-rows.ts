import { readdirSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import type Schema from '@deepseek-ai/schemastery'
import { canonicalName, pluginOf } from '@dsh-keel/dsh-loader'
import { parseYaml } from '@dsh-keel/dsh-loader/yaml'
import { CLI_DIR, PACKAGES } from '../packages.ts'
import { meaningsFor } from './meanings.ts'

export interface StockRow {
  readonly id: string
  readonly name: string
  /** The folder of its package, such as `packages/tools`. */
  readonly folder: string
  /** What its bundle sets. */
  readonly config: Readonly<Record<string, unknown>>
  readonly settings: readonly Setting[]
}

export interface Setting {
  readonly key: string
  readonly schema: Schema
  readonly meaning: string | undefined
}

/** The rows of every stock bundle, with the settings that their plugins declare. */
export async function stockRows(): Promise<StockRow[]> {
  const bundles = join(CLI_DIR, 'bundles')
  const rows = readdirSync(bundles).flatMap((file) => {
    const entries = parseYaml(readFileSync(join(bundles, file), 'utf8'), file).value as { insert?: StockRow[] }[]
    return entries.flatMap(({ insert = [] }) => insert)
  })
  return Promise.all(
    rows.map(async ({ id, name, config = {} }) => {
      const specifier = canonicalName(name)
      const { dir } = PACKAGES.find(({ entries }) => entries.some(([entry]) => entry === specifier))!
      const schema = pluginOf(await import(specifier)).Config as Schema | undefined
      const meanings = schema ? meaningsFor(fileURLToPath(import.meta.resolve(specifier)), dir) : new Map()
      const settings = Object.entries(keysOf(schema))
        .filter(([, own]) => !own.meta.hidden)
        .map(([key, own]) => ({ key, schema: own, meaning: meanings.get(key) }))
      return { id, name, config, settings, folder: relative(join(CLI_DIR, '../..'), dir) }
    }),
  )
}

function keysOf(schema: Schema | undefined): Record<string, Schema> {
  if (schema?.type === 'intersect') return Object.assign({}, ...schema.list!.map(keysOf))
  return schema?.type === 'transform' ? keysOf(schema.inner) : (schema?.dict ?? {})
}
