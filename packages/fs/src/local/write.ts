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
  FsWriteOutcome,
} from '../types.ts'
import { makeFolders, withEntry } from './paths.ts'
import { assertRegular, loadText, statsAt, versionOf } from './read.ts'
import { replaceText } from './replace.ts'

export async function writeWhole(
  target: FsTarget,
  content: string,
  intent: FsWriteIntent | undefined,
  signal: AbortSignal | undefined,
): Promise<FsWriteOutcome> {
  const old = await inspect(target, intent?.kind === 'replaceIfVersion' ? intent.version : undefined)
  if (old && intent?.kind === 'createIfAbsent') {
    const message = `"${target.displayPath}" already exists. Read it before you overwrite it.`
    throw new FsError(message, 'FS_NOT_OBSERVED')
  }
  // The old text is only for display, so a file that cannot give it can still be replaced.
  const before = old && (await loadText(target, signal).catch(() => undefined))?.text
  const version = await commit(target, content, old, signal)
  const after = content.replace(/^\ufeff/, '')
  return { operation: old ? 'update' : 'create', version, before: before ?? null, after }
}

export async function editInPlace(
  target: FsTarget,
  request: FsEditRequest,
  intent: FsEditIntent | undefined,
  signal: AbortSignal | undefined,
): Promise<FsEditOutcome> {
  const old = await inspect(target, intent?.version)
  const { mark, text: before } = await loadText(target, signal)
  const after = replaceText(before, request, target.displayPath)
  return { version: await commit(target, mark + after, old, signal), before, after }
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
  content: string,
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
