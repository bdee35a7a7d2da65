import { didYouMean, isRecord } from '@dsh-keel/dsh-common'
import { JsonSchemaError } from './errors.ts'
import { hasType, validateJsonSchemaValue, type JsonSchema, type ObjectJsonSchema } from './json-schema.ts'
import type { ParametersSpec, ValueSpec } from './spec.ts'

const ANNOTATIONS = ['description', 'title', 'default', 'examples']
const SCALAR_KEYS = ['enum', 'const']
const KEYS_BY_TYPE = new Map<unknown, string[]>([
  ...['string', 'number', 'integer', 'boolean', 'null'].map((type) => [type, SCALAR_KEYS] as const),
  ['array', ['items']],
  ['object', ['properties', 'additionalProperties', 'required']],
])

function fail(path: string, problem: string): never {
  throw new JsonSchemaError([`${path} ${problem}`])
}

function expectRecord(value: unknown, path: string): Record<string, unknown> {
  return isRecord(value) ? value : fail(path, 'must be an object')
}

/** @throws JsonSchemaError if the schema uses anything that would not be enforced. */
export function assertSupportedJsonSchema(schema: unknown, path = 'schema'): asserts schema is JsonSchema {
  const node: JsonSchema = expectRecord(schema, path)
  const { type, oneOf, items, properties, required, additionalProperties } = node
  const ownKeys = type === undefined ? ['oneOf'] : KEYS_BY_TYPE.get(type)
  if (!ownKeys) fail(`${path}.type`, `must be one of ${[...KEYS_BY_TYPE.keys()].join(', ')}`)

  const allowed = ['type', ...ANNOTATIONS, ...ownKeys]
  for (const [key, value] of Object.entries(node)) {
    if (value === undefined || allowed.includes(key)) continue
    fail(`${path}.${key}`, `is not supported here.${didYouMean(key, allowed) || ` Use only ${allowed.join(', ')}.`}`)
  }
  if (node.enum !== undefined && !(Array.isArray(node.enum) && node.enum.length > 0)) {
    fail(`${path}.enum`, 'must be a non-empty array')
  }
  if (![...(node.enum ?? []), node.const].every((value) => value === undefined || hasType(type, value))) {
    fail(path, `has an enum or const value that is not of type ${type}`)
  }
  if (required !== undefined && !Array.isArray(required)) fail(`${path}.required`, 'must be an array of names')
  if (additionalProperties !== undefined && typeof additionalProperties !== 'boolean') {
    fail(`${path}.additionalProperties`, 'must be true or false')
  }
  if (oneOf !== undefined && !(Array.isArray(oneOf) && oneOf.length >= 2)) {
    fail(`${path}.oneOf`, 'must hold two or more schemas')
  }

  oneOf?.forEach((branch, index) => assertSupportedJsonSchema(branch, `${path}.oneOf[${index}]`))
  if (items !== undefined) assertSupportedJsonSchema(items, `${path}.items`)
  for (const [name, property] of Object.entries(expectRecord(properties ?? {}, `${path}.properties`))) {
    assertSupportedJsonSchema(property, `${path}.properties.${name}`)
  }
}

/** Like {@link assertSupportedJsonSchema}, for a schema that must describe an object. */
export function assertObjectJsonSchema(schema: unknown, path = 'schema'): asserts schema is ObjectJsonSchema {
  assertSupportedJsonSchema(schema, path)
  if (schema.type !== 'object') fail(`${path}.type`, 'must be object')
}

/** Rewrites the notation as JSON Schema. Keys that it does not know are left for the check above. */
function translate(spec: unknown, path: string): JsonSchema {
  const node = { ...expectRecord(spec, path) }
  if (node.required !== undefined) fail(`${path}.required`, 'belongs on a property, as `required: true`')
  if (node.type === undefined && node.oneOf === undefined) fail(path, 'needs a type or oneOf')
  if (node.type === 'json') delete node.type
  if (node.items !== undefined) node.items = translate(node.items, `${path}.items`)
  if (Array.isArray(node.oneOf)) node.oneOf = node.oneOf.map((branch, i) => translate(branch, `${path}.oneOf[${i}]`))
  if (node.type !== 'object') return node
  if (node.additionalProperties === undefined) fail(`${path}.additionalProperties`, 'must be given, as true or false')
  return node.properties === undefined
    ? node
    : { ...node, ...translateProperties(node.properties, `${path}.properties`) }
}

function translateProperties(specs: unknown, path: string): Pick<JsonSchema, 'properties' | 'required'> {
  const required: string[] = []
  const entries = Object.entries(expectRecord(specs, path)).map(([name, spec]) => {
    const { required: flag, ...rest } = expectRecord(spec, `${path}.${name}`)
    if (flag === true) required.push(name)
    else if (flag !== undefined) fail(`${path}.${name}.required`, 'must be true or left out')
    return [name, translate(rest, `${path}.${name}`)]
  })
  return { properties: Object.fromEntries(entries), ...(required.length > 0 && { required }) }
}

export function valueSchemaSpecToJsonSchema(spec: ValueSpec, path = 'schema'): JsonSchema {
  const schema = translate(spec, path)
  assertSupportedJsonSchema(schema, path)
  return schema
}

/** An open object schema: the model may send arguments that are not declared. */
export function parameterSchemaSpecToJsonSchema(spec: ParametersSpec, path = 'parameters'): ObjectJsonSchema {
  const schema = { type: 'object', ...translateProperties(spec, path) } as const
  for (const [name, property] of Object.entries(schema.properties ?? {}))
    assertSupportedJsonSchema(property, `${path}.${name}`)
  return schema
}

/** One sentence for each way in which `args` breaks the parameters; empty if they fit. */
export function validateArgs(spec: ParametersSpec, args: unknown): string[] {
  return validateJsonSchemaValue(parameterSchemaSpecToJsonSchema(spec), args, '')
}
