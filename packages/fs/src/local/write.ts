import { constants, type BigIntStats } from 'node:fs'
import { access, lchown, lstat } from 'node:fs/promises'
import { dirname } from 'node:path'
import { writeFileAtomic } from '@dsh-keel/dsh-common'
import { FsError } from '../error.ts'
import type {
  FsEditIntent,
  FsEditOutcome,
  FsEditRequest,
  FsTarget,
  FsVersion,
  FsWriteIntent,
  FsWriteOptions,
  FsWriteOutcome,
} from '../types.ts'
import { makeFolders, withEntry } from './paths.ts'
import { assertRegular, statsAt, versionOf } from './read.ts'
import { applySplices, planEdit } from './replace.ts'
import { encodeEdit, encodeWhole, loadText, withLineEndingsOf } from './text.ts'

export async function writeWhole(
  target: FsTarget,
  content: string,
  intent: FsWriteIntent | undefined,
  signal: AbortSignal | undefined,
  { keepLineEndings }: FsWriteOptions = {},
): Promise<FsWriteOutcome> {
  const old = await inspect(target, intent?.kind === 'replaceIfVersion' ? intent.version : undefined)
  if (old && intent?.kind === 'createIfAbsent') {
    const message = `"${target.displayPath}" already exists. Read it before you overwrite it.`
    throw new FsError(message, 'FS_NOT_OBSERVED')
  }
  // A file that is binary, too large or unreadable has no form to keep, and can still be replaced.
  const file = old && (await loadText(target, signal).catch(() => undefined))
  const text = file && keepLineEndings ? withLineEndingsOf(file.text, content) : content
  const keepsForm = file && (file.hasMark || file.encoding !== 'UTF-8' || !file.confident)
  const version = await commit(target, keepsForm ? encodeWhole(file, text, target.displayPath) : text, old, signal)
  const after = text.replace(/^\ufeff/, '')
  return { operation: old ? 'update' : 'create', version, before: file?.text ?? null, after }
}

export async function editInPlace(
  target: FsTarget,
  request: FsEditRequest,
  intent: FsEditIntent | undefined,
  signal: AbortSignal | undefined,
): Promise<FsEditOutcome> {
  const old = await inspect(target, intent?.version)
  const file = await loadText(target, signal)
  const splices = planEdit(file.text, request, target.displayPath)
  const after = applySplices(file.text, splices)
  const version = await commit(target, encodeEdit(file, splices, after, target.displayPath), old, signal)
  return { version, before: file.text, after }
}

async function inspect(target: FsTarget, expected: FsVersion | undefined): Promise<BigIntStats | undefined> {
  const stats = await statsAt(target.targetKey)
  if (stats) assertRegular(stats, target.displayPath)
  if (expected === undefined || (stats && versionOf(stats) === expected)) return stats
  const message = `"${target.displayPath}" has ${stats ? 'changed' : 'been deleted'} since it was read. Read it again, then retry.`
  throw new FsError(message, 'FS_STALE_VERSION')
}

/** The rename gives this name a new file, so another hard link to the old one, wherever it is, stays as it was. */
async function commit(
  target: FsTarget,
  content: string | Uint8Array,
  old: BigIntStats | undefined,
  signal: AbortSignal | undefined,
): Promise<FsVersion> {
  signal?.throwIfAborted()
  // Loading a large file takes long enough for someone else to save it.
  if (old) await inspect(target, versionOf(old))
  else await makeFolders(dirname(target.targetKey))

  return withEntry(target.targetKey, async (entry) => {
    // A rename would replace a read-only file, which a shell's redirection refuses to do.
    if (old) await access(entry, constants.W_OK)
    await writeFileAtomic(entry, content, { mode: old && Number(old.mode) & 0o777 })
    // Only root may keep another's ownership. For anyone else the file becomes theirs, as with most editors.
    if (old) await lchown(entry, Number(old.uid), Number(old.gid)).catch(() => {})
    return versionOf(await lstat(entry, { bigint: true }))
  })
}
