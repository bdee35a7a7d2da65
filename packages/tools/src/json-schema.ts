import { clip, didYouMean, isRecord } from '@dsh-keel/dsh-common'

/** The part of JSON Schema that the harness enforces. */
export type JsonSchema = {
  type?: 'string' | 'number' | 'integer' | 'boolean' | 'null' | 'array' | 'object'
  enum?: readonly unknown[]
  const?: unknown
  items?: JsonSchema
  properties?: Record<string, JsonSchema>
  required?: readonly string[]
  additionalProperties?: boolean
  oneOf?: readonly JsonSchema[]
  description?: string
  title?: string
  default?: unknown
  examples?: unknown
}

export type ObjectJsonSchema = JsonSchema & { type: 'object' }

export function hasType(type: JsonSchema['type'], value: unknown): boolean {
  switch (type) {
    case undefined:
      return true
    case 'null':
      return value === null
    case 'array':
      return Array.isArray(value)
    case 'object':
      return isRecord(value)
    case 'number':
      return Number.isFinite(value)
    case 'integer':
      return Number.isInteger(value)
    default:
      return typeof value === type
  }
}

export function describeValue(value: unknown): string {
  if (Array.isArray(value)) return 'an array'
  return isRecord(value) ? 'an object' : clip(JSON.stringify(value) ?? 'undefined', 60)
}

/** One sentence for each way in which `value` breaks the schema; empty if it fits. `path` names the value. */
export function validateJsonSchemaValue(schema: JsonSchema, value: unknown, path = 'value'): string[] {
  return [...violations(schema, value, path)]
}

/** A generator, since of an alternative that does not fit, only the first sentence is wanted. */
function* violations(schema: JsonSchema, value: unknown, path: string): Generator<string, undefined> {
  const subject = `"${path || 'arguments'}"`
  const must = (expected: string): string => `${subject} must be ${expected}, not ${describeValue(value)}`
  const { type, items, oneOf } = schema
  if (oneOf) {
    const failures = oneOf.map((branch) => violations(branch, value, path).next().value)
    const matches = failures.filter((failure) => failure === undefined).length
    const why = matches === 0 ? `none (${failures.join(', or ')})` : matches
    if (matches !== 1) yield `${subject} must match exactly one of its alternatives, but matches ${why}`
  } else if (!hasType(type, value)) {
    yield must(type === 'null' ? 'null' : `${/^[aio]/.test(type!) ? 'an' : 'a'} ${type}`)
  } else if (schema.const !== undefined && value !== schema.const) {
    yield must(JSON.stringify(schema.const))
  } else if (schema.enum && !schema.enum.includes(value)) {
    yield must(`one of ${JSON.stringify(schema.enum)}`)
  } else if (items && Array.isArray(value)) {
    for (const [index, item] of value.entries()) yield* violations(items, item, `${path}[${index}]`)
  } else if (isRecord(value)) {
    yield* propertyViolations(schema, value, path)
  }
}

function* propertyViolations(schema: JsonSchema, value: Record<string, unknown>, path: string): Generator<string> {
  const { properties = {}, required = [] } = schema
  const at = (key: string): string => (path ? `${path}.${key}` : key)
  for (const key of required) {
    if (!Object.hasOwn(value, key) || value[key] === undefined) yield `missing required property "${at(key)}"`
  }
  for (const key of Object.keys(value)) {
    if (value[key] === undefined) continue
    if (Object.hasOwn(properties, key)) yield* violations(properties[key]!, value[key], at(key))
    else if (schema.additionalProperties === false)
      yield `"${at(key)}" is not a declared property.${didYouMean(key, Object.keys(properties))}`.replace(/\.$/, '')
  }
}
