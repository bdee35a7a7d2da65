// `node:crypto` would do all this, but loading it, and the streams that it needs, takes 5% of a short run.
import { closeSync, openSync, readSync } from 'node:fs'

const UUID_BYTES = 16
const pool = Buffer.alloc(256 * UUID_BYTES)
let used = pool.length

function refill(): void {
  used = 0
  try {
    const fd = openSync('/dev/urandom', 'r')
    try {
      if (readSync(fd, pool) === pool.length) return
    } finally {
      closeSync(fd)
    }
  } catch {
    // This system has no such device.
  }
  crypto.getRandomValues(pool)
}

/** A random UUID, version 4, from the system's secure generator. */
export function randomUUID(): string {
  if (used === pool.length) refill()
  const bytes = pool.subarray(used, (used += UUID_BYTES))
  bytes[6] = (bytes[6]! & 0x0f) | 0x40
  bytes[8] = (bytes[8]! & 0x3f) | 0x80
  const hex = bytes.toString('hex')
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20)}`
}

/** 16 hex digits that tell changed or damaged content. Somebody who wants a collision can make one. */
export function fingerprint(content: string | Uint8Array): string {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  let [a, b] = [bytes.length, 0x9e3779b9 | 0]
  for (let at = 0; at < bytes.length;) {
    const whole = at + 4 <= bytes.length
    const word = whole ? view.getInt32(at, true) : bytes[at]!
    at += whole ? 4 : 1
    a = Math.imul(a ^ word, 0x85ebca6b)
    a ^= a >>> 15
    b = Math.imul(b + word, 0xc2b2ae35) ^ a
    b ^= b >>> 13
  }
  return [a, b].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('')
}
