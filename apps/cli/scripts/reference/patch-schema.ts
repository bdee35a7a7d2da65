import type Schema from '@deepseek-ai/schemastery'
import type { StockRow } from './stock-rows.ts'

type JsonSchema = Record<string, unknown>

const ROWS = { type: 'array', items: { $ref: '#/definitions/row' } }

const ROW_KEYS = {
  name: { type: 'string', description: 'A package, a file, or a folder that holds a package.' },
  config: { description: 'Passed to the plugin. In a group, it is the list of rows.' },
  disabled: { type: ['boolean', 'string', 'null'], description: 'true, or a !!js expression, leaves the row out.' },
  inject: { type: ['array', 'object', 'null'], description: 'More services to wait for.' },
  isolate: { type: ['object', 'null'], description: 'Services of which this row has its own instance.' },
  intercept: { type: ['object', 'null'], description: 'Options for a service.' },
}

/** A JSON Schema of patch files, with which an editor completes and checks the settings of the stock rows. */
export function patchSchema(rows: readonly StockRow[]): JsonSchema {
  const id = {
    description: 'What patches call the row.',
    anyOf: [{ enum: rows.map((row) => row.id) }, { type: 'string' }],
  }
  const entry = (more: JsonSchema): JsonSchema => ({
    type: 'object',
    properties: { id, ...ROW_KEYS, ...more },
    additionalProperties: false,
  })
  const configs = rows
    .filter(({ settings }) => settings.length > 0)
    .map(({ id, settings }) => {
      const keys = settings.map(({ key, schema, meaning }) => [key, { description: meaning, ...toJsonSchema(schema) }])
      const config = { type: ['object', 'null'], properties: Object.fromEntries(keys), additionalProperties: false }
      // oxlint-disable-next-line unicorn/no-thenable -- `then` is a keyword of JSON Schema.
      return { if: { required: ['id'], properties: { id: { const: id } } }, then: { properties: { config } } }
    })
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'A patch for dsh',
    type: ['array', 'null'],
    items: {
      ...entry({ insert: { ...ROWS, description: 'Rows to add.' } }),
      anyOf: [{ required: ['id'] }, { required: ['insert'] }],
      allOf: configs,
    },
    definitions: { row: entry({ group: { type: 'boolean', description: 'true makes config a list of rows.' } }) },
  }
}

function toJsonSchema(schema: Schema): JsonSchema {
  const { type, meta, inner, list = [], dict = {} } = schema
  const known = { default: typeof meta.default === 'object' ? undefined : meta.default }
  switch (type) {
    case 'string':
    case 'boolean':
      return { type, ...known }
    case 'number':
      return { type: meta.step === 1 ? 'integer' : type, minimum: meta.min, maximum: meta.max, ...known }
    case 'const':
      return { const: schema.value }
    case 'union':
      return list.every((one) => one.type === 'const')
        ? { enum: list.map((one) => one.value), ...known }
        : { anyOf: list.map(toJsonSchema), ...known }
    case 'array':
      return { type, items: toJsonSchema(inner!) }
    case 'dict':
      return { type: 'object', additionalProperties: toJsonSchema(inner!) }
    case 'object': {
      const keys = Object.entries(dict)
      const required = keys.filter(([, own]) => own.meta.required).map(([key]) => key)
      return {
        type,
        properties: Object.fromEntries(keys.map(([key, own]) => [key, toJsonSchema(own)])),
        required: required.length > 0 ? required : undefined,
        additionalProperties: keys.length === 0,
      }
    }
    default:
      return {}
  }
}
