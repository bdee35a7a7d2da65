import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-agent'
import { createTextMessage } from '@deepseek-ai/dsh-llm'

export const name = 'hooks'

export function apply(ctx: Context): void {
  // Change a request's settings.
  ctx.on('agent/request', async (_step, next) => ({ ...(await next()), temperature: 0 }))

  // Wrap the model's stream.
  ctx.on('llm/stream', async function* (request, next) {
    for await (const chunk of next()) {
      if (chunk.type === 'finish')
        console.log(`[llm/stream] ${chunk.reason.kind}, at temperature ${request.temperature}`)
      yield chunk
    }
  })

  // Deny a call. The arguments have not been validated yet.
  ctx.on('tools/pre-execute', (call, next) => {
    const { note } = (call.arguments ?? {}) as { note?: unknown }
    if (call.name !== 'delete_note' || note !== 'will') return next()
    console.log('[tools/pre-execute] denied')
    return { kind: 'deny', reason: 'the will must be kept' }
  })

  // Observe the log.
  ctx.on('session/event', (_session, event) => {
    if (event.type === 'tool/result') console.log(`[session/event] tool/result ${event.data.error?.code ?? 'ok'}`)
  })

  // Ask for one more step before the turn ends.
  let asked = false
  ctx.on('agent/turn-stopping', ({ agent }) => {
    if (asked) return
    asked = true
    console.log('[agent/turn-stopping] asking for a report')
    agent.steer(createTextMessage('Say what you left undone.', { kind: 'plugin', plugin: name }))
  })
}
