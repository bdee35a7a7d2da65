import { once } from 'node:events'
import { createServer } from 'node:http'
import { Readable } from 'node:stream'
import { createMcpHandler } from '@modelcontextprotocol/server'
import { onTestFinished } from 'vitest'
import { modernServer } from './modern-server.mjs'

/** Serves the modern server over HTTP. `intercept` may answer a request in its place. */
export async function serveModern(intercept = async () => undefined) {
  const handler = createMcpHandler(
    modernServer(() => handler.notify.toolsChanged()),
    { legacy: 'reject' },
  )
  const http = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming
    const body = method === 'POST' ? Buffer.concat(await incoming.toArray()) : undefined
    const request = new Request(`http://${headers.host}${incoming.url}`, { method, headers, body })
    const response = (await intercept(request)) ?? (await handler.fetch(request))
    outgoing.writeHead(response.status, Object.fromEntries(response.headers))
    Readable.from(response.body ?? []).pipe(outgoing)
  })
  await once(http.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(async () => (await handler.close(), http.closeAllConnections(), void http.close()))
  return { url: `http://127.0.0.1:${http.address().port}/mcp` }
}
