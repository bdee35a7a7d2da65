import { execFileSync } from 'node:child_process'
import { createServer } from 'node:https'
import { connect } from 'node:net'
import { startStrictServer } from '@dsh-keel/dsh-testkit/strict-server'
import { expect, it, onTestFinished } from 'vitest'
import { requireProgram, scratch } from '../../../test/support/index.ts'
import { delta, KEY, listen, sse } from './support.ts'

const HEADLESS = ['--profile', 'headless']
const done = { code: 0, stdout: 'done\n', stderr: '' }

it('asks for a key, then runs one session through DeepSeek, a local server and Anthropic', async () => {
  const read = { reasoning: 'hm', calls: [{ name: 'read', arguments: { file_path: 'a.txt' } }] }
  const server = await startStrictServer({ script: ({ number }) => (number % 2 ? read : { text: 'done' }) })
  onTestFinished(server.close)
  const { dsh, write, dshHome } = scratch({ 'a.txt': 'the secret word' })
  const env = { DEEPSEEK_BASE_URL: server.url }

  const keyless = await dsh([...HEADLESS, 'go'], { env })
  expect(keyless).toMatchObject({ code: 1, stderr: expect.stringMatching(/^dsh: .*DEEPSEEK_API_KEY.*npm start.*\n$/) })

  write({ [`${dshHome}/.env`]: `DEEPSEEK_API_KEY=${KEY}\n` })
  expect(await dsh([...HEADLESS, 'go'], { env })).toEqual(done)
  const more = [...HEADLESS, '--continue', '--base-url', server.url]
  expect(await dsh([...more, 'again'])).toEqual(done)
  expect(await dsh([...more, '--model', 'anthropic/claude-opus-5-5', 'again'])).toEqual(done)

  const seen = server.requests.map(
    ({ protocol, body }) => `${protocol} ${JSON.stringify(body).split('secret word').length - 1}`,
  )
  expect(seen).toEqual(['deepseek 0', 'deepseek 1', 'openai 1', 'openai 2', 'anthropic 2', 'anthropic 3'])
})

it("never sends a session of --base-url to the provider's usual address unasked", async () => {
  const [local, usual] = await Promise.all([1, 2].map(() => startStrictServer({ script: () => ({ text: 'done' }) })))
  onTestFinished(local.close)
  onTestFinished(usual.close)
  const files = scratch()
  const dsh = (...args) => files.dsh([...args, 'go'], { env: { OPENAI_BASE_URL: usual.url, OPENAI_API_KEY: KEY } })

  expect(await dsh('--base-url', local.url, '--model', 'mine')).toEqual(done)
  const refusal = { code: 1, stderr: expect.stringContaining(`last ran with --base-url ${local.url}`) }
  expect(await dsh('--continue')).toMatchObject(refusal)
  expect(await dsh('--fork', '--at-turn', '1')).toMatchObject(refusal)
  expect(await dsh('--continue', '--base-url', local.url, '--model', 'mine')).toEqual(done)
  expect([local.requests.length, usual.requests.length]).toEqual([2, 0])

  expect(await dsh('--continue', '--model', 'openai/other')).toEqual(done)
  expect(await dsh('--continue')).toEqual(done)
  expect([local.requests.length, usual.requests.length]).toEqual([2, 2])
})

it.skipIf(!requireProgram('openssl'))('reaches an HTTPS server through HTTPS_PROXY, if it trusts it', async () => {
  const { dsh, cwd, read } = scratch()
  const request = 'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -subj /CN=test'.split(' ')
  execFileSync('openssl', [...request, '-addext', 'subjectAltName=IP:127.0.0.1'], { cwd, stdio: 'ignore' })
  const answer = (_request, response) => response.end(sse(delta({ content: 'done' }, 'stop')))
  const { server } = await listen(undefined, createServer({ key: read('key.pem'), cert: read('cert.pem') }, answer))
  const { port } = server.address()

  const tunnels = new Set()
  const proxy = await listen(() => {})
  proxy.server.on('connect', ({ url }, client) => {
    tunnels.add(url)
    client.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n')
    client.pipe(connect(port, '127.0.0.1').on('error', () => {})).pipe(client)
  })

  const env = { DEEPSEEK_API_KEY: KEY, DEEPSEEK_BASE_URL: `https://127.0.0.1:${port}`, HTTPS_PROXY: proxy.url }
  expect(await dsh([...HEADLESS, 'go'], { env: { ...env, NODE_EXTRA_CA_CERTS: `${cwd}/cert.pem` } })).toEqual(done)
  const distrustful = await dsh([...HEADLESS, 'go'], { env })
  expect(distrustful).toMatchObject({ code: 1, stderr: expect.stringContaining('NODE_EXTRA_CA_CERTS') })
  expect([...tunnels]).toEqual([`127.0.0.1:${port}`])
  expect((await dsh(['sessions', 'show'])).stdout).toMatch(/^(?![^]*Retry)[^]*UNTRUSTED_CERTIFICATE/)
})
