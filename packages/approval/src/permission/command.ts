import type { CommandDefinition } from '@dsh-keel/dsh-commands'
import type { SessionPermissions } from './session-permissions.ts'
import type { Preset } from './presets.ts'

/** `/permission` lists the presets, and `/permission NAME` switches to one. */
export function permissionCommand(
  permissions: SessionPermissions,
  presets: ReadonlyMap<string, Preset>,
): CommandDefinition {
  return {
    name: 'permission',
    description: 'Show or change what the agent may do',
    input: { hint: '[preset]' },
    handler({ agent, rawInput }) {
      const wanted = rawInput.trim()
      if (wanted) permissions.set(agent.session, wanted)
      const current = permissions.current(agent.session)
      const summary = `Permission: ${current.name} (${valuesOf(current)})`
      if (wanted) return { kind: 'success', text: summary }

      const width = Math.max(...[...presets.keys()].map((name) => name.length))
      const rows = [...presets.values()].map((preset) => {
        const mark = preset.name === current.name ? '*' : ' '
        return `${mark} ${preset.name.padEnd(width)}  ${preset.description ?? valuesOf(preset)}`
      })
      return { kind: 'success', text: [summary, ...rows].join('\n') }
    },
  }
}

function valuesOf({ sandbox, approval }: Preset): string {
  return `sandbox ${sandbox}, approval ${approval}`
}
