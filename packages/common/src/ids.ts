import { createHash } from 'node:crypto'

export { randomUUID } from 'node:crypto'

export const FINGERPRINT_LENGTH = 20

/** The start of the content's SHA-256, in hex: enough to name it, or to tell that it has changed or is damaged. */
export function fingerprint(content: string | Uint8Array, length: number = FINGERPRINT_LENGTH): string {
  return createHash('sha256').update(content).digest('hex').slice(0, length)
}
