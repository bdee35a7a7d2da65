import { once } from 'node:events'
import { request } from 'node:http'
import { setTimeout as delay } from 'node:timers/promises'
import { describe, expect, it, vi } from 'vitest'
import { proxyFor } from '@dsh-keel/dsh-common/proxy'
import { delta, KEY, listen, sse, start } from './support.ts'

const reply = `${sse(delta({ content: 'hi' }, 'stop'))}data: [DONE]\n\n`

describe('a connection', () => {
  it.each([
    ['before the headers', () => {}],
    ['in the body', (response) => response.write(sse(delta({ content: 'h' })))],
  ])('times out when it is silent %s', async (_when, raw) => {
    const { failure } = await start('deepseek', { script: [{ raw }], config: { streamIdleTimeoutMs: 100 } })
    expect(await failure()).toMatchObject({ code: 'TIMEOUT', message: expect.stringContaining('streamIdleTimeoutMs') })
  })

  it('lives on keep-alive comments', async () => {
    const raw = async (response) => {
      for (let beat = 0; beat < 30; beat++) await delay(50, response.write(': keep-alive\n\n'))
      response.end(reply)
    }
    const { failure } = await start('deepseek', {
      script: [{ raw }],
      config: { streamIdleTimeoutMs: 1200, keepAliveTimeoutMs: 60_000 },
    })
    expect(await failure()).toBeUndefined()
  })

  it.each([': keep-alive\n\n', 'event: ping\ndata: {}\n\n', 'data: {"choices":[{"delta":{"content":""}}]}\n\n', '\n'])(
    'is not held for ever by %j',
    async (beat) => {
      const raw = async (response) => {
        while (!response.destroyed) await delay(5, response.write(beat))
      }
      const { failure } = await start('deepseek', { script: [{ raw }], config: { keepAliveTimeoutMs: 30 } })
      expect(await failure()).toMatchObject({ code: 'TIMEOUT', message: expect.stringContaining('only keep-alives') })
    },
  )

  it('is closed by a cancel', async () => {
    const cancel = new AbortController()
    let closed
    const raw = (response) => {
      closed = once(response, 'close')
      response.write(': keep-alive\n\n', () => cancel.abort())
    }
    const { ask } = await start('deepseek', { script: [{ raw }] })
    expect((await ask({ signal: cancel.signal })).finish.kind).toBe('aborted')
    await closed
  })

  it('is reused, and closed when the plugin unloads', async () => {
    const sockets = new Set()
    const raw = (response) => (sockets.add(response.socket), response.end(reply))
    const { app } = await start('deepseek', { script: () => ({ raw }) })
    for (let turn = 0; turn < 5; turn++) await app.run('go')
    expect(sockets.size).toBe(1)
    await Promise.all([once([...sockets][0], 'end'), app.dispose()])
  })

  it('that fails names the host', async () => {
    let received = 0
    const { server, url } = await listen((incoming) => (received++, incoming.socket.destroy()))
    const { failure } = await start('deepseek', { config: { baseURL: url } })
    const host = `Cannot reach 127.0.0.1:${server.address().port}`
    expect(await failure()).toEqual({ code: 'TRANSPORT', message: expect.stringContaining(host) })
    expect(received).toBe(1)
  })
})

describe('a proxy', () => {
  it('carries plain HTTP with its login, unless NO_PROXY names the host', async () => {
    const { server, failure } = await start('deepseek')
    const seen = []
    const proxy = await listen((incoming, response) => {
      const { url, method, headers } = incoming
      seen.push([url, headers['proxy-authorization']])
      incoming.pipe(request(url, { method, headers }, (answer) => answer.pipe(response)))
    })
    vi.stubEnv('HTTP_PROXY', proxy.url.replace('//', '//me:p%40ss@'))
    expect(await failure()).toBeUndefined()
    vi.stubEnv('NO_PROXY', 'example.com, 127.0.0.1')
    expect(await failure()).toBeUndefined()
    expect(seen).toEqual([[`${server.url}/chat/completions`, `Basic ${btoa('me:p@ss')}`]])
    expect(server.requests).toHaveLength(2)
  })

  it.each([
    [2, 'PROXY_REFUSED', 3],
    [Infinity, 'TRANSPORT', 5],
  ])('that resets %d connections before anything is sent is tried again at once', async (resets, code, tries) => {
    const { failure } = await start('deepseek', { config: (url) => ({ baseURL: url.replace('http:', 'https:') }) })
    const proxy = await listen(() => {})
    let asked = 0
    proxy.server.on('connect', (_request, client) =>
      asked++ < resets ? client.resetAndDestroy() : client.end('HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n'),
    )
    vi.stubEnv('HTTPS_PROXY', proxy.url)
    expect([(await failure()).code, asked]).toEqual([code, tries])
  })

  it.each([
    ['PROXY_REFUSED', 'HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n', 60_000],
    ['TIMEOUT', '', 1000],
  ])('is asked for a tunnel for HTTPS and never sees the key (%s)', async (code, answer, streamIdleTimeoutMs) => {
    const config = (url) => ({ baseURL: url.replace('http:', 'https:'), streamIdleTimeoutMs })
    const { server, failure } = await start('deepseek', { config })
    const proxy = await listen(() => {})
    vi.stubEnv('HTTPS_PROXY', proxy.url)
    const failed = failure()
    const [connect, socket] = await once(proxy.server, 'connect')
    socket.write(answer)
    expect((await failed).code).toBe(code)
    socket.destroy()
    expect(connect.url).toBe(new URL(server.url).host)
    expect(connect.rawHeaders.join()).not.toContain(KEY)
  })

  it.each([
    ['https://api.example.com', '', true],
    ['https://api.example.com', '*', false],
    ['https://api.example.com', 'EXAMPLE.com', false],
    ['https://api.example.com', 'a.test,.example.com:443', false],
    ['https://api.example.com', '*.example.com:8443', true],
    ['https://badexample.com', 'example.com', true],
    ['https://192.0.2.7', '192.0.2.0/24', false],
    ['https://192.0.2.7', '198.51.100.0/24', true],
    ['https://[2001:db8::1]', '2001:db8::1', false],
    ['https://localhost:8080', '', false],
    ['http://api.example.com', '', false],
  ])('for %s with no_proxy "%s" is chosen: %s', async (url, exempt, chosen) => {
    const proxy = await proxyFor(new URL(url), { HTTPS_PROXY: 'proxy.test:3128', no_proxy: exempt })
    expect(proxy?.href).toBe(chosen ? 'http://proxy.test:3128/' : undefined)
  })

  it('of a kind that we cannot use is refused, not bypassed', async () => {
    await expect(proxyFor(new URL('https://example.com'), { https_proxy: 'socks5://p.test' })).rejects.toThrow('SOCKS')
  })
})
