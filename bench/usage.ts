// What running processes have used, read from Linux's /proc.
import { readdirSync, readFileSync } from 'node:fs'

/** The unit of the times in /proc, on every Linux. */
const TICK_MS = 10

function readOf(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8')
  } catch {
    return ''
  }
}

/** The most memory that the process has had resident, or 0 if it has ended. */
export function peakMbOf(pid: number): number {
  return Number(/^VmHWM:\s*(\d+)/m.exec(readOf(pid, 'status'))?.[1] ?? 0) / 1024
}

/** The CPU time of this process's children with all that they started, by program. Those that ended are under "ended". */
export function cpuMsOfChildren(): Map<string, number> {
  const processes = readdirSync('/proc').flatMap((name) => {
    const [, program, rest] = /\((.*)\) (.*)/s.exec(/^\d+$/.test(name) ? readOf(Number(name), 'stat') : '') ?? []
    if (!program || !rest) return []
    const fields = rest.split(' ').map(Number)
    const [ownMs, endedMs] = [11, 13].map((at) => (fields[at]! + fields[at + 1]!) * TICK_MS)
    return [{ pid: Number(name), program, parent: fields[1]!, ownMs: ownMs!, endedMs: endedMs! }]
  })
  type Process = (typeof processes)[number]
  const childrenOf = (pid: number): Process[] => processes.filter(({ parent }) => parent === pid)
  const totalOf = ({ pid, ownMs, endedMs }: Process): number =>
    childrenOf(pid).reduce((sum, child) => sum + totalOf(child), ownMs + endedMs)
  const totals = new Map([['ended', processes.find(({ pid }) => pid === process.pid)!.endedMs]])
  for (const child of childrenOf(process.pid)) {
    totals.set(child.program, (totals.get(child.program) ?? 0) + totalOf(child))
  }
  return totals
}
