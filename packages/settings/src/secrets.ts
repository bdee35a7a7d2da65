import type Schema from '@deepseek-ai/schemastery'
import { isRecord } from '@dsh-keel/dsh-common'
import { childOf } from './sections.ts'
import type { SecretField, SettingsSchema } from './types.ts'

/** The schemas that a value may have to fit, with unions and wrappers opened. */
export function branchesOf(schema: Schema): Schema[] {
  const { type, list = [], inner } = schema
  if (type === 'union' || type === 'intersect') return [schema, ...list.flatMap(branchesOf)]
  const wrapped = type === 'lazy' ? schema.builder?.() : type === 'transform' ? inner : undefined
  return [schema, ...(wrapped ? branchesOf(wrapped as Schema) : [])]
}

/** The schemas that apply to one key or index of a value. */
export function schemasAt(schemas: readonly Schema[], key: string): Schema[] {
  return schemas.flatMap(branchesOf).flatMap((schema) => {
    if (schema.type === 'dict' || schema.type === 'array') return schema.inner ?? []
    const fields = schema.type === 'object' ? schema.dict : schema.type === 'tuple' ? schema.list : undefined
    return (childOf(fields, key) as Schema | undefined) ?? []
  })
}

export function declaredKeys(schemas: readonly Schema[]): string[] {
  return [...new Set(schemas.flatMap(branchesOf).flatMap(({ dict }) => Object.keys(dict ?? {})))]
}

/** A copy of `value` without the fields that have the role `secret` in any branch, and a list of those fields. */
export function redactSecrets(schema: SettingsSchema, value: unknown): { value: unknown; secrets: SecretField[] } {
  const secrets: SecretField[] = []
  const visit = (schemas: readonly Schema[], item: unknown, path: string[]): unknown => {
    if (schemas.flatMap(branchesOf).some(({ meta }) => meta?.role === 'secret')) {
      secrets.push({ path, set: item != null && (typeof item !== 'object' || Object.keys(item).length > 0) })
      return undefined
    }
    const below = (key: string): unknown => visit(schemasAt(schemas, key), childOf(item, key), [...path, key])
    if (Array.isArray(item)) return item.map((_, index) => below(String(index)) ?? null)
    // Absent fields are visited so that a form can offer them, except where a schema may refer to itself.
    const absent = item === undefined && schemas.flatMap(branchesOf).some(({ type }) => type === 'lazy')
    const keys = new Set([...(absent ? [] : declaredKeys(schemas)), ...(isRecord(item) ? Object.keys(item) : [])])
    const entries = [...keys].map((key) => [key, below(key)]).filter(([, kept]) => kept !== undefined)
    return isRecord(item) ? Object.fromEntries(entries) : item
  }
  return { value: visit([schema as Schema], value, []), secrets }
}

/** The schema as JSON, without the defaults of its secrets, which a plugin may have taken from the environment. */
export function redactedSchema(schema: Schema): unknown {
  return JSON.parse(JSON.stringify(schema), (key, meta) =>
    key === 'meta' && meta?.role === 'secret' ? { ...meta, default: undefined } : meta,
  )
}
