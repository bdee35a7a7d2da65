import {
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  type Dirent,
  type Stats,
} from 'node:fs'
import { basename, delimiter, dirname, isAbsolute, join, resolve } from 'node:path'
import { decodeBytes, isInside } from '@dsh-keel/dsh-common'

const MAX_LINKS = 40
const MAX_SETTINGS_BYTES = 4 * 1024 * 1024

// These run before every command, on folders that commands control. What is absent or unreadable is not an error.
function attempt<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

/** What is at `path`, without following a link there. */
export function entryAt(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }))
}

export function exists(path: string): boolean {
  return entryAt(path) !== undefined
}

export function linkTarget(path: string): string | undefined {
  return attempt(() => (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(path) : undefined))
}

/** Resolves links, dangling ones too, and keeps the part that does not exist as written. */
export function realPath(path: string, linksLeft: number = MAX_LINKS): string {
  const absolute = resolve(path)
  const real = exists(absolute) ? attempt(() => realpathSync.native(absolute)) : undefined
  if (real !== undefined || dirname(absolute) === absolute) return real ?? absolute
  const parent = realPath(dirname(absolute), linksLeft)
  const target = linksLeft > 0 ? linkTarget(absolute) : undefined
  return target === undefined ? join(parent, basename(absolute)) : realPath(resolve(parent, target), linksLeft - 1)
}

/** The real path, or the path as written if it does not exist. */
export function canonicalPath(path: string): string {
  return attempt(() => realpathSync.native(path)) ?? path
}

/** The text of a small regular file. Anything else, such as a pipe that would block for ever, gives nothing. */
export function readSmallFile(path: string): string | undefined {
  return attempt(() => {
    const stat = statSync(path, { throwIfNoEntry: false })
    if (!stat?.isFile() || stat.size > MAX_SETTINGS_BYTES) return undefined
    const bytes = readFileSync(path)
    // A stray byte must not make the paths that the file names lose their protection.
    return decodeBytes(bytes)?.text ?? bytes.toString()
  })
}

export function isFolder(path: string): boolean {
  return attempt(() => statSync(path, { throwIfNoEntry: false }))?.isDirectory() ?? false
}

export function entriesOf(folder: string): Dirent[] {
  return (exists(folder) && attempt(() => readdirSync(folder, { withFileTypes: true }))) || []
}

/** The path, then each folder above it. */
export function lineage(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...lineage(dirname(path))]
}

/** `isInside` for normalised absolute paths, and several times faster. */
export function covers(root: string, path: string): boolean {
  return path.startsWith(root) && (path.length === root.length || path[root.length] === '/' || root === '/')
}

/**
 * A `PATH` for a program that runs outside the sandbox. It leaves out the folders in which a command could have put
 * a program of the same name, such as `node_modules/.bin`, also where a link leads there.
 */
export function trustedSearchPath(path: string | undefined, writable: readonly string[]): string {
  const roots = writable.flatMap((root) => [root, realPath(root)])
  const isTrusted = (folder: string): boolean =>
    isAbsolute(folder) && ![folder, realPath(folder)].some((each) => roots.some((root) => isInside(root, each)))
  return (path ?? '').split(delimiter).filter(isTrusted).join(delimiter) || '/usr/bin:/bin'
}
