import { isIP } from 'node:net'
import { HarnessError } from '@dsh-keel/dsh-common'
import { familyOf, kindOfAddress, rangesOf } from './addresses.ts'

/** Where a connection goes. */
export interface Destination {
  /** A lower-case ASCII name, or an address without brackets. */
  readonly host: string
  readonly port: number
}

/** Whether an entry of `allowHosts` covers a destination. */
export type HostPattern = (destination: Destination) => boolean

const NAME = /^(?:[\w-]+\.)*[\w-]+$/
const MAX_NAME_CHARS = 253
const DEFAULT_PORTS: Readonly<Record<string, number>> = { 'http:': 80, 'https:': 443 }

/** Undefined unless it is an HTTP or HTTPS URL. Other spellings of a host, such as `0x7f.1`, come out in the usual one. */
export function destinationOf(url: URL): Destination | undefined {
  const host = url.hostname.replace(/^\[|\]$|\.$/g, '')
  const port = Number(url.port || DEFAULT_PORTS[url.protocol])
  const isHost = isIP(host) !== 0 || (host.length <= MAX_NAME_CHARS && NAME.test(host))
  return isHost && port > 0 && url.protocol in DEFAULT_PORTS ? { host, port } : undefined
}

/** Reads `HOST:PORT`, where the port is required. */
export function parseAuthority(text: string): Destination | undefined {
  const url = /^[^/\\?#@\s]+:\d+$/.test(text) ? URL.parse(`http://${text}`) : null
  return url ? destinationOf(url) : undefined
}

export function authorityOf({ host, port }: Destination): string {
  return `${isIP(host) === 6 ? `[${host}]` : host}:${port}`
}

/** The shortest entry of `allowHosts` for a destination: a name on a port of the web needs no port. */
export function patternFor(destination: Destination): string {
  const { host, port } = destination
  return !isIP(host) && !isLocal(host) && (port === 80 || port === 443) ? host : authorityOf(destination)
}

/** Whether the host is this computer's loopback, by name or by one of its two usual addresses. */
export function isLocal(host: string): boolean {
  return ['localhost', '127.0.0.1', '::1', '0.0.0.0', '::'].includes(host) || host.endsWith('.localhost')
}

export function isSameDestination(a: Destination, b: Destination): boolean {
  return a.port === b.port && (a.host === b.host || (isLocal(a.host) && isLocal(b.host)))
}

/**
 * Reads `example.com`, `*.example.com`, `*`, an address or a range of addresses, each with an optional port.
 * @throws HarnessError `INVALID_CONFIG`
 */
export function parseHostPattern(text: string): HostPattern {
  const invalid = (fix: string): HarnessError =>
    new HarnessError(`"${text}" is not a host that can be allowed. ${fix}`, 'INVALID_CONFIG')
  const url = text.includes('://') ? URL.parse(text) : null
  if (url) throw invalid(`Give the host alone, as in ${url.host || 'example.com'}.`)

  const [, spelt = text.trim(), portText] = /^(\[.*\](?:\/\d+)?|[^:]*):(\d+)$/.exec(text.trim()) ?? []
  const port = portText === undefined ? undefined : Number(portText)
  if (port === 0 || Number(port) > 65_535) throw invalid('A port is a number from 1 to 65535.')
  const onPort = (destination: Destination): boolean => port === undefined || port === destination.port

  const [, network = '', bits] = /^\[?([\da-f.:]+)\]?\/(\d+)$/i.exec(spelt) ?? []
  if (isIP(network) && Number(bits) <= (isIP(network) === 4 ? 32 : 128)) {
    const range = rangesOf(`${network}/${bits}`)
    // Loopback ports and link-local addresses are allowed one by one.
    const fits = (host: string): boolean =>
      range.check(host, familyOf(host)) && ['public', 'private'].includes(kindOfAddress(host))
    return (to) => onPort(to) && isIP(to.host) !== 0 && fits(to.host)
  }
  if (spelt === '*')
    return (to) => onPort(to) && (isIP(to.host) ? kindOfAddress(to.host) === 'public' : !isLocal(to.host))

  const isWildcard = spelt.startsWith('*.')
  const name = isWildcard ? spelt.slice(2) : spelt
  const host = parseAuthority(authorityOf({ host: name, port: 1 }))?.host
  if (host === undefined || (isWildcard && isIP(host))) {
    throw invalid('Write one of: example.com, *.example.com, example.com:8443, localhost:5432, 10.0.0.0/8.')
  }
  if (isLocal(host)) {
    if (port === undefined) throw invalid("This computer's ports are allowed one by one, as in localhost:5432.")
    return (to) => onPort(to) && isLocal(to.host)
  }
  return (to) => onPort(to) && (isWildcard ? to.host.endsWith(`.${host}`) : to.host === host)
}
