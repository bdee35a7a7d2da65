import { closeSync, openSync, readSync, unlinkSync } from 'node:fs'
import type { Socket } from 'node:net'
import { join } from 'node:path'
import { randomUUID, sessionTempRoot } from '@dsh-keel/dsh-common'
import { entriesOf, exists } from '@dsh-keel/dsh-sandbox/paths'
import { startChild, SYSTEM_PATH, type ChildProcess } from '@dsh-keel/dsh-subprocess/process'
import { isRoot } from './backend.ts'

export interface NamespaceTools {
  readonly bwrap: string
  readonly nsenter: string
  readonly bash: string
  /** Whether a user namespace supplies the privilege. Only root can do without. */
  readonly userNamespace: boolean
  readonly timeoutMs: number
}

const MAX_REPORT_BYTES = 4096

const HOLD_NETWORK = 'echo ready; read'
/**
 * Process 1 of a process list, where bash also reaps orphans. It reads watched paths and their link targets, each ended
 * by a NUL, and an empty path starts a new list. If its input ends, dsh has been killed: it then ends the commands, and
 * does the work of `WatchedPaths.restore`, so that the next start loads nothing that they planted.
 */
const HOLD_PROCESSES = `echo ready
while IFS= read -r -d '' path && IFS= read -r -d '' target; do
  if [ -z "$path" ]; then set --; else set -- "$@" "$path" "$target"; fi
done
[ $# -gt 0 ] && [ $$ = 1 ] || exit
kill -KILL -1
PATH=${SYSTEM_PATH}
while [ $# -gt 0 ]; do
  if [ -z "$2" ] || [ "$(readlink "$1")" != "$2" ]; then
    if [ -e "$1" ] || [ -L "$1" ]; then mv -T "$1" "$1.refused-$RANDOM$RANDOM"; fi
    [ -z "$2" ] || ln -sT -- "$2" "$1"
  fi
  shift 2
done`

/** A file without a name, which a child can write while we poll it. */
function anonymousFile(): number {
  const name = join(sessionTempRoot(), randomUUID())
  const fd = openSync(name, 'ax+', 0o600)
  unlinkSync(name)
  return fd
}

/** An idle process that keeps namespaces alive. It reads a pipe from us, so it ends when we do, however we end. */
class IdleProcess {
  readonly #child: ChildProcess
  readonly pid: number

  constructor([program = '', ...args]: readonly string[], script: string, { bash, timeoutMs }: NamespaceTools) {
    const report = anonymousFile()
    // It keeps every capability that it can, since a process may inspect another that has no more than itself.
    const options = [...(isRoot() ? ['--cap-add', 'ALL'] : []), '--info-fd', '3']
    const idle = [bash, '--norc', '-c', script]
    try {
      this.#child = startChild([program, ...args, ...options, ...idle], {
        cwd: '/',
        env: {},
        detached: true,
        stdio: ['pipe', report, report, report],
      })
      this.#child.on('error', () => {}).unref()
      ;(this.#child.stdin as Socket | null)?.on('error', () => {}).unref()
      this.pid = this.#awaitReport(report, timeoutMs)
    } finally {
      closeSync(report)
    }
  }

  /** Blocks for a few milliseconds, once per session, because callers of `confine` may not await it. */
  #awaitReport(fd: number, timeoutMs: number): number {
    const deadline = performance.now() + timeoutMs
    const pause = new Int32Array(new SharedArrayBuffer(4))
    const buffer = Buffer.alloc(MAX_REPORT_BYTES)
    for (;;) {
      const report = buffer.toString('utf8', 0, readSync(fd, buffer, 0, buffer.length, 0))
      const pid = /"child-pid": *(\d+)/.exec(report)?.[1]
      if (pid && /^ready$/m.test(report)) return Number(pid)
      const complaint = /^(?:bwrap|nsenter): .*(?=\n)/m.exec(report)?.[0]
      if (complaint || this.#child.pid === undefined || performance.now() > deadline) {
        this.#child.stdin?.destroy()
        this.#child.kill('SIGKILL')
        throw new Error(complaint ?? `bwrap did not start within ${timeoutMs} ms`)
      }
      Atomics.wait(pause, 0, 0, 0.5)
    }
  }

  send(text: string): void {
    this.#child.stdin?.write(text)
  }

  get alive(): boolean {
    return this.#child.exitCode === null && this.#child.signalCode === null && exists(`/proc/${this.pid}`)
  }

  stop(): void {
    try {
      if (this.alive) process.kill(this.pid, 'SIGKILL')
    } catch {
      // It has just ended by itself.
    }
    this.#child.stdin?.destroy()
  }
}

/**
 * What the commands of one session share: a network with only a loopback, and a process list. A server that one
 * command leaves behind can then be reached by the next, and the kernel kills it when the session ends.
 */
export class SessionNamespaces {
  readonly #tools: NamespaceTools
  #network: IdleProcess | undefined
  /** One process list for each set of limits, or a command could act through a process that has more. */
  readonly #processLists = new Map<string, IdleProcess>()
  /** The watched paths, as `HOLD_PROCESSES` reads them. */
  #watched = ''

  constructor(tools: NamespaceTools) {
    this.#tools = tools
  }

  /** The command line that runs the rest of a command line in the namespaces. */
  enter(mode: string, network: boolean): string[] {
    const tools = this.#tools
    const { userNamespace } = tools
    const bwrap = [tools.bwrap, ...(userNamespace ? ['--unshare-user'] : []), '--dev-bind', '/', '/']
    this.#network ??= new IdleProcess([...bwrap, '--unshare-net'], HOLD_NETWORK, tools)
    const enter = this.#enterUser(this.#network)

    const limits = `${mode} ${network}`
    let processes = this.#processLists.get(limits)
    if (!processes?.alive) {
      const prefix = userNamespace ? enter : []
      const argv = [...prefix, ...bwrap, '--unshare-pid', '--as-pid-1', '--proc', '/proc']
      processes = new IdleProcess(argv, HOLD_PROCESSES, tools)
      if (this.#watched) processes.send(this.#watched)
      this.#processLists.set(limits, processes)
    }
    // The mount namespace comes along for its /proc, which shows this process list.
    const own = `/proc/${processes.pid}/ns`
    return [
      ...enter,
      ...(network ? [] : [`--net=/proc/${this.#network.pid}/ns/net`]),
      `--pid=${own}/pid`,
      `--mount=${own}/mnt`,
    ]
  }

  /** Sets the paths that are put back if this process is killed, each with its link target, or nothing if it must be absent. */
  restoreIfKilled(paths: ReadonlyMap<string, string | undefined>): void {
    const text = [...paths].map(([path, target = '']) => `${path}\0${target}\0`).join('')
    if (text === this.#watched) return
    this.#watched = text
    for (const idle of this.#processLists.values()) idle.send(`\0\0${text}`)
  }

  /** After `enter`: a process in the network namespace, and the command line that enters that namespace alone. */
  get network(): { pid: number; enter: string[] } | undefined {
    const idle = this.#network
    return idle && { pid: idle.pid, enter: [...this.#enterUser(idle), `--net=/proc/${idle.pid}/ns/net`] }
  }

  /** Whether something outside has killed the process that holds the network. */
  get isBroken(): boolean {
    return this.#network?.alive === false
  }

  /** The folder in /proc of each process in the session's lists. */
  processFolders(): string[] {
    return [...this.#processLists.values()].flatMap(({ pid }) => {
      const proc = `/proc/${pid}/root/proc`
      return entriesOf(proc).flatMap(({ name }) => (/^\d+$/.test(name) ? join(proc, name) : []))
    })
  }

  stop(): void {
    for (const idle of [this.#network, ...this.#processLists.values()]) idle?.stop()
    this.#network = undefined
    this.#processLists.clear()
  }

  #enterUser({ pid }: IdleProcess): string[] {
    const { nsenter, userNamespace } = this.#tools
    return [nsenter, ...(userNamespace ? [`--user=/proc/${pid}/ns/user`, '--preserve-credentials'] : [])]
  }
}
