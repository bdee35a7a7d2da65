// Which files instruct the model in a folder, and what they import.
import { existsSync, realpathSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, isInside, placesOf } from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import type { Session } from '@dsh-keel/dsh-session'
import { readForModel } from './project-files.ts'

/** The first of these that a folder has is used. */
export const INSTRUCTION_FILE_NAMES: readonly string[] = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md']
/** A person's own additions, which are read after the shared file. */
const LOCAL_FILE_NAME = 'CLAUDE.local.md'
const MAX_IMPORT_DEPTH = 5
const MAX_FILES = 100

const CODE = /^ *(`{3,}|~{3,})[^]*?(?:^ *\1|(?![^]))|`[^`\n]*`/gm
const IMPORT = /(?<=^|[\s(])@((?:\\ |[^\s)])+)/g

export interface InstructionFile {
  readonly path: string
  readonly text: string
}

export interface InstructionLookup {
  /** Imports may not leave this folder. Undefined for the user's own file, which may import anything. */
  readonly root: string | undefined
  /** The real paths that have been read, so that each is sent once. */
  readonly seen: Set<string>
  /** Whose sandbox policy says which files are hidden. */
  readonly session?: Session
  warn(message: string): void
}

/** A folder's instructions, each followed by the files that it imports with `@path`. */
export function instructionsIn(ctx: Context, folder: string, lookup: InstructionLookup): InstructionFile[] {
  const shared = INSTRUCTION_FILE_NAMES.map((name) => join(folder, name)).find((path) => existsSync(path))
  return [shared ?? [], join(folder, LOCAL_FILE_NAME)].flat().flatMap((path) => withImports(ctx, path, lookup, 0))
}

function withImports(ctx: Context, path: string, lookup: InstructionLookup, depth: number): InstructionFile[] {
  const { root, seen, warn } = lookup
  try {
    if (!existsSync(path)) return []
    const real = realpathSync(path)
    if (seen.has(real)) return []
    if (depth > 0 && root && !isInside(realpathSync(root), real))
      throw new Error('it is imported from outside the project')
    if (depth > MAX_IMPORT_DEPTH) throw new Error(`imports may be ${MAX_IMPORT_DEPTH} levels deep`)
    if (seen.size >= MAX_FILES) throw new Error(`at most ${MAX_FILES} files of instructions are read`)
    seen.add(real)
    const text = readForModel(ctx, path, warn, lookup.session)?.replace(/\r\n?/g, '\n').trim()
    if (!text) return []
    const imported = importsOf(ctx, path, text, warn).flatMap((next) => withImports(ctx, next, lookup, depth + 1))
    return [{ path, text }, ...imported]
  } catch (error) {
    warn(`${path} is left out: ${errorMessage(error)}`)
    return []
  }
}

/** A word such as `@types/node` or `@alice` names no file, and is no import. */
function importsOf(ctx: Context, path: string, text: string, warn: (message: string) => void): string[] {
  return [...text.replace(CODE, '').matchAll(IMPORT)].flatMap(([, word]) => {
    const written = word!.replaceAll('\\ ', ' ').replace(/#.*|[.,;:!?]+$/, '')
    const target = resolve(dirname(path), expandTilde(written, placesOf(ctx).userHome))
    if (existsSync(target)) return statSync(target).isDirectory() ? [] : target
    if (written.endsWith('.md')) warn(`${path} imports ${written}, which does not exist.`)
    return []
  })
}
