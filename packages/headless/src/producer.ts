import { readdirSync, readFileSync, readlinkSync } from 'node:fs'

/**
 * Whether our stdin is some command's output, as in `make | tail | dsh`, which may be silent for minutes.
 * A program that started us and only forgot to close our stdin does not count. Only Linux can tell the two apart.
 */
export function hasProducer(): boolean {
  const stdin = fileOf('self', '0')
  if (stdin === undefined) return false
  const ancestors = new Set<string>()
  for (let pid = parentOf('self'); pid && !ancestors.has(pid); pid = parentOf(pid)) ancestors.add(pid)
  const others = readdirSync('/proc').filter((pid) => /^\d+$/.test(pid) && Number(pid) !== process.pid)

  const socket = Number(/^socket:\[(\d+)\]$/.exec(stdin)?.[1])
  if (socket) {
    // ksh and Node join commands with a pair of sockets, and the kernel numbers the two ends one after the other.
    const peers = [`socket:[${socket - 1}]`, `socket:[${socket + 1}]`]
    return others.some((pid) => !ancestors.has(pid) && peers.includes(fileOf(pid, '1') ?? ''))
  }
  // A shell moves its output to another descriptor while it runs a redirected command, as in `(make > log; cat log)`.
  const descriptorsOf = (pid: string): string[] =>
    ancestors.has(pid) ? ['1'] : (ifPresent(() => readdirSync(`/proc/${pid}/fd`)) ?? [])
  return others.some((pid) => descriptorsOf(pid).some((fd) => fileOf(pid, fd) === stdin && isWriteOnly(pid, fd)))
}

function fileOf(pid: string, fd: string): string | undefined {
  return ifPresent(() => readlinkSync(`/proc/${pid}/fd/${fd}`))
}

function parentOf(pid: string): string | undefined {
  return ifPresent(() => /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1])
}

function isWriteOnly(pid: string, fd: string): boolean {
  return ifPresent(() => /^flags:\s*\d*1$/m.test(readFileSync(`/proc/${pid}/fdinfo/${fd}`, 'utf8'))) === true
}

/** A process may have ended, or belong to another user. */
function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}
