import { readdirSync, readFileSync, statSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { linkTarget, realPath } from '@dsh-keel/dsh-sandbox/paths'

/** A row of /proc/net/unix: six columns, the inode, and the name if it is not abstract. */
const NAMED_SOCKET = /^(?:\S+ +){6}(\d+) ([^@\n].*)$/gm

/** Where each socket with a relative name was found, by inode. The search is slow, and the answer does not change. */
let located = new Map<string, string[]>()

/**
 * The socket files that the host's processes have bound. A read-only mount does not stop `connect`, so each must be
 * covered. A session's own sockets belong to its network namespace and are not listed.
 */
export function hostSockets(): string[] {
  // An agent forwarded into a container is bound in another namespace.
  const paths = new Set([process.env.SSH_AUTH_SOCK ?? ''])
  const stillBound = new Map<string, string[]>()
  let folders: string[] | undefined
  for (const [, inode = '', name = ''] of readFileSync('/proc/net/unix', 'utf8').matchAll(NAMED_SOCKET)) {
    if (isAbsolute(name)) {
      paths.add(name)
      continue
    }
    const found = located.get(inode) ?? (folders ??= workingFolders()).map((dir) => `${dir}/${name}`).filter(isSocket)
    stillBound.set(inode, found)
    for (const path of found) paths.add(path)
  }
  located = stillBound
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
