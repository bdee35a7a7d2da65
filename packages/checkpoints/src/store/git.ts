// Runs git outside the sandbox, with none of the user's settings, hooks or filters.
import { execFile } from 'node:child_process'
import { devNull } from 'node:os'
import { delimiter, isAbsolute } from 'node:path'
import { errorCode, HarnessError, isInside } from '@dsh-keel/dsh-common'

const TIMEOUT_MS = 5 * 60_000
const MAX_OUTPUT_BYTES = 1024 ** 3

export interface GitOptions {
  readonly cwd: string
  /** Where to look for git. See {@link trustedSearchPath}. */
  readonly searchPath: string
  readonly env?: Record<string, string>
  readonly input?: string | Uint8Array
}

/** `PATH` without the folders in which the agent could have put a `git` of its own. */
export function trustedSearchPath(path: string | undefined, writable: readonly string[]): string {
  const isTrusted = (entry: string): boolean => isAbsolute(entry) && !writable.some((root) => isInside(root, entry))
  return (path ?? '').split(delimiter).filter(isTrusted).join(delimiter) || '/usr/bin'
}

/** Resolves to what git printed. @throws HarnessError `GIT_MISSING` or `GIT_FAILED` */
export function runGit(args: readonly string[], { cwd, searchPath, env, input }: GitOptions): Promise<Buffer> {
  const options = {
    cwd,
    env: { PATH: searchPath, LC_ALL: 'C', GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: devNull, ...env },
    encoding: 'buffer',
    timeout: TIMEOUT_MS,
    maxBuffer: MAX_OUTPUT_BYTES,
  } as const
  return new Promise((resolve, reject) => {
    const child = execFile('git', args, options, (error, stdout, stderr) => {
      if (!error) return resolve(stdout)
      if (errorCode(error) === 'ENOENT') return reject(new HarnessError('git is not installed', 'GIT_MISSING'))
      const detail = stderr.toString().trim().split('\n').at(-1) || error.message
      reject(new HarnessError(`git failed: ${detail}`, 'GIT_FAILED'))
    })
    // Git may exit without reading its input, and its exit status then tells why.
    child.stdin?.on('error', () => {}).end(input)
  })
}

/** The fields of what git prints under `-z`. */
export function fieldsOf(output: Buffer): string[] {
  return output.toString().split('\0').slice(0, -1)
}

/** What git reads under `-z`. */
export function asInput(fields: readonly string[]): string {
  return fields.map((field) => `${field}\0`).join('')
}
