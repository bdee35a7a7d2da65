import type { Message } from '@dsh-keel/dsh-llm'
import type { Session } from './session.ts'

/**
 * Makes a function that finds the last matching message that the model still sees. Each call looks only
 * at what was added since the one before, so a plugin can ask at every step whether its text needs resending.
 */
export function trackLastMessage(matches: (message: Message) => boolean): (session: Session) => Message | undefined {
  const states = new WeakMap<Session, { generation: number; nodes: number; found: Message | undefined }>()
  return (session) => {
    const { nodes, replaceGeneration: generation } = session.surface
    const state = states.get(session)
    const seen = state?.generation === generation ? state : { nodes: 0, found: undefined }
    let node = nodes.length - 1
    while (node >= seen.nodes && !matches(session.messageAt(nodes[node]!)!)) node--
    const found = node >= seen.nodes ? session.messageAt(nodes[node]!) : seen.found
    states.set(session, { generation, nodes: nodes.length, found })
    return found
  }
}
