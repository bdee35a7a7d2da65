import { sameJson } from '@dsh-keel/dsh-common'
import type { ToolCallBlock } from '@dsh-keel/dsh-llm'
import {
  crashRepairEvents,
  InvalidEventError,
  isSurfaceEvent,
  type SessionEvent,
  type SessionHeader,
  type StepRef,
  type SurfaceEventType,
} from '@dsh-keel/dsh-session'
import { checkEvent } from '@dsh-keel/dsh-session/persistence'
import { decodeLog, fileChunks, problemOf } from './read.ts'
import { parseRecord } from './records.ts'
import { remapCitations } from './renumber.ts'
import { decodeEvent } from '@dsh-keel/dsh-session/log'

export interface Salvage {
  readonly header: SessionHeader | undefined
  readonly events: readonly SessionEvent[]
  readonly changes: readonly string[]
}

type Note = (line: number, what: string) => void

/** Reads what can be read of a damaged log, and makes of it one that loads and that a provider accepts. */
export async function salvageLog(path: string): Promise<Salvage> {
  const notes: [line: number, what: string][] = []
  const note: Note = (line, what) => void notes.push([line, what])
  const records: [line: number, event: SessionEvent][] = []

  const log = await decodeLog(path, fileChunks(path), ({ line, problem, text, tooLarge }) => {
    // A power cut can leave a run of NUL bytes next to records that are whole.
    const whole = (text?.split(/\0+/) ?? []).map(parseRecord).filter((record) => record !== undefined)
    for (const record of whole) records.push([line, decodeEvent(record, line)])
    if (whole.length > 0) note(line, 'holds NUL bytes: dropped them and kept its whole records')
    else note(line, text !== undefined || tooLarge ? `${problem}: dropped it` : problem)
  })
  const { torn } = log.tail
  if (torn) note(torn.line, `ends with ${torn.bytes} bytes of an unfinished write: dropped them`)
  for (const [index, event] of log.events.entries()) records.push([log.lines[index]!, event])

  const rebuilder = new Rebuilder(note)
  for (const [line, event] of records.sort(([a], [b]) => a - b)) rebuilder.push(event, line)
  const events = rebuilder.finish()
  const changes = notes.sort(([a], [b]) => a - b).map(([line, what]) => `Line ${line} ${what}.`)
  return { header: log.header, events, changes }
}

/** Numbers events afresh, and keeps turns, steps, calls and results paired whichever of them are missing. */
class Rebuilder {
  readonly #note: Note
  readonly #events: SessionEvent[] = []
  readonly #originals = new Map<unknown, SessionEvent>()
  readonly #newSeqs = new Map<unknown, number>()
  /** The surface, as the session will derive it. */
  readonly #nodes: number[] = []
  /** The calls of the open step that have no result. `logged` says whether their `tool/call` is there. */
  readonly #calls = new Map<string, { block: ToolCallBlock; logged: boolean }>()
  #systemSeq: number | undefined
  #turn = { number: 0, open: false }
  #step: StepRef | undefined
  #expectedSeq: unknown = 0
  #line = 0

  constructor(note: Note) {
    this.#note = note
  }

  push(original: SessionEvent, line: number): void {
    this.#line = line
    const { seq, type } = original
    if (sameJson(original, this.#originals.get(seq))) return this.#say(`repeats event ${seq}: dropped it`)
    if (seq !== this.#expectedSeq) this.#say(`has seq ${seq} where ${this.#expectedSeq} is due: renumbered from here`)
    this.#expectedSeq = seq + 1
    this.#originals.set(seq, original)

    const event = remapCitations(original, this.#newSeqs)
    const problem = this.#invalidity(event) ?? this.#misfit(event)
    if (problem) return this.#say(`${problem}: dropped ${typeof type === 'string' ? `this ${type}` : 'it'}`)
    this.#closeWhatPrecedes(event)
    this.#newSeqs.set(seq, this.#add(this.#placed(event)))
  }

  finish(): SessionEvent[] {
    this.#closeTurn()
    return this.#events
  }

  #invalidity(event: SessionEvent): string | undefined {
    const seq = this.#events.length
    try {
      checkEvent({ ...event, seq }, seq)
      return undefined
    } catch (error) {
      if (error instanceof InvalidEventError) return problemOf(error)
      throw error
    }
  }

  #misfit(event: SessionEvent): string | undefined {
    if (event.type === 'step/end' && !this.#step) return 'ends a step that is not open'
    if (event.type === 'turn/end' && !this.#turn.open) return 'ends a turn that is not open'
    if (!isSurfaceEvent(event) || event.type === 'system/message') return undefined
    if (event.surfaceOp !== 'append') return this.#span(event) ? undefined : 'replaces a part of the log that is lost'
    const answersNothing = event.type === 'tool/result' && !this.#calls.has(event.data.message.content[0]?.toolCallId)
    return answersNothing ? 'answers no open call' : undefined
  }

  #span({ surfaceOp }: SessionEvent<SurfaceEventType>): number[] | undefined {
    if (typeof surfaceOp !== 'object') return undefined
    const [start, end] = [this.#nodes.indexOf(surfaceOp.startSeq), this.#nodes.indexOf(surfaceOp.endSeq)]
    const span = start >= 0 && end >= start ? this.#nodes.slice(start, end + 1) : undefined
    return span?.includes(this.#systemSeq!) ? undefined : span
  }

  #closeWhatPrecedes({ type, surfaceOp }: SessionEvent): void {
    const isNewMessage = surfaceOp === 'append' && (type === 'user/message' || type === 'assistant/message')
    if (type === 'turn/start') this.#closeTurn()
    else if (type === 'step/start' || type === 'turn/end' || (isNewMessage && this.#calls.size > 0)) this.#closeStep()
    else if (type === 'step/end') this.#answerCalls()

    const needsStep = isNewMessage && type === 'assistant/message' && !this.#step
    if ((needsStep || type === 'step/start') && !this.#turn.open) {
      this.#invent('turn/start', { turn: this.#turn.number + 1 })
    }
    if (needsStep) {
      const last = this.#events.findLast((event) => event.type === 'step/start')?.data
      this.#invent('step/start', {
        turn: this.#turn.number,
        step: last?.turn === this.#turn.number ? last.step + 1 : 1,
      })
    }
  }

  /** The event with a replacement that names what is really there. */
  #placed(event: SessionEvent): SessionEvent {
    if (!isSurfaceEvent(event)) return event
    if (event.type === 'system/message') {
      const seq = this.#systemSeq
      if (seq === undefined) return { ...event, surfaceOp: 'append' }
      return { ...event, surfaceOp: { op: 'replace', startSeq: seq, endSeq: seq }, sourceEventSeqs: [seq] }
    }
    const span = this.#span(event)
    return span ? { ...event, sourceEventSeqs: [...new Set([...(event.sourceEventSeqs ?? []), ...span])] } : event
  }

  #closeTurn(): void {
    this.#closeStep()
    if (this.#turn.open) this.#invent('turn/end', { turn: this.#turn.number, reason: { kind: 'interrupted' } })
  }

  #closeStep(): void {
    this.#answerCalls()
    if (this.#step) this.#invent('step/end', this.#step)
  }

  #answerCalls(): void {
    if (this.#calls.size === 0) return
    // A call whose record is gone may well have run, so it must not be reported as not started.
    for (const { block, logged } of this.#calls.values()) {
      if (!logged)
        this.#invent('tool/call', { ...this.#step, callId: block.id, name: block.name, arguments: block.arguments })
    }
    for (const event of crashRepairEvents(this.#events)) {
      if (event.type !== 'tool/result') continue
      this.#say(`comes after call ${event.data.message.source.callId}, which has no result: marked its outcome unknown`)
      this.#add(event)
    }
  }

  #invent(type: string, data: object): void {
    this.#say(`lacks a ${type} near it: added one`)
    this.#add({ type, seq: 0, time: this.#events.at(-1)?.time ?? 0, data } as SessionEvent)
  }

  #add(given: SessionEvent): number {
    const event = { ...given, seq: this.#events.length }
    this.#events.push(event)
    if (typeof event.surfaceOp === 'object') {
      const start = this.#nodes.indexOf(event.surfaceOp.startSeq)
      this.#nodes.splice(start, this.#nodes.indexOf(event.surfaceOp.endSeq) - start + 1, event.seq)
    } else if (event.surfaceOp) {
      this.#nodes.push(event.seq)
    }
    this.#track(event)
    return event.seq
  }

  #track(event: SessionEvent): void {
    if (event.type === 'system/message') this.#systemSeq = event.seq
    else if (event.type === 'turn/start') this.#turn = { number: event.data.turn, open: true }
    else if (event.type === 'turn/end') this.#turn.open = false
    else if (event.type === 'step/start') this.#step = { turn: event.data.turn, step: event.data.step }
    else if (event.type === 'step/end') this.#step = undefined
    else if (event.type === 'tool/result') this.#calls.delete(event.data.message.content[0]?.toolCallId)
    else if (event.type === 'tool/call') Object.assign(this.#calls.get(event.data.callId) ?? {}, { logged: true })
    else if (event.type === 'assistant/message' && event.surfaceOp === 'append') {
      for (const block of event.data.message.content) {
        if (block.type === 'tool-call') this.#calls.set(block.id, { block, logged: false })
      }
    }
  }

  #say(what: string): void {
    this.#note(this.#line, what)
  }
}
