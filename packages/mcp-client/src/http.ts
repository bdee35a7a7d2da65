import type { Places } from '@dsh-keel/dsh-common'
import { SSEClientTransport, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client'
import type { Config } from './config.ts'
import { openFetch } from './fetch.ts'
import { savedLogin } from './oauth.ts'

/** The transport to a remote server, and a function that ends its connections. */
export function httpTransport(
  config: Config,
  { home, env }: Places,
): { transport: Transport; destroy(): Promise<void> } {
  const { fetch, destroy } = openFetch(env)
  const hasOwnKey = Object.keys(config.headers).some((name) => name.toLowerCase() === 'authorization')
  const options = {
    requestInit: { headers: config.headers },
    fetch,
    authProvider: hasOwnKey ? undefined : savedLogin(config, home, fetch),
    onInsufficientScope: 'throw' as const,
  }
  const Kind = config.transport === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport
  return { transport: new Kind(new URL(config.url!), options), destroy }
}
