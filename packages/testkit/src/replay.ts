import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { errorCode, HarnessError } from '@dsh-keel/dsh-common'
import { runProcess } from '@dsh-keel/dsh-subprocess/process'

export interface AssertReplayOptions {
  /** Patch files that mount the plugins under test. */
  patches?: readonly string[]
  profile?: string
  /** A flat wiring, in place of a profile. */
  config?: string
  fixture?: string
  /** Matches are hidden on both sides. Their flags are not used. */
  masks?: readonly RegExp[]
  policyOnly?: boolean
  /** Rewrite the snapshot if it differs. */
  update?: boolean
  /** Where relative paths start. */
  cwd?: string
  /** Added to the environment, such as a `DSH_HOME` that keeps your own settings out of the test. */
  env?: Record<string, string>
}

/**
 * `dsh replay` as one call in a test. It uses the `@dsh-keel/dsh` of your project, or else the `dsh` on `PATH`.
 * @throws HarnessError `REPLAY_FAILED`, with the diff as its message, unless the replay agrees with the record.
 */
export async function assertReplay(log: string, options: AssertReplayOptions = {}): Promise<void> {
  // Uses the process: this runs in a test, and starts dsh as a child.
  const { patches = [], masks = [], profile, config, fixture, policyOnly, update, cwd = process.cwd(), env } = options
  const flags = [
    ...patches.map((patch) => `--patch=${patch}`),
    ...masks.map((mask) => `--mask=${mask.source}`),
    ...Object.entries({ profile, config, fixture }).flatMap(([name, value]) => (value ? `--${name}=${value}` : [])),
    ...(policyOnly ? ['--policy-only'] : []),
    ...(update ? ['--update'] : []),
  ]
  const [program, ...prefix] = findDsh(cwd)
  const argv = [program, ...prefix, 'replay', ...flags, '--', log]
  // Uses the process: this runs in a test, and starts dsh as a child.
  const running = runProcess({ argv, cwd, env: { ...process.env, ...env }, maxBytes: Infinity })
  const { exitCode, stdout, stderr } = await running.catch((error: unknown) => {
    if (errorCode(error) !== 'ENOENT') throw error
    throw new HarnessError('Could not run dsh. Add @dsh-keel/dsh to devDependencies.', 'REPLAY_FAILED')
  })
  if (exitCode !== 0) throw new HarnessError(`${stdout}${stderr}`.trim(), 'REPLAY_FAILED')
}

function findDsh(cwd: string): [program: string, ...args: string[]] {
  try {
    const manifest = createRequire(join(cwd, 'package.json')).resolve('@dsh-keel/dsh/package.json')
    return [process.execPath, join(dirname(manifest), 'bin/dsh.cjs')]
  } catch {
    return ['dsh']
  }
}
