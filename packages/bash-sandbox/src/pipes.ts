import { closeSync, constants, fstatSync, openSync, readSync, rmSync } from 'node:fs'
import type { Socket } from 'node:net'
import { join } from 'node:path'
import { HarnessError, randomUUID } from '@dsh-keel/dsh-common'
import { findExecutable, outputOfSync, SYSTEM_PATH } from '@dsh-keel/dsh-subprocess/process'

const MAX_BATCH = 64
/** The most that a pipe can hold. What comes after that was written after the shell had gone. */
const PIPE_CAPACITY_BYTES = 1024 * 1024

export interface Pipe {
  readonly readFd: number
  readonly writeFd: number
}

/** Takes a piece of output. The rest waits for a promise that it returns. */
export type Sink = (chunk: Buffer) => Promise<unknown> | void

/**
 * Real pipes for one session's commands. Node gives a child sockets, on which Linux fails `echo > /dev/stderr`
 * and `tee /dev/stdout`. Each batch costs a process, so batches grow as the session runs more commands.
 */
export class PipeSupply {
  readonly #ready: Pipe[] = []
  #batchSize = 4

  /** @param tempDir Pipes are made there, because Landlock lets a command reopen only what it may write. */
  take(tempDir: string): Pipe {
    if (this.#ready.length === 0) this.#refill(tempDir)
    return this.#ready.pop()!
  }

  close(): void {
    for (const pipe of this.#ready.splice(0)) closePipe(pipe)
  }

  #refill(tempDir: string): void {
    const { O_RDONLY, O_WRONLY, O_NONBLOCK, O_NOFOLLOW } = constants
    const paths = Array.from({ length: this.#batchSize }, () => join(tempDir, `.pipe-${randomUUID()}`))
    this.#batchSize = Math.min(MAX_BATCH, this.#batchSize * 2)
    try {
      outputOfSync([findExecutable('mkfifo', SYSTEM_PATH) ?? 'mkfifo', ...paths], { env: {}, timeout: 10_000 })
      for (const path of paths) {
        // Running commands can write in the folder, so nothing here may block or follow a link.
        // Starting a child makes its standard streams blocking again.
        const readFd = openSync(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW)
        const pipe = { readFd, writeFd: openSync(path, O_WRONLY | O_NONBLOCK | O_NOFOLLOW) }
        if (fstatSync(pipe.readFd).isFIFO() && fstatSync(pipe.writeFd).isFIFO()) {
          this.#ready.push(pipe)
        } else {
          closePipe(pipe)
          throw new HarnessError(`${path} was replaced by a running command.`, 'SHELL_START_FAILED')
        }
      }
    } finally {
      for (const path of paths) rmSync(path, { force: true })
    }
  }
}

export function closePipe({ readFd, writeFd }: Pipe): void {
  closeSync(readFd)
  closeSync(writeFd)
}

/** Reads a pipe whose other end a child now holds. */
export function readPipe({ readFd, writeFd }: Pipe, sink: Sink): () => void {
  const { Socket } = process.getBuiltinModule('node:net')
  closeSync(writeFd)
  return readStream(new Socket({ fd: readFd, readable: true, writable: false }), sink)
}

/**
 * Reads a command's output from a pipe. The returned function delivers what is left in it and stops.
 * Later output is read and dropped, so that a server which the shell left running neither blocks nor gets SIGPIPE.
 */
export function readStream(socket: Socket, sink: Sink): () => void {
  // A stream has no public way to read what the kernel holds without waiting for more.
  const readFd = (socket as { _handle?: { fd: number } | null })._handle?.fd ?? -1
  const resume = (): void => void socket.resume()
  const onData = (chunk: Buffer): void => {
    const taken = sink(chunk)
    if (!(taken instanceof Promise)) return
    socket.pause()
    taken.then(resume, resume)
  }
  socket.on('data', onData).on('error', () => {})
  socket.allowHalfOpen = true
  socket.once('end', () => socket.destroy())
  return () => {
    // Emits whatever the stream has buffered.
    while (socket.read() !== null);
    socket.off('data', onData).resume().unref()
    for (let drained = 0; drained < PIPE_CAPACITY_BYTES && !socket.destroyed;) {
      const chunk = readAvailable(readFd)
      if (chunk.length === 0) break
      drained += chunk.length
      void sink(chunk)
    }
  }
}

function readAvailable(fd: number): Buffer {
  const buffer = Buffer.allocUnsafe(16 * 1024)
  try {
    return buffer.subarray(0, readSync(fd, buffer))
  } catch {
    // EAGAIN: the pipe is empty, and something still holds it open.
    return buffer.subarray(0, 0)
  }
}
