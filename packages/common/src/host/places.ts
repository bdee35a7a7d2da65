import type { Context } from '@deepseek-ai/cordis'
import { homedir } from 'node:os'
import { resolveDshHome } from '../home-paths.ts'
import { peek } from '../scope/scope.ts'
import type { Places } from './launch.ts'

/**
 * The places of this process, for `dsh` and for a context without a host. The folder follows `process.chdir`, with which
 * a plugin may move the run.
 */
export function processPlaces(): Places {
  return {
    get cwd() {
      return process.cwd()
    },
    home: resolveDshHome(),
    userHome: homedir(),
    env: process.env,
  }
}

/** Where a plugin works. Ask this and not the process, since several hosts can share one process. */
export function placesOf(ctx: Context): Places {
  return peek(ctx, 'keelLaunch')?.places ?? processPlaces()
}
