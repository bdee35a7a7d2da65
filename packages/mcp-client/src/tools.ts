import type { Context } from '@deepseek-ai/cordis'
import { clip } from '@dsh-keel/dsh-common'
import { textOf } from '@dsh-keel/dsh-llm'
import { defineTool, type ToolDefinition } from '@dsh-keel/dsh-tools'
import { ProtocolError, type Tool } from '@modelcontextprotocol/client'
import type { Connection } from './connection.ts'
import { renderResult, storeImages, type McpValue } from './content.ts'

const MAX_SUMMARY_CHARS = 200

/** Gives a connection that is open, and starts the server again if it must. */
export type Connect = () => Promise<Connection>

const render = (_args: unknown, value: unknown): ReturnType<typeof renderResult> => renderResult(value as McpValue)

/** One of a server's tools, still under the server's name for it. */
export function serverTool(ctx: Context, connect: Connect, tool: Tool): ToolDefinition {
  return {
    name: tool.name,
    description: tool.description ?? '',
    parameters: tool.inputSchema,
    output: { schema: { type: 'object', required: ['content'] }, render },
    async execute(args, { signal }) {
      const params = { name: tool.name, arguments: args as Record<string, unknown> }
      const connection = await connect()
      const { content, structuredContent, isError } = await connection.request(signal, (client, options) =>
        client.callTool(params, { ...options, toolDefinition: tool }),
      )
      const structured = structuredContent === undefined ? {} : { structuredContent }
      if (isError) throw new Error(textOf(renderResult({ content, ...structured })))
      return { content: await storeImages(ctx, content), ...structured }
    },
  }
}

/** The two tools through which the model reaches a server's resources. */
export function resourceTools(ctx: Context, connect: Connect, serverName: string): ToolDefinition[] {
  const list = defineTool({
    name: 'list_resources',
    description: `List the resources (files and other data) of the MCP server "${serverName}".`,
    parameters: {},
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    isConcurrencySafe: () => true,
    async execute(_args, { signal }) {
      const connection = await connect()
      const entries = await connection.request(signal, async () => [
        ...(await connection.list('resources', signal)),
        // A server need not have templates.
        ...(await connection
          .list('resourceTemplates', signal)
          .catch((error) => (error instanceof ProtocolError ? [] : Promise.reject(error)))),
      ])
      const lines = entries.map((entry) => {
        const summary = clip([entry.name, entry.description].filter(Boolean).join(': '), MAX_SUMMARY_CHARS)
        return `${'uri' in entry ? entry.uri : `${entry.uriTemplate} (template)`} ${summary}`
      })
      return [...new Set(lines)].join('\n') || '(no resources)'
    },
  })
  const read = defineTool({
    name: 'read_resource',
    description: `Read a resource of the MCP server "${serverName}".`,
    parameters: { uri: { type: 'string', required: true } },
    output: { schema: { type: 'json' }, render },
    isConcurrencySafe: () => true,
    async execute({ uri }, { signal }) {
      const connection = await connect()
      const { contents } = await connection.request(signal, (client, options) =>
        client.readResource({ uri }, { ...options, cacheMode: 'bypass' }),
      )
      return {
        content: await storeImages(
          ctx,
          contents.map((resource) => ({ type: 'resource', resource })),
        ),
      } as never
    },
  })
  return [list, read]
}
