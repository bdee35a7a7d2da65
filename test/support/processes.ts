import { spawnSync } from 'node:child_process'

/** A process that has ended counts as gone even if nobody has collected it, as can happen in a container. */
export function isRunning(pid: string | number): boolean {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid).trim()], { encoding: 'utf8' })
  return /^\s*[^Z\s]/.test(stdout)
}
