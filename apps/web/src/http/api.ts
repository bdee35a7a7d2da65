// What the files in `api/` use to declare routes, read requests and report failures.
import { once } from 'node:events'
import type Schema from '@deepseek-ai/schemastery'
import { decodeText, errorMessage, HarnessError, usageError } from '@dsh-keel/dsh-common'
import type { HttpBindings } from '@hono/node-server'
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import { Hono, type Context } from 'hono'
import type { ApiFailure } from '../protocol.ts'

export type Api = Hono<{ Bindings: HttpBindings }>
/** One request and its answer. */
export type Call<Path extends string = string> = Context<{ Bindings: HttpBindings }, Path>

const MAX_BODY_BYTES = 1024 * 1024

/** By error code. Any other `HarnessError` is the caller's mistake. */
const STATUSES: Record<string, number> = {
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
  SESSION_NOT_FOUND: 404,
  UNKNOWN_JOB: 404,
  METHOD_NOT_ALLOWED: 405,
  PROMPT_GONE: 409,
  SESSION_EXISTS: 409,
  SESSION_LOCKED: 409,
  SESSION_READ_ONLY: 409,
  SETTINGS_CONFLICT: 409,
  BODY_TOO_LARGE: 413,
  SESSION_CORRUPT: 422,
}

/** A group of routes. Their paths lie below `/api`, so the server has checked the token before they run. */
export function createApi(): Api {
  return new Hono()
}

/** Answers `{}` once the work is done. */
export async function done(c: Call, work: unknown): Promise<Response> {
  await work
  return c.json({})
}

export function failureOf(error: unknown): ApiFailure {
  return { error: { code: error instanceof HarnessError ? error.code : 'INTERNAL', message: errorMessage(error) } }
}

export function statusOf(error: unknown): number {
  return error instanceof HarnessError ? (STATUSES[error.code] ?? 400) : 500
}

/** An empty body counts as `{}`. */
export async function readJson<Value>(c: Call, schema: Schema<never, Value>, maxBytes?: number): Promise<Value> {
  const text = decodeText(await readBody(c, maxBytes), 'The request')
  try {
    return schema(JSON.parse(text || '{}') as never)
  } catch (error) {
    throw new HarnessError(`The request's body is not valid: ${errorMessage(error)}`, 'INVALID_BODY')
  }
}

/** The rest of a body that is too large is read and dropped, so that its sender gets the answer and not a reset. */
export function readBody(
  { env: { incoming } }: Call,
  maxBytes: number = MAX_BODY_BYTES,
  refusal: () => Error = () => tooLarge(maxBytes),
): Promise<Uint8Array> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    let size = 0
    incoming.on('data', (chunk: Buffer) => {
      size += chunk.length
      if (size > maxBytes) reject(refusal())
      else chunks.push(chunk)
    })
    incoming.on('end', () => resolve(Buffer.concat(chunks))).on('error', reject)
  })
}

/**
 * Sends values as JSON lines until they end or the client goes, which aborts `signal`. The next value is asked for only
 * once the client has taken the last, so nothing piles up for a slow one. A failure becomes the last line.
 */
export async function streamLines(c: Call, values: (signal: AbortSignal) => AsyncIterable<unknown>): Promise<Response> {
  const [{ outgoing }, { signal }] = [c.env, c.req.raw]
  outgoing.writeHead(200, { 'content-type': 'application/x-ndjson; charset=utf-8' }).flushHeaders()
  for await (const value of values(signal)) {
    if (!outgoing.write(`${JSON.stringify(value)}\n`)) await once(outgoing, 'drain', { signal })
  }
  outgoing.end()
  return alreadySent()
}

/** What a route returns once it has answered through Node's own response. */
export function alreadySent(): Response {
  return RESPONSE_ALREADY_SENT.clone()
}

/** A whole number from a path or a query. */
export function wholeNumber(text: string, what: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text)
  throw usageError(`${what} must be a whole number.`)
}

/** A whole number from the query, if it is given. */
export function numberIn(c: Call, name: string): number | undefined {
  const text = c.req.query(name)
  return text ? wholeNumber(text, `"${name}"`) : undefined
}

function tooLarge(maxBytes: number): HarnessError {
  const message = `A request may hold at most ${maxBytes / 1024 / 1024} MiB. Put long text in a file and name it.`
  return new HarnessError(message, 'BODY_TOO_LARGE')
}
