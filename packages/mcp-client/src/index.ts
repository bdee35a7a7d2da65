import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, onAbort } from '@dsh-keel/dsh-common'
import { checkTransport, Config } from './config.ts'

export { Config }
export { serverStatuses, type ServerStatus } from './status.ts'
export const name = 'mcp-client'
export const inject: string[] = ['tools']

/** Connects to one server, and finishes loading once its tools and prompts are registered. */
export async function apply(ctx: Context, config: Config): Promise<void> {
  checkTransport(config)
  const { McpServer } = await import('./server.ts')
  const server = new McpServer(ctx, config)
  ctx.effect(() => () => server.stop(), 'MCP server')
  // A plugin cannot unload while it loads, so Ctrl-C would otherwise wait for a silent server.
  const leaving = ctx.get('keelLaunch')?.signal
  const unlink = onAbort(leaving, () => void server.stop())
  try {
    if (!leaving?.aborted) await server.connect()
  } catch (error) {
    if (leaving?.aborted) return
    if (config.failOnStartupError) throw error
    ctx.logger.warn('%s Going on without its tools.', errorMessage(error))
  } finally {
    unlink()
  }
}
