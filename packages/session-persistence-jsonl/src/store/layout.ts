import { createHash } from 'node:crypto'
import { existsSync, readdirSync, statSync, type Stats } from 'node:fs'
import { basename, join, sep } from 'node:path'
import { errorCode } from '@dsh-keel/dsh-common'
import { SESSION_FORMAT_VERSION, type SessionHeader } from '@dsh-keel/dsh-session'
import { LOG_NAME } from '@dsh-keel/dsh-session/log'
import { cannotRead } from '../format/read.ts'

/** The only log that Keel writes. Every other log in a session's folder is DeepSeek Harness's. */
export { LOG_NAME }
/** Holds the latest title, which a listing could otherwise find only by reading the whole log. */
export const TITLE_NAME = 'title.txt'

const LOG_PATTERN = /^session(?:\.v(\d+))?\.jsonl(\.zstd)?$/
const MAX_NAME_LENGTH = 255
const MAX_PROJECT_LENGTH = 251
/** Comes before the hash that stands for the rest of a long id. No escaped name has two tildes in a row. */
const HASH_MARK = '~~'

/** A session's folder, and the log in it that counts. */
export interface Entry {
  readonly dir: string
  /** Everything in the folder. */
  readonly names: readonly string[]
  readonly path: string
  readonly version: number
  readonly upstream: boolean
}

export function sessionDir(root: string, { id, cwd }: Pick<SessionHeader, 'id' | 'cwd'>): string {
  return join(root, projectName(cwd), sessionName(id))
}

/** The id that a folder stands for. A name that no id maps to, or one that ends in a hash, stands for itself. */
export function idOfDir(dir: string, header?: SessionHeader): string {
  const name = basename(dir)
  if (header && sessionName(header.id) === name) return header.id
  const id = name.replace(/~([0-9A-F]{4})/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
  return sessionName(id) === name ? id : name
}

export function hidesId(dir: string): boolean {
  return basename(dir).includes(HASH_MARK)
}

/** The folders that may hold a session: all of them, or those of one workspace. */
export function sessionDirs(root: string, cwd?: string): string[] {
  const projects = cwd === undefined ? projectDirs(root) : [projectDir(root, cwd)]
  // Joining by hand is much quicker than `join`, and these parts need no normalising.
  return projects.flatMap((project) => (namesIn(project) ?? []).map((name) => project + sep + name))
}

export function projectDir(root: string, cwd: string | undefined): string {
  return join(root, projectName(cwd))
}

/** There is more than one only if somebody copied a session's folder into another project's. */
export function findEntries(root: string, id: string): Entry[] {
  if (!id) return []
  const name = sessionName(id)
  const namesItself = id !== name && !/[/\\\0]|^\.\.?$/.test(id) && idOfDir(id) === id
  return projectDirs(root)
    .flatMap((project) => (namesItself ? [join(project, name), join(project, id)] : join(project, name)))
    .flatMap((dir) => (existsSync(dir) && readEntry(dir)) || [])
}

/** Of several, the one that a listing shows first. */
export function findEntry(root: string, id: string): Entry | undefined {
  return findEntries(root, id).sort((a, b) => (statsOf(b)?.mtimeMs ?? 0) - (statsOf(a)?.mtimeMs ?? 0))[0]
}

export function statsOf({ path }: Entry): Stats | undefined {
  try {
    return statSync(path)
  } catch {
    return undefined
  }
}

/** The highest version counts, and of two with the same version the plain one, which is the continuation. */
export function readEntry(dir: string): Entry | undefined {
  const names = namesIn(dir)
  // Reading the log will tell why the folder cannot be listed.
  if (!names) return { dir, names: [], path: join(dir, LOG_NAME), version: SESSION_FORMAT_VERSION, upstream: false }

  let best: Entry | undefined
  for (const name of names) {
    const match = LOG_PATTERN.exec(name)
    const version = Number(match?.[1] ?? 0)
    if (!match || (best && (version < best.version || (version === best.version && match[2])))) continue
    best = { dir, names, path: join(dir, name), version, upstream: name !== LOG_NAME }
  }
  return best
}

function projectDirs(root: string): string[] {
  try {
    return readdirSync(root).map((name) => join(root, name))
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return []
    throw cannotRead(root, error)
  }
}

/** Empty if `dir` is no folder, and undefined if it is one that cannot be listed. */
function namesIn(dir: string): string[] | undefined {
  try {
    return readdirSync(dir)
  } catch (error) {
    return errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR' ? [] : undefined
  }
}

function projectName(cwd: string | undefined): string {
  if (cwd === undefined) return '_no-cwd'
  const flat = escapeName(cwd.replace(/[/\\:]+/g, '-').replace(/^-+/, ''))
  return `--${flat.slice(0, MAX_PROJECT_LENGTH) || 'root'}--`
}

export function sessionName(id: string): string {
  const name = /^\.\.?$/.test(id) ? '~002E'.repeat(id.length) : escapeName(id)
  if (name.length <= MAX_NAME_LENGTH) return name
  const hash = createHash('sha256').update(id).digest('hex')
  return name.slice(0, MAX_NAME_LENGTH - HASH_MARK.length - hash.length) + HASH_MARK + hash
}

function escapeName(text: string): string {
  return text.replace(
    /[^A-Za-z0-9._-]/g,
    (unit) => `~${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`,
  )
}
