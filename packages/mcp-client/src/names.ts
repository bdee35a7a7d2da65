import { createHash } from 'node:crypto'

const MAX_NAME_CHARS = 64
const HASH_CHARS = 12

/** A name that every provider accepts, and that is the same in every run. */
export function publicToolName(serverName: string, rawName: string, isTaken: (name: string) => boolean): string {
  const wanted = `mcp__${serverName}__${rawName}`
  const safe = wanted.replace(/[^A-Za-z0-9_-]/g, '_')
  if (safe === wanted && safe.length <= MAX_NAME_CHARS && !isTaken(safe)) return safe
  const hash = createHash('sha256').update(`${serverName}\0${rawName}`).digest('hex').slice(0, HASH_CHARS)
  return `${safe.slice(0, MAX_NAME_CHARS - HASH_CHARS - 1)}_${hash}`
}

/** A `serverName` for a server that another program named freely, such as "Docs search". */
export function publicServerName(name: string): string {
  return name.replace(/[^A-Za-z0-9_-]/g, '_').slice(0, 32)
}
