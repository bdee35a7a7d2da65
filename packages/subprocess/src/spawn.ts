import type { Readable } from 'node:stream'
import { onAbort, randomUUID, sessionTempDir, sleep, startTimer, untilAborted } from '@dsh-keel/dsh-common'
import { Capture } from './capture.ts'
import { startChild } from './child.ts'
import { isTreeAlive, killTree, MARK_VARIABLE, signal, type ProcessTree } from './process-tree.ts'
import type { OutputMode, SpawnSpec, SubprocessHandle, SubprocessOutcome } from './types.ts'

/** How long output is collected after the first process has exited, if something that it started still holds the pipes. */
const DRAIN_MS = 200
const EXIT_POLL_MS = 250

/**
 * Starts a program in a terminal session of its own, outside any sandbox. `spec.env` is its whole environment.
 * @param mark Identifies its descendants, even those that leave the session.
 */
export function spawnProcess(spec: SpawnSpec, mark: string = `${randomUUID()}/`): SubprocessHandle {
  spec.signal?.throwIfAborted()
  const { stdin, stdout, stderr } = spec.stdio
  const child = startChild(spec.argv, {
    cwd: spec.cwd,
    env: { ...spec.env, [MARK_VARIABLE]: mark },
    detached: true,
    stdio: [stdin, stdout, stderr].map((mode) => (typeof mode === 'string' ? mode : 'pipe')),
  })
  // A program need not read its input.
  child.stdin?.on('error', () => {})
  if (typeof stdin === 'object') child.stdin?.end(stdin.data)
  const collected = { stdout: collect(child.stdout, stdout), stderr: collect(child.stderr, stderr) }

  let groups = child.pid === undefined ? [] : [child.pid]
  // The number of a group that has emptied will be given to a stranger.
  const tree = (): ProcessTree => ({ mark, groups: (groups = groups.filter((id) => signal(-id, 0))), isolated: false })
  let killing: Promise<void> | undefined
  const terminate = (): void => void (killing ??= killTree(tree(), spec.graceMs))
  const stopListening = onAbort(spec.signal, terminate)

  const done = new Promise<SubprocessOutcome>((resolve, reject) => {
    child.on('error', reject).once('exit', (exitCode, signal) => {
      tree()
      const finish = (): void => (cancelTimer(), resolve({ exitCode, signal }))
      // Output that is already in the pipes is read between a timer and an immediate.
      const cancelTimer = startTimer(DRAIN_MS, () => setImmediate(finish))
      child.once('close', finish)
    })
  }).finally(() => {
    stopListening()
    for (const capture of Object.values(collected)) capture?.close()
  })
  const ended = done.catch(() => {})

  return {
    pid: child.pid ?? -1,
    stdin: stdin === 'pipe' ? (child.stdin ?? undefined) : undefined,
    stdout: stdout === 'pipe' ? (child.stdout ?? undefined) : undefined,
    stderr: stderr === 'pipe' ? (child.stderr ?? undefined) : undefined,
    collected,
    done,
    terminate,
    async waitForExit(giveUp) {
      try {
        await untilAborted(ended, giveUp)
        while (!killing && isTreeAlive(tree())) await sleep(EXIT_POLL_MS, giveUp)
        await untilAborted(killing, giveUp)
        return true
      } catch {
        return false
      }
    },
  }
}

/** Runs a program to its end, and resolves to the last `maxBytes` of each of its streams. */
export async function runProcess(
  spec: Omit<SpawnSpec, 'stdio'> & { readonly input?: string | undefined; readonly maxBytes: number },
): Promise<SubprocessOutcome & { stdout: string; stderr: string }> {
  const { input = '', maxBytes } = spec
  const stdio = { stdin: { data: input }, stdout: { maxBytes }, stderr: { maxBytes } }
  const { done, collected } = spawnProcess({ ...spec, stdio })
  const outcome = await done
  return { ...outcome, stdout: collected.stdout!.readFrom(0).text, stderr: collected.stderr!.readFrom(0).text }
}

function collect(stream: Readable | null, mode: OutputMode): Capture | undefined {
  if (typeof mode === 'string') return undefined
  const spillDir = mode.spill && sessionTempDir('no-session')
  const capture = new Capture({ maxBytes: mode.maxBytes, maxSpillBytes: mode.spill?.maxBytes ?? 0, spillDir })
  stream?.on('data', (chunk: Buffer) => capture.push(chunk))
  return capture
}
