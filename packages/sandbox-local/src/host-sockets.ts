import { readdirSync, readFileSync, statSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { linkTarget, realPath } from '@dsh-keel/dsh-sandbox/paths'

/** A row of /proc/net/unix: six columns, the inode, and the name if it is not abstract. */
const NAMED_SOCKET = /^(?:\S+ +){6}\d+ ([^@\n].*)$/gm

/**
 * The socket files that the host's processes have bound. A read-only mount does not stop `connect`, so without the
 * launcher's supervisor each must be covered. A session's own sockets belong to its network namespace and are not listed.
 */
export function hostSockets(agentSocket: string | undefined): string[] {
  // An agent forwarded into a container is bound in another namespace.
  const paths = new Set([agentSocket ?? ''])
  let folders: string[] | undefined
  for (const [, name = ''] of readFileSync('/proc/net/unix', 'utf8').matchAll(NAMED_SOCKET)) {
    if (isAbsolute(name)) {
      paths.add(name)
      continue
    }
    folders ??= workingFolders()
    for (const folder of folders) paths.add(`${folder}/${name}`)
  }
  return [...paths].filter(isSocket).map((path) => realPath(path))
}

function workingFolders(): string[] {
  const pids = readdirSync('/proc').filter((name) => /^\d+$/.test(name))
  return [...new Set(pids.flatMap((pid) => linkTarget(`/proc/${pid}/cwd`) ?? []))]
}

function isSocket(path: string): boolean {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isSocket() === true
  } catch {
    // What we cannot reach, a command cannot reach either.
    return false
  }
}
