import type { IncomingMessage, ServerResponse } from 'node:http'
import { HarnessError, usageError } from '@dsh-keel/dsh-common'

export interface Exchange {
  request: IncomingMessage
  response: ServerResponse
  query: URLSearchParams
  /** Aborts when the client has gone. */
  signal: AbortSignal
}

/** Gets the values of the path's `:names` in order. What it returns is sent as JSON, unless it has answered itself. */
export type Handler = (exchange: Exchange, ...values: string[]) => unknown

/** By method and path, as in `GET /api/sessions/:id`. */
export type Routes = Record<string, Handler>

/** @throws HarnessError `NOT_FOUND` or `METHOD_NOT_ALLOWED` */
export function dispatch(routes: Routes, path: string, exchange: Exchange): unknown {
  const methods: string[] = []
  for (const [route, handler] of Object.entries(routes)) {
    const [method, pattern] = route.split(' ') as [string, string]
    const match = new RegExp(`^${pattern.replaceAll('.', '\\.').replace(/:\w+/g, '([^/]+)')}$`).exec(path)
    if (match && method === exchange.request.method) return handler(exchange, ...match.slice(1).map(decode))
    if (match) methods.push(method)
  }
  if (methods.length === 0) throw new HarnessError('There is nothing at this address.', 'NOT_FOUND')
  exchange.response.setHeader('allow', methods.join(', '))
  throw new HarnessError(`This address takes ${methods.join(' or ')}.`, 'METHOD_NOT_ALLOWED')
}

/** A whole number from a path or a query. */
export function wholeNumber(text: string, what: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text)
  throw usageError(`${what} must be a whole number.`)
}

function decode(segment: string): string {
  try {
    return decodeURIComponent(segment)
  } catch {
    throw usageError('The address holds a broken % escape.')
  }
}
