import { realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { errorCode } from './errors.ts'

export const DSH_HOME_ENV = 'DSH_HOME'
export const DSH_HOME_DIR_NAME = '.dsh'
export const DEFAULT_DSH_HOME_DISPLAY = '~/.dsh'

export function defaultDshHome(): string {
  return join(homedir(), DSH_HOME_DIR_NAME)
}

/** Expands a leading `~` that stands for the user's home folder. */
export function expandHomePath(path: string): string {
  return expandTilde(path, homedir())
}

/** The same for a given home folder, such as `placesOf(ctx).userHome`. */
export function expandTilde(path: string, userHome: string): string {
  return /^~(?:$|[\\/])/.test(path) ? join(userHome, path.slice(2)) : path
}

/** The absolute harness home: the argument, else a non-blank `DSH_HOME`, else `~/.dsh`. */
export function resolveDshHome(configured?: string, env: Record<string, string | undefined> = process.env): string {
  const fromEnv = env[DSH_HOME_ENV]
  return resolve(expandHomePath(configured ?? (fromEnv?.trim() ? fromEnv : defaultDshHome())))
}

export function dshHomePath(...segments: string[]): string {
  return join(resolveDshHome(), ...segments)
}

/** How to name a home in text that should not hold a machine's paths. */
export function dshHomeDisplay(home: string): string {
  return resolve(home) === defaultDshHome() ? DEFAULT_DSH_HOME_DISPLAY : `$${DSH_HOME_ENV}`
}

/** Resolves the links in as much of `path` as exists, and keeps the rest as written. */
export async function canonicalizeWatchPath(path: string): Promise<string> {
  const absolute = resolve(path)
  try {
    return realpathSync.native(absolute)
  } catch (error) {
    if (errorCode(error) !== 'ENOENT' || dirname(absolute) === absolute) throw error
    return join(await canonicalizeWatchPath(dirname(absolute)), basename(absolute))
  }
}

/**
 * For a folder in a worktree that `dsh --worktree` made, the same folder of the main checkout: `/app/src` for
 * `/app/.dsh/worktrees/fix/src`. Any other folder is returned as it is.
 */
export function inMainCheckout(folder: string): string {
  return folder.replace(/[\\/]\.dsh[\\/]worktrees[\\/][^\\/]+/, '')
}
