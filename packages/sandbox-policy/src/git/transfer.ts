import * as fs from 'node:fs'
import { errorCode } from '@dsh-keel/dsh-common'
import { entriesOf, entryAt } from '@dsh-keel/dsh-sandbox/paths'
import { atFixedPath, stampOf } from '../entries.ts'

// Single files on their way between a git folder and its copy. No link is followed on either side.

export const FOLDER = 'folder'
/** Objects are named after their content, so one never changes. */
export const OBJECT = 'object'

const OBJECT_PATH = /(?:^|\/)objects\/(?:(?:[0-9a-f]{2}\/)+[0-9a-f]{38,}|pack\/(?:pack|loose)-[0-9a-f]{40,}\.\w+)$/

/** Identifies what is at `path`. It is empty if there is nothing. */
export function versionAt(path: string): string {
  const stats = entryAt(path)
  if (stats?.isDirectory()) return FOLDER
  return stats?.isFile() && OBJECT_PATH.test(path) ? OBJECT : stampOf(stats)
}

export interface FileContent {
  readonly bytes: Buffer
  readonly stats: fs.Stats
}

/** @throws for anything but a regular file. */
export function readRegular(path: string): FileContent {
  const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants
  const file = atFixedPath(path, (fixed) => fs.openSync(fixed, O_RDONLY | O_NOFOLLOW | O_NONBLOCK))
  try {
    const stats = fs.fstatSync(file)
    if (!stats.isFile()) throw new Error(`${path} is not a regular file.`)
    return { stats, bytes: fs.readFileSync(file) }
  } finally {
    fs.closeSync(file)
  }
}

/** Git is using the path, or has changed it since it was looked at. A later try will do. */
export class BusyError extends Error {}

/** Holds git's own lock on `path` while `action` runs, provided that the path still has the `expected` version. */
function locked<T>(path: string, expected: string, action: (fixed: string, lock: number) => T): T {
  return atFixedPath(path, (fixed) => {
    let lock: number
    try {
      lock = fs.openSync(`${fixed}.lock`, 'wx')
    } catch (error) {
      throw errorCode(error) === 'EEXIST' ? new BusyError(`${path}.lock exists`) : error
    }
    try {
      if (versionAt(path) !== expected) throw new BusyError(`${path} keeps changing`)
      return action(fixed, lock)
    } finally {
      if (entryAt(`${fixed}.lock`)?.ino === fs.fstatSync(lock).ino) fs.unlinkSync(`${fixed}.lock`)
      fs.closeSync(lock)
    }
  })
}

/** Replaces a file as git does, all at once. Returns its new version. */
export function writeLocked(path: string, expected: string, bytes: Buffer, mode: number, like?: fs.Stats): string {
  return locked(path, expected, (fixed, lock) => {
    fs.writeFileSync(lock, bytes)
    fs.fchmodSync(lock, mode)
    // Git compares the time of the index with those of the files, to tell which of them it must read again.
    if (like) fs.futimesSync(lock, like.atime, Math.floor(like.mtimeMs) / 1000)
    const version = stampOf(fs.fstatSync(lock))
    fs.renameSync(`${fixed}.lock`, fixed)
    return version
  })
}

export function removeEntry(path: string, expected: string): void {
  if (expected === FOLDER) {
    // Sample hooks are on one side only, so nothing else removes them.
    const samples = path.endsWith('/hooks') ? entriesOf(path).filter(({ name }) => name.endsWith('.sample')) : []
    for (const { name } of samples) atFixedPath(`${path}/${name}`, fs.unlinkSync)
    atFixedPath(path, fs.rmdirSync)
  } else if (expected) locked(path, expected, (fixed) => fs.unlinkSync(fixed))
}

export function makeFolder(path: string): void {
  atFixedPath(path, (fixed) => fs.mkdirSync(fixed))
}

export function copyLink(from: string, to: string): void {
  atFixedPath(to, (fixed) => fs.symlinkSync(fs.readlinkSync(from), fixed))
}

/** Shares an object with a hard link, which takes no space. Not every file system has those. */
export function shareObject(from: string, to: string): void {
  try {
    atFixedPath(from, (source) => atFixedPath(to, (target) => fs.linkSync(source, target)))
  } catch {
    writeLocked(to, '', readRegular(from).bytes, 0o444)
  }
}
