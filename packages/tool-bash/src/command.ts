import type { Agent } from '@dsh-keel/dsh-agent'
import { clip } from '@dsh-keel/dsh-common'
import type { JobHooks, JobOutcome } from '@dsh-keel/dsh-jobs'
import { SandboxUnavailableError } from '@dsh-keel/dsh-sandbox'
import type { ShellExecutor, ShellProcess, ShellSpec } from '@dsh-keel/dsh-sandbox/shell'
import { sandboxNotices } from './notices.ts'
import { fitStream, joinLines, truncationMarker } from './output.ts'
import type { BashResult } from './result.ts'

const MAX_LAUNCHER_ERROR_CHARS = 2000

/** Runs a command to its end. */
export async function runCommand(shell: ShellExecutor, spec: ShellSpec, agent: Agent | undefined): Promise<BashResult> {
  const { exitCode, signal, timedOut, aborted, timeoutMs, stdout, stderr, sandbox } = await shell.run(spec)
  if (sandbox?.runnerFailed) {
    const cause = clip(stderr.text.trim(), MAX_LAUNCHER_ERROR_CHARS)
    throw new SandboxUnavailableError(`The sandbox failed to start, so the command did not run. ${cause}`)
  }
  return {
    kind: 'foreground',
    exitCode,
    signal,
    timedOut,
    aborted,
    timeoutMs,
    stdout: await fitStream(stdout, agent),
    stderr: await fitStream(stderr, agent),
    sandbox: sandbox && { mode: sandbox.mode, denied: sandbox.denied, enforcement: sandbox.enforcement },
    denial: sandboxNotices(sandbox, spec, exitCode ? joinLines(stdout.text, stderr.text) : undefined),
  }
}

/** Starts a command as the work of a job. */
export function startCommand(shell: ShellExecutor, spec: ShellSpec): JobHooks {
  const started = shell.start(spec)
  if (!(started instanceof Promise)) return hooksOf(started, spec)
  // An executor from a plugin may be asynchronous, and a job starts at once.
  let hooks: JobHooks | undefined
  const ready = started.then((child) => (hooks = hooksOf(child, spec)))
  return {
    done: ready.then(({ done }) => done),
    cancel: () => void ready.then(({ cancel }) => cancel()).catch(() => {}),
    readOutput: () => hooks?.readOutput?.() ?? '',
  }
}

function hooksOf(child: ShellProcess, spec: ShellSpec): JobHooks {
  let hasEnded = false
  let hasNotices = true
  return {
    done: child.done.then((): JobOutcome => {
      hasEnded = true
      if (child.sandbox?.runnerFailed) return { status: 'failed', detail: 'the sandbox failed to start' }
      if (child.exitCode === null && !child.signal) return { status: 'failed', detail: 'it did not start' }
      const detail = child.signal ? `signal: ${child.signal}` : `exit code: ${child.exitCode}`
      return { status: child.status === 'killed' ? 'killed' : 'completed', detail }
    }),
    cancel: () => child.kill(),
    readOutput() {
      const { delta, lossy, spillPath } = child.readOutput()
      const notices = hasEnded && hasNotices && sandboxNotices(child.sandbox, spec, child.exitCode ? delta : undefined)
      hasNotices &&= !hasEnded
      return joinLines(lossy && truncationMarker(spillPath), delta, notices)
    },
  }
}
