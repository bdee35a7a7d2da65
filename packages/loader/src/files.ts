import { statSync, type Stats } from 'node:fs'

/** `undefined` for a path that cannot be reached, whatever the reason. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}
