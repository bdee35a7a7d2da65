import { once } from 'node:events'
import { request } from 'node:http'
import { say } from '@dsh-keel/dsh-testkit'
import { describe, expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'
import { startWeb } from './support.ts'

const saying = (text) => (_, response) => response.end(text)
const echo = ({ url, headers }, response) => response.end(JSON.stringify({ url, headers }))

async function startWith(apply) {
  const web = await startWeb()
  return { ...web, plugin: await web.use({ inject: ['webServer', 'webRuntime'], apply }) }
}

describe('the routes of plugins', () => {
  it('match exactly, then by the longest prefix of whole segments, and end with their plugin', async () => {
    const { raw, plugin, ctx, origin } = await startWith(({ webServer }) => {
      webServer.register({ kind: 'prefix', path: '/notes', handler: saying('short') })
      webServer.register({ path: '/notes/old', handler: saying('long') })
      webServer.register({ kind: 'exact', path: '/notes/old/1', handler: saying('exact') })
      webServer.registerFallback(saying('fallback'))
    })
    const paths = ['/notes', '/notes/older', '/notes/old/2', '/notes/old/1?a', '/notes2']
    const texts = await Promise.all(paths.map(async (path) => (await raw(path)).text))
    expect(texts).toEqual(['short', 'short', 'long', 'exact', 'fallback'])
    expect(`http://${ctx.webServer.host}:${ctx.webServer.port}`).toBe(origin)
    expect(() => ctx.webServer.register({ kind: 'prefix', path: '/notes', handler: echo })).toThrow('already')
    await plugin.dispose()
    expect((await raw('/notes')).status).toBe(404)
  })

  it('need the token and the page’s origin, and never see the token', async () => {
    const { raw, token, origin } = await startWith(({ webServer }) => {
      webServer.register({ kind: 'prefix', path: '/api/notes', handler: echo })
    })
    expect((await raw('/api/notes', { headers: {} })).status).toBe(401)
    expect((await raw('/api/notes', { headers: { 'sec-fetch-dest': 'script' } })).status).toBe(401)
    expect((await raw('/api/notes', { headers: { referer: `${origin}/?keel-token=wrong` } })).status).toBe(401)
    expect((await raw(`/api/notes?token=${token}`, { headers: { origin: 'http://127.0.0.1:1' } })).status).toBe(403)
    for (const [query, headers] of [
      ['', { authorization: `Bearer ${token}` }],
      [`&keel-token=${token}`, {}],
      ['', { 'keel-token': token }],
      ['', { referer: `${origin}/api/notes?keel-token=${token}` }],
    ]) {
      const { text } = await raw(`/api/notes?token=mine${query}`, { headers })
      expect(JSON.parse(text).url).toBe('/api/notes?token=mine')
      expect(text).not.toContain(token)
    }
  })

  it('cannot take the place of the page’s, and a failure is only theirs', async () => {
    const { raw, api, warnings } = await startWith(({ webServer }) => {
      webServer.register({ kind: 'prefix', path: '/', handler: () => Promise.reject(new Error('boom')) })
    })
    expect(await api('sessions')).toEqual({ sessions: [], more: false })
    expect((await raw('/', { headers: {} })).text).toContain('<title>Keel')
    expect(await api('other')).toMatchObject({
      status: 400,
      message: expect.stringContaining('/api/other failed: boom'),
    })
    expect(warnings).toHaveLength(1)
  })

  it('guard an upgrade in the same way, and close it with the server', async () => {
    const { raw, origin, token, fiber } = await startWith(({ webServer }) => {
      const handler = (_, socket) => socket.write('HTTP/1.1 101 Go\r\nconnection: upgrade\r\nupgrade: test\r\n\r\n')
      webServer.registerUpgrade({ path: '/live', handler })
    })
    const headers = { connection: 'upgrade', upgrade: 'test' }
    const address = `/live?keel-token=${token}`
    expect((await raw('/live', { headers })).status).toBe(401)
    expect((await raw(address, { headers: { ...headers, origin: 'null' } })).status).toBe(403)
    const [, socket] = await once(request(origin + address, { headers }).end(), 'upgrade')
    await Promise.all([fiber.dispose(), once(socket.resume(), 'close')])
  })

  it.each([
    ['requires it loads', "export const inject = ['webServer', 'webRuntime']", '0'],
    ['can do without it does not find it', '', 'undefined'],
  ])('in a profile with no page, a plugin that %s', async (_, head, port) => {
    const dir = scratch({
      'patch.yml': '- insert: [{ id: mine, name: ./plugin.mjs }]',
      'plugin.mjs': `${head}
        export function apply(ctx) {
          ctx.inject(['webServer'], () => {})
          ctx.get('keelLaunch').ready().then(() => console.log(String(ctx.get('webServer')?.port)))
          ctx.get('keelLaunch').ready().then(() => ctx.get('appExit')(0))
        }`,
    })
    expect((await dir.dsh(['--profile', 'headless', '--patch', 'patch.yml', 'task'])).stdout).toBe(`${port}\n`)
  })
})

it('lets a plugin start, prompt and fork sessions, which the page then shows', async () => {
  const { ctx, idle } = await startWeb({ model: () => say('ok') })
  const call = async (method, payload) => (await ctx.apiProxy.sessions[method]({ rpcId: 'id', payload })).result
  const said = async (id) => (await idle(id)).rows.flatMap((row) => (row.kind === 'user' && !row.from ? row.text : []))
  const { sessionId } = (await call('create', {})).value
  for (const text of ['one', 'two']) {
    await call('prompt', { sessionId, content: [{ type: 'text', text }] })
    await idle(sessionId)
  }
  const atSeq = ctx.sessions.get(sessionId).events.find(({ type }) => type === 'turn/end').seq
  const fork = (await call('fork', { sessionId, atSeq })).value
  expect([await said(sessionId), await said(fork.sessionId)]).toEqual([['one', 'two'], ['one']])
  expect(await call('cancel', { sessionId: 'none' })).toMatchObject({ ok: false, error: { code: 'session-not-found' } })
})
