// Paths as git gives them: relative to the work tree, with `/` between their parts.
import { lstatSync, type Stats } from 'node:fs'
import { join } from 'node:path'

/** The path itself, and then each folder above it as `a/` and `a/b/`. */
export function pathAndFolders(path: string): string[] {
  return [path, ...[...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1))]
}

/** Undefined if nothing is there, or if the path leads through a link or a file. */
export function statsInside(folder: string, path: string): Stats | undefined {
  const statsOf = (part: string): Stats | undefined => lstatSync(join(folder, part), { throwIfNoEntry: false })
  const folders = pathAndFolders(path).slice(1)
  return folders.every((part) => statsOf(part.slice(0, -1))?.isDirectory()) ? statsOf(path) : undefined
}
