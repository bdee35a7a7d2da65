import type { Context } from '@deepseek-ai/cordis'
import { clip } from '@dsh-keel/dsh-common'
import { textOf } from '@dsh-keel/dsh-llm'
import { paidRequestOf, type Session } from '@dsh-keel/dsh-session'

const MAX_TASK_CHARS = 80

/**
 * Copies the size of each request of a subagent into its parent's log, and so on up to the top-level session.
 * That one log then holds everything that was spent on it, even after a crash or an export.
 */
export function reportSpending(ctx: Context): void {
  const tasks = new WeakMap<Session, string>()
  ctx.on('session/event', (session, event) => {
    const { origin, parentSession } = session.header
    if (origin !== 'subagent' || parentSession === undefined || parentSession === session.id) return
    if (event.type === 'agent/inbox/spliced' && event.data.target === 'next-turn' && event.data.inserted[0]) {
      tasks.set(session, clip(textOf(event.data.inserted[0].content).trim().split('\n', 1)[0]!, MAX_TASK_CHARS))
    }
    const request = paidRequestOf(event)
    if (!request) return
    const { provider, model } = request.model === undefined ? (session.requestContext() ?? {}) : request
    const own = { sessionId: session.id, task: tasks.get(session), provider, model, usage: request.usage }
    ctx.agents.get(parentSession)?.session.append('subagent/spent', event.type === 'subagent/spent' ? event.data : own)
  })
}
