import type { IncomingHttpHeaders } from 'node:http'
import { clip, isRecord } from '@dsh-keel/dsh-common'
import {
  CONTEXT_WINDOW_EXCEEDED_CODE,
  isContextWindowExceededError,
  isQuotaExceededError,
  LlmError,
  QUOTA_EXCEEDED_CODE,
} from '@dsh-keel/dsh-llm'
import { parseJson } from '../wire/json.ts'
import type { Endpoint } from './endpoint.ts'

const MAX_DETAIL_CHARS = 1000

/** Shorter "keys" are placeholders for local servers, and hiding them would only garble messages. */
const MIN_SECRET_CHARS = 6

const MODERATED = /Content Exists Risk|content_filter|content_policy_violation/

/** Gemini and xAI answer 400 to a wrong key. */
const BAD_KEY = /API key not valid|pass a valid API key|Incorrect API key/i

/** Qwen reports its limit of tokens a minute as `insufficient_quota`. Only this link tells the two apart. */
const QWEN_THROTTLE = /error-code#token-limit/
/** It names no wait. With this one, the usual five retries outlast the minute. */
const QWEN_THROTTLE_WAIT_MS = 15_000

const STATED_WINDOWS = [
  /maximum (?:context|prompt) length is (\d+)/,
  /> (\d+) maximum/,
  /context (?:size|length) \((\d+) tokens/,
  /number of tokens allowed \(?(\d+)/,
  /model token limit: (\d+)/,
  /input length should be \[1, (\d+)\]/,
]

/** An error inside a 200 response has no status, so its type stands in. Unknown types count as the server's fault. */
const STATUS_OF_TYPE: readonly (readonly [RegExp, number])[] = [
  [/rate_limit/, 429],
  [/authentication|permission|invalid_api_key/, 401],
  [/invalid_request|invalid_prompt|invalid_encrypted_content|not_found|request_too_large/, 400],
]

const RETRYABLE = new Set(['RATE_LIMIT', 'SERVER', 'TIMEOUT'])

export interface ErrorReport {
  provider: string
  endpoint: Endpoint
  url: URL
  status: number
  headers: IncomingHttpHeaders
  /** The response body, or the event that reported the error. */
  body: string
}

/** The error for a response that is not a success, or for an error event in one that is. */
export function providerError({ provider, endpoint, url, status, headers, body }: ErrorReport): LlmError {
  const { message, kind, statedStatus } = readError(body)
  const inStream = status < 300
  const typeStatus = STATUS_OF_TYPE.find(([type]) => type.test(kind))?.[1]
  let code = failureCode(inStream ? (statedStatus ?? typeStatus ?? 500) : status, `${kind} ${message}`)
  if (headers['x-should-retry'] === 'false' && RETRYABLE.has(code)) code = 'PROVIDER_ERROR'
  if (headers['x-should-retry'] === 'true' && !RETRYABLE.has(code) && code !== CONTEXT_WINDOW_EXCEEDED_CODE) {
    code = 'SERVER'
  }

  const hide = (text: string): string => redact(text, endpoint.secrets)
  const what = inStream ? 'reported an error' : `answered ${status}`
  const detail = clip(hide(message).replace(/\s+/g, ' ').trim(), MAX_DETAIL_CHARS) || 'no reason given'
  const advice = code === 'AUTH' ? endpoint.keyAdvice : adviceFor(status, url, headers)
  const requestId = headers['x-request-id'] ?? headers['request-id']
  return new LlmError(`${provider} ${what}: ${detail}${advice && ` (${hide(advice)})`}`, code, {
    status: inStream ? undefined : status,
    providerRetryAfterMs: retryAfterMs(headers) ?? waitMsIn(body),
    requestId: requestId && hide(String(requestId)),
  })
}

/** The context window that an overflow message names. */
export function statedWindow(message: string): number | undefined {
  return STATED_WINDOWS.map((wording) => Number(wording.exec(message)?.[1])).find(Boolean)
}

/** The code of the failure that an HTTP status and the provider's words stand for. */
export function failureCode(status: number, text: string): string {
  if (QWEN_THROTTLE.test(text)) return 'RATE_LIMIT'
  if (status === 402 || isQuotaExceededError(text)) return QUOTA_EXCEEDED_CODE
  if (status === 429) return 'RATE_LIMIT'
  if (isContextWindowExceededError(text)) return CONTEXT_WINDOW_EXCEEDED_CODE
  if (MODERATED.test(text)) return 'CONTENT_FILTER'
  if (status === 401 || status === 403 || BAD_KEY.test(text)) return 'AUTH'
  if (status === 408) return 'TIMEOUT'
  return status === 409 || status >= 500 ? 'SERVER' : 'INVALID_REQUEST'
}

function adviceFor(status: number, url: URL, headers: IncomingHttpHeaders): string {
  if (status === 404) return `Check the model id, and the URL ${url.origin}${url.pathname}.`
  if (status === 407) return 'Check the user and password in the proxy URL.'
  if (status === 413) return 'The request has too many bytes. Compact the session, or send smaller images.'
  return headers.location ? `Redirects are not followed. Check the base URL: it leads to ${headers.location}.` : ''
}

/** Errors come as JSON in several shapes, whatever the content type says, and from proxies as HTML. */
function readError(body: string): { message: string; kind: string; statedStatus?: number } {
  const parsed = parseJson(body)
  // Gemini wraps its error in a list.
  const json: unknown = Array.isArray(parsed) ? parsed[0] : parsed
  if (!isRecord(json)) {
    const message = /^\s*</.test(body) ? (/<title>([^<]+)/i.exec(body)?.[1] ?? body.replace(/<[^<>]*>/g, ' ')) : body
    return { message, kind: '' }
  }
  const error = isRecord(json.error) ? json.error : json
  const text = error.message ?? error.error ?? error.detail ?? error
  // OpenRouter's own message is generic; the reason is what the provider behind it said.
  const cause = isRecord(error.metadata) && typeof error.metadata.raw === 'string' ? ` ${error.metadata.raw}` : ''
  const code = Number(error.code)
  return {
    message: (typeof text === 'string' ? text : JSON.stringify(text)) + cause,
    kind: `${error.type} ${error.code}`,
    ...(code >= 400 && code < 600 && { statedStatus: code }),
  }
}

function retryAfterMs(headers: IncomingHttpHeaders): number | undefined {
  const ms = Number.parseFloat(String(headers['retry-after-ms']))
  if (ms >= 0) return ms
  const after = headers['retry-after']?.trim()
  if (!after) return undefined
  const delayMs = Number.isNaN(Number(after)) ? Date.parse(after) - Date.now() : Number(after) * 1000
  return Number.isFinite(delayMs) ? Math.max(0, delayMs) : undefined
}

/** Gemini gives the wait among the details of its error, and not in a header. */
function waitMsIn(body: string): number | undefined {
  if (QWEN_THROTTLE.test(body)) return QWEN_THROTTLE_WAIT_MS
  const seconds = /"retryDelay":\s*"(\d+(?:\.\d+)?)s"/.exec(body)?.[1]
  return seconds === undefined ? undefined : Number(seconds) * 1000
}

function redact(text: string, secrets: readonly string[]): string {
  return secrets
    .filter((secret) => secret.length >= MIN_SECRET_CHARS)
    .flatMap((secret) => [secret, encodeURIComponent(secret)])
    .reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text)
}
