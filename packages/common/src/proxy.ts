import { HarnessError } from './errors.ts'

/** The host name, without the brackets of an IPv6 address. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, '')

export function isLoopback(url: URL): boolean {
  return /^(?:localhost|127(?:\.\d+){3}|::1|0\.0\.0\.0)$/.test(hostOf(url))
}

/** The proxy for a URL, by `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. The lower-case names come first, as in curl. */
export async function proxyFor(target: URL, env: NodeJS.ProcessEnv): Promise<URL | undefined> {
  const read = (name: string): string => (env[name.toLowerCase()] || env[name] || '').trim()
  const name = target.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY'
  const value = read(name)
  if (!value) return undefined
  for (const entry of read('NO_PROXY').match(/[^\s,]+/g) ?? []) {
    if (await exempts(entry.toLowerCase(), target)) return undefined
  }

  const spelt = value.includes('://') ? value : `http://${value}`
  const proxy = URL.canParse(spelt) ? new URL(spelt) : undefined
  const usable = proxy !== undefined && /^https?:$/.test(proxy.protocol)
  // A proxy on another machine cannot reach a server on this one's loopback.
  if (isLoopback(target) && !(usable && isLoopback(proxy))) return undefined
  if (usable) return proxy
  throw new HarnessError(`${name} must be an http:// or https:// URL. SOCKS is not supported.`, 'INVALID_CONFIG')
}

/** An entry is `*`, an address range, or a host with its subdomains and an optional port. */
async function exempts(entry: string, target: URL): Promise<boolean> {
  if (entry === '*') return true
  const host = hostOf(target)
  const range = /^(.+)\/(\d+)$/.exec(entry)
  if (range) return inRange(host, range[1]!, Number(range[2]))

  const [, name = entry, port] = /^\[(.+)\](?::(\d+))?$/.exec(entry) ?? /^([^:]+):(\d+)$/.exec(entry) ?? []
  if (port && port !== (target.port || (target.protocol === 'https:' ? '443' : '80'))) return false
  const domain = name.replace(/^\*?\./, '')
  return host === domain || host.endsWith(`.${domain}`)
}

async function inRange(host: string, network: string, prefixBits: number): Promise<boolean> {
  const { BlockList, isIP } = await import('node:net')
  const version = isIP(host)
  if (version === 0 || version !== isIP(network) || prefixBits > (version === 4 ? 32 : 128)) return false
  const family = version === 4 ? 'ipv4' : 'ipv6'
  const list = new BlockList()
  list.addSubnet(network, prefixBits, family)
  return list.check(host, family)
}
