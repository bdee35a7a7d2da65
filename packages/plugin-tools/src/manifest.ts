import { readManifest, type Manifest } from '@dsh-keel/dsh-loader'

/** The parts of a plugin's `package.json` that these commands read. */
export interface PackageManifest extends Manifest {
  scripts?: Record<string, string>
  peerDependencies?: Record<string, string>
  peerDependenciesMeta?: Record<string, { optional?: boolean }>
}

export const BUILD_SCRIPT = 'dsh plugin build'

export function readPackage(dir: string): PackageManifest | undefined {
  return readManifest(dir)
}

/** The package's bundle patch, relative to its folder. */
export function bundlePatchOf(manifest: PackageManifest | undefined): string | undefined {
  const patch = manifest?.dsh?.bundle?.patch
  return typeof patch === 'string' ? patch : undefined
}

/** Whether `lib/` is only `src/` compiled by `dsh`, so that it can be made without running anything of the package's. */
export function isBuiltByDsh(manifest: PackageManifest | undefined): boolean {
  return manifest?.scripts?.prepack === BUILD_SCRIPT
}

/** Whether npm would take this as a package's name, which also makes it safe as a path below `node_modules`. */
export function isPackageName(name: string): boolean {
  return /^(?:@\w[\w.-]*\/)?[a-z\d][\w.-]*$/i.test(name) && name.length <= 214
}
