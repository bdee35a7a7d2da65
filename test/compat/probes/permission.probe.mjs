import { effectivePermissionPreset } from '@deepseek-ai/dsh-permission-presets'
import { setSandboxMode } from '@deepseek-ai/dsh-sandbox-policy'
import { failure, startAgent } from './support.mjs'

export const inject = ['permissionPresets', 'approval', 'agents', 'llm']

export async function probe(ctx, see) {
  const presets = ctx.permissionPresets
  const { session } = (await startAgent(ctx)).agent
  await see('default', [presets.defaultPreset, presets.current([]), presets.current(session.events)])
  await see('names', presets.names.includes('reviewed'))
  await see('resolve', presets.resolve('reviewed'))
  await see('option', presets.optionOf('reviewed'))
  await see('unknown preset', (await failure(() => presets.resolve('none'))) === 'no failure')

  presets.set(session, 'reviewed')
  await see('after set', [presets.current(session.events), effectivePermissionPreset(session.events)])
  await see('policy', ctx.approval.effectivePolicy(session))
  setSandboxMode(session, 'read-only')
  await see('after a change of mode', presets.current(session.events))
  setSandboxMode(session, 'danger-full-access')
  await see('no preset fits', [presets.current(session.events), presets.optionOf('custom').value])
}
