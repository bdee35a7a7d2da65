import type { LlmCallConfig, Message, ToolSchema } from '@dsh-keel/dsh-llm'
import type { StepRef } from '@dsh-keel/dsh-session'
import { displayText, listOf, readEvent, type KnownEvent, type LogEvent } from '../view/log.ts'

/** A request as the loop handed it to `llm/stream`. */
export interface LoggedRequest {
  config: Partial<LlmCallConfig>
  system: string
  tools: readonly ToolSchema[]
  /** The log's own objects, so two requests from one list of events share the messages that they have in common. */
  messages: Message[]
}

/**
 * Rebuilds a step's request, in one pass over the log. If the step was retried, it is that of its last attempt.
 * Undefined means that the log has no such step.
 */
export function requestAt(events: readonly LogEvent[], at: StepRef): LoggedRequest | undefined {
  const end = requestPosition(events, at)
  if (end === undefined) return undefined

  const request: LoggedRequest = { config: {}, system: '', tools: [], messages: [] }
  const surface: { seq: number; message: Message }[] = []
  for (let position = 0; position < end; position++) {
    const event = readEvent(events[position]!, position)
    if (event.type === 'request/header') {
      request.config = event.data.header?.config ?? {}
      request.tools = listOf(event.data.header?.tools)
    }
    if (event.type === 'system/message') request.system = displayText(event.data.message?.content, '')

    const message = messageIn(event)
    if (!message) continue
    const { seq, replaces } = event
    const first = replaces ? surface.findLastIndex((node) => node.seq === replaces.startSeq) : -1
    const last = replaces ? surface.findLastIndex((node) => node.seq === replaces.endSeq) : -1
    if (first < 0 || last < first) surface.push({ seq, message })
    else surface.splice(first, last - first + 1, { seq, message })
  }
  request.messages = surface
    .map(({ message }) => message)
    .filter(({ role, content }) => role !== 'system' && (role !== 'assistant' || listOf(content).length > 0))
  return request
}

/** The position of the step's last attempt. A step with none has only the input that it has logged so far. */
function requestPosition(events: readonly LogEvent[], { turn, step }: StepRef): number | undefined {
  let found: number | undefined
  for (const [position, { type, data, surfaceOp }] of events.entries()) {
    const at = data as Partial<StepRef> | undefined
    if (at?.turn !== turn || at.step !== step || typeof surfaceOp === 'object') continue
    if (type === 'step/start') found = events.length
    if (type === 'assistant/attempt') found = position
    if (type === 'assistant/message') return position
    if (type === 'step/end') return Math.min(found ?? position, position)
  }
  return found
}

function messageIn({ type, data }: KnownEvent): Message | undefined {
  if (type === 'user/message') return data as Message
  return type === 'system/message' || type === 'assistant/message' || type === 'tool/result' ? data.message : undefined
}
