import { randomUUID } from 'node:crypto'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { resolveDshHome } from './home-paths.ts'

export const ANONYMOUS_USER_ID_FILE_NAME = '.anonymous-user-id'

/** A random id for this home, for plugins that want one. Keel itself neither makes nor sends it. */
export function getOrCreateAnonymousUserId({ env }: { env?: Record<string, string | undefined> } = {}): string {
  // Uses the process: upstream's function is given no context.
  const home = resolveDshHome(undefined, env)
  const file = join(home, ANONYMOUS_USER_ID_FILE_NAME)
  const id = randomUUID()
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 })
    writeFileSync(file, `${id}\n`, { flag: 'wx', mode: 0o600 })
  } catch {
    // There is one already, or the home cannot be written.
  }
  try {
    return readFileSync(file, 'utf8').trim() || id
  } catch {
    return id
  }
}
