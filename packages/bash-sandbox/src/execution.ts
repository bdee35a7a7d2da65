import { chmodSync } from 'node:fs'
import type { Readable } from 'node:stream'
import { HarnessError, onAbort } from '@dsh-keel/dsh-common'
import {
  type CommandNetwork,
  type ConfinedCommand,
  type NetworkGate,
  type ProcessExit,
  type SandboxEntry,
  type SandboxProvider,
} from '@dsh-keel/dsh-sandbox'
import { commandEnvironment } from '@dsh-keel/dsh-sandbox-policy/environment'
import { pathDenial, settleLayout, tempDirOf } from '@dsh-keel/dsh-sandbox-policy/layout'
import { isFolder } from '@dsh-keel/dsh-sandbox/paths'
import type { ShellSandboxReport, ShellSpec } from '@dsh-keel/dsh-sandbox/shell'
import { Capture } from '@dsh-keel/dsh-subprocess/process'
import { diagnose, runnerFailed } from './diagnose.ts'
import type { Sink } from './pipes.ts'
import { holdComplaint, shouldRelaunch } from './relaunch.ts'
import type { Child, Launch, Supervisor } from './supervisor.ts'

export interface ExecutionHost {
  readonly sandbox: SandboxProvider
  readonly supervisor: Supervisor
  readonly maxOutputBytes: number
  readonly maxSpillBytes: number
  /** For `SHELL`, if the host has none. Bash would otherwise ask the user database at every start. */
  readonly loginShell: () => string
  network(): NetworkGate | undefined
}

export interface ExecutionOptions {
  /** Collect both streams in one capture, in their order of arrival. */
  readonly merged?: boolean
  /** A stream for stdin. The output then goes to `attach`, and none of it is saved to a file. */
  readonly input?: Readable
  /** Called when the program has started. The function that it returns is called when the program has ended. */
  whileRunning?(child: Child): () => void
}

export interface Outcome extends ProcessExit {
  readonly sandbox: ShellSandboxReport
}

type Limits = Pick<ConfinedCommand, 'enforcement' | 'enforces' | 'denialSignatures'>

/** How a confined command ended, before that is explained. */
interface Ending extends ProcessExit {
  readonly limits: Limits
  readonly restored?: readonly string[] | undefined
  readonly launcherFailed?: boolean
}

const NOT_RUN: ProcessExit = { exitCode: null, signal: null }

/** Later values win. Maven takes its cache, its proxy and the user's own options in one variable, which adds up. */
function mergeVariables(earlier: Launch['env'] = {}, later: Launch['env'] = {}): Launch['env'] {
  const both = earlier.MAVEN_OPTS && later.MAVEN_OPTS && { MAVEN_OPTS: `${earlier.MAVEN_OPTS} ${later.MAVEN_OPTS}` }
  return { ...earlier, ...later, ...both }
}

/** One command, from its confinement to the report of how it ended. */
export class Execution {
  readonly #spec: ShellSpec
  readonly #host: ExecutionHost
  readonly #options: ExecutionOptions
  readonly #tempDir: string
  /** The working folder as this process finds it. */
  readonly #hostWorkdir: string
  readonly #stop = new AbortController()
  #child: Child | undefined
  stdout!: Capture
  stderr!: Capture
  /** Whether `kill` or the signal stopped it. */
  killed = false
  /** Rejects if the command could not be started. */
  readonly outcome: Promise<Outcome>

  /** @throws if the request is faulty. */
  constructor(spec: ShellSpec, host: ExecutionHost, options: ExecutionOptions = {}) {
    const policy = spec.sandboxPolicy
    const isConfined = policy.mode !== 'danger-full-access'
    this.#hostWorkdir = host.sandbox.hostPath?.(spec.workdir, policy) ?? spec.workdir
    if (!isFolder(this.#hostWorkdir)) {
      throw new HarnessError(
        `The working folder ${spec.workdir} does not exist, or is not a folder.`,
        'SHELL_BAD_WORKDIR',
      )
    }
    if ([spec.command, ...Object.entries(spec.env ?? {}).flat()].some((text) => String(text).includes('\0')))
      throw new HarnessError('A command or its variables cannot hold a NUL character.', 'SHELL_START_FAILED')
    this.#spec = spec
    this.#host = host
    this.#options = options
    this.#tempDir = tempDirOf(policy)
    // An earlier command may have locked the folder.
    chmodSync(this.#tempDir, 0o700)
    this.#resetOutput()
    const stopListening = onAbort(spec.signal, () => this.kill())
    this.outcome = (isConfined ? this.#runConfined() : this.#runUnconfined()).finally(() => {
      stopListening()
      this.#closeOutput()
    })
  }

  kill(): void {
    this.killed = true
    this.#stop.abort()
    this.#child?.kill()
  }

  async #runUnconfined(): Promise<Outcome> {
    const exit = this.killed ? NOT_RUN : await this.#wait(this.#host.supervisor.spawn(this.#launch()))
    return { ...exit, sandbox: { mode: this.#spec.sandboxPolicy.mode, denied: false } }
  }

  /** Changes to a repository are checked before and after, and those that were refused are reported with the command. */
  async #runConfined(): Promise<Outcome> {
    const policy = this.#spec.sandboxPolicy
    const refused = await settleLayout(policy, 'before')
    let outcome: Outcome
    try {
      outcome = await this.#enterAndRun()
    } finally {
      refused.push(...(await settleLayout(policy, 'after')))
    }
    for (const { message } of refused) this.#note(`[sandbox: ${message}]\n`)
    if (refused.length === 0) return outcome
    const path = refused.find(({ completed }) => !completed)?.path
    // The command's errors are about what has now been done for it, so it needs no wider permission.
    if (!path) return { ...outcome, sandbox: { ...outcome.sandbox, denied: false, denial: undefined } }
    const denial = { limit: 'protected' as const, path }
    return { ...outcome, sandbox: { ...outcome.sandbox, denied: true, denial } }
  }

  async #enterAndRun(): Promise<Outcome> {
    const { sandboxPolicy: policy, command: text, call } = this.#spec
    let entry: SandboxEntry | undefined
    try {
      entry = await this.#host.sandbox.enter?.({ policy, text, call, signal: this.#stop.signal })
    } catch (error) {
      // A cancel takes back the question about a limit, which is no failure of the sandbox.
      if (!this.killed) throw error
      return { ...NOT_RUN, sandbox: { mode: policy.mode, denied: false } }
    }
    const gate = this.#host.network()
    let network: CommandNetwork | undefined
    let ending: Ending | undefined
    let refusals: string[] | undefined
    let left: Awaited<ReturnType<SandboxEntry['leave']>> | undefined
    try {
      network = await gate?.open({ policy, call, bridge: entry?.bridge, signal: this.#stop.signal })
      const [env, ports] = [mergeVariables(entry?.env, network?.env), network?.ports ?? []]
      ending = (entry && (await this.#runInside(entry, env, ports))) ?? (await this.#runWrapped(entry, env, ports))
    } finally {
      refusals = await network?.close(!this.killed && !!ending?.exitCode)
      left = await entry?.leave()
    }
    const sandbox = {
      ...this.#explain(ending, ending.restored?.[0] ?? left?.restored[0]),
      ...(refusals?.length && { refusals }),
      ...(left?.published.length && { published: left.published }),
    }
    return { exitCode: ending.exitCode, signal: ending.signal, sandbox }
  }

  /** Runs the command in the session's sandbox. Resolves to nothing if it cannot be started there. */
  async #runInside(entry: SandboxEntry, env: Launch['env'], ports: readonly number[]): Promise<Ending | undefined> {
    const launch = { ...this.#launch(entry, env), cwd: this.#spec.workdir }
    if (this.killed) return { ...NOT_RUN, limits: entry }
    if (!entry.spawn || launch.stdin === 'inherit') return undefined
    try {
      return {
        ...(await this.#wait(await this.#host.supervisor.spawnInside(launch, entry.spawn, ports))),
        limits: entry,
      }
    } catch {
      // The program has not run. A sandbox of its own either works, or says what is wrong.
      return undefined
    }
  }

  /**
   * Runs the command in a sandbox that is built for it alone.
   * @param complaints What the launcher said at each earlier attempt.
   */
  async #runWrapped(
    entry: SandboxEntry | undefined,
    env: Launch['env'],
    ports: readonly number[],
    complaints: string[] = [],
  ): Promise<Ending> {
    const { attach, sandboxPolicy } = this.#spec
    const limits = entry?.wrap(this.#argv, ports) ?? (await this.#host.sandbox.confine(this.#argv, sandboxPolicy))
    const shownErrors = attach && holdComplaint((chunk) => attach('stderr', chunk))
    let exit = NOT_RUN
    let restored: string[] | undefined
    try {
      const launch = { ...this.#launch(limits, { ...limits.env, ...env }, shownErrors?.push), argv: limits.argv }
      if (!this.killed) exit = await this.#wait(this.#host.supervisor.spawn(launch))
    } finally {
      if (!entry) restored = limits.finish?.()
    }
    const { stdout, stderr } = this.#text()
    const launcherFailed = stdout === '' && runnerFailed(limits, exit.exitCode, stderr)
    if (launcherFailed && !this.#options.input && shouldRelaunch(stderr, complaints)) {
      this.#resetOutput()
      return this.#runWrapped(entry, env, ports, [...complaints, stderr])
    }
    shownErrors?.release()
    return { ...exit, limits, restored, launcherFailed }
  }

  #explain({ limits, exitCode, launcherFailed }: Ending, restoredPath: string | undefined): ShellSandboxReport {
    const { sandboxPolicy: policy, workdir } = this.#spec
    const report = { mode: policy.mode, enforcement: limits.enforcement }
    // A working folder that is hidden stops the launcher, which is then not broken.
    const hiddenWorkdir = launcherFailed ? pathDenial(policy, 'read', workdir) : undefined
    if (launcherFailed && !hiddenWorkdir) return { ...report, denied: false, runnerFailed: true }

    // The stdout of a command that succeeded is data, such as a log that mentions errors.
    const { stdout, stderr } = this.#text()
    const messages = exitCode === 0 ? stderr : `${stdout}\n${stderr}`
    const locate = (path: string): string => this.#host.sandbox.hostPath?.(path, policy) ?? path
    const denial = restoredPath
      ? { limit: 'protected' as const, path: restoredPath }
      : (hiddenWorkdir ?? diagnose(this.#spec, limits, exitCode, messages, locate))
    return { ...report, denied: denial !== undefined && denial.limit !== 'network', ...(denial && { denial }) }
  }

  get #argv(): string[] {
    return ['bash', '--norc', '-c', '--', this.#spec.command]
  }

  #launch(limits?: Limits, sandboxEnv?: Launch['env'], showError?: Sink): Launch {
    const { env, stdin, sandboxPolicy, attach, onOutput } = this.#spec
    const tempDir = this.#tempDir
    const temp = { TMPDIR: tempDir, TMP: tempDir, TEMP: tempDir }
    return {
      argv: this.#argv,
      cwd: this.#hostWorkdir,
      env: {
        SHELL: this.#host.loginShell(),
        ...mergeVariables(commandEnvironment(sandboxPolicy), { ...temp, ...sandboxEnv }),
        ...env,
      },
      stdin: this.#options.input ?? (stdin !== undefined ? { text: stdin } : attach ? 'inherit' : 'ignore'),
      sessionId: sandboxPolicy.sessionId,
      tempDir,
      isolated: limits?.enforces?.includes('processes') ?? false,
      onStdout: (chunk) => (this.stdout.push(chunk), onOutput?.(chunk), attach?.('stdout', chunk)),
      onStderr: (chunk) => {
        this.stderr.push(chunk)
        onOutput?.(chunk)
        return showError ? showError(chunk) : attach?.('stderr', chunk)
      },
    }
  }

  #wait(child: Child): Promise<ProcessExit> {
    this.#child = child
    if (this.killed) child.kill()
    return child.exited.finally(this.#options.whileRunning?.(child))
  }

  #note(text: string): void {
    const chunk = Buffer.from(text)
    this.stderr.push(chunk)
    void this.#spec.attach?.('stderr', chunk)
  }

  #text(): { stdout: string; stderr: string } {
    return { stdout: this.#options.merged ? '' : this.stdout.output().text, stderr: this.stderr.output().text }
  }

  #resetOutput(): void {
    this.#closeOutput()
    const spillDir = this.#options.input ? undefined : this.#tempDir
    const limits = { spillDir, maxSpillBytes: this.#host.maxSpillBytes }
    this.stdout = new Capture({ ...limits, maxBytes: this.#spec.stdoutMaxBytes })
    this.stderr = this.#options.merged ? this.stdout : new Capture({ ...limits, maxBytes: this.#host.maxOutputBytes })
  }

  #closeOutput(): void {
    this.stdout?.close()
    this.stderr?.close()
  }
}
