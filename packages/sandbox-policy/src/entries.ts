import { closeSync, constants, openSync, readlinkSync, renameSync, type Stats } from 'node:fs'
import { basename, dirname } from 'node:path'
import { randomUUID } from '@dsh-keel/dsh-common'
import { outputOfSync, SYSTEM_PATH } from '@dsh-keel/dsh-subprocess/process'

/** Text that differs whenever the file has been written or replaced. It is empty for a missing path. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}` : ''
}

/**
 * Runs `action` with a name for `path` that no command can redirect. Keel has the user's rights, and a running command
 * could otherwise swap a folder above `path` for a link at the last moment. Only Linux offers such names.
 */
export function atFixedPath<T>(path: string, action: (fixed: string) => T): T {
  if (process.platform !== 'linux') return action(path)
  const folder = openSync(dirname(path), constants.O_RDONLY | constants.O_DIRECTORY)
  try {
    if (readlinkSync(`/proc/self/fd/${folder}`) !== dirname(path)) throw new Error(`A link leads to ${path}.`)
    return action(`/proc/self/fd/${folder}/${basename(path)}`)
  } finally {
    closeSync(folder)
  }
}

/** Deletes a tree in which commands can write. Unlike Node's function, `rm` follows no link that appears as it works. */
export function removeTree(path: string): void {
  atFixedPath(path, (fixed) => {
    const cwd = dirname(fixed).replace('/proc/self/', `/proc/${process.pid}/`)
    outputOfSync(['rm', '-rf', '--', basename(path)], { cwd, env: { PATH: SYSTEM_PATH } })
  })
}

/** Renames what a command should not have made, so that nothing runs it and nothing is lost. Returns the new path. */
export function moveAside(path: string): string {
  const suffix = `.refused-${randomUUID().slice(0, 8)}`
  atFixedPath(path, (fixed) => renameSync(fixed, fixed + suffix))
  return path + suffix
}
