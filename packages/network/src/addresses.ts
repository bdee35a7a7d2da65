import { BlockList, isIP, isIPv4 } from 'node:net'
import { networkInterfaces } from 'node:os'

export type AddressKind = 'public' | 'loopback' | 'link-local' | 'private'

/** The ranges that do not lead to the public internet. An IPv4 range also matches its IPv4-mapped form. */
const RANGES: readonly (readonly [AddressKind, BlockList])[] = [
  // Connecting to the unspecified address reaches the loopback.
  ['loopback', rangesOf('127.0.0.0/8 0.0.0.0/8 ::1/128 ::/128')],
  ['link-local', rangesOf('169.254.0.0/16 fe80::/10')],
  [
    'private',
    rangesOf(
      '10.0.0.0/8 100.64.0.0/10 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16 198.18.0.0/15 224.0.0.0/3 ' +
        '::/96 64:ff9b:1::/48 2001::/32 2002::/16 fc00::/7 fec0::/10 ff00::/8',
    ),
  ],
]

export function kindOfAddress(given: string): AddressKind {
  const address = embeddedIPv4(given) ?? given
  const kind = RANGES.find(([, list]) => list.check(address, familyOf(address)))?.[0]
  if (kind) return kind
  // A public address of this machine reaches services that a firewall hides from everyone else.
  const own = Object.values(networkInterfaces()).flatMap((entries) => entries ?? [])
  return own.some((entry) => entry.address === address) ? 'private' : 'public'
}

/** A list of ranges such as `10.0.0.0/8`, separated by spaces. */
export function rangesOf(text: string): BlockList {
  const list = new BlockList()
  for (const [network = '', bits] of text.split(' ').map((range) => range.split('/'))) {
    list.addSubnet(network, Number(bits), familyOf(network))
  }
  return list
}

export function familyOf(address: string): 'ipv4' | 'ipv6' {
  // `isIP` takes milliseconds to compile its pattern for IPv6, and this runs before a session's first command.
  return isIPv4(address) ? 'ipv4' : 'ipv6'
}

/** The IPv4 address that an IPv4-mapped or NAT64 address stands for. */
function embeddedIPv4(address: string): string | undefined {
  if (isIP(address) !== 6) return undefined
  const canonical = new URL(`http://[${address.replace(/%.*/, '')}]`).hostname
  const groups = /^\[(?:::ffff:|64:ff9b::)(\w+):(\w+)\]$/.exec(canonical)?.slice(1)
  return groups
    ?.map((group) => Number.parseInt(group, 16))
    .flatMap((group) => [group >> 8, group & 0xff])
    .join('.')
}
