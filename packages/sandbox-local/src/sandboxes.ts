import { dirname } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { errorMessage, placesOf } from '@dsh-keel/dsh-common'
import {
  SANDBOX_GUARANTEES,
  SandboxUnavailableError,
  writableRoots,
  type ConfinedCommand,
  type SandboxBackendInfo,
  type SandboxEntry,
  type SandboxEntryRequest,
  type SandboxLayout,
  type SandboxPolicy,
} from '@dsh-keel/dsh-sandbox'
import { mountedLayout, sandboxLayout } from '@dsh-keel/dsh-sandbox-policy/layout'
import { covers } from '@dsh-keel/dsh-sandbox/paths'
import { isWritable, type Backend, type ProbeContext } from './backend.ts'
import { openBubblewrap } from './bubblewrap.ts'
import { openLandlock } from './landlock.ts'
import { explainUnheld, FULL_SANDBOX_REMEDY, unheldLimits, type AcceptableLimit } from './limits.ts'
import { RunFolder } from './run-folder.ts'
import { openSeatbelt } from './seatbelt.ts'
import { SandboxSession } from './session.ts'

export interface LocalSandboxConfig {
  backend: 'auto' | 'bubblewrap' | 'landlock' | 'seatbelt'
  require: 'any' | 'full'
  acceptLimits: AcceptableLimit[]
  launcher: boolean
  maxCacheBytes: number
  keepTempDays: number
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

/** The back end that works here, found at first use, and the sandbox of each session. */
export class Sandboxes {
  readonly #ctx: Context
  readonly #settings: LocalSandboxConfig
  readonly #sessions = new Map<string | undefined, SandboxSession>()
  #backend: Backend | undefined
  #runFolder: RunFolder | undefined
  #skipped: string[] = []
  #unloaded = false

  constructor(ctx: Context, settings: LocalSandboxConfig) {
    this.#ctx = ctx
    this.#settings = settings
  }

  describe(policy: SandboxPolicy): SandboxBackendInfo {
    const backend = this.#backendFor(policy)
    const { name, shortcoming } = backend
    // Without the network row there is no proxy to lead anywhere.
    const enforces = backend.enforces.filter((limit) => limit !== 'allowed-hosts' || this.#ctx.get('keelNetwork'))
    const skipped = [...this.#skipped, ...(shortcoming ? [`the launcher: ${shortcoming}`] : [])]
    return { name, enforces, skipped, unaccepted: this.#unaccepted(backend, policy, sandboxLayout(policy)) }
  }

  /** Asks the user first, if a limit that matters does not hold and they have not yet accepted that. */
  enter({ policy, text, call, signal }: SandboxEntryRequest): SandboxEntry | Promise<SandboxEntry> {
    const backend = this.#backendFor(policy)
    const layout = backend.mounts ? mountedLayout(policy) : sandboxLayout(policy)
    const limits = this.#unaccepted(backend, policy, layout)
    const grants = limits.length > 0 && this.#ctx.get('keelGrants')
    if (!grants) return this.#enterUnasked(backend, policy, layout, text, true)
    this.#enforcement(backend)
    const reason = explainUnheld(backend, limits, this.#skipped)
    const asked = limits.map((value) => ({ kind: 'limit' as const, value }))
    return grants.ask({ subject: policy, grants: asked, reason, call, signal }).then((decision) => {
      if (!decision.allowed) throw new SandboxUnavailableError(`The command was not run. ${reason} ${decision.message}`)
      return this.enter({
        policy: { ...policy, acceptedLimits: [...(policy.acceptedLimits ?? []), ...limits] },
        text,
        call,
        signal,
      })
    })
  }

  /**
   * The command works on the real `.git`, and not on a copy. Changes to a copy reach the repository only through
   * `settleLayout`, which a plugin that confines its own command does not call.
   */
  confine(argv: readonly string[], policy: SandboxPolicy): ConfinedCommand {
    const backend = this.#backendFor(policy)
    return this.#enterUnasked(backend, policy, sandboxLayout(policy), argv.join(' '), false).wrap(argv, [])
  }

  #enterUnasked(
    backend: Backend,
    policy: SandboxPolicy,
    layout: SandboxLayout,
    text: string,
    willSpawn: boolean,
  ): SandboxEntry {
    const enforcement = this.#enforcement(backend)
    const limits = this.#unaccepted(backend, policy, layout)
    if (limits.length > 0) {
      const flags = limits.map((limit) => `--accept-limit ${limit}`).join(' ')
      const reason = explainUnheld(backend, limits, this.#skipped)
      throw new SandboxUnavailableError(`The command was not run. ${reason} To run as it is, pass ${flags}.`)
    }
    const exposed = backend.programs.find((program) => isWritable(layout, program))
    if (exposed) {
      throw new SandboxUnavailableError(
        `The sandbox needs ${exposed}, which commands could replace. Use a workspace that does not hold it.`,
      )
    }
    const { enforces, denialSignatures, runnerFailureRules } = backend
    const session = settingUp(backend, () => this.#session(backend, policy, layout))
    const { env, bridge, spawn, commandLine, finish } = settingUp(backend, () =>
      session.enter(policy, layout, text, willSpawn),
    )
    const wrap = (command: readonly string[], ports: readonly number[]): ConfinedCommand => {
      const argv = settingUp(backend, () => commandLine(command, ports))
      return { argv, env, enforcement, enforces, denialSignatures, runnerFailureRules, finish }
    }
    const leave: SandboxEntry['leave'] = async () => ({ restored: finish(), published: await session.published() })
    return { enforcement, enforces, denialSignatures, env, bridge, spawn, wrap, leave }
  }

  hostPath(path: string, policy: SandboxPolicy): string {
    const isInWorkspace = covers(policy.workspaceRoot, path)
    if (!covers('/tmp', path) || isInWorkspace || policy.mode === 'danger-full-access') return path
    let backend: Backend
    try {
      backend = this.#backendFor(policy)
    } catch {
      // No command runs, so there is no other view of /tmp to agree with.
      return path
    }
    const layout = sandboxLayout(policy)
    return this.#session(backend, policy, layout).hostPath(path, policy, layout)
  }

  release(sessionId: string | undefined): void {
    this.#sessions.get(sessionId)?.stop()
    this.#sessions.delete(sessionId)
  }

  dispose(): void {
    this.#unloaded = true
    for (const sessionId of this.#sessions.keys()) this.release(sessionId)
    this.#runFolder?.remove()
  }

  #session(backend: Backend, policy: SandboxPolicy, { tempDir }: SandboxLayout): SandboxSession {
    return this.#sessions.get(policy.sessionId) ?? this.#begin(backend, policy, tempDir)
  }

  #begin(backend: Backend, policy: SandboxPolicy, tempDir: string, inner = backend.session(tempDir)): SandboxSession {
    const session = new SandboxSession(backend, inner, tempDir, { ...this.#settings, places: placesOf(this.#ctx) })
    this.#sessions.set(policy.sessionId, session)
    return session
  }

  /** A failure is not remembered, so installing a back end takes effect without a restart. */
  #backendFor(policy: SandboxPolicy): Backend {
    if (this.#unloaded) throw new SandboxUnavailableError('The sandbox plugin has been unloaded.')
    if (writableRoots(policy).includes('/')) {
      throw new SandboxUnavailableError(
        'The root folder / is the workspace or a writable root, which leaves nothing to confine. Start dsh in a project folder, or pass --permission danger-full-access.',
      )
    }
    if (this.#backend) return this.#backend
    const { backend: wanted, probeTimeoutMs: timeoutMs, launcher: useLauncher } = this.#settings
    const layout = sandboxLayout(policy)
    const runFolder = (this.#runFolder ??= new RunFolder(dirname(layout.tempDir)))
    const probe = { policy, layout, timeoutMs, env: placesOf(this.#ctx).env, runFolder, useLauncher }
    this.#skipped = []
    for (const { name, platform, open } of BACKENDS) {
      if (platform !== process.platform || (wanted !== 'auto' && wanted !== name)) continue
      try {
        this.#backend = open(probe)
      } catch (error) {
        this.#skipped.push(`${name}: ${errorMessage(error)}`)
        continue
      }
      this.#begin(this.#backend, policy, layout.tempDir, this.#backend.probedSession)
      return this.#backend
    }
    const reasons = this.#skipped.join('; ') || `backend "${wanted}" offers nothing on ${process.platform}`
    throw new SandboxUnavailableError(
      `No sandbox works here, so the command was not run (${reasons}). ${FULL_SANDBOX_REMEDY} To run unconfined, pass --permission danger-full-access.`,
    )
  }

  #unaccepted(backend: Backend, policy: SandboxPolicy, layout: SandboxLayout): AcceptableLimit[] {
    const unheld = unheldLimits(backend, policy, layout)
    if (unheld.length === 0) return unheld
    const granted = this.#ctx.get('keelGrants')?.values(policy, 'limit') ?? []
    const accepted = [...this.#settings.acceptLimits, ...(policy.acceptedLimits ?? []), ...granted]
    return unheld.filter((limit) => !accepted.includes(limit))
  }

  /** Refuses a partial back end under `require: full`. */
  #enforcement({ name, enforces }: Backend): ConfinedCommand['enforcement'] {
    const gaps = Object.keys(SANDBOX_GUARANTEES).filter((limit) => !enforces.some((held) => held === limit))
    if (gaps.length === 0) return 'full'
    if (this.#settings.require === 'any') return 'partial'
    const why = this.#skipped.map((reason) => ` (${reason})`).join('')
    throw new SandboxUnavailableError(
      `The command was not run, because the sandbox row has "require: full"${why}. Not enforced by ${name}: ${gaps.join(', ')}. ${FULL_SANDBOX_REMEDY}`,
    )
  }
}

function settingUp<T>({ name }: Backend, step: () => T): T {
  try {
    return step()
  } catch (cause) {
    throw new SandboxUnavailableError(`The ${name} sandbox could not be set up: ${errorMessage(cause)}`, { cause })
  }
}
