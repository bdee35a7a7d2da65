import { lstatSync, readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { FsError } from '../error.ts'

/** A name as a person sees it: composed, with plain spaces, and without invisible characters or spaces at its ends. */
function appearanceOf(name: string): string {
  return name
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .replace(/\p{Zs}/gu, ' ')
    .normalize('NFC')
    .trim()
}

/**
 * An absolute path, with each name that is not on disk replaced by the one entry of its folder that looks the same.
 * @param locate Gives the place on disk of a path, or undefined if the caller may not read it.
 */
export function withLookAlikes(path: string, locate: (path: string) => string | undefined): string {
  if (dirname(path) === path || exists(locate(path))) return path
  const folder = withLookAlikes(dirname(path), locate)
  const asGiven = join(folder, basename(path))
  const names = namesIn(locate(folder))
  if (names.includes(basename(path))) return asGiven

  const wanted = appearanceOf(basename(path))
  const matches = names.filter((name) => appearanceOf(name) === wanted)
  if (matches.length <= 1) return matches[0] === undefined ? asGiven : join(folder, matches[0])
  const spelt = matches.map((name) => `"${name.replace(/[^ -~]/g, escapeUnit)}"`).join(', ')
  throw new FsError(`"${asGiven}" does not exist, and several names look like it: ${spelt}. Use one.`, 'FS_NOT_FOUND')
}

const escapeUnit = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`

// The operation that follows reports any failure to look, with the right code.
function exists(path: string | undefined): boolean {
  try {
    return path !== undefined && lstatSync(path, { throwIfNoEntry: false }) !== undefined
  } catch {
    return false
  }
}

function namesIn(folder: string | undefined): string[] {
  try {
    return folder === undefined ? [] : readdirSync(folder)
  } catch {
    return []
  }
}
