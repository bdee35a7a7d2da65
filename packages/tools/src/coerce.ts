// Models often send a value in the wrong type, such as "2" for 2, and then repeat the call when it is refused.
// The schemas here may be any JSON Schema, since tools of MCP servers and plugins bring their own.
import { isRecord } from '@dsh-keel/dsh-common'
import { hasType, type JsonSchema } from './json-schema.ts'

type Schema = Record<string, unknown>

/** Deeper values are left as they are. It also ends a schema that refers to itself. */
const MAX_DEPTH = 32

/** The arguments with each mistyped value mended, where the schema leaves one meaning. All else stays as it was sent. */
export function coerceArguments(parameters: unknown, args: unknown): unknown {
  if (!isRecord(parameters)) return args
  return coerce({ type: 'object', ...parameters }, args, parameters, 0)
}

function coerce(schema: unknown, value: unknown, root: Schema, depth: number): unknown {
  if (depth > MAX_DEPTH) return value
  const alternatives = alternativesOf(schema, root)
  let fitting = alternatives.filter((alternative) => accepts(alternative, value))
  if (fitting.length === 0) {
    const meanings = new Map(alternatives.flatMap((each) => readingsOf(each, value, root)).map((v) => [keyOf(v), v]))
    if (meanings.size !== 1) return value
    value = [...meanings.values()][0]
    fitting = alternatives.filter((alternative) => accepts(alternative, value))
  }
  if (typeof value !== 'object' || value === null) return value
  // Where several alternatives take an object or a list, its content changes only if they all agree.
  const results = fitting.map((alternative) => coerceContent(alternative, value, root, depth + 1))
  return results.length === 1 || new Set(results.map(keyOf)).size === 1 ? results[0] : value
}

function coerceContent(schema: Schema, value: object, root: Schema, depth: number): unknown {
  const { properties, required, additionalProperties, items, prefixItems } = schema
  if (Array.isArray(value)) {
    const leading = [prefixItems, items].find(Array.isArray) ?? []
    return value.map((item, index) => coerce(leading[index] ?? items, item, root, depth))
  }
  const entries = Object.entries(value).flatMap(([key, item]) => {
    const isDeclared = isRecord(properties) && Object.hasOwn(properties, key)
    if (!isDeclared) return [[key, schema.patternProperties ? item : coerce(additionalProperties, item, root, depth)]]
    const isOptional = !(Array.isArray(required) && required.includes(key))
    // A null for an optional argument that cannot be null means that it is not given.
    if (item === null && isOptional && !fits(properties[key], null, root)) return []
    return [[key, coerce(properties[key], item, root, depth)]]
  })
  return Object.fromEntries(entries)
}

/** The values that fit one alternative, and that `value` could stand for. */
function readingsOf(schema: Schema, value: unknown, root: Schema): unknown[] {
  const parsed = typeof value === 'string' ? parseLiteral(value) : undefined
  if (parsed !== undefined && typeof parsed !== 'string' && accepts(schema, parsed)) return [parsed]
  if (typeof value === 'string' && Array.isArray(schema.enum)) {
    return schema.enum.filter((choice) => typeof choice === 'string' && choice.toLowerCase() === value.toLowerCase())
  }
  // One item stands for a list of one, unless it is text that could be a list in some other notation.
  const isOneItem = typeof value === 'string' ? /^[^\s,;[\]{}]+$/.test(value) && parsed !== null : value !== null
  return isOneItem && schema.type === 'array' && schema.items && fits(schema.items, value, root) ? [[value]] : []
}

function parseLiteral(text: string): unknown {
  try {
    const parsed: unknown = JSON.parse(/^\s*(?:true|false)\s*$/i.test(text) ? text.toLowerCase() : text)
    // A long id would lose its last digits.
    return typeof parsed === 'number' && Math.abs(parsed) > Number.MAX_SAFE_INTEGER ? undefined : parsed
  } catch {
    return undefined
  }
}

function fits(schema: unknown, value: unknown, root: Schema): boolean {
  return alternativesOf(schema, root).some((alternative) => accepts(alternative, value))
}

/** Looks at the value itself, and not at what it contains. */
function accepts(schema: Schema, value: unknown): boolean {
  if (!hasType(schema.type as JsonSchema['type'], value)) return false
  if (typeof value === 'object' && value !== null) return true
  return Array.isArray(schema.enum) ? schema.enum.includes(value) : !('const' in schema) || schema.const === value
}

/** A schema as a list of plain ones, each with at most one type. What is not understood accepts anything. */
function alternativesOf(schema: unknown, root: Schema, enclosing: readonly unknown[] = []): Schema[] {
  if (!isRecord(schema) || enclosing.includes(schema)) return [{}]
  const { $ref, anyOf, oneOf, allOf, nullable, ...own } = schema
  const only = Array.isArray(allOf) && allOf.length === 1 ? allOf : undefined
  const branches = typeof $ref === 'string' ? [referent($ref, root)] : [anyOf, oneOf, only].find(Array.isArray)
  const inner: Schema[] = branches?.flatMap((branch) => alternativesOf(branch, root, [...enclosing, schema])) ?? [{}]
  const plain = inner.flatMap((branch) => {
    const merged = { ...own, ...branch }
    return Array.isArray(merged.type) ? merged.type.map((type: unknown) => ({ ...merged, type })) : [merged]
  })
  return nullable === true ? [...plain, { type: 'null' }] : plain
}

function referent(pointer: string, root: Schema): unknown {
  const [start, ...steps] = pointer.split('/')
  return steps.reduce<unknown>((at, step) => (isRecord(at) ? at[step] : undefined), start === '#' ? root : undefined)
}

const keyOf = (value: unknown): string => JSON.stringify(value)
