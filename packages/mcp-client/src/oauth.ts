import { createHash } from 'node:crypto'
import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { errorCode, isRecord, withFileLock, writeFileAtomic } from '@dsh-keel/dsh-common'
import {
  auth,
  UnauthorizedError,
  type AuthProvider,
  type FetchLike,
  type OAuthClientProvider,
  type OAuthDiscoveryState,
  type StoredOAuthClientInformation,
  type StoredOAuthTokens,
} from '@modelcontextprotocol/client'
import type { Config } from './config.ts'

const REQUEST_TIMEOUT_MS = 30_000

/** What is kept of a sign-in to one server. */
export interface Login {
  redirectUrl: string
  client?: StoredOAuthClientInformation
  discovery?: OAuthDiscoveryState
  tokens?: StoredOAuthTokens
}

/** For requests to the authorization server, which must not get the headers that are meant for the MCP server. */
export function forAuth(fetch: FetchLike): FetchLike {
  return (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) })
}

/** A login belongs to a URL and not to a name, so a project's server of the same name never gets its token. */
function loginFile(home: string, url: string): string {
  return join(home, 'mcp', `login-${createHash('sha256').update(new URL(url).href).digest('hex').slice(0, 32)}.json`)
}

async function readLogin(home: string, url: string): Promise<Login | undefined> {
  try {
    const login: unknown = JSON.parse(await readFile(loginFile(home, url), 'utf8'))
    return isRecord(login) ? (login as unknown as Login) : undefined
  } catch (error) {
    // Signing in again replaces a damaged file. The parser's message is withheld, since it may quote a token.
    if (error instanceof SyntaxError || errorCode(error) === 'ENOENT') return undefined
    throw error
  }
}

/** Writes a file that only this user can read, in the folder that the sandbox hides. */
export async function writePrivate(path: string, value: object): Promise<void> {
  await writeFileAtomic(path, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600, dirMode: 0o700 })
}

export async function forgetLogin(home: string, url: string): Promise<void> {
  await rm(loginFile(home, url), { force: true })
}

/** The SDK's view of a login. Nothing is saved until there are tokens, so a sign-in that fails leaves the last one whole. */
export function oauthProvider({ url, oauth }: Config, home: string, login: Login): OAuthClientProvider {
  let verifier = ''
  const given = oauth?.clientId ? { client_id: oauth.clientId, client_secret: oauth.clientSecret } : undefined
  return {
    redirectUrl: login.redirectUrl,
    clientMetadata: {
      client_name: 'Keel',
      redirect_uris: [login.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: given?.client_secret ? 'client_secret_basic' : 'none',
    },
    sdkLogger: {},
    clientInformation: () => login.client ?? given,
    saveClientInformation: (client) => void (login.client = client),
    discoveryState: () => login.discovery,
    saveDiscoveryState: (discovery) => void (login.discovery = discovery),
    tokens: () => login.tokens,
    saveTokens: (tokens) => writePrivate(loginFile(home, url!), Object.assign(login, { tokens })),
    codeVerifier: () => verifier,
    saveCodeVerifier: (value) => void (verifier = value),
    redirectToAuthorization: () => {},
  }
}

/** Sends the saved token, and renews it when the server refuses it. It never starts a sign-in, which needs a person. */
export function savedLogin(config: Config, home: string, fetch: FetchLike): AuthProvider {
  const url = config.url!
  let sent: string | undefined
  // The file is read each time, since another process may have signed in or renewed the token.
  const savedToken = async (): Promise<string | undefined> => (await readLogin(home, url))?.tokens?.access_token
  const renew = async (refused: string | undefined): Promise<void> => {
    const login = await readLogin(home, url)
    let cause: unknown
    if (login?.tokens?.refresh_token && login.tokens.access_token === refused) {
      const outcome = await auth(oauthProvider(config, home, login), { serverUrl: url, fetchFn: forAuth(fetch) }).catch(
        (error) => void (cause = error),
      )
      if (outcome === 'AUTHORIZED') return
    }
    if ([refused, undefined].includes(await savedToken())) throw Object.assign(new UnauthorizedError(), { cause })
  }
  return {
    token: async () => (sent = await savedToken()),
    async onUnauthorized() {
      const refused = sent
      if (!(await savedToken())) throw new UnauthorizedError()
      // A refresh token may work only once, so calls and processes that are refused together take turns.
      await withFileLock(loginFile(home, url), () => renew(refused), { waitMs: REQUEST_TIMEOUT_MS })
    },
  }
}
