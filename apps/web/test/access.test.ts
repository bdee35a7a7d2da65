import { describe, expect, it } from 'vitest'
import { apiRoutes } from '../src/api/routes.ts'
import { startWeb } from './support.ts'

describe('the server', () => {
  it('listens on 127.0.0.1, with a token of its own', async () => {
    const [one, two] = [await startWeb(), await startWeb()]
    expect(one.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\da-f]{48}$/)
    expect((await one.raw(`/api/sessions?token=${two.token}`, { headers: {} })).status).toBe(401)
    expect((await one.raw(`/api/sessions?token=${one.token}`, { headers: {} })).status).toBe(200)
  })

  it('answers 401 on every data route without the token', async () => {
    const { raw, token, ctx } = await startWeb()
    for (const route of [
      ...apiRoutes({ ctx }).routes.map(({ method, path }) => `${method} /api${path}`),
      'GET /api/unknown',
    ]) {
      const [method, path] = route.split(' ')
      for (const headers of [
        {},
        { authorization: 'Bearer ' },
        { authorization: `Bearer ${token}0` },
        { cookie: `token=${token}` },
      ]) {
        expect((await raw(path, { method, headers })).status, route).toBe(401)
      }
    }
  })

  it('answers 403 to a foreign Host or Origin, token or not', async () => {
    const { raw, token, origin } = await startWeb()
    const { port } = new URL(origin)
    const status = async (path, headers) =>
      (await raw(path, { headers: { authorization: `Bearer ${token}`, ...headers } })).status
    const foreign = [
      { host: `other.test:${port}` },
      { host: `127.0.0.1.other.test:${port}` },
      { host: '127.0.0.1:1' },
      { origin: 'https://other.test' },
      { origin: 'http://127.0.0.1:1' },
      { origin: 'null' },
    ]
    for (const headers of foreign)
      expect([await status('/', headers), await status('/api/sessions', headers)]).toEqual([403, 403])
    expect(await status('/api/sessions', { host: `localhost:${port}`, origin: `http://localhost:${port}` })).toBe(200)
  })

  it('sends a strict policy with every answer, and a page that holds no secret', async () => {
    const { raw, token } = await startWeb()
    for (const path of ['/', '/page.js', '/api/sessions', '/nothing']) {
      const { headers, text } = await raw(path, { headers: {} })
      expect(headers['content-security-policy']).toMatch(
        /^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/,
      )
      expect(headers['content-security-policy']).not.toMatch(/unsafe|\*|https?:|data:/)
      expect(headers['access-control-allow-origin']).toBeUndefined()
      expect(text).not.toContain(token)
    }
  })

  it('serves no file but the page’s', async () => {
    const { raw } = await startWeb()
    for (const path of [
      '/../package.json',
      '/%2e%2e/index.js',
      '//api/sessions',
      '/pageXjs',
      '/api/sessions/..%2F..%2Fx',
    ]) {
      expect([400, 404], path).toContain((await raw(path)).status)
    }
  })

  it('refuses a body over the limit, declared or not', async () => {
    const { raw, api, token, model } = await startWeb()
    const body = JSON.stringify({ text: 'x'.repeat(1024 * 1024) })
    for (const extra of [{}, { 'transfer-encoding': 'chunked' }]) {
      const headers = { authorization: `Bearer ${token}`, ...extra }
      expect((await raw('/api/sessions', { method: 'POST', headers, body })).status).toBe(413)
    }
    expect([(await api('sessions')).sessions, model.requests]).toEqual([[], []])
  })

  it('explains a bad request, and logs nothing for it', async () => {
    const { raw, api, warnings } = await startWeb()
    for (const body of ['{', 'null', '[]', '{"text":7}', '{"text":" "}']) {
      expect(JSON.parse((await raw('/api/sessions', { method: 'POST', body })).text).error.code, body).toBe(
        body === '{"text":" "}' ? 'INVALID_MESSAGE' : 'INVALID_BODY',
      )
    }
    expect(await api('sessions?limit=-1')).toMatchObject({ status: 400, message: '"limit" must be a whole number.' })
    expect(await api('sessions/%')).toMatchObject({ status: 404 })
    expect(await api('sessions/none/messages', { text: 'hi' })).toMatchObject({ status: 404 })
    expect(await api('sessions', undefined, 'PUT')).toMatchObject({ status: 405 })
    expect(warnings).toEqual([])
  })
})
