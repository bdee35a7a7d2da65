import type { StreamFrame } from '@dsh-keel/dsh-agent'
import type { UserMessage } from '@dsh-keel/dsh-llm'
import type { InboxTarget, StreamRecord, TurnEndReason } from '@dsh-keel/dsh-session'
import { noUsage, promptTokens, SpendAccount, type CostOf } from '../spend.ts'
import { AsideTracker } from './asides.ts'
import { CallTracker } from './calls.ts'
import {
  displayText,
  elapsedMs,
  imagesIn,
  listOf,
  readEvent,
  type EventData,
  type KnownEvent,
  type LogEvent,
} from './log.ts'
import { PrefixWatch } from './prefix.ts'
import { ReplyTracker } from './replies.ts'
import { Transcript } from './transcript.ts'
import type { Entry, SessionStatus, Span, StepView, TurnView } from './types.ts'

export interface ViewOptions {
  costOf?: CostOf
}

/**
 * A session as people see it. Feed it the log in order, and live frames as they come; an event costs
 * the same however long the log is. Its lists only grow, and their items are updated in place.
 */
export class SessionView {
  readonly turns: TurnView[] = []
  readonly steps: StepView[] = []
  readonly status: SessionStatus = {
    usage: noUsage(),
    parts: [],
    contextTokens: 0,
    turnOpen: false,
    todos: [],
    queued: [],
    queuedIds: [],
  }
  readonly #account: SpendAccount
  readonly #transcript = new Transcript()
  readonly #calls = new CallTracker(this.#transcript)
  readonly #replies = new ReplyTracker(this.#transcript)
  readonly #asides = new AsideTracker(this.#transcript)
  readonly #prefix = new PrefixWatch()
  readonly #inbox: Record<InboxTarget, UserMessage[]> = { 'next-step': [], 'next-turn': [] }
  #turn: TurnView | undefined
  #step: StepView | undefined
  #promptIsFinal = false
  #hasPreset = false
  #eventCount = 0

  constructor(events: Iterable<LogEvent> = [], options: ViewOptions = {}) {
    this.#account = new SpendAccount(options.costOf, this.status)
    for (const event of events) this.apply(event)
  }

  /** The transcript, in order. */
  get entries(): readonly Entry[] {
    return this.#transcript.entries
  }

  /** How many events it has taken. */
  get eventCount(): number {
    return this.#eventCount
  }

  /** Takes the next event, and returns the entries that it added or changed. */
  apply(logged: LogEvent): Entry[] {
    const event = readEvent(logged, this.#eventCount++)
    const callsBefore = this.#calls.count
    this.#transcript.now.time = event.time
    this.#prefix.apply(event)
    this.#asides.apply(event)
    // A replacement changes what the model remembers, not what was said.
    if (!event.replaces) this.#applyEvent(event)
    this.#account.apply(logged, this.#turn, event.type.startsWith('assistant/') ? this.#step : undefined)
    if (this.#turn) this.#turn.callCount += this.#calls.count - callsBefore
    return this.#transcript.takeChanged()
  }

  /** Takes a frame of `agent/assistant-stream`, and returns the entries that it added or changed. */
  applyFrame(frame: StreamFrame): Entry[] {
    if (frame.type === 'start') this.#replies.start()
    else if (frame.type === 'chunk') this.#replies.push(frame.chunk)
    return this.#transcript.takeChanged()
  }

  #applyEvent({ type, data }: KnownEvent): void {
    const { status } = this
    switch (type) {
      case 'turn/start':
        return void this.#startTurn(data.turn)
      case 'turn/end':
        return this.#endTurn(data.reason ?? { kind: 'completed' })
      case 'step/start':
        return void this.#startStep(data)
      case 'step/end':
        return this.#endStep()
      case 'user/message':
        return this.#addInput(data)
      case 'assistant/message':
        return this.#addReply(data)
      case 'assistant/attempt':
        return this.#addAttempt(data)
      case 'tool/call':
        return this.#calls.start(data)
      case 'tool/trace':
        return this.#calls.trace(data)
      case 'tool/result':
        return this.#calls.finish(data)
      case 'tool/ptc-dispatch-start':
        return this.#calls.startInner(data)
      case 'tool/ptc-dispatch':
        return this.#calls.finishInner(data)
      case 'approval/asked':
        return this.#calls.ask(data)
      case 'approval/decided':
        return this.#calls.decide(data)
      case 'agent/inbox/spliced':
        this.#inbox[data.target ?? 'next-turn']?.splice(
          data.start ?? 0,
          data.removedCount ?? 0,
          ...listOf(data.inserted),
        )
        return this.#listQueued()
      case 'session/end-seed':
        // What was waiting in the parent of a fork is the parent's work.
        if (data.inherited) for (const queue of Object.values(this.#inbox)) queue.length = 0
        return this.#listQueued()
      case 'request/context':
        status.contextWindow = data.contextWindow
        return this.#set('model', modelName(data))
      case 'permission/preset':
        this.#hasPreset = true
        return this.#set('permission', data.preset)
      case 'sandbox/mode':
        return this.#hasPreset ? undefined : this.#set('permission', data.mode)
      case 'compaction/summary':
        status.contextTokens = Math.max(0, status.contextTokens - (data.shadowedTokenCount ?? 0))
        return
      case 'model/selected':
        status.chosen = { model: modelName(data), effort: data.reasoningEffort }
        return
      case 'todo/write':
        status.todos = listOf(data.todos)
        return
      case 'session/title':
        status.title = data.title
        return
      default:
        return this.#calls.note({ type, data })
    }
  }

  #startTurn(turn: number = this.#transcript.now.turn + 1): TurnView {
    if (this.#turn) this.#endTurn({ kind: 'interrupted' })
    Object.assign(this.#transcript.now, { turn, step: 0 })
    this.#turn = { ...this.#newSpan(), prompt: '', firstStep: this.steps.length, stepCount: 0, callCount: 0 }
    this.#promptIsFinal = false
    this.turns.push(this.#turn)
    this.status.turnOpen = true
    return this.#turn
  }

  #endTurn(reason: TurnEndReason): void {
    this.#endStep()
    if (!this.#turn) return
    Object.assign(this.#turn, { reason, durationMs: this.#sinceStartOf(this.#turn) })
    this.#turn = undefined
    this.status.turnOpen = false
    this.#transcript.add({ kind: 'turn-end', reason })
  }

  /** Also opens the turn, if a snapshot has left out its start. */
  #startStep(at: EventData<'step/start'>): StepView {
    this.#endStep()
    const turn = this.#turn && this.#turn.turn === (at.turn ?? this.#turn.turn) ? this.#turn : this.#startTurn(at.turn)
    const step = (this.#transcript.now.step = at.step ?? turn.stepCount + 1)
    turn.stepCount++
    this.#step = { ...this.#newSpan(), index: this.steps.length, step, cacheBreaks: [] }
    this.steps.push(this.#step)
    return this.#step
  }

  #endStep(): void {
    this.#replies.abandon()
    this.#calls.endStep()
    if (this.#step) this.#step.durationMs = this.#sinceStartOf(this.#step)
    this.#step = undefined
  }

  #addInput({ content, source }: EventData<'user/message'>): void {
    const text = displayText(content)
    const from = !source || source.kind === 'user' ? undefined : source.kind === 'plugin' ? source.plugin : source.kind
    const images = imagesIn(content)
    this.#transcript.add({ kind: 'user', text, from, ...(images && { images }) })
    const isTask = source?.kind === 'plugin' && source.form === 'task'
    if (isTask) this.status.task = text
    if (!this.#turn || this.#promptIsFinal || (from && !isTask && this.#turn.prompt)) return
    this.#turn.prompt = text
    this.#promptIsFinal = !from || isTask
  }

  #addReply(data: EventData<'assistant/message'>): void {
    const { message, usage } = data
    this.#noteRequest(data, modelName(message?.source))
    this.#replies.finish(data)
    for (const block of listOf(message?.content)) {
      if (block.type === 'tool-call') this.#calls.queue(block.id, block.name, block.arguments)
    }
    if (usage) this.status.contextTokens = promptTokens(usage) + (usage.outputTokens ?? 0)
  }

  #addAttempt(data: EventData<'assistant/attempt'>): void {
    this.#noteRequest(data, undefined)
    this.#replies.discard(listOf(data.stream))
  }

  #noteRequest(data: EventData<'assistant/attempt'>, model: string | undefined): void {
    const open = this.#step
    const isOpen = open && open.turn === (data.turn ?? open.turn) && open.step === (data.step ?? open.step)
    const step = isOpen ? open : this.#startStep(data)
    this.status.model ??= model
    step.model = model ?? this.status.model
    step.firstTokenMs = elapsedMs(step.time, firstTokenTime(listOf(data.stream)))
    step.replyMs = this.#sinceStartOf(step)
    step.cacheBreaks.push(...this.#prefix.takeBreaks())
  }

  #set(topic: 'model' | 'permission', value: string | undefined): void {
    const before = this.status[topic]
    if (value === undefined || value === before) return
    this.status[topic] = value
    if (before === undefined || this.turns.length === 0) return
    this.#transcript.add({ kind: 'notice', topic, text: `${topic === 'model' ? 'Model' : 'Permission'}: ${value}` })
  }

  #listQueued(): void {
    const waiting = [...this.#inbox['next-step'], ...this.#inbox['next-turn']]
    const queued = waiting.filter(({ source }) => source?.kind === 'user')
    this.status.queued = queued.map(({ content }) => displayText(content))
    this.status.queuedIds = queued.map(({ id }) => id)
  }

  #newSpan(): Span {
    const { turn, time } = this.#transcript.now
    return { turn, time, firstEntry: this.entries.length, usage: noUsage() }
  }

  #sinceStartOf(span: Span): number | undefined {
    return elapsedMs(span.time, this.#transcript.now.time)
  }
}

interface ModelRef {
  provider?: string
  model?: string
}

function modelName(ref: ModelRef | undefined): string | undefined {
  return ref?.model === undefined ? undefined : `${ref.provider}/${ref.model}`
}

function firstTokenTime(stream: readonly StreamRecord[]): number | undefined {
  for (const record of stream) if (record.type !== 'chunk') return record.time0
  return undefined
}
