import { isRecord } from '@dsh-keel/dsh-common'
import type { StreamChunk } from '@dsh-keel/dsh-llm'
import {
  expandStream,
  isCoreEventType,
  StreamRecorder,
  type SessionEvent,
  type StepRef,
  type StreamRecord,
} from '@dsh-keel/dsh-session'
import type { OnDamage } from './errors.ts'
import type { LogRecord } from './records.ts'
import { remapCitations } from './renumber.ts'

/** The fields of a version 0 record that the conversion reads. */
interface OldEvent {
  type: string
  seq: number
  time: number
  data: LogRecord & StepRef
  surfaceOp?: 'append' | { op: 'replace'; start: number; end: number }
  sourceEventSeqs?: number[]
}

interface LooseChunk {
  seq: number
  time: number
  chunk: StreamChunk
}

const PACKED_TYPES: ReadonlySet<unknown> = new Set(['text-chunks', 'reasoning-chunks', 'tool-call-chunks'])
/** After one of these, no message will cite the chunks so far. */
const ATTEMPT_ENDS: ReadonlySet<string> = new Set(['llm/retry', 'step/start', 'step/end', 'turn/end'])
const RENAMED: ReadonlyMap<string, string> = new Map([
  ['tool/code-dispatch', 'tool/ptc-dispatch'],
  ['tool/code-dispatch-start', 'tool/ptc-dispatch-start'],
])
const SYSTEM_SOURCE = { kind: 'plugin', plugin: '@deepseek-ai/dsh-system-prompt' }

/** Turns the records of a version 0 log into version 3 events. The same log always gives the same events. */
export class Version0Converter {
  readonly #emit: (event: SessionEvent, line: number) => void
  readonly #onDamage: OnDamage
  readonly #newSeqs = new Map<unknown, number>()
  /** How many old events a fork inherited, until the marker for that is out. */
  #seedLength: number | undefined
  #expectedSeq = 0
  #nextSeq = 0
  #line = 0
  #time = 0
  #step: StepRef = { turn: 1, step: 1 }
  #chunks: LooseChunk[] = []
  #system: { seq: number; text: string } | undefined

  constructor(header: LogRecord, emit: (event: SessionEvent, line: number) => void, onDamage: OnDamage) {
    this.#seedLength = typeof header.seedLength === 'number' && header.seedLength > 0 ? header.seedLength : undefined
    this.#emit = emit
    this.#onDamage = onDamage
  }

  push(record: LogRecord, line: number): void {
    this.#line = line
    const packed = PACKED_TYPES.has(record.type)
    const seq = packed ? record.seq0 : record.seq
    if (typeof record.type !== 'string' || typeof seq !== 'number' || (packed && !isPackedRun(record))) {
      return this.#onDamage({ line, problem: 'is not a version 0 event' })
    }
    if (seq !== this.#expectedSeq) this.#onDamage({ line, problem: `has seq ${seq} where ${this.#expectedSeq} is due` })
    this.#expectedSeq = seq

    if (packed) {
      const run = { ...(record.data as object), type: record.type, time0: record.time0 } as StreamRecord
      for (const { time, chunk } of expandStream([run])) this.#chunks.push({ seq: this.#expectedSeq++, time, chunk })
    } else {
      this.#expectedSeq++
      this.#convert(record as unknown as OldEvent)
    }
  }

  end(): void {
    this.#endAttempt(this.#chunks.splice(0))
    if (this.#seedLength !== undefined) this.#markSeed()
  }

  #convert(old: OldEvent): void {
    const { type, seq, time, data } = old
    if (this.#seedLength !== undefined && seq >= this.#seedLength) {
      this.#markSeed()
      if (type === 'session/end-seed') return
    }
    this.#time = time
    if (ATTEMPT_ENDS.has(type)) this.#endAttempt(this.#chunks.splice(0))

    if (!isRecord(data)) {
      this.#copy(old)
    } else if (type === 'assistant/chunk' && isRecord(data.chunk)) {
      this.#chunks.push({ seq, time, chunk: data.chunk as StreamChunk })
    } else if (type === 'assistant/message') {
      this.#convertMessage(old)
    } else if (type === 'request/header' && isRecord(data.header)) {
      const { system, ...header } = data.header
      this.#setSystem(typeof system === 'string' ? system : '')
      this.#copy({ ...old, data: { ...data, header } })
    } else {
      this.#copy(old)
      if (type !== 'step/start') return
      this.#step = { turn: data.turn, step: data.step }
      // The prompt is the first node of the history, though its text comes only with the request.
      if (!this.#system) this.#setSystem('')
    }
  }

  #convertMessage({ sourceEventSeqs, ...old }: OldEvent): void {
    const cited = new Set(Array.isArray(sourceEventSeqs) ? sourceEventSeqs : [])
    const chunks = this.#chunks.splice(0)
    this.#endAttempt(chunks.filter(({ seq }) => !cited.has(seq)))
    const data = { ...old.data, stream: pack(chunks.filter(({ seq }) => cited.has(seq))) }
    this.#copy({ ...old, data, ...(old.surfaceOp !== 'append' && { sourceEventSeqs }) })
  }

  #endAttempt(chunks: LooseChunk[]): void {
    if (chunks.length > 0) this.#add({ type: 'assistant/attempt', data: { ...this.#step, stream: pack(chunks) } })
  }

  #markSeed(): void {
    this.#seedLength = undefined
    this.#add({ type: 'session/end-seed', data: { inherited: true } })
  }

  #setSystem(text: string): void {
    const last = this.#system
    if (last?.text === text) return
    const content = text ? [{ type: 'text', text }] : []
    const message = { id: `imported-system-${this.#nextSeq}`, role: 'system', content, source: SYSTEM_SOURCE }
    const intent = last
      ? { surfaceOp: { op: 'replace', startSeq: last.seq, endSeq: last.seq }, sourceEventSeqs: [last.seq] }
      : { surfaceOp: 'append' }
    this.#system = { text, seq: this.#add({ type: 'system/message', data: { ...this.#step, message }, ...intent }) }
  }

  #copy({ surfaceOp, ...old }: OldEvent): void {
    const type = RENAMED.get(old.type) ?? old.type
    const op = isRecord(surfaceOp) ? { op: surfaceOp.op, startSeq: surfaceOp.start, endSeq: surfaceOp.end } : surfaceOp
    const event = { ...old, type, ...(op && { surfaceOp: op }), ...(!isCoreEventType(type) && { ignorable: true }) }
    this.#newSeqs.set(old.seq, this.#add(remapCitations(event as SessionEvent, this.#newSeqs)))
  }

  #add(event: { type: string; data: unknown }): number {
    const seq = this.#nextSeq++
    const { type, ...fields } = event
    this.#emit(Object.assign({ type, seq, time: this.#time }, fields, { seq }) as SessionEvent, this.#line)
    return seq
  }
}

function isPackedRun({ type, data }: LogRecord): boolean {
  return isRecord(data) && Array.isArray(data.dt) && Array.isArray(type === 'tool-call-chunks' ? data.args : data.texts)
}

function pack(chunks: readonly LooseChunk[]): StreamRecord[] {
  const recorder = new StreamRecorder()
  for (const { chunk, time } of chunks) recorder.push(chunk, time)
  return recorder.records
}
