import { onAbort } from '@dsh-keel/dsh-common'
import type { Agent } from './types.ts'

/**
 * An agent counts as running until its last turn's log and checkpoint are saved, though the turn is shown as ended.
 * This waits that time out, so that nothing is refused for a turn that is over. It does not wait for an open turn, and
 * it resolves early if the next turn starts or `signal` aborts.
 */
export async function untilTurnSaved(agent: Agent, signal?: AbortSignal): Promise<void> {
  if (agent.status !== 'running' || agent.session.openTurn !== undefined) return
  const stops: (() => unknown)[] = []
  await new Promise<void>((resolve, reject) => {
    stops.push(
      onAbort(signal, resolve),
      agent.ctx.on('session/event', (_session, { type }) => void (type === 'turn/start' && resolve())),
    )
    agent.whenIdle().then(resolve, reject)
  }).finally(() => stops.forEach((stop) => stop()))
}
