import { AsyncLocalStorage } from 'node:async_hooks'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@dsh-keel/dsh-agent'
import type { ContentBlock, GenerateOptions, StreamChunk } from '@dsh-keel/dsh-llm'
import { callIn, resultIn, type Session, type SessionEvent } from '@dsh-keel/dsh-session'
import type {} from '@dsh-keel/dsh-tools'
import { defaultTextMapGetter, ROOT_CONTEXT, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api'
import type { Attributes, Span, Tracer } from '@opentelemetry/api'
import { W3CTraceContextPropagator } from '@opentelemetry/core'
import * as genAi from './attributes.ts'
import type { Settings } from './settings.ts'

interface OpenTurn {
  readonly span: Span
  readonly calls: Map<string, Span>
}

/** Makes a span of each turn, and inside it one of each model request and each tool call. */
export function recordSpans(ctx: Context, tracer: Tracer, { withContent, parent }: Settings): void {
  const outer = new W3CTraceContextPropagator().extract(ROOT_CONTEXT, parent, defaultTextMapGetter)
  const turns = new Map<string, OpenTurn>()
  /** The call whose body is running. A subagent that it starts, or a request that it makes, belongs under it. */
  const runningCall = new AsyncLocalStorage<{ sessionId: string; span: Span }>()
  const startedBy = new WeakMap<Session, Span>()

  const start = (name: string, under: Span | undefined, attributes: Attributes, kind = SpanKind.INTERNAL): Span =>
    tracer.startSpan(name, { kind, attributes }, under ? trace.setSpan(ROOT_CONTEXT, under) : outer)

  const callOf = (sessionId: string | undefined): Span | undefined => {
    const call = runningCall.getStore()
    return call?.sessionId === sessionId ? call?.span : undefined
  }

  // An error's message can quote a file or a prompt, so it counts as content.
  const fail = (span: Span, type: string, message?: string): Span =>
    span
      .setAttribute('error.type', type)
      .setStatus({ code: SpanStatusCode.ERROR, message: withContent ? message : undefined })

  function startTurn(session: Session, turn: number): void {
    const agent = session.header.agentPreset ?? 'standard'
    const span = start(`invoke_agent ${agent}`, startedBy.get(session), {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': agent,
      'gen_ai.conversation.id': session.id,
      'dsh.turn': turn,
    })
    turns.set(session.id, { span, calls: new Map() })
  }

  function endTurn(sessionId: string, { span, calls }: OpenTurn): void {
    for (const call of calls.values()) fail(call, 'interrupted').end()
    span.end()
    turns.delete(sessionId)
  }

  function noteCall({ span, calls }: OpenTurn, event: SessionEvent): void {
    const call = callIn(event)
    if (!call) return
    const attributes = {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': call.name,
      'gen_ai.tool.call.id': call.callId,
      'gen_ai.tool.call.arguments': withContent ? call.arguments : undefined,
    }
    calls.set(call.callId, start(`execute_tool ${call.name}`, calls.get(call.parentCallId ?? '') ?? span, attributes))
  }

  function noteResult({ calls }: OpenTurn, event: SessionEvent): void {
    const result = resultIn(event)
    if (!result) return
    const [{ toolCallId, content, isError }] = result.message.content
    const span = calls.get(toolCallId)
    if (!span) return
    if (withContent) span.setAttribute('gen_ai.tool.call.result', JSON.stringify(genAi.partsOf(content)))
    if (isError) fail(span, result.error?.code ?? 'TOOL_ERROR', result.error?.reason)
    span.end()
    calls.delete(toolCallId)
  }

  async function* traceRequest(request: GenerateOptions, open: () => AsyncIterable<StreamChunk>) {
    const turn = turns.get(request.sessionId ?? '')?.span
    const attributes = { ...genAi.requestAttributes(request), ...(withContent && genAi.inputAttributes(request)) }
    const span = start(`chat ${request.model}`, callOf(request.sessionId) ?? turn, attributes, SpanKind.CLIENT)
    if (!request.purpose) turn?.setAttribute('gen_ai.provider.name', genAi.providerName(request.provider))
    const blocks: ContentBlock[] = []
    try {
      for await (const chunk of open()) {
        if (chunk.type === 'block-end') blocks.push(chunk.block)
        if (chunk.type === 'usage') span.setAttributes(genAi.usageAttributes(chunk.usage))
        if (chunk.type === 'finish') {
          const { reason } = chunk
          const finish = genAi.FINISH_REASONS[reason.kind]
          span.setAttribute('gen_ai.response.finish_reasons', [finish])
          if ('failure' in reason) fail(span, reason.failure.code, reason.failure.message)
          const reply = withContent && { role: 'assistant', parts: genAi.partsOf(blocks), finish_reason: finish }
          if (reply) span.setAttribute('gen_ai.output.messages', JSON.stringify([reply]))
        }
        yield chunk
      }
    } catch (error) {
      const { code = '_OTHER', message } = Object(error) as { code?: string; message?: string }
      fail(span, code, message)
      throw error
    } finally {
      span.end()
    }
  }

  ctx.on('llm/stream', traceRequest)
  ctx.on('tools/execute', ({ agent, callId }, next) => {
    const sessionId = agent?.id ?? ''
    const span = turns.get(sessionId)?.calls.get(callId)
    return span ? runningCall.run({ sessionId, span }, next) : next()
  })
  ctx.on('session/created', (session) => {
    const { origin, parentSession = '' } = session.header
    const span = origin === 'subagent' && (callOf(parentSession) ?? turns.get(parentSession)?.span)
    if (span) startedBy.set(session, span)
  })
  ctx.on('session/event', (session, event) => {
    if (event.type === 'turn/start') return startTurn(session, event.data.turn)
    const turn = turns.get(session.id)
    if (!turn) return
    noteCall(turn, event)
    noteResult(turn, event)
    if (event.type !== 'turn/end') return
    const { reason } = event.data
    turn.span.setAttribute('dsh.turn.end_reason', reason.kind)
    if (reason.kind === 'error') fail(turn.span, reason.error.code, reason.error.message)
    endTurn(session.id, turn)
  })
}
