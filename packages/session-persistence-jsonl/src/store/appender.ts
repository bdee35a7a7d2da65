import {
  closeSync,
  constants,
  fsync,
  ftruncateSync,
  futimesSync,
  openSync,
  renameSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { errorCode, errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import type { SessionEvent, SessionHeader } from '@dsh-keel/dsh-session'
import { MIB } from '../format/errors.ts'
import type { Tail } from '../format/records.ts'
import { encodeEvent, encodeHeader } from '@dsh-keel/dsh-session/log'
import { LOG_NAME, TITLE_NAME } from './layout.ts'
import type { WriterLock } from './lock.ts'
import { Syncer } from './sync.ts'

export const DRAFT_NAME: string = `${LOG_NAME}.draft`

/** A batch is one write, unless it is as large as a fork's copied prefix. */
const MAX_WRITE_CHARS = 4 * MIB
const RECENT_MS = 1000
const RESTART = 'What was saved before is intact: start dsh again with --continue.'
const APPEND = constants.O_WRONLY | constants.O_APPEND

/** The open end of a log. Whether an append succeeds or fails, the file ends with a whole record. */
export class LogAppender {
  readonly #path: string
  readonly #fd: number
  readonly #lock: WriterLock
  readonly #syncer: Syncer
  #durableBytes: number
  /** Set once the state of the file is unknown. */
  #fatal: HarnessError | undefined

  private constructor(path: string, fd: number, lock: WriterLock, durableBytes: number) {
    this.#path = path
    this.#fd = fd
    this.#lock = lock
    this.#syncer = new Syncer(fd)
    this.#durableBytes = durableBytes
  }

  /** Writes a whole log, which takes its name only once it is on disk. `lock` is the caller's until this resolves. */
  static async create(
    dir: string,
    lock: WriterLock,
    header: SessionHeader,
    events: readonly SessionEvent[],
    parentsSynced?: Promise<unknown>,
  ): Promise<LogAppender> {
    const [path, draft] = [join(dir, LOG_NAME), join(dir, DRAFT_NAME)]
    const fd = openSync(draft, APPEND | constants.O_CREAT | constants.O_TRUNC, 0o600)
    const appender = new LogAppender(path, fd, lock, 0)
    try {
      await appender.#commit(encodeHeader(header), events)
      await parentsSynced
      // An import or a repair must not make an old session the one that --continue takes.
      const lastActive = new Date(events.at(-1)?.time || Date.now())
      if (Date.now() - lastActive.getTime() > RECENT_MS) futimesSync(fd, lastActive, lastActive)
      renameSync(draft, path)
      await syncDir(dir)
      return appender
    } catch (error) {
      appender.#syncer.release()
      closeSync(fd)
      rmSync(draft, { force: true })
      throw error
    }
  }

  /** Cuts off a torn end, so that the next record starts on a fresh line. */
  static open(path: string, lock: WriterLock, { wholeBytes, needsNewline }: Tail): LogAppender {
    const fd = openSync(path, APPEND)
    try {
      ftruncateSync(fd, wholeBytes)
      return new LogAppender(path, fd, lock, wholeBytes + (needsNewline ? writeAll(fd, '\n') : 0))
    } catch (error) {
      closeSync(fd)
      throw error
    }
  }

  /** Resolves once the events are on disk. Calls must not overlap. */
  append(events: readonly SessionEvent[]): Promise<void> {
    return this.#commit('', events)
  }

  /** Also releases the lock. */
  close(): void {
    this.#syncer.release()
    try {
      closeSync(this.#fd)
    } finally {
      this.#lock.release()
    }
  }

  async #commit(start: string, events: readonly SessionEvent[]): Promise<void> {
    if (!this.#lock.held) this.#fatal ??= cannotSave(this.#path, 'its lock was taken or deleted', RESTART)
    if (this.#fatal) throw this.#fatal

    let bytes = 0
    try {
      // Writing only fills the page cache, which is quicker than a trip to the thread pool.
      let text = start
      for (const event of events) {
        text += encodeEvent(event)
        if (text.length < MAX_WRITE_CHARS) continue
        bytes += writeAll(this.#fd, text)
        text = ''
      }
      bytes += writeAll(this.#fd, text)
    } catch (error) {
      this.#rollBack()
      throw cannotSave(this.#path, error)
    }

    try {
      await this.#syncer.sync()
    } catch (failure) {
      // The kernel reports a lost page once and then calls it clean, so a second sync would succeed and mean nothing.
      this.#fatal = cannotSave(this.#path, failure, RESTART)
      this.#rollBack()
      throw this.#fatal
    }
    this.#durableBytes += bytes
    this.#noteTitle(events)
  }

  #rollBack(): void {
    try {
      ftruncateSync(this.#fd, this.#durableBytes)
    } catch (error) {
      // The next reader cuts off the torn end, as long as nothing is written after it.
      this.#fatal ??= cannotSave(this.#path, error, RESTART)
    }
  }

  #noteTitle(events: readonly SessionEvent[]): void {
    const title = events.findLast((event) => event.type === 'session/title')?.data.title
    if (typeof title !== 'string') return
    try {
      writeFileSync(join(dirname(this.#path), TITLE_NAME), title, { mode: 0o600 })
    } catch {
      // The log has the title. A listing falls back on the first message.
    }
  }
}

export function cannotSave(path: string, cause: unknown, fix?: string): HarnessError {
  const isFull = ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(errorCode(cause) ?? '')
  fix ??= isFull ? 'Free some space, then continue the session.' : 'Check that the folder can be written.'
  return new HarnessError(
    `Cannot save the session to ${path}: ${errorMessage(cause)}. ${fix}`,
    'SESSION_WRITE_FAILED',
    {
      cause,
    },
  )
}

/** Makes the names in a folder durable, where the system has such a thing. */
export async function syncDir(dir: string): Promise<void> {
  try {
    const fd = openSync(dir, 'r')
    await promisify(fsync)(fd).finally(() => closeSync(fd))
  } catch (error) {
    if (!['EINVAL', 'ENOTSUP', 'EISDIR', 'EPERM', 'EACCES'].includes(errorCode(error) ?? '')) throw error
  }
}

function writeAll(fd: number, text: string): number {
  const bytes = Buffer.from(text)
  for (let done = 0; done < bytes.length;) done += writeSync(fd, bytes, done)
  return bytes.length
}
