import type { SessionCalls } from '../api-proxy.ts'
import { writable } from './relatives.ts'
import type { Services } from './services.ts'

/** The work behind `ctx.apiProxy.sessions`. It uses the page's own conversations, so the page shows what happens. */
export function sessionCalls(services: Services): SessionCalls {
  const { chats, feeds, plugins } = services
  return {
    async create({ cwd = chats.cwd, agentPreset } = {}) {
      return { sessionId: (await chats.open({ preset: agentPreset }, { cwd })).id }
    },
    async fork({ sessionId, atSeq }) {
      const { events } = await feeds.get(sessionId)
      const start = events.findLast((event) => event.type === 'turn/start' && event.seq <= (atSeq ?? -1))
      const atTurn = start?.type === 'turn/start' ? start.data.turn : 0
      const fork = await chats.open({ resume: sessionId, fork: true, atTurn: atSeq === undefined ? undefined : atTurn })
      return { sessionId: fork.id }
    },
    async prompt({ sessionId, mode, content }) {
      plugins.assertAccepted()
      const chat = await chats.get(await writable(services, sessionId))
      await chat.submit(content, { afterTurn: mode !== 'steer' })
      return { accepted: true }
    },
    async cancel({ sessionId }) {
      chats.peek(await writable(services, sessionId))?.cancel()
      return { accepted: true }
    },
  }
}
