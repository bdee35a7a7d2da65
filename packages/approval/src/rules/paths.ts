import { isAbsolute, relative, resolve, sep } from 'node:path'
import { isInside, type Places } from '@dsh-keel/dsh-common'
import { expandTilde } from '@dsh-keel/dsh-common/home-paths'
import { realPath } from '@dsh-keel/dsh-sandbox'
import { matchesSequence, matchesText } from './wildcard.ts'

/** Where relative paths start, and what `~` stands for. */
export type Folders = Pick<Places, 'cwd' | 'userHome'>

/** For `allow`: the file that the path really leads to fits the pattern. */
export function isPath(pattern: string, path: string, folders: Folders): boolean {
  const { cwd } = folders
  const { base, parts } = split(pattern, folders)
  // Links above the workspace are followed. One inside it could have been made by a command, to widen the pattern.
  const root = isInside(cwd, base) ? resolve(realPath(cwd), relative(cwd, base)) : realPath(base)
  return readings(path, folders).every((reading) => fits(root, parts, realPath(reading)))
}

/** For `ask` and `deny`: the path, as written or with its links followed, fits the pattern or lies below a fit. */
export function holdsPath(pattern: string, path: string, folders: Folders): boolean {
  const isFloating = pattern.startsWith('**/') || !(/^[~.]$|\/./.test(pattern) || isAbsolute(pattern))
  const { base, parts } = split(isFloating ? `/**/${pattern}` : pattern, folders)
  const paths = readings(path, folders).flatMap((reading) => [reading, realPath(reading)])
  return [base, realPath(base)].some((root) => paths.some((each) => fits(root, [...parts, '**'], each)))
}

/** Both meanings of a path, since some tools expand `~` and others take it for a folder's name. */
function readings(path: string, { cwd, userHome }: Folders): string[] {
  return [...new Set([resolve(cwd, path), resolve(cwd, expandTilde(path, userHome))])]
}

/** The literal folder that a pattern starts in, and the rest of it. */
function split(pattern: string, { cwd, userHome }: Folders): { base: string; parts: string[] } {
  const segments = expandTilde(pattern.endsWith('/') ? `${pattern}**` : pattern, userHome).split('/')
  const first = segments.findIndex((segment) => segment.includes('*'))
  const literal = first < 0 ? segments.length : first
  const base = resolve(cwd, [...segments.slice(0, literal), '.'].join('/'))
  return { base, parts: segments.slice(literal).filter(Boolean) }
}

function fits(root: string, parts: readonly string[], path: string): boolean {
  return (
    isInside(root, path) && matchesSequence(parts, relative(root, path).split(sep).filter(Boolean), '**', matchesText)
  )
}
