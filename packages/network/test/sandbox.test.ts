// The proxy together with the real sandbox and the bash tool.
import { once } from 'node:events'
import { createServer as createHttpServer } from 'node:http'
import { createServer } from 'node:net'
import * as network from '@dsh-keel/dsh-network'
import { describe, expect, it, onTestFinished } from 'vitest'
import { aborted, deferred } from '../../../test/app.ts'
import { available } from '../../bash-sandbox/test/support.ts'
import { start } from '../../tool-fs/test/support.ts'
import { gitHandler, listen, site } from './servers.ts'
import { machine } from './support.ts'

async function sandboxed(answer, options = {}) {
  const app = await start(options)
  await app.use(network, { resolve: async () => ['127.0.0.1'] })
  const asked = []
  app.ctx.on('approval/prompt', (request) => (asked.push(request.title), answer(request)))
  return { app, asked }
}

describe.runIf(await available('bubblewrap'))('in bubblewrap', () => {
  it("a client that knows no proxy reaches the host's port once that is allowed, however long the answer takes", async () => {
    let connections = 0
    const port = await listen(createServer((socket) => (connections++, socket.end('hello\n'))))
    const timeoutMs = 3000
    const answers = [
      (request) => request.refuse('not my database'),
      (request) => new Promise((resolve) => setTimeout(() => resolve(request.allow('once')), timeoutMs + 200)),
    ]
    const { app, asked } = await sandboxed((request) => answers.shift()(request))
    const command = `read -r line < /dev/tcp/127.0.0.1/${port} && echo $line`
    expect([(await app.bash(command)).text, connections]).toEqual([expect.stringContaining('not my database'), 0])
    expect(await app.bash(command, { timeoutMs })).toEqual({ text: 'hello\n' })
    expect(asked).toEqual(Array(2).fill(`Allow connections to port ${port} of this computer?`))
  })

  it('cancelling the turn takes back the question of a command that has given up', async () => {
    const { port } = await site()
    const shown = deferred()
    const gate = await site((_request, response) => shown.promise.then(() => response.end()))
    const policy = { allowHosts: [`localhost:${gate.port}`] }
    const { app } = await sandboxed((request) => (shown.resolve(request), aborted(request.signal)), { policy })
    const result = app.bash(`curl -s http://docs.test:${port} & curl -s ${gate.url}; kill $!; false`)
    const { signal } = await shown.promise
    app.agent.cancel({ kind: 'user' })
    expect([(await result).code, signal.aborted]).toEqual(['ABORTED', true])
  })

  it("reaches a server of the host that has the same port as the sandbox's proxy", async () => {
    const server = createHttpServer((_request, response) => response.end('from the host'))
    onTestFinished(() => void server.close())
    const docs = await site()
    let app, proxy
    // The proxy's port is free in the sandbox, but another program may have it on the host.
    do {
      ;({ app } = await sandboxed((request) => request.allow('session')))
      proxy = new URL((await app.bash('echo $HTTP_PROXY')).text)
      await once(server.listen(Number(proxy.port), '127.0.0.1'), 'listening').catch(() => {})
    } while (!server.listening)
    await expect
      .poll(() => app.bash(`curl -s 127.0.0.1:${proxy.port}`), { timeout: 20_000 })
      .toEqual({ text: 'from the host' })
    // A job that started earlier still finds the proxy where it was.
    expect(await app.bash(`curl -s --noproxy '' -x ${proxy.href} ${docs.url}/guide`)).toEqual({ text: 'page /guide' })
  })

  it('tells Maven of both its cache and the proxy', async () => {
    const { app } = await sandboxed((request) => request.refuse())
    const { text } = await app.bash('echo "$MAVEN_OPTS ${HTTPS_PROXY##*:}"')
    expect(text).toMatch(/^-Dmaven.repo.local=\S+sandbox-cache\S+ .*-Dhttps.proxyPort=(\d+) .* \1\n$/)
  })

  it('"network: on" asks about no host, and still about credentials', async () => {
    const world = machine()
    world.sh('git init -q --bare app.git')
    const { url } = await site(gitHandler(world.root, 'me:token'))
    const files = { '../home/.netrc': 'machine 127.0.0.1 login me password token\n' }
    const { app, asked } = await sandboxed((request) => request.allow('once'), { files, policy: { network: 'on' } })
    const { text } = await app.bash(`curl -s -w '%{http_code}' ${url}/app.git/HEAD; git ls-remote ${url}/app.git`)
    expect([text, asked]).toEqual(['401', [expect.stringContaining('with your credentials')]])
  })
})

it.runIf(await available('landlock'))(
  'under Landlock, an allowed host is reached through the proxy, and no other port',
  async () => {
    const [allowed, other] = [await site(), await site()]
    const policy = { allowHosts: ['docs.test', `localhost:${allowed.port}`] }
    const { app } = await sandboxed((request) => request.allow('session'), { policy, sandbox: { backend: 'landlock' } })
    const { text } = await app.bash(`curl -s http://docs.test:${allowed.port}/a ${allowed.url}/b ${other.url}/c`)
    expect([text, other.requests]).toEqual([expect.stringMatching(/^page \/apage \/b\n/), []])
  },
)
