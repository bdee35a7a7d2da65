import { sleep } from '@dsh-keel/dsh-common'
import { describeFrame } from './call-site.ts'
import type { Finding } from './finding.ts'
import type { Resource } from './resources.ts'
import type { PluginFiles } from './target.ts'

/** A process that was told to stop takes a moment to do so. */
const EXIT_GRACE_MS = 2000
const POLL_MS = 20

/** What the plugin started and has not ended. Call it right after the plugin has unloaded. */
export async function findLeaks(log: readonly Resource[], files: PluginFiles): Promise<Finding[]> {
  // Node reports the end of a timer on the next turn of the event loop.
  await sleep(POLL_MS)
  const suspects = log.filter((resource) => isPlugins(resource, files) && resource.isLive())
  const isSlowToEnd = ({ kind, isEffect }: Resource): boolean => (kind === 'process' || kind === 'handle') && !isEffect
  for (let waitedMs = 0; waitedMs < EXIT_GRACE_MS; waitedMs += POLL_MS) {
    if (!suspects.some((resource) => isSlowToEnd(resource) && resource.isLive())) break
    await sleep(POLL_MS)
  }

  const leaks = suspects.filter(
    (resource) => (!isSlowToEnd(resource) || resource.isLive()) && piles(resource, suspects),
  )
  return leaks.map(({ kind, what, remedy, frames, phase }) => ({
    kind,
    source: describeFrame(frames.find(({ file }) => files.own.has(file))!),
    message: `${what} outlives the plugin. ${phase === 'import' ? 'It starts on import: move it into apply. ' : ''}${remedy}`,
  }))
}

/** Ends the processes that the plugin left, so that checking it leaks nothing. */
export function endLeaks(log: readonly Resource[], files: PluginFiles): void {
  for (const resource of log) if (isPlugins(resource, files) && resource.isLive()) resource.end?.()
}

function isPlugins({ frames, isEffect, isTimeout, phase, kind }: Resource, { own, libraries }: PluginFiles): boolean {
  const firstOwn = frames.findIndex(({ file }) => own.has(file))
  if (firstOwn < 0) return false
  if (isEffect) return true
  // Such as the deadline that a clean-up gives a process to exit.
  if (isTimeout && phase === 'unmount') return false
  if (firstOwn === 0) return true
  // What a service starts on the plugin's behalf is the service's to end. Libraries keep timeouts and exit hooks.
  const isHousekeeping = isTimeout || kind === 'listener' || phase === 'import'
  return !isHousekeeping && frames.slice(0, firstOwn).every(({ file }) => libraries.has(file))
}

/** A listener on just any emitter is a leak only if each mount adds one more to the same emitter. */
function piles({ emitter, phase }: Resource, suspects: readonly Resource[]): boolean {
  if (!emitter) return true
  return phase === 'remount' && suspects.some((other) => other.emitter === emitter && other.phase === 'mount')
}
