import type { ApiFailure } from '../src/protocol.ts'
import { recall, remember } from './storage.ts'
import { t } from './text.ts'

export class ApiError extends Error {
  /** The server's code, or `OFFLINE` if it did not answer. */
  readonly code: string

  constructor({ code, message }: ApiFailure['error']) {
    super(message)
    this.code = code
  }
}

const OFFLINE = { code: 'OFFLINE', message: t('The server does not answer. Is dsh web still running?') }

const signedIn = takeToken()

/**
 * Moves the token out of the address, so that it is not in a bookmark or a shared screen. All tabs share the stored
 * one, so an old address must not replace it.
 */
async function takeToken(): Promise<void> {
  const token = new URLSearchParams(location.search).get('token')
  if (!token) return
  const trial = await fetch('/api/plugins', { headers: { authorization: `Bearer ${token}` } }).catch(() => undefined)
  if (trial?.ok) remember('token', token)
  if (trial) history.replaceState(null, '', `/${location.hash}`)
}

export const sessionPath = (id: string, rest = ''): string => `sessions/${encodeURIComponent(id)}${rest}`

export function asApiError(error: unknown): ApiError {
  return error instanceof ApiError ? error : new ApiError(OFFLINE)
}

async function request(path: string, init: RequestInit): Promise<Response> {
  await signedIn
  const headers = { authorization: `Bearer ${recall('token')}`, 'content-type': 'application/json' }
  try {
    const response = await fetch(`/api/${path}`, { ...init, headers })
    if (!response.ok) throw new ApiError(((await response.json()) as ApiFailure).error)
    return response
  } catch (error) {
    throw asApiError(error)
  }
}

function readJson<Value>(response: Response): Promise<Value> {
  return response.json().catch((error: unknown) => Promise.reject(asApiError(error)))
}

export async function get<Value>(path: string, signal?: AbortSignal): Promise<Value> {
  return readJson(await request(path, { signal }))
}

export async function post<Value>(path: string, body: object = {}, method = 'POST'): Promise<Value> {
  return readJson(await request(path, { method, body: JSON.stringify(body) }))
}

export async function upload<Value>(path: string, body: Blob): Promise<Value> {
  return readJson(await request(path, { method: 'POST', body }))
}

export async function getBlob(path: string, signal?: AbortSignal): Promise<Blob> {
  return (await request(path, { signal })).blob()
}

export async function download(path: string, filename: string): Promise<void> {
  const href = URL.createObjectURL(await getBlob(path))
  Object.assign(document.createElement('a'), { href, download: filename }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}

/** Reads JSON lines as they come. The server reports a failure after the first as a line of its own. */
export async function* readLines<Value extends object>(path: string, signal: AbortSignal): AsyncIterable<Value> {
  const reader = (await request(path, { signal })).body!.pipeThrough(new TextDecoderStream()).getReader()
  let partial = ''
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = read.value.split('\n')
    lines[0] = partial + lines[0]
    partial = lines.pop()!
    for (const line of lines) {
      const value = JSON.parse(line) as Value | ApiFailure
      if ('error' in value) throw new ApiError(value.error)
      yield value
    }
  }
}
