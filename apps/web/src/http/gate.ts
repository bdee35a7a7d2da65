import { randomBytes, timingSafeEqual } from 'node:crypto'
import type { IncomingMessage } from 'node:http'
import { HarnessError } from '@dsh-keel/dsh-common'

/** The name of the header, or of the parameter, that carries the token for plugins' routes. */
const PLUGIN_TOKEN = 'keel-token'

/**
 * Decides who may talk to the server. The token is never a cookie, because browsers send
 * a cookie of 127.0.0.1 to every other port too.
 */
export class Gate {
  readonly token: string = secret()
  /** Opens plugins' routes and nothing else, since it ends up in the addresses of their images and pages. */
  readonly pluginToken: string = secret()
  #ticket: string | undefined

  /** Stops other sites, and names that were made to resolve to this machine. */
  checkOrigin({ headers: { host, origin }, socket: { localPort } }: IncomingMessage): void {
    const own = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${localPort}`))
    const ownHost = own.some((url) => url.host === host?.toLowerCase())
    if (ownHost && (origin === undefined || own.some((url) => url.origin === origin))) return
    throw new HarnessError(`This server answers only its own page, at ${own[0]!.origin}.`, 'FORBIDDEN')
  }

  checkToken(request: IncomingMessage): void {
    if (!matches(bearerOf(request) ?? parameterOf(request.url, 'token'), this.token)) throw unauthorized()
  }

  /** Checks a request for a plugin's route, and takes the tokens out of it, since a plugin may log it or pass it on. */
  admitToPlugin(request: IncomingMessage): void {
    const { headers, url = '' } = request
    const given = [
      headers[PLUGIN_TOKEN] as string | undefined,
      parameterOf(url, PLUGIN_TOKEN),
      parameterOf(headers.referer, PLUGIN_TOKEN),
      bearerOf(request),
      parameterOf(url, 'token'),
      parameterOf(headers.referer, 'token'),
    ]
    const isToken = (text?: string): boolean => matches(text, this.pluginToken) || matches(text, this.token)
    if (!given.some(isToken)) throw unauthorized()

    const withoutTokens = (address: string): string => {
      const [path = '', query] = address.split(/\?(.*)/s)
      const kept = query?.split('&').filter((pair) => !isToken(pair.split('=')[1]))
      return kept?.length ? `${path}?${kept.join('&')}` : path
    }
    request.url = withoutTokens(url)
    if (headers.referer) headers.referer = withoutTokens(headers.referer)
    if (isToken(bearerOf(request))) delete headers.authorization
    delete headers[PLUGIN_TOKEN]
  }

  /**
   * What a script or a style sheet loads in turn has that file as its referrer. If its address lacks a token, this is
   * the address to send the browser to instead. Call it before `admitToPlugin` takes the tokens out.
   */
  signedAddressFor({ method, headers, url = '' }: IncomingMessage): string | undefined {
    const loadsMore = method === 'GET' && ['script', 'style', 'worker'].includes(String(headers['sec-fetch-dest']))
    if (!loadsMore || parameterOf(url, PLUGIN_TOKEN) !== undefined || !url.startsWith('/')) return undefined
    return `http://${headers.host}${url}${url.includes('?') ? '&' : '?'}${PLUGIN_TOKEN}=${this.pluginToken}`
  }

  /** A secret that can be traded for the token once. A browser's command line, which others can read, gets this. */
  issueTicket(): string {
    return (this.#ticket = secret())
  }

  redeemTicket(ticket: string | undefined): boolean {
    if (this.#ticket === undefined || !matches(ticket, this.#ticket)) return false
    this.#ticket = undefined
    return true
  }
}

function bearerOf({ headers }: IncomingMessage): string | undefined {
  return /^Bearer (.+)$/i.exec(headers.authorization ?? '')?.[1]
}

function parameterOf(address: string | undefined, name: string): string | undefined {
  return new URLSearchParams(address?.split(/\?(.*)/s)[1]).get(name) ?? undefined
}

function unauthorized(): HarnessError {
  return new HarnessError('The token is missing or wrong. Use the address that dsh web printed.', 'UNAUTHORIZED')
}

function secret(): string {
  return randomBytes(24).toString('hex')
}

function matches(given: string | undefined, expected: string): boolean {
  const [a, b] = [Buffer.from(given ?? ''), Buffer.from(expected)]
  return a.length === b.length && timingSafeEqual(a, b)
}
