import { isRecord, sameJson } from '@dsh-keel/dsh-common'
import type { ToolSchema } from '@dsh-keel/dsh-llm'
import { wireName } from './names.ts'

type JsonSchema = Record<string, unknown>

/** Ends a cycle of references. */
const MAX_DEPTH = 8

/** Tools for the wire, and the registered name behind each name there. Of two with one name the first is kept. */
export function wireTools(tools: readonly ToolSchema[]): { tools: ToolSchema[]; names: Map<string, string> } {
  const names = new Map<string, string>()
  const portable = tools.flatMap(({ name, description, parameters }) => {
    const wire = wireName(name)
    if (names.has(wire)) return []
    names.set(wire, name)
    return { name: wire, description: description ?? '', parameters: objectSchema(parameters, parameters, 0) }
  })
  return { tools: portable, names }
}

/**
 * Providers want a plain object at a schema's root. Alternatives there are merged into one object
 * that admits them all; the tool still gets, and checks, the arguments as the model wrote them.
 */
function objectSchema(schema: unknown, root: unknown, depth: number): JsonSchema {
  if (!isRecord(schema) || depth > MAX_DEPTH) return { type: 'object', properties: {} }
  const { oneOf, anyOf, allOf, $ref, not: _not, enum: _enum, const: _const, ...own } = schema
  const flatten = (...lists: unknown[]): JsonSchema[] =>
    lists.flatMap((list) => (Array.isArray(list) ? list.map((item) => objectSchema(item, root, depth + 1)) : []))
  const all = flatten(allOf, typeof $ref === 'string' && [follow($ref, root)])
  const some = flatten(oneOf, anyOf)
  if (all.length + some.length === 0) return { ...own, type: 'object', properties: own.properties ?? {} }

  const requiredBy = ({ required }: JsonSchema): unknown[] => (Array.isArray(required) ? required : [])
  const required = new Set([
    ...[own, ...all].flatMap(requiredBy),
    ...some.flatMap(requiredBy).filter((name) => some.every((branch) => requiredBy(branch).includes(name))),
  ])
  return { ...own, type: 'object', properties: mergeProperties([own, ...all, ...some]), required: [...required] }
}

function mergeProperties(schemas: readonly JsonSchema[]): JsonSchema {
  const forms = new Map<string, unknown[]>()
  for (const { properties } of schemas) {
    for (const [name, form] of Object.entries(isRecord(properties) ? properties : {})) {
      const known = forms.get(name) ?? []
      if (!known.some((other) => sameJson(other, form))) forms.set(name, [...known, form])
    }
  }
  return Object.fromEntries([...forms].map(([name, anyOf]) => [name, anyOf.length === 1 ? anyOf[0] : { anyOf }]))
}

/** The target of a reference such as `#/$defs/Input`. */
function follow(ref: string, root: unknown): unknown {
  if (!ref.startsWith('#/')) return undefined
  const path = ref.slice(2).split('/')
  return path.reduce((node, key) => (isRecord(node) ? node[key] : undefined), root)
}
