import { Service, type Context } from '@deepseek-ai/cordis'
import Schema from '@deepseek-ai/schemastery'
import { HarnessError, onUnwrapped, rejectUnknownSettings } from '@dsh-keel/dsh-common'
import { SANDBOX_MODES } from '@dsh-keel/dsh-sandbox'
import type { Session, SessionEvent } from '@dsh-keel/dsh-session'
import { permissionCommand } from './permission/command.ts'
import { SessionPermissions } from './permission/session-permissions.ts'
import { AUTO_PRESET, CUSTOM_PRESET, missingPreset, STOCK_PRESETS, type Preset } from './permission/presets.ts'
import { checkAfterBoot, invalidConfig } from './settings.ts'

export { AUTO_PRESET, CUSTOM_PRESET, type Preset } from './permission/presets.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    permissionPresets: PermissionPresetService
  }
}

export interface PermissionConfig {
  /** For new sessions. By default, whatever `sandbox-policy.mode` and `approval.policy` say. */
  defaultPreset?: string
  /** Added to the stock presets, or replacing one of the same name. */
  presets?: Record<string, PresetSpec>
}

/** A preset as it is configured. `name` is a label for lists. */
export type PresetSpec = Omit<Preset, 'name' | 'label'> & { name?: string }

const presetSchema = Schema.object({
  sandbox: Schema.union(SANDBOX_MODES).required(),
  approval: Schema.union(['ask', 'never']).required(),
  name: Schema.string(),
  description: Schema.string(),
})

/** `ctx.permissionPresets`: the presets, and which of them each session runs under. */
export class PermissionPresetService extends Service {
  static inject: string[] = ['approval', 'sandboxPolicy', 'sessions', 'tools']

  static Config: Schema<PermissionConfig> = Schema.object({
    defaultPreset: Schema.string(),
    presets: Schema.dict(presetSchema),
  })

  private readonly presets: Map<string, Preset>
  private readonly permissions: SessionPermissions
  private readonly onPresetRemoved: () => void

  constructor(ctx: Context, config: PermissionConfig = {}) {
    super(ctx, 'permissionPresets')
    const presets = (this.presets = configuredPresets(config))
    const permissions = (this.permissions = new SessionPermissions(ctx, presets, config.defaultPreset))
    this.onPresetRemoved = guardAgainstMissingPresets(ctx, presets)

    ctx.on('session/created', (session) => permissions.confineFork(session))
    ctx.on('agent/created', ({ agent }) => permissions.open(agent.session), { prepend: true })
    onUnwrapped(ctx, 'session/event', (session, { type }) => {
      // Every change of preset logs a mode, so this event covers both.
      if (type === 'sandbox/mode') permissions.confineChildren(session)
    })
    ctx.inject(['commands'], (scoped) => void scoped.commands.register(permissionCommand(permissions, presets)))
    checkAfterBoot(ctx, () => permissions.initial())
  }

  list(): Preset[] {
    return [...this.presets.values()]
  }

  get names(): string[] {
    return [...this.presets.keys()]
  }

  /** The name of the preset that a new session would get. */
  get defaultPreset(): string {
    return this.permissions.initial().name
  }

  /** @throws HarnessError `UNKNOWN_PRESET` */
  resolve(name: string): PresetSpec {
    const { name: _key, label, ...values } = this.permissions.preset(name)
    return { ...values, ...(label && { name: label }) }
  }

  /** A preset, or `custom`, as an entry of a menu. */
  optionOf(value: string): { value: string; name: string; description?: string } {
    const { name = value, description } = value === CUSTOM_PRESET ? {} : this.resolve(value)
    return { value, name, ...(description && { description }) }
  }

  /** The name of a session's preset, or `custom` if none fits. Upstream 0.1.0 passes the session's events. */
  current(source: Session | readonly SessionEvent[]): string {
    return ('header' in source ? this.permissions.current(source) : this.permissions.after(source)).name
  }

  /** What a session runs under, or without one, what a new session would. */
  inForce(session?: Session): Preset {
    return session ? this.permissions.current(session) : this.permissions.initial()
  }

  /**
   * Switches a session from its next call on. Its running subagents lose whatever it loses.
   * @throws HarnessError `UNKNOWN_PRESET`, with the nearest name.
   */
  set(session: Session, name: string): void {
    this.permissions.set(session, name)
  }

  /** Adds a preset. While its plugin is unloaded, the sessions that use it can call no tool. */
  register(preset: Preset): () => void {
    const { presets, onPresetRemoved } = this
    const { name } = preset
    presetSchema({ ...preset })
    if (!name || name === CUSTOM_PRESET || presets.has(name)) {
      throw new HarnessError(`The preset name "${name}" is empty or taken. Choose another.`, 'DUPLICATE_NAME')
    }
    return this.ctx.effect(() => {
      presets.set(name, Object.freeze({ ...preset }))
      return () => {
        presets.delete(name)
        onPresetRemoved()
      }
    }, `permission preset "${name}"`)
  }
}

export default PermissionPresetService

/** The last preset that these events name. */
export function effectivePermissionPreset(events: readonly SessionEvent[]): string | undefined {
  return events.findLast((event) => event.type === 'permission/preset')?.data.preset
}

function configuredPresets(config: PermissionConfig): Map<string, Preset> {
  rejectUnknownSettings('permission', config, PermissionPresetService.Config)
  const presets = new Map(STOCK_PRESETS.map((preset) => [preset.name, preset]))
  for (const [name, given] of Object.entries(config.presets ?? {})) {
    if (name === AUTO_PRESET || name === CUSTOM_PRESET) throw invalidConfig(`The preset name "${name}" is reserved.`)
    rejectUnknownSettings(`Preset "${name}"`, given, presetSchema)
    const { sandbox, approval, name: label, description = label } = given
    presets.set(name, { name, sandbox, approval, ...(label && { label }), ...(description && { description }) })
  }
  return presets
}

/** Returns a function to call when a preset is removed. It makes sure that sessions under that preset can call no tool. */
function guardAgainstMissingPresets(ctx: Context, presets: ReadonlyMap<string, Preset>): () => void {
  const { sessions, tools } = ctx
  const complaint = (session: Session | undefined): string | undefined => {
    const name = session?.latest('permission/preset')?.data.preset
    if (name === undefined || name === CUSTOM_PRESET || presets.has(name)) return undefined
    return missingPreset(name, [...presets.keys()]).message
  }
  let settled = false
  ctx.effect(() => () => void (settled = true), 'preset guard')
  return () => {
    if (settled || !sessions.list().some(complaint)) return
    settled = true
    tools.guard(({ agent }) => complaint(agent?.session))
  }
}
