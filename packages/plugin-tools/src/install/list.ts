import { join, resolve } from 'node:path'
import { align, report } from '@dsh-keel/dsh-command-line'
import type { HostCommandContext as Cli } from '@dsh-keel/dsh-host'
import { canonicalName, openProfile, type Profile } from '@dsh-keel/dsh-loader'
import { readPackage } from '../manifest.ts'
import { profileName } from './profile.ts'

export interface ListedPackage {
  readonly name: string
  readonly version?: string
  /** A `package` is installed, but no bundle of it is applied. */
  readonly kind: 'stock' | 'bundle' | 'package' | 'missing'
  readonly source?: string
}

export async function list(cli: Cli): Promise<number> {
  const profile = openProfile(cli.places.home, profileName(cli))
  const packages = packagesOf(cli, profile)
  const cells = packages.map(({ name, version = '', kind, source = '' }) => [name, version, kind, source])
  const lines = [`Profile "${profile.name}" in ${profile.dir}`, ...align(cells, '  ')]
  report(cli, { profile: profile.name, dir: profile.dir, packages }, lines)
  return 0
}

/** The bundles in the order they apply, then the other packages. */
export function packagesOf(
  { installation }: Cli,
  { dir, bundles, manifest: { dependencies = {} } }: Profile,
): ListedPackage[] {
  return [...new Set([...bundles, ...Object.keys(dependencies)])].map((name) => {
    if (Object.hasOwn(installation.bundles, canonicalName(name)))
      return { name, version: installation.version, kind: 'stock' }
    const found = readPackage(resolve(name.startsWith('.') ? dir : join(dir, 'node_modules'), name))
    const kind = !found ? 'missing' : bundles.includes(name) ? 'bundle' : 'package'
    return { name, version: found?.version, kind, source: dependencies[name] }
  })
}
