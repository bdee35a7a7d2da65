// Sends GET requests through the sandbox's network client, within the limits on size, time and redirects.
import type { IncomingMessage } from 'node:http'
import { pipeline, type Readable, type Transform } from 'node:stream'
import { createBrotliDecompress, createUnzip } from 'node:zlib'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@dsh-keel/dsh-agent'
import { clip, errorCode, errorMessage, onAbort, startTimer, untilAborted } from '@dsh-keel/dsh-common'
import type { NetworkClient } from '@dsh-keel/dsh-sandbox'
import { WebError, type WebCaller, type WebLimits } from '../types.ts'

export interface RequestScope {
  ctx: Context
  limits: WebLimits
  signal: AbortSignal | undefined
  caller: WebCaller | undefined
}

export interface GetOptions {
  headers: Record<string, string>
  /** Entries that are added to the sandbox's list of hosts, for this request alone. */
  allowHosts?: readonly string[]
  /** Sees the response's type before its body is read, and throws to refuse it. */
  checkType?(contentType: string | undefined): void
}

export interface Download {
  url: URL
  statusCode: number
  contentType: string | undefined
  bytes: Buffer
}

const MAX_URL_CHARS = 8000
const REDIRECTS: readonly unknown[] = [301, 302, 303, 307, 308]
const HEADERS = { 'user-agent': 'Mozilla/5.0 (compatible; dsh)', 'accept-encoding': 'gzip, br' }
const DECOMPRESSORS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['x-gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
])

/** @throws WebError with the given code, unless the text is an address that may be requested. */
export function parseUrl(text: string, base?: URL, code = 'WEB_INVALID_URL'): URL {
  const url = URL.parse(text, base?.href)
  const refuse = (problem: string): WebError => new WebError(problem, code)
  if (text.length > MAX_URL_CHARS) throw refuse(`The URL has more than ${MAX_URL_CHARS} characters.`)
  if (url?.username || url?.password) throw refuse(`The URL for ${url.host} must not hold a user name or password.`)
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw refuse(`"${clip(text, 200)}" is not a web address. It must start with https:// or http://.`)
  }
  return url
}

/** Asks for the address's host if need be, and sends nothing. */
export async function requireAllowed(scope: Omit<RequestScope, 'limits'>, address: string): Promise<void> {
  const url = parseUrl(address)
  const client = await clientFor(scope, scope.signal)
  await client.allow(url).catch((error: unknown) => Promise.reject(asWebError(error, url, false)))
}

export async function get(scope: RequestScope, start: URL, options: GetOptions): Promise<Download> {
  const { maxBytes, maxRedirects, timeoutMs } = scope.limits
  const controller = new AbortController()
  const { signal } = controller
  const unlink = onAbort(scope.signal, () =>
    controller.abort(new WebError('The request was cancelled.', 'WEB_ABORTED')),
  )
  let url = start
  let remainingMs = timeoutMs
  const timed = async <T>(work: Promise<T>): Promise<T> => {
    const startedAt = performance.now()
    const stop = startTimer(remainingMs, () =>
      controller.abort(new WebError(`${url.host} did not finish answering in ${timeoutMs} ms.`, 'WEB_FETCH_TIMEOUT')),
    )
    return untilAborted(work, signal).finally(() => (stop(), (remainingMs -= performance.now() - startedAt)))
  }

  try {
    const client = await clientFor(scope, signal, options.allowHosts)
    for (let redirects = 0; ; redirects++) {
      // This may wait for a person, so it is outside the time limit.
      await untilAborted(client.allow(url), signal)
      const response = await timed(client.request(url, { headers: { ...HEADERS, ...options.headers } }))
      const { statusCode = 0, headers } = response
      try {
        if (!REDIRECTS.includes(statusCode) || !headers.location) {
          options.checkType?.(headers['content-type'])
          const bytes = await timed(readBody(response, maxBytes))
          return { url, statusCode, contentType: headers['content-type'], bytes }
        }
      } finally {
        response.destroy()
      }
      // Node reads headers as Latin-1, and servers send a path outside ASCII as UTF-8.
      const next = parseUrl(Buffer.from(headers.location, 'latin1').toString(), url, 'WEB_REDIRECT_BLOCKED')
      if (redirects === maxRedirects) {
        const message = `${start.host} redirects to ${next.href}, which is past the limit of ${maxRedirects} redirects.`
        throw new WebError(message, 'WEB_REDIRECT_BLOCKED')
      }
      const refusal = next.host === url.host ? undefined : await scope.caller?.refuseRedirect?.(next)
      if (refusal !== undefined)
        throw new WebError(`The page redirects to ${next.href}. ${refusal}`, 'WEB_REDIRECT_BLOCKED')
      url = next
    }
  } catch (error) {
    throw signal.aborted ? signal.reason : asWebError(error, url, url !== start)
  } finally {
    unlink()
  }
}

async function clientFor(
  { ctx, caller }: Omit<RequestScope, 'limits'>,
  signal: AbortSignal | undefined,
  allowHosts: readonly string[] = [],
): Promise<NetworkClient> {
  const network = ctx.get('keelNetwork')
  const policy = ctx.get('sandboxPolicy')?.resolve({ session: caller?.agent?.session })
  if (!network || !policy) {
    const message = 'The web cannot be reached, since the "network" and "sandbox-policy" rows are not both loaded.'
    throw new WebError(message, 'WEB_PROVIDER_UNAVAILABLE')
  }
  return network.client({
    policy: { ...policy, allowHosts: [...(policy.allowHosts ?? []), ...allowHosts] },
    call: caller && { toolName: caller.name, callId: caller.callId },
    signal,
  })
}

async function readBody(response: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const tooLarge = (): WebError =>
    new WebError(
      `The response has more than ${maxBytes} bytes. Download it with a command instead.`,
      'WEB_FETCH_TOO_LARGE',
    )
  if (Number(response.headers['content-length']) > maxBytes) throw tooLarge()

  const decompress = DECOMPRESSORS.get(response.headers['content-encoding']?.toLowerCase() ?? '')
  // A failure of either stream ends the loop below with that error.
  const body: Readable = decompress ? pipeline(response, decompress(), () => {}) : response
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of body as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > maxBytes) throw tooLarge()
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

function asWebError(cause: unknown, url: URL, isRedirect: boolean): WebError {
  if (cause instanceof WebError) return cause
  if (errorCode(cause) !== 'NETWORK_REFUSED') {
    const reason = errorMessage(cause) || errorCode(cause)
    return new WebError(`The request to ${url.host} failed: ${reason}`, 'WEB_PROVIDER_ERROR', { cause })
  }
  return isRedirect
    ? new WebError(`The page redirects to ${url.href}. ${errorMessage(cause)}`, 'WEB_REDIRECT_BLOCKED')
    : new WebError(errorMessage(cause), 'WEB_BLOCKED_URL')
}
