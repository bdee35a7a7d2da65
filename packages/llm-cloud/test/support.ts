import { crc32 } from 'node:zlib'
import { onTestFinished, vi } from 'vitest'

/** With keys in the environment, no library goes looking for credentials. */
export function giveKeys(): void {
  const env = { AWS_ACCESS_KEY_ID: 'AKIDTEST', AWS_SECRET_ACCESS_KEY: 'secret', GOOGLE_VERTEX_API_KEY: 'vertex-key' }
  for (const [name, value] of Object.entries({ ...env, AWS_PROFILE: undefined, AWS_BEARER_TOKEN_BEDROCK: undefined }))
    vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
}

/** Events in AWS's binary framing. */
export function frames(...events: [type: string, payload: object][]): Buffer {
  const uint32 = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex')
  const checked = (...pieces: Buffer[]) => Buffer.concat([...pieces, uint32(crc32(Buffer.concat(pieces)))])
  const header = (name: string, value: string) =>
    Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)])
  return Buffer.concat(
    events.map(([type, payload]) => {
      const headers = Buffer.concat([header(':message-type', 'event'), header(':event-type', type)])
      const body = Buffer.from(JSON.stringify(payload))
      return checked(checked(uint32(headers.length + body.length + 16), uint32(headers.length)), headers, body)
    }),
  )
}
