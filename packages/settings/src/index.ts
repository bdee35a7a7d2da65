import type { Context } from '@deepseek-ai/cordis'
import type { SettingsOptions, SettingsSchema } from './types.ts'

export { sameJson as deepEqualJson } from '@dsh-keel/dsh-common'
export { SettingsConflictError, settingsNamespace, SettingsProvider, SettingsProvider as default } from './provider.ts'
export { redactSecrets } from './secrets.ts'
export type * from './types.ts'

export interface SectionHooks<T> extends Pick<SettingsOptions<T>, 'validate'> {
  /** Receives the function that gives the current value. */
  setSource(current: () => T): void
  onChange(): void
}

/** Lets saved settings override a row's config, for as long as there is a `settings` service. */
export function installSettingsSection<T>(
  ctx: Context,
  ns: string,
  schema: SettingsSchema<T>,
  rowConfig: T,
  hooks: SectionHooks<T>,
): void {
  ctx.inject(['settings'], (inner) => {
    const scope = inner.settings.register(ns, schema, { base: rowConfig, validate: hooks.validate })
    hooks.setSource(scope.get)
    inner.effect(() => () => {
      hooks.setSource(() => rowConfig)
      // A plugin that is itself unloading must not start anything anew.
      if (ctx.fiber.uid !== null && !ctx.fiber.inertia) hooks.onChange()
    })
    scope.watch(() => hooks.onChange())
    hooks.onChange()
  })
}
