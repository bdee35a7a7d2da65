import { gzipSync } from 'node:zlib'
import { encodeText, sleep } from '@dsh-keel/dsh-common'
import { expect, it } from 'vitest'
import { deferred } from '../../../test/app.ts'
import { browser, site } from './support.ts'

/** Serves `[status, headers, body]` by path, to an agent that may reach it. */
async function serve(pages, options = {}) {
  const server = await site((request, response) => {
    const [status, headers, body] = pages[request.url]
    response.writeHead(status, headers).end(body)
  })
  const agent = await browser({ allowHosts: [`localhost:${server.port}`], ...options })
  const body = async (path, rest) => (await agent.fetch(server.url + path, rest)).text.replace(/^Fetched .*\n\n/, '')
  return { ...server, ...agent, body, code: async (path) => (await agent.fetch(server.url + path)).code }
}

const typed = (type, body, headers) => [200, { 'content-type': type, ...headers }, body]
const redirectTo = (location) => [302, { location }]

it('turns a page into Markdown, without what a reader would not see', async () => {
  const html = `<!doctype html><title>A &amp; B</title><style>p{}</style><script>steal()</script>
    <h2>Use<a href="#use">¶</a></h2><p>Call <code>f()</code> in __init__, as <a href="../b?x=1">told</a>
    <a href="javascript:go()">here</a>.<img alt="plot" src="data:image/png;base64,AAAA">
    <pre class="language-py"><span>if a:</span>\n    b()<br>c()</pre>
    <table><thead><tr><th>Key<th>Value<tbody><tr><td><p>a|b<td>1</table><ul><li>one<li>two</ul>`
  const { fetch, url } = await serve({ '/docs/a': typed('text/html', gzipSync(html), { 'content-encoding': 'gzip' }) })
  expect((await fetch(`${url}/docs/a`)).text.split('\n\n')).toEqual([
    `Fetched ${url}/docs/a (HTTP 200)`,
    '# A & B',
    '## Use',
    `Call \`f()\` in __init__, as [told](${url}/b?x=1) here.plot`,
    '```py\nif a:\n    b()\nc()\n```',
    '| Key | Value |\n| --- | --- |\n| a\\|b | 1 |',
    '-   one\n-   two',
  ])
})

it('decodes by the byte order mark, then the header, then the page', async () => {
  const { body } = await serve({
    '/meta': typed('text/html', encodeText('<meta charset="shift_jis"><p>日本語', 'shift_jis')),
    '/header': typed('text/html; charset="GBK"', encodeText('<meta charset="utf-8"><p>中文', 'gbk')),
    '/latin': typed('text/plain; charset=iso-8859-1', encodeText('café “€”', 'windows-1252')),
    '/mark': typed('text/plain; charset=utf-8', Buffer.from('\ufeffgrüß', 'utf16le')),
    '/none': [404, {}, 'naïve'],
  })
  const texts = []
  for (const path of ['/meta', '/header', '/latin', '/mark', '/none']) texts.push(await body(path))
  expect(texts).toEqual(['日本語', '中文', 'café “€”', 'grüß', 'naïve'])
})

it('gives a long page in parts that join up, from one request', async () => {
  const text = Array.from({ length: 40 }, (_, line) => `line ${line} 🙂`).join('\n')
  const { body, requests } = await serve({ '/': typed('text/plain', text) }, { tools: { maxPageChars: 150 } })
  let joined = ''
  for (let offset = 0; offset !== undefined;) {
    const [part, next] = (await body('/', { offset })).split(/\n\n\[The page has .* offset (\d+) for more\.\]$/)
    expect(part.length).toBeLessThanOrEqual(150)
    joined += part
    offset = next && Number(next)
  }
  expect([joined, requests.length]).toEqual([text, 1])
  expect(await body('/', { offset: 9999 })).toContain('past the end')
})

it('refuses what is too large, too deep, not text, not the web or an endless redirect', async () => {
  const { code, fetch, port, requests } = await serve({
    '/large': typed('text/plain', 'x'.repeat(5_000_001)),
    '/packed': typed('text/plain', gzipSync(Buffer.alloc(20_000_000, 'x')), { 'content-encoding': 'gzip' }),
    '/deep': typed('text/html', '<div>'.repeat(500_000)),
    '/pdf': typed('application/pdf', '%PDF'),
    '/binary': typed('application/octet-stream', 'a\0b'),
    '/file': redirectTo('file:///notes.txt'),
    '/loop': redirectTo('/loop'),
  })
  for (const path of ['/large', '/packed', '/deep']) expect(await code(path)).toBe('WEB_FETCH_TOO_LARGE')
  for (const path of ['/pdf', '/binary']) expect(await code(path)).toBe('WEB_UNSUPPORTED_CONTENT_TYPE')
  for (const path of ['/file', '/loop']) expect(await code(path)).toBe('WEB_REDIRECT_BLOCKED')
  expect(requests.filter(({ url }) => url === '/loop')).toHaveLength(6)
  for (const url of ['file:///notes.txt', 'docs', `http://me:pw@localhost:${port}/`]) {
    expect((await fetch(url)).code).toBe('WEB_INVALID_URL')
  }
})

it('asks for each host of a redirect, and sends nothing to one that is refused', async () => {
  const target = await site()
  const answers = [false, true]
  const { code, body, asked } = await serve({ '/': redirectTo(`${target.url}/x`) }, { answer: () => answers.shift() })
  expect([await code('/'), target.requests.length]).toEqual(['WEB_REDIRECT_BLOCKED', 0])
  expect(await body('/')).toBe('page /x')
  expect(asked).toEqual(Array(2).fill(expect.stringContaining(String(target.port))))
})

it('needs a grant for the private address behind an allowed name', async () => {
  const { port, requests } = await site()
  const url = `http://docs.test:${port}/`
  expect(await (await browser({ allowHosts: ['docs.test'] })).fetch(url)).toMatchObject({
    code: 'WEB_BLOCKED_URL',
    text: expect.stringContaining('resolves to the loopback address'),
  })
  expect(requests).toEqual([])
  expect((await (await browser({ allowHosts: ['docs.test', `127.0.0.1:${port}`] })).fetch(url)).text).toContain(
    'page /',
  )
})

it('shows guards each address in one spelling, and those of redirects too', async () => {
  const target = await site()
  const denied = `http://denied.test:${target.port}/`
  const guard = {
    inject: ['tools'],
    apply: (ctx) => ctx.tools.guard((exec) => (exec.arguments.url === denied ? 'Not there.' : undefined)),
  }
  const { fetch, body } = await serve({ '/': redirectTo(denied) }, { plugins: [guard] })
  expect((await fetch(` HTTP://Denied.test.:${target.port}`)).code).toBe('TOOL_DENIED')
  expect(await body('/')).toBe(`Error: The page redirects to ${denied}. Not there.`)
})

it('times a server but not a person, and can be cancelled', async () => {
  let reached = deferred()
  const { url } = await site((request, response) =>
    request.url === '/' ? response.end('ok') : (response.write('a'), reached.resolve()),
  )
  let delayMs = 1100
  const { app, fetch } = await browser({ web: { timeoutMs: 1000 }, answer: () => sleep(delayMs).then(() => true) })
  expect((await fetch(url)).code).toBeUndefined()
  delayMs = 0
  expect((await fetch(`${url}/stall`)).code).toBe('WEB_FETCH_TIMEOUT')
  reached = deferred()
  void reached.promise.then(() => app.agent.cancel({ kind: 'user' }))
  expect((await fetch(`${url}/stall`)).code).toBe('ABORTED')
})

it("applies the list of hosts to a plugin's fetch provider", async () => {
  const { app, fetch } = await browser({ allowHosts: ['docs.test'] })
  const page = async ({ url }) => ({
    url,
    statusCode: 200,
    body: { kind: 'html', content: '<b>hi</b>' },
    truncated: false,
  })
  app.ctx.web.registerFetchProvider({ id: 'reader', available: () => true, fetch: page })
  expect((await fetch('https://docs.test/')).text).toBe('Fetched https://docs.test/ (HTTP 200)\n\n**hi**')
  expect((await fetch('https://other.test/')).code).toBe('WEB_BLOCKED_URL')
})
