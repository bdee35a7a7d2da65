import { createHash } from 'node:crypto'
import { readFile, rm, stat } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { errorCode, placesOf, writeFileAtomic } from '@dsh-keel/dsh-common'
import { SESSION_FORMAT_VERSION, SessionId } from '@dsh-keel/dsh-session'
import type {} from '@dsh-keel/dsh-session/persistence'
import { AttachmentError, AttachmentId, type ByteStore } from './index.ts'

const ID = /^sha256:([0-9a-f]{64})$/

export function idOf(data: Uint8Array): AttachmentId {
  return AttachmentId(`sha256:${createHash('sha256').update(data).digest('hex')}`)
}

export function isAttachmentId(value: unknown): value is AttachmentId {
  return typeof value === 'string' && ID.test(value)
}

/** The store that a plugin provides, or else the files beside the session logs. */
export function byteStoreOf(ctx: Context): ByteStore {
  const provided: ByteStore | undefined = ctx.get('keelAttachmentBytes')
  if (provided) return provided
  const { cwd, home } = placesOf(ctx)
  const header = {
    version: SESSION_FORMAT_VERSION,
    id: SessionId('any'),
    createdAt: 0,
    cwd,
    isSeeded: false,
    delegationDepth: 0,
  } as const
  const log = ctx.get('sessionPersistence')?.locate(header)
  return log?.kind === 'jsonl' ? storeBeside(log.path) : new FileStore(join(home, 'attachments'))
}

/**
 * The images of a log that lies at `ROOT/project/session/`. Each root has a store of its own, because deleting a session
 * asks only the sessions of its root whether they still need an image.
 */
export function storeBeside(logPath: string): ByteStore {
  const root = resolve(logPath, '../../..')
  return new FileStore(basename(root) === 'sessions' ? join(dirname(root), 'attachments') : join(root, '.attachments'))
}

/** One file for each image, named by its hash. The layout is DeepSeek Harness's, so the images of its sessions open. */
class FileStore implements ByteStore {
  readonly #root: string

  constructor(root: string) {
    this.#root = root
  }

  async put(id: AttachmentId, data: Uint8Array): Promise<void> {
    await writeFileAtomic(this.#pathOf(id), data, { mode: 0o600, dirMode: 0o700 })
  }

  async get(id: AttachmentId): Promise<Uint8Array | undefined> {
    return readFile(this.#pathOf(id)).catch(ignoreMissing)
  }

  async savedAt(id: AttachmentId): Promise<number | undefined> {
    return (await stat(this.#pathOf(id)).catch(ignoreMissing))?.mtimeMs
  }

  async remove(id: AttachmentId): Promise<void> {
    await rm(this.#pathOf(id), { force: true })
  }

  #pathOf(id: AttachmentId): string {
    const hash = ID.exec(id)?.[1]
    if (!hash) throw new AttachmentError(`${JSON.stringify(id)} is not the id of an image.`, 'ATTACHMENT_NOT_FOUND')
    return join(this.#root, 'v1', 'objects', hash.slice(0, 2), hash)
  }
}

function ignoreMissing(error: unknown): undefined {
  if (errorCode(error) !== 'ENOENT') throw error
}
