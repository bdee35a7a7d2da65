import { join, resolve } from 'node:path'
import { align, report } from '@dsh-keel/dsh-command-line'
import type { HostCommandContext as Cli } from '@dsh-keel/dsh-host'
import { canonicalName, openProfile, type Profile } from '@dsh-keel/dsh-loader'
import { readPackage } from '../manifest.ts'
import { profileNames } from './profile.ts'

export interface ListedPackage {
  readonly name: string
  readonly version?: string
  /** A `package` is installed, but no bundle of it is applied. */
  readonly kind: 'stock' | 'bundle' | 'package' | 'missing'
  readonly source?: string
}

export async function list(cli: Cli): Promise<number> {
  const listings = profileNames(cli).map((name) => {
    const profile = openProfile(cli.places.home, name)
    return { profile: name, dir: profile.dir, packages: packagesOf(cli, profile) }
  })
  const lines = listings.flatMap(({ profile, dir, packages }) => {
    const cells = packages.map(({ name, version = '', kind, source = '' }) => [name, version, kind, source])
    return [`Profile "${profile}" in ${dir}`, ...align(cells, '  ')]
  })
  report(cli, { ...listings[0], profiles: listings }, lines)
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
