import { delimiter } from 'node:path'
import type { SandboxLayout } from '@dsh-keel/dsh-sandbox'
import { covers, exists, isFolder } from '@dsh-keel/dsh-sandbox/paths'
import { hostSockets } from './host-sockets.ts'
import { pinnedFolders, zoneAt, zonesOf } from './zones.ts'

/** Programs and disks that some systems keep under /run, among the sockets. */
const KEPT_IN_RUN = ['/run/current-system', '/run/opengl-driver', '/run/media']

/** The bubblewrap arguments that build a command's view of the file system. */
export function mountArgs(full: SandboxLayout, coverSockets: boolean): string[] {
  const layout: SandboxLayout = {
    ...full,
    readOnly: full.readOnly.filter(({ path }) => exists(path)),
    hidden: coverSockets ? [...full.hidden, ...['/run'].filter(exists), ...hostSockets()] : full.hidden,
  }
  const zones = zonesOf(layout, coverSockets ? keptInRun(full) : [])
  const args = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc']
  const sealed: string[] = []

  for (const [index, { path, access }] of zones.entries()) {
    if (access === 'read') {
      args.push('--ro-bind', path, path)
    } else if (access === 'write') {
      // A mount point cannot be renamed, even once another mount covers it. Covering the pins keeps the
      // workspace one file system, so that files still move between its folders.
      const pins = pinnedFolders(path, layout).flatMap((folder) => ['--tmpfs', folder])
      const outOfSight = zoneAt(zones.slice(0, index), path) !== undefined || covers('/dev', path)
      if (pins.length > 0 && outOfSight) args.push('--bind', path, path)
      args.push(...pins, '--bind', path, path)
    } else if (isFolder(path)) {
      const leadsSomewhere = zones.slice(index + 1).some((zone) => covers(path, zone.path))
      args.push('--perms', leadsSomewhere || path === '/run' ? '0555' : '0000', '--tmpfs', path)
      sealed.push('--remount-ro', path)
    } else {
      // The mount allows no devices, so opening this one is refused, even for root.
      args.push('--ro-bind', '/dev/null', path)
    }
  }
  return [...args, ...sealed]
}

function keptInRun({ hidden }: SandboxLayout): string[] {
  return [...KEPT_IN_RUN, ...(process.env.PATH ?? '').split(delimiter)].filter(
    (path) => path.startsWith('/run/') && exists(path) && !hidden.some((secret) => covers(secret, path)),
  )
}
