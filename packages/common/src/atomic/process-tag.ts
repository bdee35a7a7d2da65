// A file that a process leaves on disk for a while, such as a lock, carries a tag of that process in its name.
// Other processes can then tell whether it is still in use, and clear it away if its owner was killed.
import { readFileSync, readlinkSync, statSync } from 'node:fs'
import { errorCode } from '../errors.ts'

/** A process that cannot be looked up counts as alive for this long after it last touched its file. */
export const LEASE_MS = 30_000

/** `<pid>.<start time>.<machine>.<random>` */
const TAG = /[./\\-]([1-9]\d*)\.(\d*)\.(\w+)\.\w+\.(?:lock|tmp)$/

export interface FileOwner {
  readonly pid: number
  /** It runs on another machine or in another container. */
  readonly remote: boolean
}

/** A tag of this process that is never given out twice. End the file's name with it, and then `.lock` or `.tmp`. */
export function newProcessTag(): string {
  const { started, machine } = thisProcess()
  return `${process.pid}.${started}.${machine}.${Math.random().toString(36).slice(2).padEnd(8, '0')}`
}

/** The process that the name of a file is tagged with, if it is still running. */
export function liveOwnerOf(path: string): FileOwner | undefined {
  const [, digits, started, machine] = TAG.exec(path) ?? []
  const owner = { pid: Number(digits), remote: machine !== thisProcess().machine }
  const running = owner.remote ? undefined : isRunning(owner.pid, started!)
  return (running ?? wasTouchedLately(path)) ? owner : undefined
}

/** Whether some process has this id, whoever's it is. */
export function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return errorCode(error) === 'EPERM'
  }
}

function wasTouchedLately(path: string): boolean {
  return Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < LEASE_MS
}

/** Undefined if the pid is in use, but nothing tells whether by the same process. */
function isRunning(pid: number, started: string): boolean | undefined {
  if (!processExists(pid)) return false
  const status = processStatus(pid)
  return status && started ? !status.zombie && status.started === started : undefined
}

/** Linux only. The start time tells a process from a later one with the same pid. */
function processStatus(pid: number | 'self'): { started: string; zombie: boolean } | undefined {
  const stat = optional(() => readFileSync(`/proc/${pid}/stat`, 'latin1'))
  if (!stat) return undefined
  // The second field is the command's name, which may hold spaces and brackets.
  const fromThird = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  return { started: fromThird[19]!, zombie: fromThird[0] === 'Z' }
}

let identity: { started: string; machine: string } | undefined

/** `machine` is the same for processes that see the same pids. */
function thisProcess(): { started: string; machine: string } {
  if (identity) return identity
  const boot = optional(() => readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').slice(0, 13))
  const namespace = optional(() => readlinkSync('/proc/self/ns/pid')) ?? ''
  const machine = `${boot ?? process.getBuiltinModule('node:os').hostname()}${namespace}`
    .replace(/\W/g, '')
    .slice(0, 64)
  return (identity = { started: processStatus('self')?.started ?? '', machine })
}

function optional(read: () => string): string | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}
