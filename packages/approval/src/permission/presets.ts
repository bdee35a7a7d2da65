import { HarnessError } from '@dsh-keel/dsh-common'
import { SANDBOX_MODES, type SandboxMode } from '@dsh-keel/dsh-sandbox'
import { suggest } from '../settings.ts'
import type { ApprovalPolicy } from '../types.ts'

/** A sandbox mode and an approval policy under one name. */
export interface Preset {
  readonly name: string
  readonly sandbox: SandboxMode
  readonly approval: ApprovalPolicy
  readonly label?: string
  readonly description?: string
}

/** The preset that the auto-review plugin adds. */
export const AUTO_PRESET = 'auto'

/** The name of a mode and a policy that match no preset. */
export const CUSTOM_PRESET = 'custom'

export const STOCK_PRESETS: readonly Preset[] = [
  { name: 'read-only', sandbox: 'read-only', approval: 'ask', description: 'Read files, and ask before any change' },
  {
    name: 'workspace-write',
    sandbox: 'workspace-write',
    approval: 'ask',
    description: 'Change files in the workspace, and ask for anything more',
  },
  {
    name: 'danger-full-access',
    sandbox: 'danger-full-access',
    approval: 'never',
    description: 'No sandbox and no questions',
  },
]

/** A value that is no mode, as a damaged log may hold, counts as the narrowest. */
export function narrower(a: SandboxMode, b: SandboxMode): SandboxMode {
  return SANDBOX_MODES[Math.min(SANDBOX_MODES.indexOf(a), SANDBOX_MODES.indexOf(b))] ?? 'read-only'
}

export function missingPreset(name: string, known: readonly string[]): HarnessError {
  const message =
    name === AUTO_PRESET
      ? 'The permission preset "auto" needs the rows auto-review and permission. Enable them, or choose another preset with --permission.'
      : `There is no permission preset "${name}".${suggest(name, known)}`
  return new HarnessError(message, 'UNKNOWN_PRESET')
}
