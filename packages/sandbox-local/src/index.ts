import type { Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { errorMessage } from '@dsh-keel/dsh-common'
import {
  rejectUnknownSettings,
  SandboxProvider,
  SandboxUnavailableError,
  type ConfinedCommand,
  type SandboxBackendInfo,
  type SandboxGuarantee,
  type SandboxLayout,
  type SandboxPolicy,
} from '@dsh-keel/dsh-sandbox'
import { sandboxLayout } from '@dsh-keel/dsh-sandbox-policy/layout'
import type {} from '@dsh-keel/dsh-session'
import { isWritable, type Backend, type ProbeContext } from './backend.ts'
import { openBubblewrap } from './bubblewrap.ts'
import { openLandlock } from './landlock.ts'
import { openSeatbelt } from './seatbelt.ts'

export interface LocalSandboxConfig {
  backend: 'auto' | 'bubblewrap' | 'landlock' | 'seatbelt'
  require: 'any' | 'full'
  probeTimeoutMs: number
  runnerCommand: string[]
  runnerFailureSignatures: string[]
}

/** The strongest first. */
const BACKENDS: { name: string; platform: NodeJS.Platform; open(probe: ProbeContext): Backend }[] = [
  { name: 'bubblewrap', platform: 'linux', open: openBubblewrap },
  { name: 'landlock', platform: 'linux', open: openLandlock },
  { name: 'seatbelt', platform: 'darwin', open: openSeatbelt },
]

/** What the lack of each guarantee means. */
const GAPS: Record<SandboxGuarantee, string> = {
  writes: 'any file can be written',
  'protected-paths': 'git hooks, plugins and secrets inside the workspace are unprotected',
  credentials: 'credential stores are readable',
  'private-temp': "other sessions' temp files are readable",
  network: 'the network is open',
  'unix-sockets': "the host's Unix sockets are open",
  'session-loopback': 'a session has no loopback of its own',
  processes: "the host's processes are visible",
}

const FULL_SANDBOX_REMEDY =
  process.platform === 'linux'
    ? 'For the full sandbox, install bubblewrap and util-linux, and allow user namespaces.'
    : 'For the full sandbox, run dsh on Linux (WSL 2 will do) with bubblewrap.'

/** `ctx.sandbox`: confines commands with the strongest back end that works here, found at first use. */
export class LocalSandboxProvider extends SandboxProvider {
  static Config: Schema<Partial<LocalSandboxConfig>, LocalSandboxConfig> = Schema.object({
    backend: Schema.union(['auto', 'bubblewrap', 'landlock', 'seatbelt']).default('auto'),
    require: Schema.union(['any', 'full']).default('any'),
    probeTimeoutMs: Schema.number().min(1).default(10_000),
    runnerCommand: Schema.array(Schema.string()),
    runnerFailureSignatures: Schema.array(Schema.string()),
  })

  private readonly settings: LocalSandboxConfig
  private readonly state: { backend?: Backend; skipped: string[]; warned: boolean; unloaded: boolean }
  private readonly warn: (message: string) => void

  constructor(ctx: Context, config: LocalSandboxConfig) {
    rejectUnknownSettings('sandbox', config, LocalSandboxProvider.Config)
    super(ctx)
    this.settings = config
    this.state = { skipped: [], warned: false, unloaded: false }
    this.warn = (message) => ctx.logger.warn('%s', message)
    if (config.runnerCommand.length > 0 || config.runnerFailureSignatures.length > 0) {
      this.warn('runnerCommand and runnerFailureSignatures are not supported: a built-in back end confines commands.')
    }
    ctx.on('session/disposed', (session) => this.state.backend?.release?.(session.id))
    ctx.effect(
      () => () => {
        this.state.unloaded = true
        this.state.backend?.dispose?.()
      },
      'sandbox back end',
    )
  }

  confine(argv: readonly string[], policy: SandboxPolicy): ConfinedCommand {
    const layout = sandboxLayout(policy)
    const backend = this.backend(policy, layout)
    const exposed = backend.programs.find((program) => isWritable(layout, program))
    if (exposed) {
      throw new SandboxUnavailableError(
        `The sandbox needs ${exposed}, which commands could replace. Use a workspace that does not hold it.`,
      )
    }
    const enforcement = this.checkEnforcement(backend)
    const { denialSignatures, runnerFailureRules, enforces } = backend
    try {
      return { ...backend.wrap(argv, policy, layout), enforcement, denialSignatures, runnerFailureRules, enforces }
    } catch (cause) {
      throw new SandboxUnavailableError(`The ${backend.name} sandbox could not be set up: ${errorMessage(cause)}`, {
        cause,
      })
    }
  }

  override describe(policy: SandboxPolicy): SandboxBackendInfo {
    const { name, enforces } = this.backend(policy, sandboxLayout(policy))
    return { name, enforces, skipped: this.state.skipped }
  }

  /** A failure is not remembered, so installing a back end takes effect without a restart. */
  private backend(policy: SandboxPolicy, layout: SandboxLayout): Backend {
    const { state, settings } = this
    if (state.unloaded) throw new SandboxUnavailableError('The sandbox plugin has been unloaded.')
    if (layout.writable.includes('/')) {
      throw new SandboxUnavailableError(
        'The root folder / is the workspace or a writable root, which leaves nothing to confine. Start dsh in a project folder, or pass --permission danger-full-access.',
      )
    }
    if (state.backend) return state.backend
    state.skipped = []
    for (const { name, platform, open } of BACKENDS) {
      if (platform !== process.platform || (settings.backend !== 'auto' && settings.backend !== name)) continue
      try {
        return (state.backend = open({ policy, layout, timeoutMs: settings.probeTimeoutMs }))
      } catch (error) {
        state.skipped.push(`${name}: ${errorMessage(error)}`)
      }
    }
    const reasons = state.skipped.join('; ') || `backend "${settings.backend}" offers nothing on ${process.platform}`
    throw new SandboxUnavailableError(
      `No sandbox works here, so the command was not run (${reasons}). ${FULL_SANDBOX_REMEDY} To run unconfined, pass --permission danger-full-access.`,
    )
  }

  /** Says once what a partial back end leaves open, or refuses it under `require: full`. */
  private checkEnforcement({ name, enforces }: Backend): ConfinedCommand['enforcement'] {
    const gaps = Object.entries(GAPS).filter(([key]) => !enforces.includes(key as SandboxGuarantee))
    if (gaps.length === 0) return 'full'
    const why = this.state.skipped.map((reason) => ` (${reason})`).join('')
    const summary = `The sandbox is partial${why}. Not enforced by ${name}: ${gaps.map(([, text]) => text).join('; ')}. ${FULL_SANDBOX_REMEDY}`
    if (this.settings.require === 'full') {
      throw new SandboxUnavailableError(
        `${summary} The command was not run, because the sandbox row has "require: full".`,
      )
    }
    if (!this.state.warned) this.warn(`${summary} To refuse a partial one, set "require: full" in the sandbox row.`)
    this.state.warned = true
    return 'partial'
  }
}

export default LocalSandboxProvider
