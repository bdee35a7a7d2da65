import { realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { HarnessError, type Places } from '@dsh-keel/dsh-common'
import { DSH_HOME_DIR_NAME, expandTilde } from '@dsh-keel/dsh-common/home-paths'
import { statOf } from '@dsh-keel/dsh-loader'

export interface PlaceOptions {
  /** The folder that sessions work in, and that relative patches start from. By default, the process's. */
  readonly cwd?: string
  /** The folder of profiles, settings, keys and sessions. By default `DSH_HOME` of `env`, or else `~/.dsh`. */
  readonly home?: string
  /** The whole environment, keys included, as for a child process. By default, a copy of the process's. */
  readonly env?: Readonly<Record<string, string | undefined>>
}

/** The places of a host that shares its process. The environment is a copy, so nothing leaks from host to host. */
export function resolvePlaces({ cwd = '.', home: given, env = process.env }: PlaceOptions): Places {
  if (!statOf(cwd)?.isDirectory()) throw new HarnessError(`The working folder ${resolve(cwd)} does not exist.`, 'USAGE')
  const userHome = env.HOME || homedir()
  const named = given ?? (env.DSH_HOME?.trim() ? env.DSH_HOME : join(userHome, DSH_HOME_DIR_NAME))
  const home = resolve(expandTilde(named, userHome))
  // Sessions are found by their folder, which `dsh` knows only with its links resolved.
  return { cwd: realpathSync(cwd), home, userHome, env: { ...env, DSH_HOME: home } }
}
