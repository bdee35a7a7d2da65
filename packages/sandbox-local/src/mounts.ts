import { delimiter, dirname } from 'node:path'
import type { SandboxLayout } from '@dsh-keel/dsh-sandbox'
import { covers, exists, isFolder, lineage } from '@dsh-keel/dsh-sandbox/paths'
import type { Plan } from './launcher-script.ts'
import { pinnedFolders, Zones, type Zone } from './zones.ts'

/** Programs and disks that some systems keep under /run, among the sockets. */
const KEPT_IN_RUN = ['/run/current-system', '/run/opengl-driver', '/run/media']

/** Bubblewrap reads the whole mount table again for each mount. Above this many, the launcher makes them. */
const MAX_BUBBLEWRAP_MOUNTS = 40

export interface MountOptions {
  /** Whether to cover /run, where most of the host's sockets are, and these other socket files. */
  readonly coveredSockets: readonly string[] | undefined
  /** The user's PATH. Its folders under /run stay in sight. */
  readonly searchPath: string
  /** Arguments that replace /tmp. */
  readonly tmpArgs: readonly string[]
  /** Whether the launcher can make mounts. It is asked only when there are many. */
  launcherCanMount(): boolean
}

export interface Mounts {
  readonly args: string[]
  /** The mounts that are left to the launcher. */
  readonly plan: Pick<Plan, 'pinned-root' | 'pin' | 'protect'> | undefined
}

/** How to build a command's view of the file system. */
export function mountsFor(full: SandboxLayout, options: MountOptions): Mounts {
  const { coveredSockets } = options
  const onHost = hostLocator(full)
  const layout: SandboxLayout = {
    ...full,
    readOnly: full.readOnly.filter(({ path }) => exists(onHost(path))),
    hidden: coveredSockets ? [...full.hidden, ...['/run'].filter(exists), ...coveredSockets] : full.hidden,
  }
  const zones = new Zones(layout, coveredSockets ? keptInRun(full, options.searchPath) : [])
  const pins = pinnedFolders(layout, zones).filter((path) => isFolder(onHost(path)))
  const parents = new Set(zones.list.flatMap(({ path }) => lineage(path).slice(1)))
  const leaves = zones.list.filter(
    ({ path, access, source }) =>
      access === 'read' && !source && !parents.has(path) && zones.at(dirname(path))?.access === 'write',
  )
  const delegates = leaves.length + pins.length > MAX_BUBBLEWRAP_MOUNTS && options.launcherCanMount()
  const delegated = new Set<Zone>(delegates ? leaves : [])

  const args = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', ...options.tmpArgs]
  const sealed: string[] = []
  for (const zone of zones.list.filter((each) => !delegated.has(each))) {
    const { path, access, source = onHost(path) } = zone
    if (access === 'read') {
      args.push('--ro-bind', source, path)
    } else if (access === 'write') {
      // A mount point cannot be renamed, even once another mount covers it. Covering the pins keeps the
      // workspace one file system, so that files still move between its folders.
      const own = delegates ? [] : pins.filter((pin) => zones.at(pin) === zone)
      const isInSight = source === path && !zones.at(dirname(path)) && !covers('/dev', path)
      if (own.length > 0 && !isInSight) args.push('--bind', source, path)
      args.push(...own.flatMap((pin) => ['--tmpfs', pin]), '--bind', source, path)
    } else if (isFolder(source)) {
      args.push('--perms', parents.has(path) || path === '/run' ? '0555' : '0000', '--tmpfs', path)
      sealed.push('--remount-ro', path)
    } else {
      // The mount allows no devices, so opening this one is refused, even for root.
      args.push('--ro-bind', '/dev/null', path)
    }
  }
  const roots = layout.writable.filter(
    (root) => !layout.writable.some((other) => other !== root && covers(other, root)),
  )
  const plan = { 'pinned-root': roots, pin: pins, protect: leaves.map(({ path }) => path) }
  return { args: [...args, ...sealed], plan: delegates ? plan : undefined }
}

/** Finds where the host has what commands see at a path, which differs inside a bound folder. */
export function hostLocator({ binds }: SandboxLayout): (path: string) => string {
  return (path) => {
    const bind = binds.findLast((each) => covers(each.path, path))
    return bind ? bind.source + path.slice(bind.path.length) : path
  }
}

function keptInRun({ hidden }: SandboxLayout, searchPath: string): string[] {
  return [...KEPT_IN_RUN, ...searchPath.split(delimiter)].filter(
    (path) => path.startsWith('/run/') && exists(path) && !hidden.some((secret) => covers(secret, path)),
  )
}
