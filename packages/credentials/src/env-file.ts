import { readFileSync, statSync } from 'node:fs'
import { decodeSettings, errorCode, errorMessage, HarnessError } from '@dsh-keel/dsh-common'

/** Variables that decide what code runs, or with what permission. */
const LAUNCH_VARIABLE =
  /^(?:(?:DSH|LD|DYLD)_.*|PATH|HOME|SHELL|BASH_ENV|NODE_(?:OPTIONS|PATH|EXTRA_CA_CERTS|TLS_REJECT_UNAUTHORIZED))$/i

export function isLaunchVariable(name: string): boolean {
  return LAUNCH_VARIABLE.test(name)
}

/** The text and mode of a regular file. Anything else counts as absent: `.env` is often a Python environment. */
export function readIfFile(path: string): (ReturnType<typeof decodeSettings> & { mode: number }) | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false })
    return stats?.isFile() ? { ...decodeSettings(readFileSync(path), path), mode: stats.mode } : undefined
  } catch (error) {
    if (errorCode(error) === 'ENOTDIR') return undefined
    throw new HarnessError(`Cannot read ${path}: ${errorMessage(error)}`, 'INVALID_CREDENTIALS')
  }
}

/**
 * The variables of a `.env` file, or none if it is absent. Values are literal: `$NAME` is not expanded.
 * @param wanted The one variable that will be used, if the others need not be readable.
 */
export async function readEnvFile(path: string, wanted?: string): Promise<Map<string, string>> {
  const file = readIfFile(path)
  if (!file) return new Map()
  // Not `util.parseEnv`: on Node 20 it loses the variable that follows a malformed line.
  const { default: dotenv } = await import('dotenv')
  const variables = dotenv.parse(file.text)
  file.check(wanted === undefined ? variables : variables[wanted])
  return new Map(Object.entries(variables))
}

/** @throws HarnessError `LAUNCH_VARIABLE` if the variables of the file at `path` include one such as `PATH`. */
export function refuseLaunchVariables(path: string, variables: ReadonlyMap<string, string>): void {
  const name = [...variables.keys()].find(isLaunchVariable)
  if (name === undefined) return
  const message = `${path} sets ${name}, which a .env file may not set. Remove that line, and export it in your shell.`
  throw new HarnessError(message, 'LAUNCH_VARIABLE')
}
