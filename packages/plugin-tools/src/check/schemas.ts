import { didYouMean, errorMessage, isRecord } from '@dsh-keel/dsh-common'
import type { ToolSchema } from '@dsh-keel/dsh-llm'
import type { Finding } from './finding.ts'

const TYPES = ['string', 'number', 'integer', 'boolean', 'null', 'array', 'object']
const SUBSCHEMAS = ['items', 'additionalProperties', 'not', 'contains', 'propertyNames', 'if', 'then', 'else']
const SCHEMA_LISTS = ['oneOf', 'anyOf', 'allOf', 'prefixItems']
const SCHEMA_MAPS = ['properties', 'patternProperties', '$defs', 'definitions']
const KEYWORDS = [
  ...SUBSCHEMAS,
  ...SCHEMA_LISTS,
  ...SCHEMA_MAPS,
  ...`type enum const required description title default example examples format pattern minimum maximum multipleOf
    exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems uniqueItems minProperties maxProperties
    minContains maxContains additionalItems nullable deprecated readOnly writeOnly $schema $id $ref $comment`.split(
    /\s+/,
  ),
]

/** What `tools.register` lets through, but a provider would refuse or a model would misread. */
export function schemaFindings({ name, description, parameters }: ToolSchema): Finding[] {
  const finding = (text: string, isNote = false): Finding => ({
    kind: 'schema',
    message: `Tool "${name}": ${text}`,
    isNote,
  })
  const faults = [...rootFaults(parameters), ...faultsOf(parameters, 'parameters')]
  const notes = [
    !description && 'it has no description, so a model can only guess when to call it.',
    !/^[\w-]{1,64}$/.test(name) && 'providers take only [a-zA-Z0-9_-]{1,64} as a name, so Keel sends another.',
  ]
  return [...faults.map((text) => finding(text)), ...notes.flatMap((text) => (text ? finding(text, true) : []))]
}

function rootFaults(root: Record<string, unknown>): string[] {
  const names = Object.keys(root)
  if (root.type === 'object' || names.length === 0) return []
  if (!('properties' in root) && Object.values(root).every((node) => isRecord(node) && 'type' in node))
    return [`parameters lists ${names.join(', ')} as defineTool takes them. Wrap the definition in defineTool.`]
  return ['parameters must have type: "object".']
}

function faultsOf(node: unknown, path: string): string[] {
  if (typeof node === 'boolean') return []
  if (!isRecord(node)) return [`${path} must be a schema such as { type: "string" }, not ${JSON.stringify(node)}.`]
  return Object.entries(node).flatMap(([key, value]) => {
    const at = `${path}.${key}`
    if (SCHEMA_LISTS.includes(key) || (key === 'items' && Array.isArray(value))) {
      if (!Array.isArray(value) || value.length === 0) return `${at} must be a list of schemas.`
      return value.flatMap((child, index) => faultsOf(child, `${at}[${index}]`))
    }
    if (SCHEMA_MAPS.includes(key)) {
      if (!isRecord(value)) return `${at} must map names to schemas.`
      return Object.entries(value).flatMap(([name, child]) => faultsOf(child, `${at}.${name}`))
    }
    if (SUBSCHEMAS.includes(key)) return faultsOf(value, at)
    return keywordFaults(node, key).map((fault) => `${at} ${fault}`)
  })
}

function keywordFaults(node: Record<string, unknown>, key: string): string[] {
  const value = node[key]
  switch (key) {
    case 'type':
      return [value]
        .flat()
        .filter((type) => !TYPES.includes(type as string))
        .map((type) => `is ${JSON.stringify(type)}, which is not a JSON Schema type.${didYouMean(String(type), TYPES)}`)
    case 'required': {
      if (!Array.isArray(value)) return ["must be a list of names, in the enclosing object's schema."]
      const declared = Object.keys(isRecord(node.properties) ? node.properties : {})
      // A branch of `oneOf` may require what its parent declares.
      const missing = node.properties ? value.filter((name) => !declared.includes(name)) : []
      return missing.map((name) => `names "${name}", which is not a property.${didYouMean(String(name), declared)}`)
    }
    case 'enum':
      return Array.isArray(value) && value.length > 0 ? [] : ['must be a list of at least one value.']
    case 'pattern':
      try {
        RegExp(String(value))
        return []
      } catch (error) {
        return [`is broken: ${errorMessage(error)}.`]
      }
    default: {
      const hint = KEYWORDS.includes(key) || (isRecord(value) && 'type' in value) ? '' : didYouMean(key, KEYWORDS)
      return hint ? [`is not a JSON Schema keyword.${hint}`] : []
    }
  }
}
