import { isRecord, untilAborted } from '@dsh-keel/dsh-common'
import {
  CallId,
  CONTEXT_WINDOW_EXCEEDED_CODE,
  createAssistantMessage,
  EMPTY_RESPONSE_CODE,
  LlmError,
  markAgentLoopRequest,
  parseCallArguments,
  textOf,
  withModelDefaults,
  type ContentBlock,
  type LlmCallConfig,
  type LlmResolvedModelInfo,
  type Reply,
  type StreamChunk,
} from '@dsh-keel/dsh-llm'
import { StreamRecorder, type RequestHeader, type StepRef, type StreamRecord } from '@dsh-keel/dsh-session'
import type { PromptAssembly } from '@dsh-keel/dsh-system-prompt'
import type { StepPayload, StreamFrame } from '../types.ts'
import type { PromptLog } from './prompt-log.ts'
import type { LoopServices } from './services.ts'
import type { PendingCall } from './tool-calls.ts'

export interface StepReply {
  calls: PendingCall[]
  /** The output limit cut the reply short. */
  truncated: boolean
}

/** Asks the model until it answers or no listener wants a retry, and logs every attempt. */
export class Requester {
  readonly #services: LoopServices
  readonly #promptLog: PromptLog
  /** The resolved model is kept for a turn, since resolving a model may cost its adapter a request. */
  #resolved: { turn: number; config: LlmCallConfig; info: LlmResolvedModelInfo } | undefined

  constructor(services: LoopServices, promptLog: PromptLog) {
    this.#services = services
    this.#promptLog = promptLog
  }

  async request(payload: StepPayload, assembly: PromptAssembly): Promise<StepReply> {
    const { events, llm, sessions } = this.#services
    const { agent, signal, turn, step } = payload
    for (;;) {
      const chosen = await untilAborted(this.#chooseConfig(payload), signal)
      const info = await untilAborted(this.#resolveModel(payload, chosen), signal)
      // `auto` leaves the model to the server, and the log should name the one that answered.
      const config = chosen.model === 'auto' && info.id ? { ...chosen, model: info.id } : chosen
      const header = this.#promptLog.logHeader({ turn, step }, assembly, withModelDefaults(config, info), info)
      await sessions.flush(agent.session)
      signal.throwIfAborted()

      const { reply, stream } = await this.#attempt(payload, header)
      if (!signal.aborted && !('failure' in reply.finish)) return logReply(payload, config, reply, stream)
      logUnfinished(payload, config, reply, stream)
      signal.throwIfAborted()

      const { failure } = reply.finish as Extract<Reply['finish'], { kind: 'error' }>
      // The adapter may have learnt the real window from this error.
      if (failure.code === CONTEXT_WINDOW_EXCEEDED_CODE) this.#resolved = undefined
      const { provider } = config
      const report = { ...payload, provider, failure, retryPolicy: llm.providerRetryPolicy(provider) }
      const asked = events.waterfall(agent, 'agent/request-error', [report], async () => undefined, { optional: true })
      const decision = await untilAborted(asked, signal)
      if (decision?.kind !== 'retry') throw new LlmError(failure.message, failure.code, failure)
    }
  }

  async #chooseConfig(payload: StepPayload): Promise<LlmCallConfig> {
    const { agent } = payload
    const own = (): LlmCallConfig => ({ provider: '', model: '', ...agent.options })
    const chosen = await this.#services.events.waterfall(agent, 'agent/request', [payload], own)
    if (!chosen?.provider || !chosen.model) {
      throw new LlmError(
        'No model is selected. Add an agent-default-model row with a provider and a model.',
        'NO_MODEL',
      )
    }
    const { provider, model, reasoningEffort, temperature, maxTokens, stop } = chosen
    return { provider, model, reasoningEffort, temperature, maxTokens, stop }
  }

  async #resolveModel({ turn, signal }: StepPayload, config: LlmCallConfig): Promise<LlmResolvedModelInfo> {
    const { provider, model } = config
    const known = this.#resolved
    if (known?.turn === turn && known.config.provider === provider && known.config.model === model) return known.info
    try {
      const info = await this.#services.llm.resolveModelInfo(provider, model, signal)
      this.#resolved = { turn, config, info }
      return info
    } catch (error) {
      // An llm/stream listener may serve a provider that has no adapter. If none does, the stream fails.
      if (error instanceof LlmError && error.code === 'NO_ADAPTER') return { provider, id: model, name: model }
      throw error
    }
  }

  async #attempt(payload: StepPayload, header: RequestHeader): Promise<{ reply: Reply; stream: StreamRecord[] }> {
    const { events, llm } = this.#services
    const { agent, signal, turn, step } = payload
    const { session } = agent
    const system = session.systemPrompt()
    const options = {
      ...header.config,
      messages: Object.freeze(session.deriveMessages()),
      ...(system && { system }),
      ...(header.tools && { tools: header.tools }),
      sessionId: session.id,
      signal,
    }

    const show = (frame: StreamFrame): void => events.emit(agent, 'agent/assistant-stream', { agent, frame })
    const recorder = new StreamRecorder()
    const onChunk = (chunk: StreamChunk): void => {
      recorder.push(chunk)
      if (events.hasListeners('agent/assistant-stream')) show({ type: 'chunk', chunk })
    }
    show({ type: 'start', turn, step })
    const reply = requireAnswer(await llm.attempt(markAgentLoopRequest(options), { scope: agent, onChunk }))
    show({ type: 'end', outcome: signal.aborted ? 'aborted' : 'failure' in reply.finish ? 'failed' : 'completed' })

    // A failure that the adapter did not report itself, such as a cut stream, belongs in the record too.
    const last = recorder.records.at(-1)
    const reported = last?.type === 'chunk' && last.chunk.type === 'finish' && last.chunk.reason?.kind !== 'stop'
    if ('failure' in reply.finish && !reported) {
      recorder.push({ type: 'finish', reason: reply.finish })
    }
    return { reply, stream: recorder.records }
  }
}

/** A model that thinks and then stops has not done the step, so the reply fails and can be retried. */
function requireAnswer(reply: Reply): Reply {
  const { content, finish } = reply
  const isBlank = content.every((block) => block.type === 'reasoning' || (block.type === 'text' && !block.text.trim()))
  if (
    'failure' in finish ||
    finish.kind === 'max-tokens' ||
    !isBlank ||
    !content.some(({ type }) => type === 'reasoning')
  )
    return reply
  const failure = { code: EMPTY_RESPONSE_CODE, message: 'The model sent only reasoning, with no answer and no call.' }
  return { ...reply, finish: { kind: 'error', failure } }
}

function logReply(payload: StepPayload, config: LlmCallConfig, reply: Reply, stream: StreamRecord[]): StepReply {
  const { agent, turn, step } = payload
  const { content, calls } = normalizeCalls(reply.content, payload)
  const source = { provider: config.provider, model: config.model, replayState: reply.replayState }
  const message = createAssistantMessage({ content, source })
  agent.session.append(
    'assistant/message',
    { turn, step, message, stream, usage: reply.usage },
    { surfaceOp: 'append' },
  )
  return { calls, truncated: reply.finish.kind === 'max-tokens' }
}

/** Text that the user saw before cancelling stays in the history. Nothing else of an unfinished reply does. */
function logUnfinished(payload: StepPayload, config: LlmCallConfig, reply: Reply, stream: StreamRecord[]): void {
  const { agent, signal, turn, step } = payload
  if (!signal.aborted || !textOf(reply.content).trim()) {
    agent.session.append('assistant/attempt', { turn, step, stream })
    return
  }
  const content = reply.content.filter(({ type }) => type === 'text' || type === 'reasoning')
  const message = createAssistantMessage({ content, source: { provider: config.provider, model: config.model } })
  const data = { turn, step, message, stream, usage: reply.usage, interrupted: true as const }
  agent.session.append('assistant/message', data, { surfaceOp: 'append' })
}

/**
 * Makes a reply fit to be sent back to any provider: each call has an id of its own, and a JSON
 * object as its arguments. The calls to run keep the arguments as the model wrote them.
 */
function normalizeCalls(
  blocks: ContentBlock[],
  { turn, step }: StepRef,
): { content: ContentBlock[]; calls: PendingCall[] } {
  const calls: PendingCall[] = []
  const ids = new Set<string>()
  const content = blocks.map((block) => {
    if (block.type !== 'tool-call') return block
    let id = block.id.toWellFormed()
    for (let n = calls.length + 1; !id || ids.has(id); n++) id = `call_${turn}_${step}_${n}`
    ids.add(id)
    const args = parseCallArguments(block.arguments)
    calls.push({ id: CallId(id), name: block.name, text: block.arguments, args })
    return { ...block, id: CallId(id), arguments: isRecord(args) && block.arguments.trim() ? block.arguments : '{}' }
  })
  return { content, calls }
}
