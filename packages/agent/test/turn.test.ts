import { callTool, say } from '@dsh-keel/dsh-testkit'
import { expect, it } from 'vitest'
import { start, tool, types } from './support.ts'

it('logs a tool loop as one turn of two steps', async () => {
  const app = await start({
    model: [callTool('echo', { text: 'hi' }, 'c1'), say('done')],
    plugins: [tool('echo', (a) => a.text)],
  })
  expect(await app.run('go')).toEqual({ text: 'done', reason: { kind: 'completed' } })
  expect(types(app).join(' ')).toBe(
    'agent/inbox/spliced turn/start agent/inbox/spliced step/start system/message user/message prompt/parts ' +
      'request/header request/context assistant/message tool/call tool/trace tool/result step/end ' +
      'step/start assistant/message step/end turn/end',
  )
  expect(app.results()).toEqual([{ callId: 'c1', text: 'hi' }])
  app.ctx.logger.warn('x %s', 1)
  expect(app.warnings).toEqual(['x 1'])
})
