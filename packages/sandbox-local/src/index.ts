import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { rejectUnknownSettings } from '@dsh-keel/dsh-common'
import {
  SandboxProvider,
  type ConfinedCommand,
  type SandboxBackendInfo,
  type SandboxEntry,
  type SandboxEntryRequest,
  type SandboxPolicy,
} from '@dsh-keel/dsh-sandbox'
import type {} from '@dsh-keel/dsh-session'
import { ACCEPTABLE_LIMITS } from './limits.ts'
import { Sandboxes, type LocalSandboxConfig } from './sandboxes.ts'

export type { LocalSandboxConfig }
export { removeSessionTempFiles } from './temp-files.ts'

/** `ctx.sandbox`: confines commands with the strongest back end that works here, found at first use. */
export class LocalSandboxProvider extends SandboxProvider {
  static Config: Schema<Partial<LocalSandboxConfig>, LocalSandboxConfig> = Schema.object({
    /** The kind of sandbox. `auto` takes the best that this machine has. */
    backend: Schema.union(['auto', 'bubblewrap', 'landlock', 'seatbelt']).default('auto'),
    /** `full` refuses a sandbox that does not enforce every limit. */
    require: Schema.union(['any', 'full']).default('any'),
    /** The limits that commands may run without, if this machine cannot hold them. */
    acceptLimits: Schema.array(Schema.union(ACCEPTABLE_LIMITS)),
    /** With `false`, each command gets a sandbox of its own, which is slower. */
    launcher: Schema.boolean().default(true),
    /** The size limit for the package and build caches of all workspaces together. */
    maxCacheBytes: Schema.natural().default(10 * 1024 ** 3),
    /** How long an unused session keeps its temp files. */
    keepTempDays: Schema.number().min(0).default(7),
    /** How long a probe, or the set-up of a session's sandbox, may take. */
    probeTimeoutMs: Schema.number().min(1).default(10_000),
    /** A setting of DeepSeek Harness. It has no effect here, and gets a warning. */
    runnerCommand: Schema.array(Schema.string()),
    /** A setting of DeepSeek Harness. It has no effect here, and gets a warning. */
    runnerFailureSignatures: Schema.array(Schema.string()),
  })

  private readonly sandboxes: Sandboxes

  constructor(ctx: Context, config: LocalSandboxConfig) {
    rejectUnknownSettings('sandbox', config, LocalSandboxProvider.Config)
    super(ctx)
    const sandboxes = new Sandboxes(ctx, config)
    this.sandboxes = sandboxes
    if (config.runnerCommand.length > 0 || config.runnerFailureSignatures.length > 0) {
      const message =
        'runnerCommand and runnerFailureSignatures are not supported: a built-in back end confines commands.'
      ctx.logger.warn('%s', message)
    }
    ctx.on('session/disposed', (session) => sandboxes.release(session.id))
    ctx.effect(() => () => sandboxes.dispose(), 'sandbox back end')
  }

  confine(argv: readonly string[], policy: SandboxPolicy): ConfinedCommand {
    return this.sandboxes.confine(argv, policy)
  }

  override enter(request: SandboxEntryRequest): SandboxEntry | Promise<SandboxEntry> {
    return this.sandboxes.enter(request)
  }

  override hostPath(path: string, policy: SandboxPolicy): string {
    return this.sandboxes.hostPath(path, policy)
  }

  override describe(policy: SandboxPolicy): SandboxBackendInfo {
    return this.sandboxes.describe(policy)
  }
}

export default LocalSandboxProvider
