import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

/** The path of the first of these programs that is on `PATH`. */
export function findProgram(...names: string[]): string | undefined {
  const dirs = (process.env.PATH ?? '').split(delimiter)
  return names.flatMap((name) => dirs.map((dir) => join(dir, name))).find((path) => existsSync(path))
}

/**
 * Like `findProgram`, for `describe.skipIf(!requireProgram('tmux'))`.
 * A missing program is announced on a user's machine, and is an error in CI, where nothing may be skipped.
 */
export function requireProgram(...names: string[]): string | undefined {
  const path = findProgram(...names)
  if (path) return path
  const message = `${names.join(' or ')} is not installed`
  if (process.env.CI === 'true') throw new Error(`${message}, and CI may not skip the tests that need it.`)
  process.stderr.write(`SKIPPING some tests: ${message}.\n`)
  return undefined
}
