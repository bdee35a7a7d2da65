// The SDK refuses a whole reply for one odd item. Replies are mended before it sees them, so that an item costs only itself.
import { isRecord } from '@dsh-keel/dsh-common'
import { isSpecType } from '@modelcontextprotocol/client'

type Json = Record<string, unknown>

/** Changes the result in place. `warn` hears of each tool that is left out. */
export function repairResult(result: Json, warn: (problem: string) => void): void {
  dropNulls(result)
  if (Array.isArray(result.tools)) result.tools = result.tools.flatMap((tool) => repairTool(tool, warn) ?? [])
  if (Array.isArray(result.prompts)) result.prompts = result.prompts.map(dropNulls).filter(isSpecType.Prompt)
  if (Array.isArray(result.resources)) result.resources = result.resources.map(dropNulls).filter(isSpecType.Resource)
  if ('content' in result || 'structuredContent' in result) {
    result.content = [result.content ?? []].flat().map(repairItem)
    // Only the revision of 2026, whose results have a `resultType`, allows something other than an object.
    if (!result.resultType && !isRecord(result.structuredContent ?? {}))
      result.structuredContent = { value: result.structuredContent }
  }
}

/** Many servers write `null` for a field that they mean to leave out. */
function dropNulls(value: unknown): unknown {
  if (!isRecord(value)) return value
  for (const [key, field] of Object.entries(value)) if (field === null) delete value[key]
  if (Array.isArray(value.arguments)) value.arguments.forEach(dropNulls)
  return value
}

function repairItem(item: unknown): unknown {
  if (isRecord(item)) dropNulls(item.resource)
  return isSpecType.ContentBlock(dropNulls(item))
    ? item
    : { type: 'text', text: '[content of an unknown form, not shown]' }
}

function repairTool(entry: unknown, warn: (problem: string) => void): Json | undefined {
  const {
    name,
    title,
    description = title,
    inputSchema,
    execution,
    _meta: meta,
  } = isRecord(entry) ? (dropNulls(entry) as Json) : {}
  // These two kinds are sound, but cannot work here: one runs only as a task, and the other only from the server's own page.
  if (isRecord(execution) && execution.taskSupport === 'required') return undefined
  const visibility = isRecord(meta) && isRecord(meta.ui) ? meta.ui.visibility : undefined
  if (Array.isArray(visibility) && !visibility.includes('model')) return undefined

  const schema: Json = { type: 'object', ...(isRecord(inputSchema) && (dropNulls(inputSchema) as Json)) }
  if (isRecord(schema.properties)) {
    // `true` is the schema that allows anything and `false` the one that allows nothing. Providers want objects.
    const allowed = Object.entries(schema.properties).filter(([, property]) => property !== false)
    schema.properties = Object.fromEntries(allowed.map(([key, property]) => [key, property === true ? {} : property]))
  }
  const tool = { name, description: typeof description === 'string' ? description : '', inputSchema: schema }
  if (isSpecType.Tool(tool)) return tool
  const problem =
    typeof name !== 'string'
      ? 'it has no name'
      : schema.type === 'object'
        ? 'its inputSchema is malformed'
        : 'inputSchema.type must be "object"'
  warn(`has a tool "${name}" that is left out: ${problem}`)
  return undefined
}
