import { basename, dirname, join, resolve } from 'node:path'
import type { ProtectedPath } from '@dsh-keel/dsh-sandbox'
import { exists, isFolder, lineage, readSmallFile } from '@dsh-keel/dsh-sandbox/paths'

const CODE = /\.[cm]?[jt]s$/
const EXTENSIONS = ['', '.ts', '.js', '.mts', '.mjs', '.cts', '.cjs']
const RELATIVE_IMPORT = /\b(?:import|require|from)\s*\(?\s*['"`](\.\.?\/[^'"`$\n]*)['"`]/g
const PACKAGE_FOLDER = /^(.*)\/node_modules\/((?:@[^/]+\/)?[^/]+)/

/**
 * What decides which code the next start loads, for plugins that lie where commands can write: the loaded files, those
 * that they import later, and every name that the loader would prefer to one of them.
 */
export function pluginPaths(
  loaded: readonly string[],
  roots: readonly string[],
  isWritable: (path: string) => boolean,
): ProtectedPath[] {
  const paths = new Set(loaded)
  const packages = loaded.map((file) => PACKAGE_FOLDER.exec(file)).filter((match) => match !== null)
  for (const [folder] of packages) paths.add(folder)

  const sources = new Set(loaded.filter((file) => CODE.test(file) && isWritable(file) && !PACKAGE_FOLDER.test(file)))
  for (const file of sources) {
    for (const rival of rivalsOf(file)) paths.add(rival)
    for (const [, specifier = ''] of (readSmallFile(file) ?? '').matchAll(RELATIVE_IMPORT)) {
      const target = resolve(dirname(file), specifier)
      const candidates = [...rivalsOf(target), ...(isFolder(target) ? rivalsOf(join(target, 'index.js')) : [])]
      for (const candidate of candidates.filter((each) => exists(each) && isWritable(each))) {
        paths.add(candidate)
        if (CODE.test(candidate)) sources.add(candidate)
      }
    }
    for (const folder of lineage(dirname(file)).filter(isWritable)) {
      // The project's own manifest has to stay writable, or no package could be installed.
      if (!roots.includes(folder)) paths.add(join(folder, 'package.json'))
      for (const [, parent = '', name = ''] of packages) {
        if (folder.startsWith(`${parent}/`)) paths.add(join(folder, 'node_modules', name))
      }
    }
  }
  return [...paths].map((path) => ({ path, whenMissing: 'remove' }))
}

/** The files that an import of `file` could also mean, such as `lib.ts` for `lib.js` or for `lib/index.ts`. */
function rivalsOf(file: string): string[] {
  const stem = file.replace(CODE, '')
  const stems = basename(stem) === 'index' ? [stem, dirname(stem)] : [stem]
  return stems.flatMap((each) => EXTENSIONS.map((extension) => each + extension)).filter((path) => !isFolder(path))
}
