import { connect } from 'node:net'
import { text } from 'node:stream/consumers'
import CommandRuntime from '@dsh-keel/dsh-commands'
import { describe, expect, it } from 'vitest'
import { deferred } from '../../../test/app.ts'
import { Access } from '../src/access.ts'
import { parseAuthority, parseHostPattern } from '../src/hosts.ts'
import { site } from './servers.ts'
import { agentOn, machine } from './support.ts'

/** Every name leads to the loopback, where only the test's own server is allowed. */
const toLoopback = (looked = []) => ({ resolve: async (name) => (looked.push(name), ['127.0.0.1']) })

describe('a new host', () => {
  it('is asked about once for the connections of a command, and again as long as the answer is "once"', async () => {
    const { port } = await site()
    const answers = ['once', 'session']
    const url = `http://docs.test:${port}`
    const { app, asked, outputs } = await agentOn(machine(), {
      commands: [`curl -s ${url}/a & curl -s -p ${url}/a; wait`, `curl -s ${url}/b`, `curl -s -p -d x=1 ${url}/c`],
      answer: () => answers.shift(),
      allowHosts: [`localhost:${port}`],
      config: toLoopback(),
    })
    expect(await outputs()).toEqual(['page /apage /a', 'page /b', 'page /c'])
    expect(asked).toEqual(Array(2).fill(`Allow connections to docs.test:${port}?`))
    expect(app.events('network/decision').at(-1).data).toEqual({
      target: `docs.test:${port}`,
      decision: 'allow',
      by: 'grant',
      callId: app.events('tool/call').at(-1).data.callId,
    })
  })

  it('is refused unattended with its name and the flag, and is not even looked up', async () => {
    const [{ port, requests }, looked] = [await site(), []]
    const { outputs } = await agentOn(machine(), {
      commands: [`curl -sf -p http://docs.test:${port}`],
      config: toLoopback(looked),
    })
    expect((await outputs())[0]).toContain(`The user can run with --allow-host docs.test:${port}.`)
    expect([looked, requests]).toEqual([[], []])
  })

  it('keeps its question open for a client that gave up waiting', async () => {
    const [closing, shown] = [deferred(), deferred()]
    const { port } = await site()
    const signal = await site((_request, response) => shown.promise.then(() => response.end()))
    const { outputs } = await agentOn(machine(), {
      commands: [`curl -s http://docs.test:${port} & curl -s ${signal.url}; kill $!; false`],
      answer: async () => (shown.resolve(), await closing.promise, 'session'),
      config: toLoopback(),
      plugins: [{ inject: ['keelNetwork'], apply: (ctx) => onClose(ctx.keelNetwork, () => closing.resolve()) }],
    })
    expect((await outputs())[0]).toContain('was allowed only after the command gave up')
  })

  it('can be allowed with /allow-host', async () => {
    const { port } = await site()
    const { app, outputs } = await agentOn(machine(), {
      commands: [`curl -s http://a.docs.test:${port}/`],
      config: toLoopback(),
      plugins: [CommandRuntime],
    })
    const run = async (line) => (await app.ctx.commands.execute(app.agent, line)).result
    expect(await run('/allow-host localhost')).toMatchObject({ kind: 'error' })
    await run('/allow-host *.docs.test')
    await run(`/allow-host localhost:${port} always`)
    expect(await outputs()).toEqual(['page /'])
  })
})

function onClose(gate, listener) {
  const { open } = gate
  gate.open = async (request) => {
    const opened = await open(request)
    return { ...opened, close: (failed) => (listener(), opened.close(failed)) }
  }
}

describe('an allowed name', () => {
  it('does not reach the loopback by resolving to it, from a command or from a tool', async () => {
    const { port, requests } = await site()
    const url = `http://docs.test:${port}`
    const { app, asked, outputs, policy } = await agentOn(machine(), {
      commands: [`curl -sf ${url}`, `curl -sf -p ${url}`],
      answer: () => 'always',
      allowHosts: ['*'],
      config: toLoopback(),
    })
    expect(await outputs()).toEqual(Array(2).fill(expect.stringContaining('resolves to the loopback address')))
    const client = await app.ctx.keelNetwork.client({ policy: policy() })
    await expect(client.request(new URL(url))).rejects.toMatchObject({ code: 'NETWORK_REFUSED' })
    expect([asked, requests]).toEqual([[], []])

    const allowed = await app.ctx.keelNetwork.client({
      policy: { ...policy(), allowHosts: ['*', `localhost:${port}`] },
    })
    expect(await text(await allowed.request(new URL('/x', url)))).toBe('page /x')
  })

  // Finding a route opens no connection.
  it('gets a route only to the addresses that are public or allowed themselves', async () => {
    const { app, policy } = await agentOn(machine())
    const route = (found, ...more) => {
      const settings = { ctx: app.ctx, allowRemotes: [], resolve: async () => found }
      const access = new Access(settings, { ...policy(), allowHosts: ['docs.test', ...more] })
      return access.route({ host: 'docs.test', port: 443 }, 'https:').then(
        ({ addresses }) => addresses,
        ({ code }) => code,
      )
    }
    const closed =
      '10.1.2.3 172.20.0.1 192.168.1.1 100.64.0.1 169.254.7.7 0.0.0.0 127.9.9.9 :: ::1 fd00::1 fe80::1%lo ::ffff:10.1.2.3 64:ff9b::a01:203'
    for (const address of closed.split(' '))
      expect([address, await route([address], '*')]).toEqual([address, 'NETWORK_REFUSED'])
    expect(await route(['10.1.2.3', '203.0.113.7', '2001:db8::1'])).toEqual(['203.0.113.7', '2001:db8::1'])
    expect(await route(['10.1.2.3'], '10.0.0.0/8')).toEqual(['10.1.2.3'])
    expect(await route(['10.1.2.3'], '10.1.2.3:80')).toBe('NETWORK_REFUSED')
    expect(await route(['169.254.7.7'], '169.254.7.7')).toBe('NETWORK_REFUSED')
  })
})

it("chains to the user's proxy, whose password no command sees", async () => {
  const target = await site()
  const chained = await site((request, response) => response.end(`via ${request.url}`))
  chained.server.on('connect', (request, socket) => {
    chained.requests.push(request)
    socket.write('HTTP/1.1 200 OK\r\n\r\n')
    socket.pipe(connect(target.port, '127.0.0.1')).pipe(socket)
  })
  const proxy = `http://me:p%40ss@127.0.0.1:${chained.port}`
  const { outputs } = await agentOn(machine(), {
    commands: [
      'curl -s http://docs.test/a',
      'curl -s -p http://docs.test/b',
      `env | grep -c ':${chained.port}\\|p%40ss' || true`,
    ],
    allowHosts: ['docs.test'],
    env: { http_proxy: proxy, HTTPS_PROXY: proxy },
    config: { resolve: () => Promise.reject(new Error('only the proxy knows it')) },
  })
  expect(await outputs()).toEqual(['via http://docs.test/a', 'page /b', '0'])
  expect(chained.requests.map(({ headers }) => headers['proxy-authorization'])).toEqual(
    Array(2).fill(`Basic ${btoa('me:p@ss')}`),
  )
})

it('serves nobody without the token when it listens on the host', async () => {
  const { port, url, requests } = await site()
  const { outputs } = await agentOn(machine(), {
    commands: [`curl -s -o /dev/null -w '%{http_code}' --noproxy '' -x "\${http_proxy#*@}" ${url}`],
    allowHosts: [`localhost:${port}`],
  })
  expect([await outputs(), requests]).toEqual([['407'], []])
})

it("asks once for all of a project's registries, and again for one that is added later", async () => {
  const [world, { port }] = [machine(), await site()]
  world.write('home/.npmrc', `\uFEFFregistry = "http://npm.test:${port}/"\r\n# registry=http://old.test\r\n`)
  const { asked, outputs } = await agentOn(world, {
    files: { 'package.json': '{}', 'api/requirements.txt': `--index-url http://u:secret@pypi.test:${port}/simple\n` },
    commands: [
      `curl -s http://npm.test:${port}/a http://pypi.test:${port}/b`,
      `echo '@x:registry=http://added.test:${port}' > .npmrc; curl -s http://added.test:${port}/c`,
    ],
    answer: () => 'always',
    allowHosts: [`localhost:${port}`],
    config: toLoopback(),
  })
  expect(await outputs()).toEqual(['page /apage /b', 'page /c'])
  expect(asked).toEqual([
    `Allow this project's package registries (npm.test:${port}, registry.npmjs.org, registry.yarnpkg.com, pypi.test:${port}, pypi.org, files.pythonhosted.org)?`,
    `Allow this project's package registries (added.test:${port})?`,
  ])
})

describe('a host pattern', () => {
  it.each([
    ['Example.COM', 'example.com.:22', true],
    ['example.com', 'a.example.com:443', false],
    ['example.com:443', 'example.com:80', false],
    ['*.example.com', 'a.b.example.com:443', true],
    ['*.example.com', 'example.com:443', false],
    ['*.example.com', 'badexample.com:443', false],
    ['bücher.example', 'xn--bcher-kva.example:443', true],
    ['localhost:5432', '0x7f.1:5432', true],
    ['[::1]:5432', 'localhost:5432', true],
    ['localhost:5432', 'localhost:5433', false],
    ['*', 'db.localhost:80', false],
    ['*', '[::ffff:127.0.0.1]:80', false],
    ['*:443', '203.0.113.7:443', true],
    ['0.0.0.0/0', '127.0.0.1:80', false],
    ['fd00::/8', '[fd00::1]:80', true],
  ])('%s and %s: %s', (pattern, destination, expected) => {
    expect(parseHostPattern(pattern)(parseAuthority(destination))).toBe(expected)
  })

  it.each([
    ['https://example.com/docs', 'as in example.com'],
    ['localhost', 'one by one'],
    ['example.com:99999', '65535'],
    ['a.com,b.com', 'Write one of'],
    ['ex*.com', 'Write one of'],
    ['', 'Write one of'],
  ])('%j is an error', (pattern, message) => {
    expect(() => parseHostPattern(pattern)).toThrow(message)
  })
})
