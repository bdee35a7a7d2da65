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
  const subject = `"${path || 'arguments'}"`
  if (schema.oneOf) {
    const failures = schema.oneOf.map((branch) => validateJsonSchemaValue(branch, value, path))
    const matches = failures.filter((failure) => failure.length === 0).length
    if (matches === 1) return []
    const why = matches === 0 ? `none (${failures.map(([first]) => first).join(', or ')})` : matches
    return [`${subject} must match exactly one of its alternatives, but matches ${why}`]
  }
  const must = (expected: string): string[] => [`${subject} must be ${expected}, not ${describeValue(value)}`]
  if (!hasType(schema.type, value)) {
    return must(schema.type === 'null' ? 'null' : `${/^[aio]/.test(schema.type!) ? 'an' : 'a'} ${schema.type}`)
  }
  if (schema.const !== undefined && value !== schema.const) return must(JSON.stringify(schema.const))
  if (schema.enum && !schema.enum.includes(value)) return must(`one of ${JSON.stringify(schema.enum)}`)

  const { items } = schema
  if (items && Array.isArray(value)) {
    return value.flatMap((item, index) => validateJsonSchemaValue(items, item, `${path}[${index}]`))
  }
  return isRecord(value) ? validateProperties(schema, value, path) : []
}

function validateProperties(schema: JsonSchema, value: Record<string, unknown>, path: string): string[] {
  const { properties = {}, required = [] } = schema
  const at = (key: string): string => (path ? `${path}.${key}` : key)
  const missing = required
    .filter((key) => !Object.hasOwn(value, key) || value[key] === undefined)
    .map((key) => `missing required property "${at(key)}"`)
  const wrong = Object.entries(value).flatMap(([key, item]) => {
    if (item === undefined) return []
    if (Object.hasOwn(properties, key)) return validateJsonSchemaValue(properties[key]!, item, at(key))
    if (schema.additionalProperties !== false) return []
    return [`"${at(key)}" is not a declared property.${didYouMean(key, Object.keys(properties))}`.replace(/\.$/, '')]
  })
  return [...missing, ...wrong]
}
