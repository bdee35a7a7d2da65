import { renameSync, statSync, writeFileSync, type Stats } from 'node:fs'

/** Writes a file so that another `dsh`, starting at the same moment, never reads a part of it. It is not synced. */
export function writeFileWhole(path: string, text: string, mode?: number): void {
  const draft = `${path}.${process.pid}`
  writeFileSync(draft, text, { mode })
  renameSync(draft, path)
}

/** `undefined` for a path that cannot be reached, whatever the reason. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}
