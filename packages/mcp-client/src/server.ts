import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, HarnessError, isRecord } from '@dsh-keel/dsh-common'
import { textOf } from '@dsh-keel/dsh-llm'
import type { ToolDefinition } from '@dsh-keel/dsh-tools'
import { ToolSchema, type CallToolResult, type Tool } from '@modelcontextprotocol/sdk/types.js'
import type { Config } from './config.ts'
import { Connection } from './connection.ts'
import { readResult, renderResult } from './content.ts'
import { publicToolName } from './names.ts'

/** Keeps one server's tools in the registry, through changes to its list and restarts. */
export class McpServer {
  readonly #ctx: Context
  readonly #config: Config
  #connection: Connection | undefined
  #opening: Promise<Connection> | undefined
  #unregister: (() => void)[] = []
  #stopped = false

  constructor(ctx: Context, config: Config) {
    this.#ctx = ctx
    this.#config = config
  }

  connect(): Promise<Connection> {
    return (this.#opening ??= this.#open().finally(() => (this.#opening = undefined)))
  }

  async stop(): Promise<void> {
    this.#stopped = true
    await this.#connection?.close()
  }

  async #open(): Promise<Connection> {
    const refresh = (): void => {
      connection.listTools().then(
        (tools) => this.#offer(tools),
        (error) => connection.closed || this.#warn(`changed its tools, but did not list them: ${errorMessage(error)}`),
      )
    }
    const connection = (this.#connection = new Connection(this.#config, refresh))
    this.#offer(await connection.open())
    return connection
  }

  #offer(listed: readonly unknown[]): void {
    if (this.#stopped) return
    const tools = listed.flatMap((entry) => this.#check(entry) ?? [])
    const registry = this.#ctx.tools
    for (const unregister of this.#unregister.splice(0)) unregister()
    for (const tool of new Map(tools.map((each) => [each.name, each])).values()) {
      const name = publicToolName(this.#config.serverName, tool.name, (taken) => registry.get(taken) !== undefined)
      try {
        this.#unregister.push(registry.register(this.#define(name, tool)))
      } catch (error) {
        this.#warn(`has a tool "${tool.name}" that is left out: ${errorMessage(error)}`)
      }
    }
  }

  #check(entry: unknown): Tool | undefined {
    const { name, title, description, inputSchema } = isRecord(entry) ? entry : {}
    // Servers write `null` for no description, and `{}` for a tool with no parameters.
    const { data, error } = ToolSchema.safeParse({
      name,
      description: description ?? title ?? '',
      inputSchema: { type: 'object', ...(isRecord(inputSchema) && inputSchema) },
    })
    const [issue] = error?.issues ?? []
    if (issue) this.#warn(`has a tool "${name}" that is left out: ${issue.path.join('.')}: ${issue.message}`)
    return data
  }

  #define(name: string, tool: Tool): ToolDefinition {
    return {
      name,
      description: tool.description ?? '',
      parameters: tool.inputSchema,
      timeoutMs: this.#config.toolCallTimeoutMs,
      output: {
        schema: { type: 'object', required: ['content'] },
        render: (_args, value) => renderResult(value as CallToolResult),
      },
      execute: async (args, { signal }) => {
        const result = await (await this.#live()).call(tool.name, args as Record<string, unknown>, signal)
        const value = readResult(result)
        if (result.isError) throw new Error(textOf(renderResult(value)))
        return value
      },
    }
  }

  /** A server that went away is started again by the next call. The call that it dropped is never repeated. */
  async #live(): Promise<Connection> {
    if (this.#opening) return this.#opening
    if (this.#connection && !this.#connection.closed) return this.#connection
    const { reconnect, serverName } = this.#config
    if (!this.#stopped && (typeof reconnect === 'object' ? reconnect.enabled : reconnect)) return this.connect()
    throw new HarnessError(`MCP server "${serverName}" has gone away.`, 'MCP_ERROR')
  }

  #warn(problem: string): void {
    this.#ctx.logger.warn('MCP server "%s" %s', this.#config.serverName, problem)
  }
}
