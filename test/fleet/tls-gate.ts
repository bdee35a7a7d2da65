// Temporal's development server has neither TLS nor keys, so this stands in front of it as Temporal Cloud's edge does.
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { connect, createSecureServer, type IncomingHttpHeaders } from 'node:http2'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'

const UNAUTHENTICATED = '16'

export async function startTlsGate(
  target: string,
  apiKey: string,
  dir: string,
): Promise<{ address: string; certificate: string }> {
  const [key, certificate] = [join(dir, 'gate.key'), join(dir, 'gate.pem')]
  const extensions = ['subjectAltName=DNS:localhost', 'basicConstraints=critical,CA:FALSE'].flatMap((text) => [
    '-addext',
    text,
  ])
  const files = ['-keyout', key, '-out', certificate]
  execFileSync(
    'openssl',
    ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-subj', '/CN=localhost', ...extensions, ...files],
    { stdio: 'pipe' },
  )
  const upstream = connect(`http://${target}`).on('error', () => {})
  const server = createSecureServer({ key: readFileSync(key), cert: readFileSync(certificate) })
  server.on('stream', (stream, headers) => {
    stream.on('error', () => {})
    if (headers.authorization !== `Bearer ${apiKey}`) {
      const refusal = {
        'content-type': 'application/grpc',
        'grpc-status': UNAUTHENTICATED,
        'grpc-message': 'wrong key',
      }
      return stream.respond(refusal, { endStream: true })
    }
    let trailers: IncomingHttpHeaders = {}
    const request = upstream.request({ ...headers, ':scheme': 'http' })
    request.on('error', () => stream.destroy()).on('trailers', (given) => (trailers = given))
    request.on('response', (given) => {
      if (stream.destroyed) return
      if (given['grpc-status']) return stream.respond(given, { endStream: true })
      stream.respond(given, { waitForTrailers: true })
      request.pipe(stream.on('wantTrailers', () => stream.sendTrailers(trailers)))
    })
    stream.on('close', () => request.close()).pipe(request)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => (upstream.destroy(), void server.close()))
  return { address: `127.0.0.1:${(server.address() as AddressInfo).port}`, certificate }
}
