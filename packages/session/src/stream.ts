import type { CallId, StreamChunk } from '@dsh-keel/dsh-llm'

interface Run {
  time0: number
  index: number
  /** Gaps between the fragments, in milliseconds: one fewer than there are fragments. */
  dt: number[]
}

/** A model stream as it is logged: single chunks, and runs of deltas packed together. */
export type StreamRecord =
  | { type: 'chunk'; time: number; chunk: StreamChunk }
  | (Run & { type: 'text-chunks' | 'reasoning-chunks'; texts: string[] })
  | (Run & { type: 'tool-call-chunks'; id: CallId; name?: string; args: string[] })

/** Packs chunks into {@link StreamRecord}s as they arrive. */
export class StreamRecorder {
  readonly records: StreamRecord[] = []
  #lastTime = 0

  push(chunk: StreamChunk, time: number = Date.now()): void {
    const last = this.records.at(-1)
    const gap = time - this.#lastTime
    this.#lastTime = time

    if (chunk.type === 'text-delta' || chunk.type === 'reasoning-delta') {
      const { index } = chunk
      const type = chunk.type === 'text-delta' ? 'text-chunks' : 'reasoning-chunks'
      const text = String(chunk.text ?? '')
      if (last?.type === type && last.index === index) extend(last.dt, last.texts, gap, text)
      else this.records.push({ type, time0: time, index, dt: [], texts: [text] })
    } else if (chunk.type === 'tool-call-delta') {
      const { index, id, name } = chunk
      const text = String(chunk.argumentsDelta ?? '')
      const sameCall = last?.type === 'tool-call-chunks' && last.index === index && last.id === id
      if (sameCall && (!name || name === last.name)) extend(last.dt, last.args, gap, text)
      else this.records.push({ type: 'tool-call-chunks', time0: time, index, dt: [], id, name, args: [text] })
    } else {
      this.records.push({ type: 'chunk', time, chunk })
    }
  }
}

function extend(gaps: number[], fragments: string[], gap: number, text: string): void {
  gaps.push(gap)
  // Logged strings are well formed, so a pair of surrogates must not be split between two fragments.
  const previous = fragments.at(-1)!
  if ((previous.charCodeAt(previous.length - 1) & 0xfc00) === 0xd800) {
    fragments.splice(-1, 1, previous.slice(0, -1), previous.slice(-1) + text)
  } else {
    fragments.push(text)
  }
}

/** The chunks that the records stand for, each with its time. */
export function* expandStream(records: readonly StreamRecord[]): Iterable<{ time: number; chunk: StreamChunk }> {
  for (const record of records) {
    if (record.type === 'chunk') {
      yield { time: record.time, chunk: record.chunk }
      continue
    }
    const { index } = record
    let time = record.time0
    for (const [position, text] of (record.type === 'tool-call-chunks' ? record.args : record.texts).entries()) {
      time += record.dt[position - 1] ?? 0
      const chunk: StreamChunk =
        record.type === 'tool-call-chunks'
          ? { type: 'tool-call-delta', index, id: record.id, name: record.name, argumentsDelta: text }
          : { type: record.type === 'text-chunks' ? 'text-delta' : 'reasoning-delta', index, text }
      yield { time, chunk }
    }
  }
}
