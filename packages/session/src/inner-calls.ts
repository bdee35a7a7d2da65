// The calls that a `run_code` program makes. The model never sees them, so they have events of their own.
import { MessageId, type CallId } from '@dsh-keel/dsh-llm'
import type { SessionEvent, SessionEventMap } from './events.ts'

type WithoutStep<Type extends 'tool/call' | 'tool/result'> = Omit<SessionEventMap[Type], 'turn' | 'step'>

/** A call, whether the model or a program made it. */
export function callIn({
  type,
  data,
}: SessionEvent): (WithoutStep<'tool/call'> & { parentCallId?: CallId }) | undefined {
  if (type === 'tool/call') return data
  if (type !== 'tool/ptc-dispatch-start') return undefined
  const { subCallId: callId, parentCallId, name } = data
  return { callId, parentCallId, name, arguments: JSON.stringify(data.arguments ?? {}) }
}

/** The result of a call, whether the model or a program made it. */
export function resultIn({ type, data }: SessionEvent): WithoutStep<'tool/result'> | undefined {
  if (type === 'tool/result') return data
  if (type !== 'tool/ptc-dispatch') return undefined
  const { subCallId: callId, content = [], isError, meta, error } = data
  const block = { type: 'tool-result' as const, toolCallId: callId, content: [...content], isError }
  return {
    message: { id: MessageId(callId), role: 'user', content: [block], source: { kind: 'tool', callId } },
    meta,
    error,
  }
}
