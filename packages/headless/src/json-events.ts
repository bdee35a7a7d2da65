import type { Conversation } from '@dsh-keel/dsh-conversation'
import { parseCallArguments, textOf } from '@dsh-keel/dsh-llm'
import { callIn, resultIn, type SessionEvent } from '@dsh-keel/dsh-session'

export type EmitJson = (event: { type: string; [field: string]: unknown }) => void

/** Streams the agent's log as the events of `--json`. Text is sent once it is logged, so a retry repeats nothing. */
export function streamJsonEvents(chat: Conversation, emit: EmitJson): void {
  const { session } = chat
  emit({ type: 'session', sessionId: session.id, cwd: session.header.cwd })

  const translate = (event: SessionEvent): void => {
    switch (event.type) {
      case 'turn/start':
        return emit({ type: 'status', phase: 'turn_start', ...event.data })
      case 'step/start':
        return emit({ type: 'status', phase: 'step_start', ...event.data })
      case 'step/end': {
        const reply = session.latest('assistant/message')?.data
        const usage = reply?.turn === event.data.turn && reply.step === event.data.step ? reply.usage : undefined
        return emit({ type: 'status', phase: 'step_end', ...event.data, usage })
      }
      case 'turn/end':
        return emit({ type: 'status', phase: 'turn_end', ...event.data })
      case 'assistant/message':
        for (const block of event.data.message.content) {
          if (block.type === 'text' && block.text) emit({ type: 'text', text: block.text })
          if (block.type === 'reasoning' && block.text) emit({ type: 'thinking', text: block.text })
        }
        return
      case 'tool/call':
      case 'tool/ptc-dispatch-start': {
        const { callId, parentCallId, name: tool, arguments: args } = callIn(event)!
        return emit({ type: 'tool_call', callId, parentCallId, tool, input: parseCallArguments(args) })
      }
      case 'tool/result':
      case 'tool/ptc-dispatch': {
        const [{ toolCallId: callId, content, isError }] = resultIn(event)!.message.content
        const status = isError ? 'error' : 'completed'
        return emit({
          type: 'tool_result',
          callId,
          status,
          result: textOf(content, '\n'),
          code: event.data.error?.code,
        })
      }
    }
  }
  // A replacement, such as a pruned result, retells something that has been sent.
  chat.subscribe((news) => news.type === 'log' && typeof news.event.surfaceOp !== 'object' && translate(news.event), {
    replies: false,
  })
}
