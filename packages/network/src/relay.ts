import type { IncomingHttpHeaders, IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http'
import type { Duplex } from 'node:stream'
import { pipeline } from 'node:stream/promises'

/** Headers that describe one connection, and are not passed on to the next. */
const HOP_BY_HOP =
  'connection expect keep-alive proxy-authenticate proxy-authorization proxy-connection te trailer upgrade'

/** Joins two connections. One may finish sending while the other goes on, and a failure of either ends both. */
export function splice(a: Duplex, b: Duplex): void {
  for (const [from, to] of [
    [a, b],
    [b, a],
  ] as const) {
    const drop = (): void => void (from.readableEnded ? to.end(() => to.destroy()) : to.destroy())
    from
      .on('error', () => {})
      .on('close', drop)
      .pipe(to)
    if (from.destroyed) drop()
  }
}

export function endToEnd(headers: IncomingHttpHeaders): OutgoingHttpHeaders {
  const dropped = `${HOP_BY_HOP} ${headers.connection ?? ''}`.toLowerCase().split(/[\s,]+/)
  // The body is sent as it came, so the headers that say where it ends stay whatever `Connection` lists.
  const isKept = (name: string): boolean =>
    ['content-length', 'transfer-encoding'].includes(name) || !dropped.includes(name)
  return Object.fromEntries(Object.entries(headers).filter(([name]) => isKept(name)))
}

export async function relay(
  answer: IncomingMessage,
  response: ServerResponse,
  headers: OutgoingHttpHeaders,
): Promise<void> {
  response.writeHead(answer.statusCode!, headers).flushHeaders()
  await pipeline(answer, response)
}

/** Aborts when the client has gone, or has its whole response. */
export function whileWanted(response: ServerResponse): AbortSignal {
  const wanted = new AbortController()
  response.on('close', () => wanted.abort())
  return wanted.signal
}
