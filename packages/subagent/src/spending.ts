import type { Context } from '@deepseek-ai/cordis'
import type {} from '@dsh-keel/dsh-agent'
import { clip, onUnwrapped } from '@dsh-keel/dsh-common'
import { textOf } from '@dsh-keel/dsh-llm'
import { paidRequestOf, type Session, type SessionEvent } from '@dsh-keel/dsh-session'

const MAX_TASK_CHARS = 80

const tasks = new WeakMap<Session, string>()
/** Both the tools and the service report, since either can be mounted without the other. */
const reported = new WeakSet<SessionEvent>()

/**
 * Copies the size of each request of a subagent into its parent's log, and so on up to the top-level session.
 * That one log then holds everything that was spent on it, even after a crash or an export.
 */
export function reportSpending(ctx: Context): void {
  onUnwrapped(ctx, 'session/event', (session, event) => {
    const { origin, parentSession } = session.header
    if (origin !== 'subagent' || parentSession === undefined || parentSession === session.id) return
    if (event.type === 'agent/inbox/spliced' && event.data.target === 'next-turn' && event.data.inserted[0]) {
      tasks.set(session, clip(textOf(event.data.inserted[0].content).trim().split('\n', 1)[0]!, MAX_TASK_CHARS))
    }
    const request = paidRequestOf(event)
    if (!request || reported.has(event)) return
    reported.add(event)
    const { provider, model } = request.model === undefined ? (session.requestContext() ?? {}) : request
    const own = { sessionId: session.id, task: tasks.get(session), provider, model, usage: request.usage }
    ctx
      .get('agents')
      ?.get(parentSession)
      ?.session.append('subagent/spent', event.type === 'subagent/spent' ? event.data : own)
  })
}
