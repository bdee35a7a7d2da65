// Loopback servers that stand for the outside world.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

/** Listens on a free loopback port until the test ends. */
export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.closeAllConnections?.()
    server.close()
  })
  return server.address().port
}

/** An HTTP server that records what it is asked. */
export async function site(answer = (request, response) => response.end(`page ${request.url}`)) {
  const requests = []
  const server = createServer((request, response) => (requests.push(request), answer(request, response)))
  const port = await listen(server)
  return { server, port, requests, url: `http://127.0.0.1:${port}` }
}

/** Serves the repositories in `root` with git's own back end. `needsLogin` says which requests want `login`. */
export function gitHandler(root, login, needsLogin = () => true) {
  return async (request, response) => {
    if (needsLogin(request) && request.headers.authorization !== `Basic ${btoa(login)}`) {
      return response.writeHead(401, { 'www-authenticate': 'Basic realm="git"' }).end()
    }
    const url = new URL(request.url, 'http://server')
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: root,
      GIT_HTTP_EXPORT_ALL: '1',
      REMOTE_USER: 'user',
      REQUEST_METHOD: request.method,
      PATH_INFO: url.pathname,
      QUERY_STRING: url.search.slice(1),
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      GIT_PROTOCOL: request.headers['git-protocol'],
    }
    const backend = spawn('git', ['http-backend'], { env, stdio: ['pipe', 'pipe', 'ignore'] })
    request.pipe(backend.stdin.on('error', () => {}))
    const output = await buffer(backend.stdout)
    const end = output.indexOf('\r\n\r\n')
    const lines = output.subarray(0, end).toString().split('\r\n')
    const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')))
    response.writeHead(Number.parseInt(Status), headers).end(output.subarray(end + 4))
  }
}

/** An SSH server for git that accepts one key. Returns the files that its user needs. */
export async function sshServer(root) {
  const { Server, utils } = (await import('ssh2')).default
  const [hostKey, userKey] = [
    utils.generateKeyPairSync('ecdsa', { bits: 256 }),
    utils.generateKeyPairSync('ecdsa', { bits: 256 }),
  ]
  const accepted = utils.parseKey(userKey.public).getPublicSSH()
  const commands = []
  const server = new Server({ hostKeys: [hostKey.private] }, (client) => {
    client.on('error', () => {})
    client.on('authentication', (attempt) =>
      attempt.key?.data.equals(accepted) ? attempt.accept() : attempt.reject(['publickey']),
    )
    client.on('session', (acceptSession) => {
      acceptSession().on('exec', (accept, _reject, { command }) => {
        commands.push(command)
        const [, service, path] = /^git-(\S+) '(.*)'$/.exec(command)
        const [channel, git] = [accept(), spawn('git', [service, join(root, path)])]
        channel.pipe(git.stdin.on('error', () => {}))
        git.stdout.pipe(channel, { end: false })
        git.stderr.pipe(channel.stderr, { end: false })
        git.on('close', (code) => (channel.exit(code), channel.end()))
      })
    })
  })
  const port = await listen(server)
  return { port, commands, privateKey: userKey.private, knownHost: `[127.0.0.1]:${port} ${hostKey.public}\n` }
}
