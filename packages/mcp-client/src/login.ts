import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { errorMessage, HarnessError, randomUUID, untilAborted } from '@dsh-keel/dsh-common'
import { auth, computeScopeUnion, extractWWWAuthenticateParams, type FetchLike } from '@modelcontextprotocol/client'
import type { Config } from './config.ts'
import { openFetch } from './fetch.ts'
import { forAuth, oauthProvider } from './oauth.ts'

const WAIT_MINUTES = 10

export interface LoginOptions {
  home: string
  /** It may name a proxy. */
  env: NodeJS.ProcessEnv
  signal: AbortSignal
  /** Scopes to ask for besides those that the server names. */
  scope?: string
  /** Sends the person to this address. */
  show(url: string): void
}

/** Signs in to a server with OAuth, through a browser that returns to a port on this machine, and saves the tokens. */
export async function logIn(config: Config, { home, env, signal, scope, show }: LoginOptions): Promise<void> {
  const { fetch, destroy } = openFetch(env)
  const authFetch = forAuth(fetch)
  const state = randomUUID()
  const listener = createServer()
  const returned = new Promise<URLSearchParams>((resolve) => {
    listener.on('request', (request, response) => {
      const params = URL.parse(request.url ?? '', 'http://127.0.0.1')?.searchParams
      const isOurs = params?.get('state') === state
      response.writeHead(isOurs ? 200 : 400, { 'content-type': 'text/plain; charset=utf-8' })
      response.end(
        isOurs ? 'You can close this page and return to the terminal.' : 'This is not the sign-in that dsh waits for.',
        () => isOurs && resolve(params),
      )
    })
  })
  try {
    await once(listener.listen(config.oauth?.callbackPort ?? 0, '127.0.0.1'), 'listening')
    const redirectUrl = `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback`
    const provider = oauthProvider(config, home, { redirectUrl })
    provider.state = () => state
    provider.redirectToAuthorization = (url) => {
      // The address comes from the server, and the desktop would open any kind.
      if (!/^https?:$/.test(url.protocol)) throw new Error(`its sign-in page is not a web address: ${url.href}`)
      show(url.href)
    }
    const { resourceMetadataUrl, scope: asked } = await untilAborted(challengeOf(config, authFetch), signal)
    const request = {
      serverUrl: config.url!,
      fetchFn: authFetch,
      resourceMetadataUrl,
      scope: computeScopeUnion(asked, config.oauth?.scope, scope),
    }
    await untilAborted(auth(provider, request), signal)

    const deadline = AbortSignal.timeout(WAIT_MINUTES * 60_000)
    const params = await untilAborted(untilAborted(returned, signal), deadline).catch((error) => {
      throw deadline.aborted ? new Error(`nobody signed in within ${WAIT_MINUTES} minutes`) : error
    })
    const authorizationCode = params.get('code')
    if (!authorizationCode)
      throw new Error(params.get('error_description') ?? params.get('error') ?? 'the browser came back without a code')
    await auth(provider, { ...request, authorizationCode, iss: params.get('iss') ?? undefined })
  } catch (cause) {
    signal.throwIfAborted()
    const reason = errorMessage(cause instanceof TypeError && cause.cause ? cause.cause : cause)
    const fix = /registration/i.test(reason)
      ? ' If you have a client id for it, add the server again with --client-id.'
      : ''
    throw new HarnessError(
      `Cannot sign in to MCP server "${config.serverName}": ${reason}.${fix}`,
      'MCP_LOGIN_FAILED',
      { cause },
    )
  } finally {
    listener.close()
    listener.closeAllConnections()
    await destroy()
  }
}

/** A server's refusal of a request without a token says where to sign in, and for which scopes. */
async function challengeOf(
  { url, headers, transport }: Config,
  authFetch: FetchLike,
): Promise<ReturnType<typeof extractWWWAuthenticateParams>> {
  const response = await authFetch(url!, {
    headers: { ...headers, accept: 'application/json, text/event-stream', 'content-type': 'application/json' },
    redirect: 'manual',
    ...(transport !== 'sse' && { method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }) }),
  })
  await response.body?.cancel()
  return extractWWWAuthenticateParams(response)
}
