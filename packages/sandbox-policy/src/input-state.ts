// Before each command, the paths that a layout was made from are looked at again. Most are missing from the home folder.
import { readdirSync } from 'node:fs'
import { entryAt } from '@dsh-keel/dsh-sandbox/paths'
import { stampOf } from './entries.ts'

/**
 * Returns a function whose text differs whenever one of the paths appears, goes or is replaced.
 * @param inputs Each path, with whether a change of its content counts too.
 */
export function inputStateReader(inputs: ReadonlyMap<string, boolean>, userHome: string): () => string {
  const paths = [...inputs].map(([path, byContent]) => ({ path, byContent, nameInHome: firstNameIn(userHome, path) }))
  return () => {
    // One listing rules out dozens of paths, each of which would cost a system call.
    const inHome = namesIn(userHome)
    let state = ''
    for (const { path, byContent, nameInHome } of paths) {
      const stats = nameInHome && inHome?.has(nameInHome) === false ? undefined : entryAt(path)
      state += stats ? `${byContent ? stampOf(stats) : stats.ino},` : ','
    }
    return state
  }
}

/** Only an ASCII name is returned. A disk may list others in another form, as macOS does with the accent in "café". */
function firstNameIn(folder: string, path: string): string | undefined {
  if (!path.startsWith(`${folder}/`)) return undefined
  return /^[\w.-]*\w(?=\/|$)/.exec(path.slice(folder.length + 1))?.[0].toLowerCase()
}

/** In lower case, since some disks ignore case. A folder may be open to use and still refuse to be listed. */
function namesIn(folder: string): Set<string> | undefined {
  try {
    return new Set(readdirSync(folder).map((name) => name.toLowerCase()))
  } catch {
    return undefined
  }
}
