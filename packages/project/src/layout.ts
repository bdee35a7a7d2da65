// Where a project keeps its set-up. This is all that a run loads of this package when the project has none.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { isInside, type Places } from '@dsh-keel/dsh-common'
import { inMainCheckout } from '@dsh-keel/dsh-common/home-paths'
import { foldersFromRoot } from '@dsh-keel/dsh-skill/project-files'

const KINDS = {
  '.dsh/cordis.patch.yml': 'patch',
  '.dsh/settings.yaml': 'settings',
  '.mcp.json': 'servers',
  '.claude/settings.json': 'permissions',
  '.claude/settings.local.json': 'permissions',
} as const

export interface SetupFile {
  readonly path: string
  readonly kind: (typeof KINDS)[keyof typeof KINDS]
  /** The folder that it sets up, where its relative paths start. */
  readonly folder: string
}

/** The set-up files in each folder from the repository's root down to `cwd`. */
export function findSetupFiles(places: Places): SetupFile[] {
  return possibleSetupFiles(places).filter(({ path }) => existsSync(path))
}

/**
 * In a worktree, the main checkout's permission files, each with the worktree's folder that it stands for. Git does not
 * copy those that are uncommitted or ignored, as `settings.local.json` usually is.
 */
export function findMainPermissions({ cwd, ...places }: Places): SetupFile[] {
  if (inMainCheckout(cwd) === cwd) return []
  return possibleSetupFiles({ ...places, cwd })
    .map((file) => ({ ...file, path: inMainCheckout(file.path) }))
    .filter(({ kind, path, folder }) => kind === 'permissions' && !isInside(folder, path) && existsSync(path))
}

/** Where set-up files could be, whether or not they exist. */
export function possibleSetupFiles({ cwd, home, userHome }: Places): SetupFile[] {
  return foldersFromRoot(cwd).flatMap((folder) =>
    Object.entries(KINDS).flatMap(([name, kind]) => {
      // In the user's home folder, `.dsh` is not a project's.
      const isUsersOwn = name.startsWith('.dsh/') && (folder === userHome || join(folder, '.dsh') === home)
      return isUsersOwn ? [] : { path: join(folder, name), kind, folder }
    }),
  )
}
