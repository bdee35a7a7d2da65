import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, HarnessError, onAbort } from '@dsh-keel/dsh-common'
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

const TRANSPORT_KEYS = { stdio: ['command', 'args', 'env', 'cwd'], 'streamable-http': ['url', 'headers'] } as const

function checkTransport(config: Config): void {
  const { serverName, transport, command, url = '' } = config
  const refuse = (problem: string): never => {
    throw new HarnessError(`MCP server "${serverName}" ${problem}.`, 'INVALID_CONFIG')
  }
  const other = transport === 'stdio' ? 'streamable-http' : 'stdio'
  // The schema fills in empty lists and maps.
  const stray = TRANSPORT_KEYS[other].find((key) => Object.keys(config[key] ?? {}).length > 0)
  if (stray) refuse(`uses the transport ${transport}, and "${stray}" needs "transport: ${other}"`)
  if (transport === 'stdio') return void (command || refuse('needs a "command"'))
  const { protocol, username, password } = URL.parse(url) ?? {}
  if (protocol !== 'http:' && protocol !== 'https:') refuse('needs a "url" that starts with http:// or https://')
  if (username || password) refuse('has a login in its "url". Put it in "headers"')
}
