import { once } from 'node:events'
import type { IncomingMessage, Server, ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Duplex } from 'node:stream'
import type { Context } from '@deepseek-ai/cordis'
import { errorCode, errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import { getRequestListener } from '@hono/node-server'
import { methodNotAllowed } from 'hono/method-not-allowed'
import type { Asset } from '../assets.ts'
import type { RouteHandler, WebServer } from '../web-server.ts'
import { alreadySent, createApi, failureOf, statusOf, type Api, type Call } from './api.ts'
import type { Gate } from './gate.ts'
import { OWN_HEADERS, PLUGIN_HEADERS } from './headers.ts'

const HOST = '127.0.0.1'
/** A steady port lets the browser keep its theme and drafts. */
const PREFERRED_PORT = 3080

export interface ServerOptions {
  /** By default the preferred port, or any other if that is taken. */
  port: number | undefined
  gate: Gate
  assets: ReadonlyMap<string, Asset>
  /** It goes below `/api`, where the token is needed. */
  api: Api
  /** The page's HTML and the scripts of browser halves. It comes before the assets. */
  documents: Api
  webServer: WebServer
}

export interface PageServer {
  readonly url: string
  /** An address that leads to the page once. */
  issueOneTimeUrl(): string
}

/** Listens on loopback until `ctx` unloads. */
export async function serve(ctx: Context, options: ServerOptions): Promise<PageServer> {
  const { port, gate, webServer } = options
  const app = ownRoutes(ctx, options)
  // Plugins and model wires share this process, so the global `Request` and `Response` must stay Node's own.
  const answerOwn = getRequestListener(app.fetch, { overrideGlobalObjects: false })
  const isOwn = (method: string, path: string): boolean =>
    app.router.match(method === 'HEAD' ? 'GET' : method, path)[0].some(([[, route]]) => route.method !== 'ALL')

  const answer = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    response.setHeaders(new Map(Object.entries(OWN_HEADERS)))
    gate.checkOrigin(request)
    const route = webServer.routeFor(pathOf(request))
    // A plugin cannot take the place of one of the page's routes, which would hand it the page's token and messages.
    if (!route || isOwn(request.method!, pathOf(request))) return answerOwn(request, response)
    const location = gate.signedAddressFor(request)
    gate.admitToPlugin(request)
    const redirect: RouteHandler = () => response.writeHead(307, { location }).end()
    return answerPlugin(ctx, location ? redirect : route, request, response)
  }
  const upgraded = new Set<Duplex>()
  const upgrade = async (request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> => {
    upgraded.add(socket.on('error', () => {}).on('close', () => upgraded.delete(socket)))
    gate.checkOrigin(request)
    gate.admitToPlugin(request)
    const handler = webServer.upgradeFor(pathOf(request))
    if (!handler) throw notFound()
    await handler(request, socket, head)
  }

  const { createServer, STATUS_CODES } = await import('node:http')
  const server = createServer((request, response) => {
    answer(request, response).catch((error: unknown) => fail(ctx, response, error))
  }).on('upgrade', (request, socket, head) => {
    upgrade(request, socket, head).catch((error: unknown) => {
      const status = statusOf(error)
      if (status === 500) ctx.logger.error(error)
      socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nconnection: close\r\n\r\n`, () => socket.destroy())
    })
  })
  ctx.effect(() => () => close(server, upgraded), 'web server')
  await (port === undefined ? listen(server, PREFERRED_PORT).catch(() => listen(server, 0)) : listen(server, port))

  webServer.port = (server.address() as AddressInfo).port
  const origin = `http://${HOST}:${webServer.port}`
  return { url: `${origin}/?token=${gate.token}`, issueOneTimeUrl: () => `${origin}/open?ticket=${gate.issueTicket()}` }
}

function ownRoutes(ctx: Context, { gate, assets, api, documents }: ServerOptions): Api {
  const app = createApi()
  const onMethodNotAllowed = (c: Call, methods: string[]): Response => {
    const error = new HarnessError(`This address takes ${methods.join(' or ')}.`, 'METHOD_NOT_ALLOWED')
    return c.json(failureOf(error), 405, { allow: methods.join(', ') })
  }
  app
    .use('/api/*', (c, next) => (gate.checkToken(c.env.incoming), next()))
    .use(methodNotAllowed({ app, onMethodNotAllowed }))
    .route('/api', api)
    .route('/', documents)
    .get('/open', (c) => c.redirect(gate.redeemTicket(c.req.query('ticket')) ? `/?token=${gate.token}` : '/', 303))
    .notFound((c) => c.json(failureOf(notFound()), 404))
    .onError((error, c) => (fail(ctx, c.env.outgoing, error), alreadySent()))
  for (const [path, { type, body }] of assets) {
    app.get(path, (c) => c.body(body, 200, { 'content-type': `${type}; charset=utf-8` }))
  }
  return app
}

async function answerPlugin(
  ctx: Context,
  route: RouteHandler,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  for (const name of response.getHeaderNames()) response.removeHeader(name)
  response.setHeaders(new Map(Object.entries(PLUGIN_HEADERS)))
  try {
    await route(request, response)
  } catch (error) {
    const message = `The plugin that answers ${pathOf(request)} failed: ${errorMessage(error)}`
    ctx.logger.warn('%s', message)
    if (response.headersSent) response.destroy()
    else throw new HarnessError(message, 'ROUTE_FAILED')
  }
}

/** Once an answer has begun, it is a stream of JSON lines, and the failure is its last. */
function fail(ctx: Context, response: ServerResponse, error: unknown): void {
  if (response.destroyed) return
  if (statusOf(error) === 500) ctx.logger.error(error)
  if (!response.headersSent) response.writeHead(statusOf(error), { 'content-type': 'application/json' })
  response.end(`${JSON.stringify(failureOf(error))}\n`)
}

function pathOf({ url = '' }: IncomingMessage): string {
  return url.split('?', 1)[0]!
}

function notFound(): HarnessError {
  return new HarnessError('There is nothing at this address.', 'NOT_FOUND')
}

async function listen(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen(port, HOST), 'listening')
  } catch (error) {
    const why = errorCode(error) === 'EADDRINUSE' ? 'is in use' : `cannot be used (${errorMessage(error)})`
    throw new HarnessError(`Port ${port} ${why}. Choose another with --port N, or any with --port 0.`, 'WEB_PORT')
  }
}

function close(server: Server, upgraded: Iterable<Duplex>): Promise<void> {
  for (const socket of upgraded) socket.destroy()
  return new Promise((resolve) => server.close(() => resolve()).closeAllConnections())
}
