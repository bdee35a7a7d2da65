import type { Sink } from './pipes.ts'

/** How a launcher starts its one line when a path that it was told of has just gone. */
const OPENINGS = ["bwrap: Can't ", 'dsh-launcher: cannot protect ', 'landlock-run: cannot open rule path']
/** Landlock may have a rule for each entry of a busy /tmp, so this can happen many times over. */
const MAX_LAUNCHES = 200

/** Whether a second look at the disk may mend a failed launch. A complaint that keeps coming is about something else. */
export function shouldRelaunch(complaint: string, earlier: readonly string[]): boolean {
  const isStuck = earlier.length >= MAX_LAUNCHES || earlier.filter((text) => text === complaint).length > 1
  return !isStuck && complaint.endsWith('\n') && mayBeComplaint(complaint)
}

function mayBeComplaint(text: string): boolean {
  return !/\n./s.test(text) && OPENINGS.some((opening) => text.startsWith(opening) || opening.startsWith(text))
}

/** Passes stderr on, but holds back its start for as long as that may be the complaint of a launch that is repeated. */
export function holdComplaint(sink: Sink): { push: Sink; release(): void } {
  let held: Buffer | undefined = Buffer.alloc(0)
  const release = (): ReturnType<Sink> => {
    const start = held
    held = undefined
    return start?.length ? sink(start) : undefined
  }
  const push: Sink = (chunk) => {
    if (!held) return sink(chunk)
    held = Buffer.concat([held, chunk])
    return mayBeComplaint(held.toString()) ? undefined : release()
  }
  return { push, release }
}
