import { closeSync, openSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { randomUUID } from '@dsh-keel/dsh-common'
import type { OutputReader } from './types.ts'

export interface CaptureLimits {
  /** How much of the end stays in memory. A quarter as much of the start does too. */
  readonly maxBytes: number
  readonly maxSpillBytes: number
  /** Without it, nothing is saved. */
  readonly spillDir: string | undefined
}

/** A whole stream, or its two ends if it is `truncated`. */
export interface CapturedText {
  text: string
  truncated: boolean
  head?: string
  omittedBytes?: number
  spillPath?: string
}

/** Collects a stream of any length: its ends in memory, and all of it in a file once it outgrows the limit. */
export class Capture implements OutputReader {
  readonly #limits: CaptureLimits
  #head: Buffer | undefined
  #tail: Buffer[] = []
  #tailBytes = 0
  #totalBytes = 0
  #readBytes = 0
  #isClosed = false
  #spill: { path: string; fd: number | undefined; bytes: number } | undefined

  constructor(limits: CaptureLimits) {
    this.#limits = limits
  }

  push(chunk: Buffer): void {
    const { maxBytes } = this.#limits
    this.#tail.push(chunk)
    this.#tailBytes += chunk.length
    this.#totalBytes += chunk.length
    if (this.#head) {
      this.#save(chunk)
    } else if (this.#totalBytes > maxBytes) {
      const all = Buffer.concat(this.#tail)
      this.#head = all.subarray(0, Math.floor(maxBytes / 4))
      this.#openSpill()
      this.#save(all)
    }
    if (this.#tailBytes > 2 * maxBytes) {
      this.#tail = [this.#last(maxBytes)]
      this.#tailBytes = maxBytes
    }
  }

  close(): void {
    this.#isClosed = true
    this.#closeSpill()
  }

  #closeSpill(): void {
    if (this.#spill?.fd === undefined) return
    closeSync(this.#spill.fd)
    this.#spill.fd = undefined
  }

  output(): CapturedText {
    const tail = this.#last(this.#limits.maxBytes)
    if (!this.#head) return { text: tail.toString(), truncated: false }
    const end = fromCharacter(tail)
    const head = wholeCharacters(this.#head.subarray(0, this.#totalBytes - end.length))
    return {
      text: end.toString(),
      truncated: true,
      head: head.toString(),
      omittedBytes: this.#totalBytes - head.length - end.length,
      ...(this.#spill && { spillPath: this.#spill.path }),
    }
  }

  /** What has arrived since the last call. */
  readNew(ended: boolean): { delta: string; lossy: boolean; spillPath?: string | undefined } {
    const { text, nextOffset, ...loss } = this.readFrom(this.#readBytes, ended)
    this.#readBytes = nextOffset
    return { delta: text, ...loss }
  }

  /** Until the stream has `ended`, half a character waits for its other half. */
  readFrom(offset: number, ended: boolean = this.#isClosed): ReturnType<OutputReader['readFrom']> {
    const unread = Math.max(0, this.#totalBytes - offset)
    const lossy = unread > this.#limits.maxBytes
    const available = lossy ? fromCharacter(this.#last(this.#limits.maxBytes)) : this.#last(unread)
    const bytes = ended ? available : wholeCharacters(available)
    const nextOffset = this.#totalBytes - (available.length - bytes.length)
    return { text: bytes.toString(), nextOffset, lossy, ...(lossy && { spillPath: this.#spill?.path }) }
  }

  #last(bytes: number): Buffer {
    return Buffer.concat(this.#tail).subarray(Math.max(0, this.#tailBytes - bytes))
  }

  #openSpill(): void {
    if (this.#limits.spillDir === undefined || this.#isClosed) return
    const path = join(this.#limits.spillDir, `output-${randomUUID()}.txt`)
    try {
      this.#spill = { path, fd: openSync(path, 'wx', 0o600), bytes: 0 }
    } catch {
      // The result then names no file, and still has both ends.
    }
  }

  /** Writes synchronously, which slows the command to the speed of the disk and so keeps memory bounded. */
  #save(chunk: Buffer): void {
    const spill = this.#spill
    if (spill?.fd === undefined) return
    const room = this.#limits.maxSpillBytes - spill.bytes
    try {
      writeFileSync(spill.fd, chunk.subarray(0, room))
      spill.bytes += chunk.length
      if (chunk.length <= room) return
      writeFileSync(
        spill.fd,
        `\n[the output goes on, but only its first ${this.#limits.maxSpillBytes} bytes were saved]\n`,
      )
      this.#closeSpill()
    } catch {
      this.#closeSpill()
      this.#spill = undefined
    }
  }
}

const isContinuation = (byte: number | undefined): boolean => byte !== undefined && byte >> 6 === 0b10

function fromCharacter(bytes: Buffer): Buffer {
  let start = 0
  while (start < 3 && isContinuation(bytes[start])) start++
  return bytes.subarray(start)
}

function wholeCharacters(bytes: Buffer): Buffer {
  let start = bytes.length - 1
  while (start > bytes.length - 4 && isContinuation(bytes[start])) start--
  const lead = bytes[start] ?? 0
  const length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 1
  return start + length > bytes.length ? bytes.subarray(0, start) : bytes
}
