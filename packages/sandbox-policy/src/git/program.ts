import { exists } from '@dsh-keel/dsh-sandbox/paths'
import { outputOfSync } from '@dsh-keel/dsh-subprocess/process'

/** `PATH` is not searched, because it may name a folder that commands can write. */
const LOCATIONS = ['/usr/bin', '/usr/local/bin', '/opt/homebrew/bin', '/run/current-system/sw/bin', '/bin']

/** Runs the system's git outside the sandbox, with no hooks and none of the user's own settings. */
export function runGit(args: readonly string[], input: string = '', env: Record<string, string> = {}): string {
  const program = LOCATIONS.map((folder) => `${folder}/git`).find(exists)
  if (!program) throw new Error(`git is not installed in any of ${LOCATIONS.join(', ')}.`)
  return outputOfSync([program, '-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null', ...args], {
    cwd: '/',
    env: { GIT_CONFIG_NOSYSTEM: '1', GIT_LITERAL_PATHSPECS: '1', ...env },
    input,
    timeout: 30_000,
    maxBuffer: 256 * 1024 * 1024,
  })
}
