import { existsSync } from 'node:fs'
import { dirname, isAbsolute, join } from 'node:path'
import { readManifest } from '../config/manifest.ts'
import { statOf } from '../files.ts'
import { TYPESCRIPT_FILE } from './typescript.ts'

export function isPath(specifier: string): boolean {
  return /^\.\.?(?:$|\/)/.test(specifier) || isAbsolute(specifier)
}

/** `@scope/name` of `@scope/name/subpath`. */
export function packageNameOf(specifier: string): string {
  return specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/')
}

/** The `node_modules` folder in which Node would find a package, starting from `dir`. */
export function findModulesDir(specifier: string, dir: string): string | undefined {
  const modules = join(dir, 'node_modules')
  if (existsSync(join(modules, packageNameOf(specifier)))) return modules
  return dirname(dir) === dir ? undefined : findModulesDir(specifier, dirname(dir))
}

/** Whether `dir` lies in the very package that the specifier names. */
export function isSelfReference(specifier: string, dir: string): boolean {
  const manifest = readManifest(dir)
  if (manifest) return manifest.name === packageNameOf(specifier)
  return dirname(dir) !== dir && isSelfReference(specifier, dirname(dir))
}

/** The file that a path means to a TypeScript author: `x.js` may be `x.ts`, and the extension may be missing. */
export function findSourceFile(path: string, importer = ''): string | undefined {
  const suffixes = ['.ts', '.js', '.mts', '.mjs', '.cjs', '/index.ts', '/index.js', '/index.mjs']
  const source = path.replace(/\.([cm]?)js$/, '.$1ts')
  // Beside a TypeScript importer, `x.js` is more likely stale output than what was meant.
  const named = TYPESCRIPT_FILE.test(importer) ? [source, path] : [path, source]
  const candidates = [...named, ...suffixes.map((suffix) => path + suffix)]
  return candidates.find((candidate) => statOf(candidate)?.isFile())
}
