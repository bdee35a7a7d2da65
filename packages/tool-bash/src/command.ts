import type { Agent } from '@dsh-keel/dsh-agent'
import { clip } from '@dsh-keel/dsh-common'
import { denialForModel, SandboxUnavailableError } from '@dsh-keel/dsh-sandbox'
import type { ShellExecutor, ShellSandboxReport, ShellSpec } from '@dsh-keel/dsh-sandbox/shell'
import type { JobOutcome, JobWork } from './job.ts'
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
    denial: denialText(sandbox, spec),
  }
}

/** Starts a command as the work of a job. */
export async function startCommand(shell: ShellExecutor, spec: ShellSpec): Promise<JobWork> {
  const child = await shell.start(spec)
  let unreadDenial: string | undefined
  return {
    done: child.done.then((): JobOutcome => {
      unreadDenial = denialText(child.sandbox, spec)
      if (child.sandbox?.runnerFailed) return { status: 'failed', detail: 'the sandbox failed to start' }
      if (child.exitCode === null && !child.signal) return { status: 'failed', detail: 'it did not start' }
      const detail = child.signal ? `signal: ${child.signal}` : `exit code: ${child.exitCode}`
      return { status: child.status === 'killed' ? 'killed' : 'completed', detail }
    }),
    kill: () => child.kill(),
    read() {
      const { delta, lossy, spillPath } = child.readOutput()
      const text = joinLines(lossy && truncationMarker(spillPath), delta, unreadDenial)
      unreadDenial = undefined
      return text
    },
  }
}

function denialText(report: ShellSandboxReport | undefined, { sandboxPolicy }: ShellSpec): string | undefined {
  if (!report?.denial && !report?.denied) return undefined
  // An executor from a plugin may report a denial without naming the limit.
  const denial = report.denial ?? { limit: report.mode === 'read-only' ? 'read-only' : 'outside-workspace' }
  return denialForModel(denial, sandboxPolicy, 'command')
}
