import { isAbsolute, relative, resolve, sep } from 'node:path'
import { isInside } from '@dsh-keel/dsh-common'
import { expandHomePath } from '@dsh-keel/dsh-common/home-paths'
import { realPath } from '@dsh-keel/dsh-sandbox'
import { matchesSequence, matchesText } from './wildcard.ts'

/** For `allow`: the file that the path really leads to fits the pattern. */
export function isPath(pattern: string, path: string, cwd: string): boolean {
  const { base, parts } = split(pattern, cwd)
  // Links above the workspace are the user's. One inside it must not stretch the pattern.
  const root = isInside(cwd, base) ? resolve(realPath(cwd), relative(cwd, base)) : realPath(base)
  return readings(path, cwd).every((reading) => fits(root, parts, realPath(reading)))
}

/** For `ask` and `deny`: the path, as written or with its links followed, fits the pattern or lies below a fit. */
export function holdsPath(pattern: string, path: string, cwd: string): boolean {
  const isFloating = pattern.startsWith('**/') || !(/^[~.]$|\/./.test(pattern) || isAbsolute(pattern))
  const { base, parts } = split(isFloating ? `/**/${pattern}` : pattern, cwd)
  const paths = readings(path, cwd).flatMap((reading) => [reading, realPath(reading)])
  return [base, realPath(base)].some((root) => paths.some((each) => fits(root, [...parts, '**'], each)))
}

/** One tool expands `~`, and another takes it for a folder's name. */
function readings(path: string, cwd: string): string[] {
  return [...new Set([resolve(cwd, path), resolve(cwd, expandHomePath(path))])]
}

/** The literal folder that a pattern starts in, and the rest of it. */
function split(pattern: string, cwd: string): { base: string; parts: string[] } {
  const segments = expandHomePath(pattern.endsWith('/') ? `${pattern}**` : pattern).split('/')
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
