// Runs git outside the sandbox, with none of the user's settings, hooks or filters.
import { devNull } from 'node:os'
import { errorCode, errorMessage, HarnessError } from '@dsh-keel/dsh-common'
import { spawnProcess } from '@dsh-keel/dsh-subprocess/process'

const TIMEOUT_MS = 5 * 60_000
const MAX_OUTPUT_BYTES = 1024 ** 3
const MAX_ERROR_BYTES = 4000

export interface GitOptions {
  readonly cwd: string
  /** Where to look for git. It must hold no folder that commands can write. */
  readonly searchPath: string
  readonly env?: Record<string, string>
  readonly input?: string | Uint8Array
}

/** Resolves to what git printed. @throws HarnessError `GIT_MISSING` or `GIT_FAILED` */
export function runGit(args: readonly string[], options: GitOptions): Promise<Buffer> {
  return run(['git', ...args], options)
}

/** The same for a shell script of git commands. A shell starts each for a fraction of what that costs this process. */
export function runGitScript(script: string, options: GitOptions): Promise<Buffer> {
  return run(['/bin/sh', '-c', script], options)
}

async function run(argv: string[], { cwd, searchPath, env, input = '' }: GitOptions): Promise<Buffer> {
  const git = spawnProcess({
    argv,
    cwd,
    env: { PATH: searchPath, LC_ALL: 'C', GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: devNull, ...env },
    stdio: { stdin: { data: input }, stdout: 'pipe', stderr: { maxBytes: MAX_ERROR_BYTES } },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  })
  const failure = (detail: string): HarnessError => new HarnessError(`git failed: ${detail}`, 'GIT_FAILED')
  const read = async (): Promise<Buffer> => {
    const chunks: Buffer[] = []
    let bytes = 0
    for await (const chunk of git.stdout ?? []) {
      if ((bytes += chunk.length) > MAX_OUTPUT_BYTES) throw new Error('it printed more than 1 GiB')
      chunks.push(chunk)
    }
    return Buffer.concat(chunks)
  }
  const [{ exitCode, signal }, output] = await Promise.all([git.done, read()]).catch((error: unknown) => {
    if (errorCode(error) === 'ENOENT') throw new HarnessError('git is not installed', 'GIT_MISSING')
    throw failure(errorMessage(error))
  })
  if (exitCode === 0) return output
  const complaint = git.collected.stderr?.readFrom(0).text.trim().split('\n').at(-1)
  throw failure(complaint || `it ended with ${signal ?? exitCode}`)
}

/** The fields of what git prints under `-z`. */
export function fieldsOf(output: Buffer): string[] {
  return output.toString().split('\0').slice(0, -1)
}

/** What git reads under `-z`. */
export function asInput(fields: readonly string[]): string {
  return fields.map((field) => `${field}\0`).join('')
}
