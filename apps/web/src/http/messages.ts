import type { IncomingMessage, ServerResponse } from 'node:http'
import type Schema from '@deepseek-ai/schemastery'
import { decodeText, errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import type { ApiFailure } from '../protocol.ts'

const MAX_BODY_BYTES = 1024 * 1024
/** The one address that takes a larger body. Its handler has a limit of its own. */
export const UPLOAD_PATH = '/api/images'

/** By error code. Any other `HarnessError` is the caller's mistake. */
const STATUSES: Record<string, number> = {
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  SESSION_NOT_FOUND: 404,
  METHOD_NOT_ALLOWED: 405,
  PROMPT_GONE: 409,
  SESSION_EXISTS: 409,
  SESSION_LOCKED: 409,
  SESSION_READ_ONLY: 409,
  BODY_TOO_LARGE: 413,
  SESSION_CORRUPT: 422,
}

export interface Content {
  type: string
  body: string | Uint8Array
}

export function send(response: ServerResponse, { type, body }: Content, status = 200): void {
  response.writeHead(status, { 'content-type': `${type}; charset=utf-8`, 'content-length': Buffer.byteLength(body) })
  response.end(body)
}

export function sendJson(response: ServerResponse, value: unknown, status?: number): void {
  send(response, { type: 'application/json', body: JSON.stringify(value) }, status)
}

export function failureOf(error: unknown): ApiFailure {
  return { error: { code: error instanceof HarnessError ? error.code : 'INTERNAL', message: errorMessage(error) } }
}

export function statusOf(error: unknown): number {
  return error instanceof HarnessError ? (STATUSES[error.code] ?? 400) : 500
}

export function checkDeclaredSize({ headers, url }: IncomingMessage): void {
  if (url?.split('?')[0] === UPLOAD_PATH) return
  if (Number(headers['content-length']) > MAX_BODY_BYTES) throw tooLarge()
}

/** An empty body counts as `{}`. */
export async function readJson<Value>(request: IncomingMessage, schema: Schema<never, Value>): Promise<Value> {
  const text = decodeText(await readBody(request), 'The request')
  try {
    return schema(JSON.parse(text || '{}') as never)
  } catch (error) {
    throw new HarnessError(`The request's body is not valid: ${errorMessage(error)}`, 'INVALID_BODY')
  }
}

/** The rest of a body that is too large is read and dropped, so that its sender gets the answer and not a reset. */
export function readBody(
  request: IncomingMessage,
  maxBytes: number = MAX_BODY_BYTES,
  refusal: () => Error = tooLarge,
): Promise<Uint8Array> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    let size = 0
    request.on('data', (chunk: Buffer) => {
      size += chunk.length
      if (size > maxBytes) reject(refusal())
      else chunks.push(chunk)
    })
    request.on('end', () => resolve(Buffer.concat(chunks))).on('error', reject)
  })
}

function tooLarge(): HarnessError {
  const message = `A request may hold at most ${MAX_BODY_BYTES / 1024 / 1024} MiB. Put long text in a file and name it.`
  return new HarnessError(message, 'BODY_TOO_LARGE')
}
