import { randomBytes, timingSafeEqual } from 'node:crypto'
import type { IncomingMessage } from 'node:http'
import { HarnessError } from '@dsh-keel/dsh-common'

/**
 * Decides who may talk to the server. The token is never a cookie, because browsers send
 * a cookie of 127.0.0.1 to every other port too.
 */
export class Gate {
  readonly token: string = secret()
  #ticket: string | undefined

  /** Stops other sites, and names that were made to resolve to this machine. */
  checkOrigin({ headers: { host, origin }, socket: { localPort } }: IncomingMessage): void {
    const own = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${localPort}`))
    const ownHost = own.some((url) => url.host === host?.toLowerCase())
    if (ownHost && (origin === undefined || own.some((url) => url.origin === origin))) return
    throw new HarnessError(`This server answers only its own page, at ${own[0]!.origin}.`, 'FORBIDDEN')
  }

  checkToken({ headers }: IncomingMessage, query: URLSearchParams): void {
    const given = /^Bearer (.+)$/i.exec(headers.authorization ?? '')?.[1] ?? query.get('token')
    if (matches(given, this.token)) return
    throw new HarnessError('The token is missing or wrong. Use the address that dsh web printed.', 'UNAUTHORIZED')
  }

  /** A secret that can be traded for the token once. A browser's command line, which others can read, gets this. */
  issueTicket(): string {
    return (this.#ticket = secret())
  }

  redeemTicket(ticket: string | null): boolean {
    if (this.#ticket === undefined || !matches(ticket, this.#ticket)) return false
    this.#ticket = undefined
    return true
  }
}

function secret(): string {
  return randomBytes(24).toString('hex')
}

function matches(given: string | null, expected: string): boolean {
  const [a, b] = [Buffer.from(given ?? ''), Buffer.from(expected)]
  return a.length === b.length && timingSafeEqual(a, b)
}
