import { exists } from '@dsh-keel/dsh-sandbox/paths'

/** `PATH` is not searched, because it may name a folder that commands can write. */
const LOCATIONS = ['/usr/bin', '/usr/local/bin', '/opt/homebrew/bin', '/run/current-system/sw/bin', '/bin']

/** Runs the system's git outside the sandbox, with no hooks and none of the user's own settings. */
export function runGit(args: readonly string[], input: string = '', env: Record<string, string> = {}): string {
  const { execFileSync } = process.getBuiltinModule('node:child_process')
  const program = LOCATIONS.map((folder) => `${folder}/git`).find(exists)
  if (!program) throw new Error(`git is not installed in any of ${LOCATIONS.join(', ')}.`)
  return execFileSync(program, ['-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null', ...args], {
    cwd: '/',
    env: { GIT_CONFIG_NOSYSTEM: '1', GIT_LITERAL_PATHSPECS: '1', ...env },
    input,
    encoding: 'utf8',
    stdio: 'pipe',
    timeout: 30_000,
    maxBuffer: 256 * 1024 * 1024,
  })
}
