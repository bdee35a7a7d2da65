import type { Context } from '@deepseek-ai/cordis'
import { HarnessError, sameJson } from '@dsh-keel/dsh-common'
import type { SandboxMode } from '@dsh-keel/dsh-sandbox'
import type { Session, SessionEvent } from '@dsh-keel/dsh-session'
import type {} from '../index.ts'
import { isSubagent, parentOf } from '../sessions.ts'
import { CUSTOM_PRESET, missingPreset, narrower, type Preset } from './presets.ts'

/** Decides which permission each session has, and writes it to the session's log. */
export class SessionPermissions {
  readonly #ctx: Context
  readonly #presets: ReadonlyMap<string, Preset>
  readonly #defaultName: string | undefined
  #warned = false

  constructor(ctx: Context, presets: ReadonlyMap<string, Preset>, defaultName: string | undefined) {
    this.#ctx = ctx
    this.#presets = presets
    this.#defaultName = defaultName
  }

  /** @throws HarnessError `UNKNOWN_PRESET` */
  preset(name: string): Preset {
    const preset = this.#presets.get(name)
    if (!preset) throw missingPreset(name, [...this.#presets.keys()])
    return preset
  }

  /** What a new session starts with. */
  initial(): Preset {
    const chosen = this.#chosenAtLaunch()
    if (chosen) return chosen
    const sandbox = this.#configuredMode()
    const { policy } = this.#ctx.approval.config
    if (this.#defaultName === undefined) {
      return this.#named({ sandbox, approval: policy ?? this.#presets.get(sandbox)?.approval ?? 'ask' })
    }

    const preset = this.preset(this.#defaultName)
    // The stock profile sets the mode workspace-write, so that value is not taken as the user's choice.
    const [mode, approval] = [sandbox === 'workspace-write' ? preset.sandbox : sandbox, policy ?? preset.approval]
    if (mode === preset.sandbox && approval === preset.approval) return preset
    const strictest: Preset = {
      name: preset.name,
      sandbox: narrower(mode, preset.sandbox),
      approval: approval === preset.approval ? approval : 'never',
    }
    if (!this.#warned) {
      const message = `permission.defaultPreset "${preset.name}" disagrees with sandbox-policy.mode or approval.policy. The stricter values apply: mode ${strictest.sandbox}, policy ${strictest.approval}.`
      this.#ctx.logger.warn('%s', message)
      this.#warned = true
    }
    return strictest
  }

  /** The values in force, named after the preset that they amount to. */
  current(session: Session): Preset {
    return this.#amountsTo(this.#inForce(session), isSubagent(session))
  }

  /** Like `current`, for a session of which only the events are at hand. */
  after(events: readonly SessionEvent[]): Preset {
    let { name, sandbox, approval } = this.initial()
    for (const { type, data } of events) {
      if (type === 'permission/preset') name = data.preset
      else if (type === 'sandbox/mode') sandbox = data.mode
      else if (type === 'approval/policy') approval = data.policy
    }
    return this.#amountsTo({ name, sandbox, approval }, false)
  }

  /** Settles the permission of an agent that is starting, whether its session is new, resumed or forked. */
  open(session: Session): void {
    this.#write(session, isSubagent(session) ? this.#forSubagent(session) : this.#forRoot(session))
  }

  set(session: Session, name: string): void {
    if (isSubagent(session)) {
      throw new HarnessError('A subagent takes its permission from its parent. Change it there.', 'SUBAGENT_PERMISSION')
    }
    this.#write(session, this.preset(name))
  }

  /** Keeps running subagents within what their parent has now. Each change is logged, and so reaches their subagents too. */
  confineChildren(parent: Session): void {
    for (const session of this.#ctx.sessions.list()) {
      if (parentOf(this.#ctx, session) === parent) this.open(session)
    }
  }

  /** A fork that is cut before a switch to a narrower permission must not get the wider one back from its log. */
  confineFork(session: Session): void {
    const parent = session.eventAt(session.seq - 1)?.type === 'session/end-seed' && this.#forkedFrom(session)
    if (!parent) return
    const [own, limit] = [this.#inForce(session), this.#inForce(parent)]
    if (narrower(own.sandbox, limit.sandbox) === limit.sandbox) this.#write(session, limit)
  }

  /** The open session from which this one has just been forked. */
  #forkedFrom(session: Session): Session | undefined {
    const { parentSession } = session.header
    if (parentSession === undefined || isSubagent(session)) return undefined
    return session.latest('session/end-seed')?.data.inherited ? this.#ctx.sessions.get(parentSession) : undefined
  }

  #forRoot(session: Session): Preset {
    // The flag was applied to the parent of a fork when it started, and the person may have narrowed it since.
    const chosen = this.#forkedFrom(session) ? undefined : this.#chosenAtLaunch()
    const base = chosen ?? this.#logged(session) ?? this.initial()
    // A mode or policy that was logged since this start was chosen by the agent's `setup`, and is kept.
    // An older one is kept only if the log names no preset and no flag names one.
    const startSeq = session.latest('session/end-seed')?.seq ?? -1
    const since = chosen || session.latest('permission/preset') ? startSeq : -1
    const [mode, policy] = [session.latest('sandbox/mode'), session.latest('approval/policy')]
    const sandbox = mode && mode.seq > since ? mode.data.mode : base.sandbox
    return {
      name: base.name,
      sandbox: chosen ? narrower(sandbox, base.sandbox) : sandbox,
      approval: policy && policy.seq > since ? policy.data.policy : base.approval,
    }
  }

  #forSubagent(session: Session): Preset {
    const parent = parentOf(this.#ctx, session)
    const limit = parent ? this.#inForce(parent) : (this.#chosenAtLaunch() ?? this.#logged(session))
    if (!limit) return this.#named({ sandbox: 'read-only', approval: 'never' })
    const own = session.latest('sandbox/mode')?.data.mode ?? limit.sandbox
    return { name: limit.name, sandbox: narrower(own, limit.sandbox), approval: 'never' }
  }

  /** @throws if the log names a preset that is gone, since its plugin may be what made the mode safe. */
  #logged(session: Session): Preset | undefined {
    const event = session.latest('permission/preset')
    if (!event) return undefined
    const logged = this.#inForce(session)
    if (logged.name === CUSTOM_PRESET) return logged
    if (!this.#presets.has(logged.name)) {
      const message = `Session ${session.id} ran under the permission preset "${logged.name}", which no loaded plugin provides. Enable its row, or choose another preset with --permission.`
      throw new HarnessError(message, 'UNKNOWN_PRESET')
    }
    // A crash can cut the log between a preset and its mode.
    const isWhole = (session.latest('sandbox/mode')?.seq ?? -1) > event.seq
    return isWhole ? logged : this.preset(logged.name)
  }

  #inForce(session: Session): Preset {
    return {
      name: session.latest('permission/preset')?.data.preset ?? CUSTOM_PRESET,
      sandbox: session.latest('sandbox/mode')?.data.mode ?? this.#configuredMode(),
      approval: this.#ctx.approval.effectivePolicy(session),
    }
  }

  #write(session: Session, { name, sandbox, approval }: Preset): void {
    const logged = [
      session.latest('permission/preset')?.data.preset,
      session.latest('sandbox/mode')?.data.mode,
      session.latest('approval/policy')?.data.policy,
    ]
    if (sameJson(logged, [name, sandbox, approval])) return
    session.append('permission/preset', { preset: name })
    session.append('sandbox/mode', { mode: sandbox })
    session.append('approval/policy', { policy: approval })
  }

  /** A subagent never asks, whatever its preset says. */
  #amountsTo({ name, sandbox, approval }: Preset, isDelegated: boolean): Preset {
    const preset = this.#presets.get(name)
    const intact = preset?.sandbox === sandbox && (preset.approval === approval || isDelegated)
    return intact ? { ...preset, approval } : this.#named({ sandbox, approval })
  }

  /** Names a mode and a policy after the stock preset that has them. Never `auto`, which also promises a reviewer. */
  #named(values: Pick<Preset, 'sandbox' | 'approval'>): Preset {
    const preset = this.#presets.get(values.sandbox)
    const matches = preset?.sandbox === values.sandbox && preset.approval === values.approval
    return matches ? preset : { name: CUSTOM_PRESET, ...values }
  }

  #chosenAtLaunch(): Preset | undefined {
    const name = this.#ctx.get('keelLaunch')?.permission
    return name === undefined ? undefined : this.preset(name)
  }

  #configuredMode(): SandboxMode {
    return this.#ctx.sandboxPolicy.resolve().mode
  }
}
