import { mkdirSync, rmdirSync, rmSync } from 'node:fs'
import { copyFile, open } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { HarnessError, printable } from '@dsh-keel/dsh-common'
import {
  Session,
  SESSION_FORMAT_VERSION,
  SessionId,
  type SessionEvent,
  type SessionHeader,
} from '@dsh-keel/dsh-session'
import { alreadyStored, encodeHeader, type LogBackend } from '@dsh-keel/dsh-session/log'
import { sessionNotFound, type RepairReport } from '@dsh-keel/dsh-session/persistence'
import { DamagedLogError, unsupportedVersion } from '../format/errors.ts'
import { cannotRead, decodeLog, fileChunks, refuseDamage, restoreLog, type DecodedLog } from '../format/read.ts'
import { cannotSave, DRAFT_NAME, LogAppender, syncDir } from './appender.ts'
import { findEntries, findEntry, LOG_NAME, readEntry, sessionDir, statsOf, TITLE_NAME, type Entry } from './layout.ts'
import { listSessions, MAX_HEAD_BYTES } from './listing.ts'
import { WriterLock } from './lock.ts'

/** A stored log whose events have passed every check. */
export interface LoadedLog extends DecodedLog {
  readonly header: SessionHeader
  readonly session: Session
  readonly position: Position | undefined
}

/** How far a log that grows by plain lines has been read. */
export interface Position {
  readonly path: string
  readonly ino: number
  readonly bytes: number
  readonly nextSeq: number
}

const ORIGINAL_PREFIX = `${LOG_NAME}.before-repair-`

/** The folder of sessions. It knows nothing of the sessions that are open in this process. */
export class LogStore implements LogBackend {
  readonly root: string
  /** Where the latest read ended. Whoever reads a log and then follows it need not have it parsed twice. */
  lastPosition: Position | undefined

  readonly #cwd: string

  /** @param cwd The host's folder, which is the first guess for a session whose header is lost. */
  constructor(root: string, cwd: string) {
    this.#cwd = cwd
    this.root = root
  }

  /** @throws HarnessError `SESSION_NOT_FOUND` */
  entry(id: string): Entry {
    const entry = findEntry(this.root, id)
    if (!entry) throw sessionNotFound(id)
    return entry
  }

  async read(id: string, entry: Entry = this.entry(id)): Promise<LoadedLog> {
    refuseUnreadable(entry)
    const fix = `"dsh sessions repair ${printable(id)}" keeps the original and saves what it can.`
    const ino = statsOf(entry)?.ino
    const log = await decodeLog(entry.path, fileChunks(entry.path), refuseDamage(entry.path, fix))
    // The folder's name is the id, so a copied folder is a session of its own.
    const session = restoreLog(log, { ...log.header!, id } as SessionHeader, fix)
    const end = { path: entry.path, bytes: log.tail.wholeBytes, nextSeq: log.events.length }
    this.lastPosition = log.appendable && ino !== undefined ? { ...end, ino } : undefined
    return { ...log, header: session.header, session, position: this.lastPosition }
  }

  /** @throws HarnessError `SESSION_EXISTS` */
  async create(header: SessionHeader, events: readonly SessionEvent[]): Promise<LogAppender> {
    if (Buffer.byteLength(encodeHeader(header)) > MAX_HEAD_BYTES) {
      throw new HarnessError(`A session's id and folder must fit in ${MAX_HEAD_BYTES} bytes.`, 'INVALID_ID')
    }
    if (findEntry(this.root, header.id)) throw alreadyStored(header.id)
    const dir = sessionDir(this.root, header)
    return saving(dir, async () => {
      const parentsSynced = makeDurableDir(dir)
      // Awaited below, so that the syncs share one commit of the file system's journal.
      parentsSynced.catch(() => {})
      return withNewLock(dir, header.id, async (lock) => {
        if (readEntry(dir)) throw alreadyStored(header.id)
        return LogAppender.create(dir, lock, header, events, parentsSynced)
      }).catch((error: unknown) => {
        removeIfEmpty(dir)
        throw error
      })
    })
  }

  /** Becomes the session's writer. An upstream log stays as it is, and a version 3 copy goes beside it. */
  async open(id: string): Promise<{ log: LoadedLog; appender: LogAppender }> {
    return this.#locked(id, async (entry, lock) => {
      const log = await this.read(id, entry)
      const inPlace = log.appendable && !entry.upstream
      if (!inPlace && !entry.upstream) await keepOriginal(entry)
      const appender = inPlace
        ? LogAppender.open(entry.path, lock, log.tail)
        : await LogAppender.create(entry.dir, lock, log.header, log.events)
      return { log, appender }
    })
  }

  async repair(id: string): Promise<RepairReport> {
    const { salvageLog } = await import('../format/salvage.ts')
    return this.#locked(id, async (entry, lock) => {
      if (await this.#isSound(id, entry)) {
        lock.release()
        return { changes: [] }
      }
      const { header, events, changes } = await salvageLog(entry.path)
      const cwd = header ? header.cwd : await this.#folderOf(id, entry)
      const session = Session.restore(
        { ...(header ?? Session.create(id, { meta: { cwd } }).header), id } as SessionHeader,
        events,
      )
      const original = entry.upstream ? entry.path : await keepOriginal(entry)
      const appender = await LogAppender.create(entry.dir, lock, session.header, events)
      appender.close()
      const newHeader = `Wrote a new header, which names ${cwd === undefined ? 'no folder' : `the folder ${cwd}`}.`
      return { original, changes: header ? changes : [...changes, newHeader] }
    })
  }

  /** Deletes only what Keel wrote. */
  async remove(id: string): Promise<void> {
    const dirs = findEntries(this.root, id).map((entry) => entry.dir)
    if (dirs.length > 1) {
      const message = `This id is stored in ${dirs.join(' and ')}. Delete the folder that you mean yourself.`
      throw new HarnessError(message, 'SESSION_AMBIGUOUS')
    }
    const { dir, path, upstream } = this.entry(id)
    if (upstream) {
      const message = `DeepSeek Harness wrote ${path}, and Keel never deletes its logs. Delete that folder yourself.`
      throw new HarnessError(message, 'SESSION_NOT_OURS')
    }
    const lock = await saving(dir, () => WriterLock.acquire(dir, id))
    try {
      const originals = readEntry(dir)?.names.filter((name) => name.startsWith(ORIGINAL_PREFIX)) ?? []
      for (const name of [...originals, DRAFT_NAME, TITLE_NAME, LOG_NAME]) {
        rmSync(join(dir, name), { force: true, recursive: true })
      }
    } finally {
      lock.release()
    }
    removeIfEmpty(dir)
  }

  /** A project's name does not spell out its folder, so this looks for a known folder that has that name. */
  async #folderOf(id: string, { dir }: Entry): Promise<string | undefined> {
    const known = (await listSessions(this.root, {})).flatMap(({ header }) => header?.cwd ?? [])
    return [this.#cwd, ...known].find((cwd) => sessionDir(this.root, { id: SessionId(id), cwd }) === dir)
  }

  async #isSound(id: string, entry: Entry): Promise<boolean> {
    try {
      return (await this.read(id, entry)).warnings.length === 0
    } catch (error) {
      if (error instanceof DamagedLogError) return false
      throw error
    }
  }

  /** `work` owns the lock if it succeeds. */
  async #locked<T>(id: string, work: (entry: Entry, lock: WriterLock) => Promise<T>): Promise<T> {
    const found = this.entry(id)
    refuseUnreadable(found)
    return saving(found.dir, () =>
      withNewLock(found.dir, id, (lock) => {
        // The last holder may have deleted or converted the log since it was found.
        const entry = readEntry(found.dir)
        if (!entry) throw sessionNotFound(id)
        return work(entry, lock)
      }),
    )
  }
}

function refuseUnreadable(entry: Entry): void {
  if (entry.version > SESSION_FORMAT_VERSION) throw unsupportedVersion(entry.path, entry.version)
  if (statsOf(entry)?.isFile() === false) throw cannotRead(entry.path, 'it is not a file')
}

function removeIfEmpty(dir: string): void {
  try {
    rmdirSync(dir)
  } catch {
    // Other files are in it. In any case, a folder without a log is no session.
  }
}

async function withNewLock<T>(dir: string, id: string, work: (lock: WriterLock) => Promise<T>): Promise<T> {
  const lock = await WriterLock.acquire(dir, id)
  try {
    return await work(lock)
  } catch (error) {
    lock.release()
    throw error
  }
}

/** Gives the system's errors a code and a next step. */
async function saving<T>(dir: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    throw error instanceof HarnessError ? error : cannotSave(dir, error)
  }
}

/** A synced file is still lost in a power cut unless every new folder above it is in its parent on disk. */
function makeDurableDir(dir: string): Promise<unknown> {
  const firstNew = mkdirSync(dir, { recursive: true, mode: 0o700 }) ?? dir
  const parents: string[] = []
  for (let child = dir; child.length >= firstNew.length; child = dirname(child)) parents.push(dirname(child))
  return Promise.all(parents.map(syncDir))
}

async function keepOriginal({ dir, path }: Entry): Promise<string> {
  const original = join(dir, `${ORIGINAL_PREFIX}${Date.now()}`)
  await copyFile(path, original)
  const file = await open(original, 'r+')
  await file.datasync().finally(() => file.close())
  await syncDir(dir)
  return original
}
