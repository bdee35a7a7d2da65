import type { Context } from '@deepseek-ai/cordis'
import { parseCallArguments } from '@dsh-keel/dsh-llm'
import { callIn, type Session, type SessionEvent } from '@dsh-keel/dsh-session'

export function isSubagent(session: Session): boolean {
  return session.header.origin === 'subagent'
}

/** The open session that delegated to this one. */
export function parentOf(ctx: Context, session: Session): Session | undefined {
  const { parentSession } = session.header
  if (!isSubagent(session) || parentSession === undefined || parentSession === session.id) return undefined
  return ctx.get('sessions')?.get(parentSession)
}

/** The session at the top of a chain of subagents, where a person gives the orders. Undefined if it is not open. */
export function rootOf(ctx: Context, session: Session): Session | undefined {
  const seen = new Set<Session>()
  let current: Session | undefined = session
  while (current && isSubagent(current)) {
    if (seen.has(current)) return undefined
    seen.add(current)
    current = parentOf(ctx, current)
  }
  return current
}

/** A call of the model or of its program in the open step, with its arguments parsed as the loop parses them. */
export function loggedCall(session: Session, callId: string): { seq: number; name: string; args: unknown } | undefined {
  const start = session.latest('step/start')?.seq ?? Infinity
  if (start < (session.latest('step/end')?.seq ?? -1)) return undefined
  for (let seq = session.seq - 1; seq > start; seq--) {
    const event: SessionEvent | undefined = session.eventAt(seq)
    const call = event && callIn(event)
    if (call?.callId === callId) return { seq, name: call.name, args: parseCallArguments(call.arguments) }
  }
  return undefined
}
