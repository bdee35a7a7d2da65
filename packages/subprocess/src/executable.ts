import { accessSync, constants, statSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'

/** Where the system keeps its basic programs, such as `rm`. The last folder is that of NixOS. */
export const SYSTEM_PATH = '/usr/bin:/bin:/run/current-system/sw/bin'

/** The file that a command name stands for. Relative folders in `searchPath` are passed over. */
export function findExecutable(command: string, searchPath: string = ''): string | undefined {
  const candidates = command.includes('/') ? [command] : searchPath.split(delimiter).map((dir) => join(dir, command))
  return candidates.find((path) => isAbsolute(path) && isExecutable(path))
}

function isExecutable(path: string): boolean {
  try {
    // Most candidates are missing, and an exception for each would be slow.
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false
    accessSync(path, constants.X_OK)
    return true
  } catch {
    return false
  }
}
