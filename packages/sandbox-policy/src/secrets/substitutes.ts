import { basename, join } from 'node:path'
import { fingerprint, writeFileAtomicSync } from '@dsh-keel/dsh-common'
import { entryAt, exists, readSmallFile } from '@dsh-keel/dsh-sandbox/paths'
import type { MixedFile } from './mixed-files.ts'

/** The text of a mixed file without its secrets, or nothing if it holds none. One too large to read counts as all secret. */
export function cleanText(file: MixedFile): string | undefined {
  const text = readSmallFile(file.path)
  if (text === undefined) return entryAt(file.path)?.isFile() ? '' : undefined
  const clean = file.clean(text)
  return clean === text ? undefined : clean
}

/** Stores a clean copy below `folder`, at a path that changes with its content. Returns nothing if that fails. */
export function storeSubstitute(folder: string, file: MixedFile, text: string): string | undefined {
  const path = join(folder, fingerprint(text, 16), basename(file.path))
  try {
    if (!exists(path)) writeFileAtomicSync(path, text, { mode: 0o600, dirMode: 0o700 })
    return path
  } catch {
    return undefined
  }
}
