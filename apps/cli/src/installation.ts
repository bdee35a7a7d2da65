import { existsSync, realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import type { Installation } from '@dsh-keel/dsh-loader'
import { bundles, dependencies, files, launcher, modules, roles, version } from 'keel:generated'

const { dist } = launcher
const root = dirname(dist)

function mapValues<T, U>(record: Record<string, T>, map: (value: T) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value)]))
}

export const installation: Installation = {
  version,
  dist,
  build: launcher.build,
  roles,
  folders: installationFolders,
  files: mapValues(files, (file) => `${dist}/${file}`),
  bundles: mapValues(bundles, (patches) => patches.map((patch) => ({ ...patch, file: `${root}/${patch.file}` }))),
  hooksFile: join(dist, 'hooks.mjs'),
  load: (name) => modules[name]!(),
  import: launcher.import,
}

/** The folders whose code the next `dsh` will run: the CLI's own, and those of the packages beside it. */
function installationFolders(): string[] {
  const searched = createRequire(join(dist, 'keel.cjs')).resolve.paths('package') ?? []
  // A package's binary lies in a sibling of the same scope.
  const scopes = dependencies.flatMap((name) => {
    const found = searched.map((modulesDir) => join(modulesDir, name)).find((dir) => existsSync(dir))
    return found ? [dirname(realpathSync(found))] : []
  })
  return [dist, join(root, 'bin'), ...scopes]
}
