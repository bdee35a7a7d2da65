import { readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export interface PackageJson {
  name: string
  version: string
  license?: string
  exports: Record<string, unknown>
  dsh?: { roles?: Record<string, object>; lazy?: string }
  dependencies?: Record<string, string>
  devDependencies?: Record<string, string>
}

/** A package that the installation offers to plugins. */
export interface Package {
  readonly manifest: PackageJson
  readonly dir: string
  /** Its folder under `dist`. */
  readonly outDir: string
  /** What can be imported from it, with the file under `dist` that serves each, less the extension. */
  readonly entries: readonly (readonly [specifier: string, file: string])[]
}

export const CLI_DIR: string = fileURLToPath(new URL('..', import.meta.url))
export const DIST: string = join(CLI_DIR, 'dist')

export function readPackageJson(dir: string): PackageJson {
  return JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'))
}

export const CLI: PackageJson = readPackageJson(CLI_DIR)

/** The workspace's packages and the kernel: whatever the CLI lists as a dev dependency in one of those two scopes. */
export const PACKAGES: readonly Package[] = Object.keys(CLI.devDependencies ?? {})
  .filter((name) => /^@(?:dsh-keel|deepseek-ai)\//.test(name))
  .map((name) => {
    const dir = realpathSync(join(CLI_DIR, 'node_modules', name))
    const manifest = readPackageJson(dir)
    const outDir = `modules/${name.split('/')[1]}`
    const entries = Object.keys(manifest.exports)
      .filter((subpath) => !/\*|\.json$/.test(subpath))
      .map((subpath) => [name + subpath.slice(1), `${outDir}/${subpath.slice(2) || 'index'}`] as const)
    return { manifest, dir, outDir, entries }
  })

/** Everything that can be imported from the bundle. */
export const ENTRIES: Package['entries'] = [...PACKAGES.flatMap((pkg) => pkg.entries), [CLI.name, 'sdk']]

/** What to ask esbuild for, to get the source of an entry. */
export function sourceOf(specifier: string): string {
  return specifier === CLI.name ? './src/sdk.ts' : specifier
}
