import { EventEmitter, on } from 'node:events'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@dsh-keel/dsh-agent'
import { errorMessage, onAbort, onUnwrapped, startTimer } from '@dsh-keel/dsh-common'
import type { Session } from '@dsh-keel/dsh-session'
import type { OutputTail } from '@dsh-keel/dsh-styled-text'
import type { ToolExecution } from '@dsh-keel/dsh-tools'
import { asQueued, onReturned } from './messages.ts'
import type { ConversationEvent } from './types.ts'

type Listener = (event: ConversationEvent) => void

/** Turns the host's events into those of one conversation, and returns a function that stops doing so. */
export function listen(ctx: Context, chat: { agent: Agent; busy: boolean }, emit: Listener): () => void {
  const { agent } = chat
  const stops = [
    onUnwrapped(ctx, 'session/event', (session, event) => {
      if (session === agent.session) return emit({ type: 'log', event })
      const depth = depthBelow(ctx, agent.id, session)
      if (depth > 0) emit({ type: 'subagent', sessionId: session.id, depth, event })
    }),
    onReturned(agent, (messages) => emit({ type: 'returned', messages: messages.map(asQueued) })),
    agent.ctx.on('agent/error', ({ error }) => {
      if (agent.session.openTurn === undefined) emit({ type: 'error', message: errorMessage(error) })
    }),
    ctx.on('agent/status', ({ agent: changed }) => {
      if (changed === agent || depthBelow(ctx, agent.id, changed.session) > 0) emit({ type: 'status', busy: chat.busy })
    }),
  ]
  return () => stops.forEach((stop) => stop())
}

/** Emits the model's reply as it arrives, and returns a function that stops doing so. */
export function followReplies(agent: Agent, emit: Listener): () => void {
  return onUnwrapped(agent.ctx, 'agent/assistant-stream', ({ frame }) => {
    emit({ type: 'stream', frame })
    const chunk = frame.type === 'chunk' ? frame.chunk : undefined
    if (chunk?.type === 'text-delta' && chunk.text) emit({ type: 'text', text: chunk.text })
    if (chunk?.type === 'reasoning-delta' && chunk.text) emit({ type: 'thinking', text: chunk.text })
  })
}

/** A call's `output` events are at least this far apart, and a quicker command has none. */
const OUTPUT_INTERVAL_MS = 100
const OUTPUT_LINES = 20

/** Emits what the commands of a session and its subagents print, and returns a function that stops doing so. */
export function followOutput(ctx: Context, sessionId: string, emit: Listener): () => void {
  const running = new Map<ToolExecution, { tail: Promise<OutputTail>; stopTimer?: (() => void) | undefined }>()
  const forget = (exec: ToolExecution): void => {
    running.get(exec)?.stopTimer?.()
    running.delete(exec)
  }
  const stops = [
    ctx.on('keel/tool-output', (exec, chunk) => {
      const session = (exec.agent as Agent | undefined)?.session
      if (!session || exec.signal.aborted) return
      if (session.id !== sessionId && depthBelow(ctx, sessionId, session) === 0) return
      const call = running.get(exec) ?? {
        tail: import('@dsh-keel/dsh-styled-text').then(({ OutputTail }) => new OutputTail()),
      }
      running.set(exec, call)
      void call.tail.then((tail) => {
        tail.push(chunk)
        call.stopTimer ??= startTimer(OUTPUT_INTERVAL_MS, () => {
          call.stopTimer = undefined
          if (!running.has(exec)) return
          const lines = tail.lines(OUTPUT_LINES)
          const text = lines.map((line) => line.map((span) => span.text).join('')).join('\n')
          emit({ type: 'output', sessionId: session.id, callId: exec.rootCallId, text, lines })
        })
      })
    }),
    onUnwrapped(ctx, 'tools/result', forget),
    () => [...running.keys()].forEach(forget),
  ]
  return () => stops.forEach((stop) => stop())
}

/** How many delegations lead from the session `rootId` to `session`. It is 0 if that is not one of its subagents. */
export function depthBelow(ctx: Context, rootId: string, session: Session): number {
  const seen = new Set<Session>()
  for (let child: Session | undefined = session; child?.header.origin === 'subagent' && !seen.has(child);) {
    seen.add(child)
    if (child.header.parentSession === rootId) return seen.size
    child = ctx.get('sessions')?.get(child.header.parentSession ?? '')
  }
  return 0
}

/** Subscribes at once, so that no event is missed before the first read, and ends when `closed` aborts. */
export function iterate(
  subscribe: (listener: Listener) => () => void,
  closed: AbortSignal,
): AsyncIterableIterator<ConversationEvent> {
  const emitter = new EventEmitter()
  const buffered = on(emitter, 'event', { close: ['end'] })
  const stops = [subscribe((event) => emitter.emit('event', event)), onAbort(closed, () => emitter.emit('end'))]
  return (async function* () {
    try {
      for await (const [event] of buffered) yield event as ConversationEvent
    } finally {
      for (const stop of stops) stop()
    }
  })()
}
