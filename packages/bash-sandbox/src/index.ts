import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { errorMessage, HarnessError, startTimer } from '@dsh-keel/dsh-common'
import type { SandboxMode, SandboxPolicyResolver } from '@dsh-keel/dsh-sandbox'
import {
  ShellExecutor,
  type ShellProcess,
  type ShellRequest,
  type ShellResult,
  type ShellSpec,
} from '@dsh-keel/dsh-sandbox/shell'
import type {} from '@dsh-keel/dsh-session'
import { Execution, type ExecutionHost, type Outcome } from './execution.ts'
import { Supervisor } from './supervisor.ts'

export interface BashSandboxConfig {
  cwd?: string
  timeoutMs: number
  maxTimeoutMs: number
  maxOutputBytes: number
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
    this.settings = config
    this.policies = ctx.sandboxPolicy
    this.host = {
      sandbox: ctx.sandbox,
      supervisor,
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
    const execution = new Execution(spec, this.host, false)
    let timedOut = false
    const cancelTimer = startTimer(spec.timeoutMs, () => {
      timedOut = !execution.killed
      execution.kill()
    })
    const outcome = await execution.outcome.finally(cancelTimer)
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
    const execution = new Execution(this.resolve(request), this.host, true)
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
}

export default SandboxBashExecutor

function positive(name: string, value: number): number {
  if (value > 0) return value
  throw new HarnessError(`${name} must be a number above 0, not ${value}.`, 'INVALID_ARGS')
}
