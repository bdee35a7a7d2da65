import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import { Config } from './config.ts'

export { Config }
export const name = 'mcp-client'
export const inject: string[] = ['tools']

/** Connects to one server, and finishes loading once its tools are registered. */
export async function apply(ctx: Context, config: Config): Promise<void> {
  checkTransport(config)
  const { McpServer } = await import('./server.ts')
  const server = new McpServer(ctx, config)
  ctx.effect(() => () => server.stop(), 'MCP server')
  try {
    await server.connect()
  } catch (error) {
    if (config.failOnStartupError) throw error
    ctx.logger.warn('%s Going on without its tools.', errorMessage(error))
  }
}

function checkTransport({ serverName, transport, command, url }: Config): void {
  const valid = transport === 'stdio' ? command && !url : url && URL.canParse(url) && !command
  if (valid) return
  const fix = 'Give it either a command (transport: stdio) or a URL (transport: streamable-http).'
  throw new HarnessError(`MCP server "${serverName}" has no usable ${transport} settings. ${fix}`, 'INVALID_CONFIG')
}
