import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

type Ranges = Record<string, string>

export interface Manifest {
  name: string
  version: string
  private?: boolean
  exports?: Record<string, unknown>
  scripts?: Record<string, string>
  dependencies?: Ranges
  peerDependencies?: Ranges
  devDependencies?: Ranges
}

export interface Package {
  /** Relative to the root of the repository, such as `packages/tools`. */
  readonly path: string
  readonly dir: string
  readonly manifest: Manifest
}

export const ROOT: string = join(import.meta.dirname, '../..')

export function readManifest(dir: string): Manifest {
  return JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'))
}

/** The packages that are published. */
export function listPackages(root: string): Package[] {
  return ['packages', 'apps']
    .flatMap((group) => readdirSync(join(root, group)).map((name) => `${group}/${name}`))
    .filter((path) => existsSync(join(root, path, 'package.json')))
    .map((path) => ({ path, dir: join(root, path), manifest: readManifest(join(root, path)) }))
}
