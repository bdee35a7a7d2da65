import { elapsedMs, listOf, type EventData } from './log.ts'
import type { Transcript } from './transcript.ts'
import type { Approval, CallEntry, CallNote } from './types.ts'

/** These tools do nothing but wait for a person. */
const ASKING_TOOLS = ['ask_user_question', 'exit_plan_mode']

/** Follows calls from the reply that makes them to their results. */
export class CallTracker {
  count = 0
  readonly #transcript: Transcript
  /** The calls of this step that have no result, in order. Some models give several the same id. */
  readonly #open = new Map<string, CallEntry[]>()
  readonly #asked = new Map<string, { approval: Approval; time?: number; toolName: string; call?: CallEntry }>()

  constructor(transcript: Transcript) {
    this.#transcript = transcript
  }

  queue(callId = '', name = 'unknown', args = ''): CallEntry {
    const draft = { callId, name, arguments: args, approvals: [], notes: [] }
    const call = this.#transcript.add<CallEntry>({ kind: 'call', state: 'queued', ...draft })
    this.#open.set(callId, [...(this.#open.get(callId) ?? []), call])
    this.count++
    return call
  }

  start({ callId, name, arguments: args }: EventData<'tool/call'>): void {
    const call = this.#open.get(callId ?? '')?.find(({ state }) => state === 'queued') ?? this.queue(callId, name)
    const { time } = this.#transcript.now
    this.#transcript.update(call, { state: 'running', time, arguments: args ?? call.arguments })
  }

  /** A call that a `run_code` program made. It follows that call in the transcript. */
  startInner({ subCallId, parentCallId, name, arguments: args }: EventData<'tool/ptc-dispatch-start'>): void {
    const call = this.queue(subCallId, name, JSON.stringify(args ?? {}))
    const parent = this.#find(parentCallId)?.index
    this.#transcript.update(call, { state: 'running', time: this.#transcript.now.time, parentCallId, parent })
  }

  finishInner({
    subCallId: callId,
    content,
    isError,
    meta,
    error,
    owner,
    trace,
  }: EventData<'tool/ptc-dispatch'>): void {
    const call = this.#find(callId)
    if (callId === undefined || !call) return
    this.trace({ callId, owner, entries: trace as CallEntry['trace'] })
    this.#finish(callId, { content, isError }, meta, error)
    // While its call waited for a person, so did the program.
    const program = this.#find(call.parentCallId)
    if (program && call.waitedMs)
      this.#transcript.update(program, { waitedMs: (program.waitedMs ?? 0) + call.waitedMs })
  }

  trace({ callId, owner, entries }: EventData<'tool/trace'>): void {
    const call = this.#find(callId)
    if (call) this.#transcript.update(call, { owner, trace: listOf(entries) })
  }

  finish({ message, meta, error }: EventData<'tool/result'>): void {
    const [block] = listOf(message?.content)
    const callId = block?.toolCallId ?? message?.source?.callId ?? ''
    this.#finish(callId, block, meta, error)
  }

  #finish(
    callId: string,
    block: Pick<EventData<'tool/ptc-dispatch'>, 'content' | 'isError'> | undefined,
    meta: EventData<'tool/result'>['meta'],
    error: EventData<'tool/result'>['error'],
  ): void {
    const call = this.#find(callId) ?? this.queue(callId)
    this.#open.get(callId)?.shift()
    const failed = block?.isError === true || error !== undefined
    const wholeMs = call.state === 'queued' ? undefined : elapsedMs(call.time, this.#transcript.now.time)
    const waitedMs = ASKING_TOOLS.includes(call.name)
      ? wholeMs
      : call.waitedMs && Math.min(call.waitedMs, wholeMs ?? Infinity)
    this.#transcript.update(call, {
      state: failed ? 'failed' : 'done',
      durationMs: wholeMs && Math.max(0, wholeMs - (waitedMs ?? 0)),
      ...(waitedMs && { waitedMs }),
      result: { content: listOf(block?.content), meta },
      error: failed ? { code: 'TOOL_ERROR', ...error } : undefined,
    })
  }

  ask({ id = '', callId, toolName = 'a tool', reason }: EventData<'approval/asked'>): void {
    const call = this.#find(callId)
    const approval = { id, reason }
    this.#asked.set(id, { approval, time: this.#transcript.now.time, toolName, call })
    if (call) this.#transcript.update(call, { state: 'waiting', approvals: [...call.approvals, approval] })
  }

  decide({ id = '', outcome }: EventData<'approval/decided'>): void {
    const asked = this.#asked.get(id)
    if (!asked) return
    this.#asked.delete(id)
    const { approval, time, toolName, call } = asked
    Object.assign(approval, { outcome, waitedMs: elapsedMs(time, this.#transcript.now.time) })
    if (call && approval.waitedMs) call.waitedMs = (call.waitedMs ?? 0) + approval.waitedMs
    if (call) this.#transcript.update(call, call.state === 'waiting' ? { state: 'running' } : {})
    else
      this.#transcript.add({
        kind: 'notice',
        topic: 'approval',
        text: `Approval for ${toolName}: ${outcome ?? 'unknown'}`,
      })
  }

  note(note: CallNote): void {
    if (note.type === 'approval/answered') {
      const { id, by, note: text, sessionScope, projectScope } = note.data
      const covers = projectScope ?? sessionScope
      const lasts = covers ? { lasts: { scope: projectScope ? 'project' : 'session', covers } } : {}
      return void Object.assign(this.#asked.get(String(id))?.approval ?? {}, { by, note: text }, lasts)
    }
    const call = typeof note.data.callId === 'string' && this.#find(note.data.callId)
    if (!call) return
    call.notes.push(note)
    this.#transcript.update(call)
  }

  endStep(): void {
    if (this.#open.size === 0) return
    for (const calls of this.#open.values()) {
      for (const call of calls) this.#transcript.update(call, { state: 'unfinished' })
    }
    this.#open.clear()
  }

  #find(callId: string | undefined): CallEntry | undefined {
    return callId === undefined ? undefined : this.#open.get(callId)?.[0]
  }
}
