import { join } from 'node:path'
import type { Installation } from '../installation.ts'
import { findModulesDir, isPath, packageNameOf } from '../modules/packages.ts'
import { canonicalName } from '../modules/table.ts'
import { readManifest, type Role } from './manifest.ts'

/** What the package of a module declares about it. A plain file, or a package that is not installed, has no role. */
export function roleOf(name: string, installation: Pick<Installation, 'roles'>, dirs: readonly string[]): Role {
  const own = installation.roles?.[canonicalName(name)]
  if (own || isPath(name)) return own ?? {}
  const packageName = packageNameOf(name)
  const modules = dirs.map((dir) => findModulesDir(name, dir)).find(Boolean)
  try {
    return (
      (modules && readManifest(join(modules, packageName))?.dsh?.roles?.[`.${name.slice(packageName.length)}`]) || {}
    )
  } catch {
    // A broken package.json is reported when its plugin is imported, which `--safe` can avoid.
    return {}
  }
}
