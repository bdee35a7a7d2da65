import { HarnessError, onAbort } from '@dsh-keel/dsh-common'
import { type ConfinedCommand, type SandboxProvider } from '@dsh-keel/dsh-sandbox'
import { pathDenial, tempDirOf } from '@dsh-keel/dsh-sandbox-policy/layout'
import { isFolder } from '@dsh-keel/dsh-sandbox/paths'
import type { ShellSandboxReport, ShellSpec } from '@dsh-keel/dsh-sandbox/shell'
import { Capture } from './capture.ts'
import { diagnose, runnerFailed } from './diagnose.ts'
import { commandEnvironment } from '@dsh-keel/dsh-sandbox-policy/environment'
import type { Sink } from './pipes.ts'
import { holdComplaint, shouldRelaunch } from './relaunch.ts'
import type { Child, Exit, Supervisor } from './supervisor.ts'

export interface ExecutionHost {
  readonly sandbox: SandboxProvider
  readonly supervisor: Supervisor
  readonly maxOutputBytes: number
  readonly maxSpillBytes: number
}

export interface Outcome extends Exit {
  readonly sandbox: ShellSandboxReport
}

/** One command, from its confinement to the report of how it ended. */
export class Execution {
  readonly #spec: ShellSpec
  readonly #host: ExecutionHost
  readonly #merged: boolean
  readonly #tempDir: string
  #child: Child | undefined
  stdout!: Capture
  stderr!: Capture
  /** Whether `kill` or the signal stopped it. */
  killed = false
  /** Rejects if the command could not be started. */
  readonly outcome: Promise<Outcome>

  /**
   * @param merged Collect both streams in one capture, in their order of arrival.
   * @throws if the command cannot be confined, unless the provider is asynchronous.
   */
  constructor(spec: ShellSpec, host: ExecutionHost, merged: boolean) {
    if (!isFolder(spec.workdir)) {
      throw new HarnessError(
        `The working folder ${spec.workdir} does not exist, or is not a folder.`,
        'SHELL_BAD_WORKDIR',
      )
    }
    if (spec.command.includes('\0'))
      throw new HarnessError('A command cannot hold a NUL character.', 'SHELL_START_FAILED')
    this.#spec = spec
    this.#host = host
    this.#merged = merged
    this.#tempDir = tempDirOf(spec.sandboxPolicy)
    this.#resetOutput()
    const confining = this.#confine()
    const stopListening = onAbort(spec.signal, () => this.kill())
    this.outcome = this.#run(confining).finally(stopListening)
  }

  kill(): void {
    this.killed = true
    this.#child?.kill()
  }

  get #argv(): string[] {
    return ['bash', '--norc', '-c', '--', this.#spec.command]
  }

  #confine(): ConfinedCommand | Promise<ConfinedCommand> | undefined {
    const policy = this.#spec.sandboxPolicy
    return policy.mode === 'danger-full-access' ? undefined : this.#host.sandbox.confine(this.#argv, policy)
  }

  #resetOutput(): void {
    const limits = { spillDir: this.#tempDir, maxSpillBytes: this.#host.maxSpillBytes }
    this.stdout = new Capture({ ...limits, maxBytes: this.#spec.stdoutMaxBytes })
    this.stderr = this.#merged ? this.stdout : new Capture({ ...limits, maxBytes: this.#host.maxOutputBytes })
  }

  /** @param complaints What the launcher said at each earlier attempt. */
  async #run(
    confining: ConfinedCommand | Promise<ConfinedCommand> | undefined,
    complaints: string[] = [],
  ): Promise<Outcome> {
    const { mode } = this.#spec.sandboxPolicy
    const { attach } = this.#spec
    const shownErrors = attach && holdComplaint((chunk) => attach('stderr', chunk))
    const confined = await confining
    let exit: Exit = { exitCode: null, signal: null }
    let restored: string[] | undefined
    try {
      if (!this.killed) exit = await this.#launch(confined, shownErrors?.push)
    } finally {
      this.stdout.close()
      this.stderr.close()
      restored = confined?.finish?.()
    }
    const [stdout, stderr] = [this.#merged ? '' : this.stdout.output().text, this.stderr.output().text]
    const failed = confined && stdout === '' && runnerFailed(confined, exit.exitCode, stderr)
    if (failed && shouldRelaunch(stderr, complaints)) {
      this.#resetOutput()
      return this.#run(this.#confine(), [...complaints, stderr])
    }
    shownErrors?.release()
    if (!confined) return { ...exit, sandbox: { mode, denied: false } }
    const { enforcement } = confined
    if (failed) {
      // A launcher that cannot enter a hidden working folder is not broken.
      const denial = pathDenial(this.#spec.sandboxPolicy, 'read', this.#spec.workdir)
      return {
        ...exit,
        sandbox: { mode, denied: !!denial, enforcement, ...(denial ? { denial } : { runnerFailed: true }) },
      }
    }

    // The stdout of a command that succeeded is data, such as a log that mentions errors.
    const messages = exit.exitCode === 0 ? stderr : `${stdout}\n${stderr}`
    const denial = restored?.[0]
      ? { limit: 'protected' as const, path: restored[0] }
      : diagnose(this.#spec, confined, exit.exitCode, messages)
    const denied = denial !== undefined && denial.limit !== 'network'
    return { ...exit, sandbox: { mode, denied, enforcement, ...(denial && { denial }) } }
  }

  #launch(confined: ConfinedCommand | undefined, showError: Sink | undefined): Promise<Exit> {
    const { workdir, env, stdin, sandboxPolicy, attach } = this.#spec
    this.#child = this.#host.supervisor.spawn({
      argv: confined?.argv ?? this.#argv,
      cwd: workdir,
      env: { ...commandEnvironment(sandboxPolicy, this.#tempDir), ...env },
      stdin: stdin !== undefined ? { text: stdin } : attach ? 'inherit' : 'ignore',
      sessionId: sandboxPolicy.sessionId,
      tempDir: this.#tempDir,
      isolated: confined?.enforces?.includes('processes') ?? false,
      onStdout: (chunk) => (this.stdout.push(chunk), attach?.('stdout', chunk)),
      onStderr: (chunk) => (this.stderr.push(chunk), showError?.(chunk)),
    })
    return this.#child.exited
  }
}
