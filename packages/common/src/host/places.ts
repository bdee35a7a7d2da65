import type { Context } from '@deepseek-ai/cordis'
import { homedir } from 'node:os'
import { resolveDshHome } from '../home-paths.ts'
import type { Places } from './launch.ts'

/** The places of this process, which a context without a host falls back on. */
export function processPlaces(): Places {
  return { cwd: process.cwd(), home: resolveDshHome(), userHome: homedir(), env: process.env }
}

/** Where a plugin works. Ask this and not the process, since several hosts can share one process. */
export function placesOf(ctx: Context): Places {
  // `ctx.get` is the same call behind an accessor that captures a stack trace, and this is asked in every step.
  return ctx.reflect.get('keelLaunch')?.places ?? processPlaces()
}
