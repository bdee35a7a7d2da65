import type { CommandDefinition, CommandResult } from '@dsh-keel/dsh-commands'
import { count } from '@dsh-keel/dsh-common'
import type { Session } from '@dsh-keel/dsh-session'
import type { GrantStore, HeldGrant } from './store.ts'

const USAGE = 'Revoke with /permissions revoke NUMBER..., or /permissions revoke all.'

/** `/permissions` lists what has been allowed, and `/permissions revoke` takes it back. */
export function grantsCommand(store: GrantStore): CommandDefinition {
  // Numbers mean the list that the person last saw, whatever has been granted or revoked since.
  const lastShown = new WeakMap<Session, HeldGrant[]>()
  return {
    name: 'permissions',
    description: 'List or revoke what you have allowed',
    input: { hint: '[revoke NUMBER... | revoke all]' },
    async handler({ agent: { session }, rawInput }): Promise<CommandResult> {
      const [verb, ...targets] = rawInput.split(/[\s,]+/).filter(Boolean)
      const held = store
        .list(store.subjectOf(session))
        .sort((a, b) => a.scope.localeCompare(b.scope) || describe(a).localeCompare(describe(b)))
      if (verb === undefined) {
        lastShown.set(session, held)
        return { kind: 'success', text: render(held) }
      }
      if (verb !== 'revoke' || targets.length === 0) return { kind: 'error', text: USAGE }

      const shown = lastShown.get(session) ?? held
      const isAll = targets.join() === 'all'
      const unknown = isAll ? undefined : targets.find((target) => !shown[Number(target) - 1])
      if (unknown) return { kind: 'error', text: `There is no grant "${unknown}". /permissions lists their numbers.` }
      const chosen = isAll ? held : [...new Set(targets.map((target) => shown[Number(target) - 1]!))]
      await Promise.all(chosen.map(async (entry) => entry.revoke()))
      const lines = [`Revoked ${count(chosen.length, 'grant')}.`, ...chosen.map((entry) => `  ${describe(entry)}`)]
      return { kind: 'success', text: lines.join('\n') }
    },
  }
}

function render(held: readonly HeldGrant[]): string {
  if (held.length === 0) return 'You have allowed nothing for this session or this project.'
  const lines = held.flatMap((entry, index) => {
    const heading = entry.scope === 'project' ? 'Always in this project:' : 'For this session:'
    const row = `${String(index + 1).padStart(3)}  ${describe(entry)}`
    return entry.scope === held[index - 1]?.scope ? [row] : [heading, row]
  })
  return [...lines, USAGE].join('\n')
}

function describe({ grant: { kind, value, access }, active }: HeldGrant): string {
  return `${kind} ${value.replace(/\s+/g, ' ')}${access ? `, ${access}` : ''}${active ? '' : ' (not while read-only)'}`
}
