import { expect, it } from 'vitest'
import { browser, site } from './support.ts'

const queryOf = (request) => Object.fromEntries(new URL(request.url, 'http://server').searchParams)

it("offers the tool while there is a provider, and chooses among plugins' providers", async () => {
  const { app } = await browser()
  const { web } = app.ctx
  const offered = async () => (await app.run('go'), app.model.requests.at(-1).tools.map(({ name }) => name))
  const code = () => web.search({ query: 'q' }).catch((error) => error.code)
  const ready = { a: false, b: true }
  const provider = (id) => ({
    id,
    available: () => ready[id],
    search: async () => ({ sources: [{ url: `${id}:1` }, { url: `${id}:2` }], truncated: false }),
  })
  const plugin = (id) => ({ inject: ['web'], apply: (ctx) => void ctx.web.registerSearchProvider(provider(id)) })

  const first = await app.use(plugin('a'))
  expect([await offered(), await code()]).toEqual([['web_fetch'], 'WEB_PROVIDER_UNAVAILABLE'])
  ready.a = true
  expect(await offered()).toEqual(['web_fetch', 'web_search'])
  expect(await web.search({ query: 'q', maxResults: 1 })).toEqual({ sources: [{ url: 'a:1' }], truncated: true })
  expect(() => web.registerSearchProvider(provider('a'))).toThrow('already registered')

  const second = await app.use(plugin('b'))
  expect(await code()).toBe('WEB_PROVIDER_AMBIGUOUS')
  web.searchProviderId = 'b'
  expect((await web.search({ query: 'q' })).sources[0].url).toBe('b:1')
  ready.b = false
  expect(await code()).toBe('WEB_PROVIDER_CONFIGURED_UNAVAILABLE')
  await second.dispose()
  expect(await code()).toBe('WEB_PROVIDER_CONFIGURED_MISSING')
  expect([await offered(), app.warnings]).toEqual([['web_fetch'], [expect.stringContaining('"b" is missing')]])
  web.searchProviderId = undefined
  await first.dispose()
  expect(await offered()).toEqual(['web_fetch'])
})

it('merges the queries to SearXNG, and reports those that fail', async () => {
  const { port, requests } = await site((request, response) => {
    const { q } = queryOf(request)
    if (q === 'forbidden') return response.writeHead(403).end()
    if (q === 'down') return response.end(JSON.stringify({ results: [], unresponsive_engines: [['bing', 'timeout']] }))
    const own = { url: `https://docs.test/${q.length}`, title: `On\n${q}`, content: 'Text', publishedDate: null }
    response.end(JSON.stringify({ results: [own, { url: 'https://both.test/' }, { url: null }] }))
  })
  const { call, asked } = await browser({ env: { SEARXNG_URL: `http://searx.test:${port}/base/` } })
  expect((await call('web_search', { queries: ['a&b=ü', 'c', 'down'] })).text.split('\n\n')).toEqual([
    'The query "down" failed: SearXNG found nothing, and some of its engines failed (bing: timeout).',
    '1. On a&b=ü\n   https://docs.test/5\n   Text',
    '2. On c\n   https://docs.test/1\n   Text',
    '3. https://both.test/',
  ])
  expect(requests.map(({ url }) => url)).toContain('/base/search?q=c&format=json')
  expect((await call('web_search', { queries: ['forbidden'] })).text).toContain('add "json" to search.formats')
  expect((await call('web_search', { queries: [] })).code).toBe('INVALID_ARGS')
  expect(asked).toEqual([])
})

it("sends Brave's key to Brave alone, and keeps it out of the log", async () => {
  const elsewhere = await site()
  const { url, requests } = await site((request, response) => {
    if (queryOf(request).q === 'moved') return response.writeHead(302, { location: elsewhere.url }).end()
    const results = [{ url: 'https://docs.test/', title: 'Docs', description: 'Text', page_age: '2026-01-02' }]
    response.end(JSON.stringify({ web: { results } }))
  })
  const { app, call } = await browser({
    web: { braveURL: url },
    env: { BRAVE_API_KEY: 'made-up-key' },
    answer: () => true,
  })
  expect((await call('web_search', { queries: ['q'] })).text).toBe(
    '1. Docs\n   https://docs.test/\n   2026-01-02\n   Text',
  )
  expect(requests[0].url).toBe('/res/v1/web/search?q=q&count=8&text_decorations=false')
  expect(requests[0].headers['x-subscription-token']).toBe('made-up-key')
  expect((await call('web_search', { queries: ['moved'] })).code).toBe('WEB_REDIRECT_BLOCKED')
  expect(elsewhere.requests).toEqual([])
  expect(JSON.stringify(app.agent.session.snapshotEvents())).not.toContain('made-up-key')
})
