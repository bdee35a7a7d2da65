import { closeSync, openSync, readdirSync, readFileSync, readlinkSync } from 'node:fs'
import { sleep } from '@dsh-keel/dsh-common'

/** Every command gets this variable. It finds a process that has left its parent and its terminal session. */
export const MARK_VARIABLE = 'DSH_COMMAND_ID'

const GRACE_MS = 1000
/** How long SIGKILL may take to work. */
const GIVE_UP_MS = 2000
const POLL_MS = 20

export interface ProcessTree {
  /** A command's mark, or the start of the marks of several. */
  readonly mark: string
  /** The process groups that the commands started in. */
  readonly groups: readonly number[]
  /** The tags that the session's sandbox gave the commands, which no process can shed. */
  readonly tags?: ReadonlySet<number>
  /** Whether the sandbox gave each command an IPC namespace, which then identifies its processes beyond doubt. */
  readonly isolated: boolean
}

interface ProcessInfo {
  readonly pid: number
  readonly parent: number
  readonly session: number
}

/** Asks every process of the tree to end, kills those that do not, and resolves once they are gone. */
export async function killTree(tree: ProcessTree, graceMs: number = GRACE_MS): Promise<void> {
  if (process.platform !== 'linux') return killAll(() => liveGroupsOf(tree), graceMs)
  const namespaces = tree.isolated ? new HeldNamespaces() : undefined
  try {
    await killAll(linuxFinder(tree, namespaces), graceMs)
  } finally {
    namespaces?.release()
  }
}

export function isTreeAlive(tree: ProcessTree): boolean {
  return (process.platform === 'linux' ? linuxFinder(tree, undefined)() : liveGroupsOf(tree)).length > 0
}

/** The groups that still have members, as the negative ids that signal a whole group. */
function liveGroupsOf({ groups }: ProcessTree): number[] {
  return groups.map((id) => -id).filter((id) => signal(id, 0))
}

async function killAll(find: () => number[], graceMs: number): Promise<void> {
  const startedAt = performance.now()
  let targets = find()
  for (const pid of targets) signal(pid, 'SIGTERM')
  while (targets.length > 0 && performance.now() - startedAt < graceMs + GIVE_UP_MS) {
    await sleep(POLL_MS)
    targets = find()
    if (performance.now() - startedAt > graceMs) for (const pid of targets) signal(pid, 'SIGKILL')
  }
}

/** Sends a signal, and returns whether there was a process to take it. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name)
  } catch {
    return false
  }
}

/** IPC namespaces other than ours. Each is held open, since the name of one that ends goes to the next that starts. */
class HeldNamespaces {
  readonly #own = linkTarget('/proc/self/ns/ipc')
  readonly #held = new Map<string | undefined, number>()

  addThatOf(pid: number): void {
    let fd: number
    try {
      fd = openSync(`/proc/${pid}/ns/ipc`, 'r')
    } catch {
      // The process has ended.
      return
    }
    const name = linkTarget(`/proc/self/fd/${fd}`)
    if (name === undefined || name === this.#own || this.#held.has(name)) closeSync(fd)
    else this.#held.set(name, fd)
  }

  contain(pid: number): boolean {
    return this.#held.has(linkTarget(`/proc/${pid}/ns/ipc`))
  }

  release(): void {
    for (const fd of this.#held.values()) closeSync(fd)
  }
}

/** A search that remembers the sessions and namespaces it has seen, since parents die before their children do. */
function linuxFinder({ mark, groups, tags }: ProcessTree, namespaces: HeldNamespaces | undefined): () => number[] {
  const sessions = new Set(groups)
  return () => {
    const all = liveProcesses()
    const marked = all.filter(
      ({ pid }) => tags?.has(tagOf(pid)) || readProc(pid, 'environ').includes(`${MARK_VARIABLE}=${mark}`),
    )
    const members = new Set<number>()
    const belongs = ({ pid, parent, session }: ProcessInfo): boolean =>
      members.has(parent) || sessions.has(session) || namespaces?.contain(pid) === true

    let found = [...marked, ...all.filter(belongs)]
    while (found.length > 0) {
      for (const { pid, session } of found) {
        members.add(pid)
        sessions.add(session)
        namespaces?.addThatOf(pid)
      }
      found = all.filter((info) => !members.has(info.pid) && belongs(info))
    }
    return [...members]
  }
}

function tagOf(pid: number): number {
  return Number(/^Max file locks +\S+ +(\d+)/m.exec(readProc(pid, 'limits'))?.[1])
}

/** Every process outside our own terminal session, which no command is in. */
function liveProcesses(): ProcessInfo[] {
  const all = readdirSync('/proc').flatMap((name) => {
    const stat = /^\d+$/.test(name) ? readProc(Number(name), 'stat') : ''
    // The program's name comes first, in brackets, and may hold anything.
    const [state, parent, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    return stat && state !== 'Z' ? { pid: Number(name), parent: Number(parent), session: Number(session) } : []
  })
  const ownSession = all.find(({ pid }) => pid === process.pid)?.session
  return all.filter(({ session }) => session !== ownSession)
}

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path)
  } catch {
    return undefined
  }
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1')
  } catch {
    // The process has ended, or is another user's.
    return ''
  }
}
