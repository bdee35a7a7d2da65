// Describes tools as TypeScript, which is how a model that writes a program needs to see them.
import type { Context } from '@deepseek-ai/cordis'
import { isRecord, type Scope } from '@dsh-keel/dsh-common'
import { RUN_CODE_NAME, type ToolDefinition } from '@dsh-keel/dsh-tools'

const MAX_DEPTH = 8

/** The tools that a program may call: all of its agent's, but for those that only manage the model's own calls. */
export function callableTools(ctx: Context, agent: Scope | undefined): ToolDefinition[] {
  const names = ctx.tools.schemas(agent).map(({ name }) => name)
  return names
    .sort()
    .flatMap((name) => ([RUN_CODE_NAME, 'tool_search'].includes(name) ? [] : ctx.tools.get(name, agent)!))
}

export function signatureOf(tool: ToolDefinition): string {
  return `/** ${tool.description} */\n${keyOf(tool.name)}(args: ${typeOf(tool.parameters)}): Promise<${typeOf(tool.output.schema)}>`
}

export function resultTypeOf(tool: ToolDefinition): string {
  return `${tool.name}: ${typeOf(tool.output.schema)}`
}

function typeOf(schema: unknown, depth = 0): string {
  if (!isRecord(schema) || depth > MAX_DEPTH) return 'unknown'
  const inner = (each: unknown): string => typeOf(each, depth + 1)
  const values = 'const' in schema ? [schema.const] : schema.enum
  if (Array.isArray(values)) return values.map((value) => JSON.stringify(value)).join(' | ')
  const options = Array.isArray(schema.type)
    ? schema.type.map((type) => ({ ...schema, type }))
    : (schema.oneOf ?? schema.anyOf)
  if (Array.isArray(options)) return options.map(inner).join(' | ')
  if (schema.type === 'array') return `Array<${inner(schema.items)}>`
  if (isRecord(schema.properties)) {
    const required = Array.isArray(schema.required) ? schema.required : []
    const fields = Object.entries(schema.properties).map(([name, field]) => {
      const note = isRecord(field) && field.description ? ` /* ${field.description} */` : ''
      return `${keyOf(name)}${required.includes(name) ? '' : '?'}: ${inner(field)}${note}`
    })
    return `{${fields.join(', ')}}`
  }
  return schema.type === 'integer' ? 'number' : String(schema.type ?? 'unknown')
}

const keyOf = (name: string): string => (/^[a-z_$][\w$]*$/i.test(name) ? name : JSON.stringify(name))
