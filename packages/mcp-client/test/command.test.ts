import { createHash } from 'node:crypto'
import { readdirSync, statSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { scratch } from '../../../test/support/index.ts'
import { listen } from '../../llm-http/test/support.ts'
import { serveModern } from './support.ts'

/** An OAuth server that checks PKCE and the resource, and whose refresh tokens work once. */
function authorizationServer() {
  const state = { issued: 0, valid: undefined, refreshToken: undefined }
  let challenge
  const intercept = async (request) => {
    const { origin, pathname, searchParams } = new URL(request.url)
    switch (pathname) {
      case '/about':
        return Response.json({ resource: `${origin}/mcp`, authorization_servers: [origin] })
      case '/.well-known/oauth-authorization-server':
        return Response.json({
          issuer: origin,
          authorization_endpoint: `${origin}/authorize`,
          token_endpoint: `${origin}/token`,
          registration_endpoint: `${origin}/register`,
          response_types_supported: ['code'],
          code_challenge_methods_supported: ['S256'],
        })
      case '/register':
        return Response.json({ ...(await request.json()), client_id: 'client' }, { status: 201 })
      case '/authorize':
        challenge = searchParams.get('code_challenge')
        return Response.redirect(`${searchParams.get('redirect_uri')}?code=code&state=${searchParams.get('state')}`)
      case '/token': {
        const form = new URLSearchParams(await request.text())
        const proof = createHash('sha256')
          .update(form.get('code_verifier') ?? '')
          .digest('base64url')
        const isValid = form.has('code') ? proof === challenge : form.get('refresh_token') === state.refreshToken
        if (!isValid || form.get('resource') !== `${origin}/mcp`)
          return Response.json({ error: 'invalid_grant' }, { status: 400 })
        state.valid = `secret-token-${++state.issued}`
        state.refreshToken = `refresh-${state.issued}`
        return Response.json({ access_token: state.valid, refresh_token: state.refreshToken, token_type: 'Bearer' })
      }
    }
    if (state.valid && request.headers.get('authorization') === `Bearer ${state.valid}`) return undefined
    return new Response('', {
      status: 401,
      headers: { 'www-authenticate': `Bearer resource_metadata="${origin}/about"` },
    })
  }
  return { state, intercept }
}

it('adds a server, signs in, renews the token, and removes both', async () => {
  const { state, intercept } = authorizationServer()
  const { url } = await serveModern(intercept)
  const box = scratch()
  await box.dsh(['mcp', 'add', 'docs', url])
  expect(await box.dsh(['mcp', 'list'])).toMatchObject({
    code: 1,
    stdout: `docs  ${url}  needs-login\n`,
    stderr: expect.stringContaining('Run "dsh mcp login docs"'),
  })

  const login = box.start(['mcp', 'login', 'docs'], { env: { BROWSER: 'true' } })
  const page = await new Promise((resolve) => login.child.stderr.on('data', (text) => resolve(/http\S+/.exec(text)[0])))
  expect((await fetch(`${new URL(page).searchParams.get('redirect_uri')}?code=x&state=other`)).status).toBe(400)
  await fetch(page)
  expect(await login.done).toMatchObject({ code: 0, stdout: 'Signed in to docs\n' })
  const folder = join(box.dshHome, 'mcp')
  expect(readdirSync(folder).map((file) => statSync(join(folder, file)).mode & 0o777)).toEqual([0o600, 0o600])

  state.valid = undefined
  const call = () => box.dsh(['tools', 'call', 'mcp__docs__where', '{"region":"eu"}'])
  expect(await Promise.all([call(), call()])).toMatchObject(
    Array(2).fill({ code: 0, stdout: expect.stringContaining('Found it.') }),
  )
  expect(state.issued).toBe(2)

  state.valid = state.refreshToken = undefined
  expect((await box.dsh(['mcp', 'list'])).stdout).toContain('needs-login')
  await box.dsh(['mcp', 'remove', 'docs'])
  expect(readdirSync(folder)).toEqual(['servers.json'])
})

it('signs in and calls through a proxy', async () => {
  const { intercept } = authorizationServer()
  const { url } = await serveModern(async (sent) =>
    sent.headers.has('via') || sent.url.includes('/authorize') ? intercept(sent) : new Response('', { status: 502 }),
  )
  const proxy = await listen((incoming, outgoing) => {
    const { method, headers } = incoming
    const forwarded = request(incoming.url, { method, headers: { ...headers, via: 'proxy' } }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    )
    incoming.pipe(forwarded.on('error', () => outgoing.destroy()))
  })
  const box = scratch()
  const env = { HTTP_PROXY: proxy.url, BROWSER: 'true' }
  await box.dsh(['mcp', 'add', 'docs', url])
  const login = box.start(['mcp', 'login', 'docs'], { env })
  await fetch((await login.waitFor(/http\S+authorize\S+(?=\s)/))[0])
  expect(await login.done).toMatchObject({ code: 0 })
  expect((await box.dsh(['mcp', 'list'], { env })).stdout).toContain('connected')
  expect((await box.dsh(['mcp', 'list'], { env: { ...env, NO_PROXY: '127.0.0.1' } })).stderr).toContain('502')
})

it('saves a command with its own flags, and refuses what cannot work', async () => {
  const box = scratch({
    'server.mjs': `await import(${JSON.stringify(join(import.meta.dirname, 'awkward-server.mjs'))})`,
  })
  const mcp = (...args) => box.dsh(['mcp', ...args])
  await mcp('add', 'local', '--env', 'A=b=c', '--', process.execPath, 'server.mjs', '--model', 'x')
  expect(JSON.parse(box.read(join(box.dshHome, 'mcp/servers.json'))).mcpServers).toEqual({
    local: {
      type: 'stdio',
      command: process.execPath,
      args: [join(box.cwd, 'server.mjs'), '--model', 'x'],
      env: { A: 'b=c' },
    },
  })
  expect((await mcp('list')).stdout).toMatch(/^local .* connected \(2025-11-25\), 10 tools, 0 prompts\n$/)
  expect((await mcp('add', 'local', 'x')).stderr).toContain('There is already a server "local"')
  expect((await mcp('remove', 'locl')).stderr).toContain('Did you mean "local"?')
  box.write({ [join(box.dshHome, 'mcp/servers.json')]: '{"mcpServers": {},}' })
  expect(await mcp('list')).toMatchObject({ code: 1, stderr: expect.stringContaining('is not valid JSON') })
})
