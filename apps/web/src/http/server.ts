import { once } from 'node:events'
import type { IncomingMessage, Server, ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Context } from '@deepseek-ai/cordis'
import { errorCode, errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import { Gate } from './gate.ts'
import { checkDeclaredSize, failureOf, send, sendJson, statusOf, type Content } from './messages.ts'
import { dispatch, type Routes } from './router.ts'

const HOST = '127.0.0.1'
/** A steady port lets the browser keep its theme and drafts. */
const PREFERRED_PORT = 3080

const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' blob:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ].join('; '),
  'cache-control': 'no-store',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'x-dns-prefetch-control': 'off',
}

export interface ServerOptions {
  /** By default the preferred port, or any other if that is taken. */
  port: number | undefined
  assets: ReadonlyMap<string, Content>
  /** All under `/api/`, where the token is needed. */
  routes: Routes
}

export interface PageServer {
  readonly url: string
  /** An address that leads to the page once. */
  issueOneTimeUrl(): string
}

/** Listens on loopback until `ctx` unloads. */
export async function serve(ctx: Context, { port, assets, routes: api }: ServerOptions): Promise<PageServer> {
  const gate = new Gate()
  const routes: Routes = {
    ...api,
    'GET /open': ({ response, query }) => {
      const location = gate.redeemTicket(query.get('ticket')) ? `/?token=${gate.token}` : '/'
      response.writeHead(303, { location }).end()
    },
  }
  for (const [path, content] of assets) {
    routes[`GET ${path}`] = routes[`HEAD ${path}`] = ({ response }) => send(response, content)
  }

  const { createServer } = await import('node:http')
  const server = createServer((request, response) => {
    answer(gate, routes, request, response).catch((error: unknown) => {
      if (response.destroyed) return
      if (statusOf(error) === 500) ctx.logger.error(error)
      if (response.headersSent) response.end(`${JSON.stringify(failureOf(error))}\n`)
      else sendJson(response, failureOf(error), statusOf(error))
    })
  })
  ctx.effect(() => () => close(server), 'web server')
  await (port === undefined ? listen(server, PREFERRED_PORT).catch(() => listen(server, 0)) : listen(server, port))

  const origin = `http://${HOST}:${(server.address() as AddressInfo).port}`
  return { url: `${origin}/?token=${gate.token}`, issueOneTimeUrl: () => `${origin}/open?ticket=${gate.issueTicket()}` }
}

async function answer(gate: Gate, routes: Routes, request: IncomingMessage, response: ServerResponse): Promise<void> {
  for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value)
  gate.checkOrigin(request)
  const [path = '', search] = (request.url ?? '').split(/\?(.*)/s)
  const query = new URLSearchParams(search)
  if (path.startsWith('/api/')) gate.checkToken(request, query)
  checkDeclaredSize(request)

  const gone = new AbortController()
  response.on('close', () => gone.abort())
  const value = await dispatch(routes, path, { request, response, query, signal: gone.signal })
  if (!response.headersSent) sendJson(response, value ?? {})
}

async function listen(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen(port, HOST), 'listening')
  } catch (error) {
    const why = errorCode(error) === 'EADDRINUSE' ? 'is in use' : `cannot be used (${errorMessage(error)})`
    throw new HarnessError(`Port ${port} ${why}. Choose another with --port N, or any with --port 0.`, 'WEB_PORT')
  }
}

function close(server: Server): Promise<void> {
  return new Promise((resolve) => server.close(() => resolve()).closeAllConnections())
}
