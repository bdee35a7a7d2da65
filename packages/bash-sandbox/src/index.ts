import { userInfo } from 'node:os'
import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { direct, errorMessage, HarnessError, peek, startTimer } from '@dsh-keel/dsh-common'
import type { SandboxMode, SandboxPolicyResolver } from '@dsh-keel/dsh-sandbox'
import {
  ShellExecutor,
  shellQuote,
  type PipedProgram,
  type ProgramRequest,
  type ShellProcess,
  type ShellRequest,
  type ShellResult,
  type ShellSpec,
} from '@dsh-keel/dsh-sandbox/shell'
import type {} from '@dsh-keel/dsh-session'
import { Execution, type ExecutionHost, type Outcome } from './execution.ts'
import { Supervisor, type Child } from './supervisor.ts'

export interface BashSandboxConfig {
  /** Where commands start. By default that is the workspace. */
  cwd?: string
  /** How long a command may run, unless it asks for another time. */
  timeoutMs: number
  /** The longest time that a command may ask for. */
  maxTimeoutMs: number
  /** How much of the end of each output stream stays in memory. */
  maxOutputBytes: number
  /** How much of a longer stream is saved to a temp file. */
  maxSpillBytes: number
}

/** `ctx.shell`: runs bash commands under the sandbox policy. */
export class SandboxBashExecutor extends ShellExecutor {
  static inject: string[] = ['sandbox', 'sandboxPolicy']

  static Config: Schema<Partial<BashSandboxConfig>, BashSandboxConfig> = Schema.object({
    cwd: Schema.string(),
    timeoutMs: Schema.number().min(1).default(60_000),
    maxTimeoutMs: Schema.number().min(1).default(600_000),
    maxOutputBytes: Schema.natural().min(1).default(64_000),
    maxSpillBytes: Schema.natural().default(256 * 1024 * 1024),
  })

  private readonly settings: BashSandboxConfig
  private readonly policies: SandboxPolicyResolver
  private readonly host: ExecutionHost

  constructor(ctx: Context, config: BashSandboxConfig) {
    super(ctx)
    const supervisor = new Supervisor()
    let shell: string | undefined
    this.settings = config
    this.policies = direct(ctx.sandboxPolicy)
    this.host = {
      sandbox: direct(ctx.sandbox),
      supervisor,
      loginShell: () => (shell ??= loginShell()),
      network: () => peek(ctx, 'keelNetwork'),
      maxOutputBytes: config.maxOutputBytes,
      maxSpillBytes: config.maxSpillBytes,
    }
    ctx.on('session/disposed', (session) => supervisor.endSession(session.id))
    ctx.effect(() => () => supervisor.dispose(), 'shell commands')
  }

  override get sandboxMode(): SandboxMode {
    return this.policies.defaultMode
  }

  resolve(request: ShellRequest): ShellSpec {
    const { cwd, timeoutMs, maxTimeoutMs, maxOutputBytes } = this.settings
    const sandboxPolicy = request.sandboxPolicy ?? this.policies.resolve()
    return {
      ...request,
      sandboxPolicy,
      workdir: resolve(sandboxPolicy.workspaceRoot, request.workdir ?? cwd ?? '.'),
      timeoutMs: Math.min(positive('timeoutMs', request.timeoutMs ?? timeoutMs), maxTimeoutMs),
      stdoutMaxBytes: Math.ceil(positive('stdoutMaxBytes', request.stdoutMaxBytes ?? maxOutputBytes)),
    }
  }

  async run(request: ShellSpec): Promise<ShellResult> {
    // JavaScript plugins pass bare requests too.
    const spec = this.resolve(request)
    let timedOut = false
    const onTimeout = (): void => {
      timedOut = !execution.killed
      execution.kill()
    }
    const whileRunning = (child: Child): (() => void) => this.startDeadline(spec, child, onTimeout)
    const execution = new Execution(spec, this.host, { whileRunning })
    const outcome = await execution.outcome
    return {
      ...outcome,
      timedOut,
      aborted: execution.killed && !timedOut,
      timeoutMs: spec.timeoutMs,
      stdout: execution.stdout.output(),
      stderr: execution.stderr.output(),
    }
  }

  start(request: ShellSpec): ShellProcess {
    const execution = new Execution(this.resolve(request), this.host, { merged: true })
    const state: Partial<Outcome> & Pick<ShellProcess, 'exitCode' | 'signal'> & { status: ShellProcess['status'] } = {
      status: 'running',
      exitCode: null,
      signal: null,
    }
    const done = execution.outcome.then(
      (outcome) =>
        void Object.assign(state, outcome, { status: execution.killed || outcome.signal ? 'killed' : 'completed' }),
      (error) => {
        execution.stderr.push(Buffer.from(`${errorMessage(error)}\n`))
        state.status = 'killed'
      },
    )
    return Object.assign(state, {
      done,
      kill(): boolean {
        if (state.status === 'running') execution.kill()
        return state.status === 'running'
      },
      readOutput: () => execution.stdout.readNew(state.status !== 'running'),
    })
  }

  override spawn({ argv, ...request }: ProgramRequest): PipedProgram {
    const { PassThrough } = process.getBuiltinModule('node:stream')
    const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()]
    const attach: ShellRequest['attach'] = (name, chunk) => {
      const stream = name === 'stdout' ? stdout : stderr
      const wasFull = stream.writableNeedDrain
      if (stream.destroyed || stream.write(chunk) || wasFull) return undefined
      return new Promise<void>((resolve) => {
        const resume = (): void => (stream.off('drain', resume).off('close', resume), resolve())
        stream.on('drain', resume).on('close', resume)
      })
    }
    const spec = this.resolve({ ...request, command: `exec ${argv.map(shellQuote).join(' ')}`, attach })
    const execution = new Execution(spec, this.host, { input: stdin })
    const done = execution.outcome.finally(() => [stdout, stderr].map((stream) => stream.end()))
    // A caller that only reads the streams sees them end.
    done.catch(() => {})
    return { stdin, stdout, stderr, done, kill: () => execution.kill() }
  }

  /** Time that the session spends waiting for a person's answer does not count. Returns the function that cancels it. */
  private startDeadline({ timeoutMs, sandboxPolicy }: ShellSpec, child: Child, onTimeout: () => void): () => void {
    const waitedMs = (): number => peek(this.ctx, 'keelGrants')?.waitedMs(sandboxPolicy) ?? 0
    let cancel: () => void
    const arm = (delayMs: number): void => {
      const before = waitedMs()
      cancel = startTimer(delayMs, () => {
        const owedMs = waitedMs() - before
        if (owedMs > 0) return arm(owedMs)
        // If this process was busy, the news that the command has ended in time may be waiting to be read.
        let hasEnded = false
        cancel = () => (hasEnded = true)
        void child.catchUp().then(() => hasEnded || onTimeout())
      })
    }
    arm(timeoutMs)
    return () => cancel()
  }
}

export default SandboxBashExecutor

function loginShell(): string {
  try {
    return userInfo().shell || '/bin/sh'
  } catch {
    // A container may run as a user that has no entry.
    return '/bin/sh'
  }
}

function positive(name: string, value: number): number {
  if (value > 0) return value
  throw new HarnessError(`${name} must be a number above 0, not ${value}.`, 'INVALID_ARGS')
}
