// The only file that calls `node:child_process`. That module is loaded on first use, since many runs start nothing.
import type { ChildProcess, SpawnOptions, SpawnSyncOptions, SpawnSyncReturns } from 'node:child_process'
import { createRequire } from 'node:module'
import { errorMessage } from '@dsh-keel/dsh-common'

export type { ChildProcess }

const require = createRequire(import.meta.url)
const childProcess = (): typeof import('node:child_process') => require('node:child_process')

/**
 * Starts a program and leaves its end to the caller. Prefer `spawnProcess`: this is for a program that needs extra
 * descriptors or the user's own terminal, or that must outlast this process.
 */
export function startChild([program = '', ...args]: readonly string[], options: SpawnOptions): ChildProcess {
  return childProcess().spawn(program, args, options)
}

/** Runs a short program to its end, and blocks meanwhile. A failure is in the result. */
export function runSync(
  [program = '', ...args]: readonly string[],
  options: SpawnSyncOptions,
): SpawnSyncReturns<string> {
  return childProcess().spawnSync(program, args, { killSignal: 'SIGKILL', ...options, encoding: 'utf8' })
}

/** Like `runSync`, but returns the program's stdout, and throws its complaint if it fails. */
export function outputOfSync(argv: readonly string[], options: SpawnSyncOptions): string {
  const { status, signal, error, stdout, stderr } = runSync(argv, options)
  if (status === 0) return stdout
  throw new Error((error ? errorMessage(error) : stderr.trim()) || `${argv[0]} ended with ${signal ?? status}`)
}
