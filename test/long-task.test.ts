import * as compaction from '@dsh-keel/dsh-compaction'
import { extendsRequest } from '@dsh-keel/dsh-testkit/strict-server'
import { expect, it } from 'vitest'
import { PROTOCOLS, start } from '../packages/llm-http/test/support.ts'

const STEPS = 300
const WINDOW = 12_000

const isSummary = ({ body }) => !body.tools?.length
const FAULTS = [
  { status: 429, headers: { 'retry-after': '0' } },
  { status: 500 },
  { text: 'cut short', cut: true },
  { status: 503 },
]

it.each(PROTOCOLS)(
  `finishes ${STEPS} steps through %s, with faults and a small window`,
  { timeout: 180_000 },
  async (protocol) => {
    let step = 0
    const { app, server, ran } = await start(protocol, {
      contextWindow: WINDOW,
      config: { defaultContextWindow: WINDOW, maxTokens: 1500 },
      fault: ({ number }) => (number % 11 === 0 ? FAULTS[(number / 11) % FAULTS.length] : undefined),
      script: (request) => {
        if (isSummary(request)) return { text: `Summary at step ${step}.` }
        if (++step > STEPS) return { text: 'finished' }
        const text = '😀 words '.repeat(step % 25 === 0 ? 250 : 10)
        return { reasoning: `Step ${step}.`, calls: [{ name: 'echo', arguments: JSON.stringify({ step, text }) }] }
      },
    })
    await app.use(compaction)
    // The numbers of the first requests after the history was rewritten.
    const rewrites = new Set()
    app.ctx.on(
      'session/event',
      (_session, { surfaceOp }) => surfaceOp?.op === 'replace' && rewrites.add(server.requests.length + 1),
    )

    expect(await app.run('Work through the list.')).toEqual({ text: 'finished', reason: { kind: 'completed' } })
    expect(ran.map((args) => args.step)).toEqual(Array.from({ length: STEPS }, (_, index) => index + 1))
    expect(server.requests.flatMap(({ violations }) => violations)).toEqual([])
    expect(app.events('compaction/summary').length).toBeGreaterThanOrEqual(3)
    expect(app.events('llm/retry').length).toBeGreaterThanOrEqual(20)

    const steps = server.requests.filter((request) => !isSummary(request))
    const cacheBreaks = steps.filter(({ body }, index) => index > 0 && !extendsRequest(steps[index - 1].body, body))
    expect(cacheBreaks.filter(({ number }) => !rewrites.has(number))).toEqual([])
    expect(cacheBreaks.length).toBeLessThan(STEPS / 10)
  },
)
