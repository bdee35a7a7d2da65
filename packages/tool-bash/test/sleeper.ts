import { execFileSync } from 'node:child_process'
import { randomInt } from 'node:crypto'
import { expect } from 'vitest'

const POLL = { timeout: 30_000 }

function countOf(marker: string): number {
  const processes = execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' }).split('\n')
  return processes.filter((args) => args.trim() === `sleep ${marker}`).length
}

/** A command with two long sleeps, one in a session of its own. They can be told apart on the host by their duration. */
export function sleeper(): { command: string; marker: string; running(): Promise<void> } {
  const marker = `300.${randomInt(1e9)}`
  return {
    command: `$(command -v setsid) sleep ${marker} & sleep ${marker}`,
    marker,
    running: () => expect.poll(() => countOf(marker), POLL).toBe(2),
  }
}

export function expectGone(marker: string): Promise<void> {
  return expect.poll(() => countOf(marker), POLL).toBe(0)
}
